//! A finished program.

use std::{collections::HashSet, fmt, ops::Range};

use super::{
    Target,
    marks::{self, Mark},
};
use crate::{
    amqp::Name,
    shared_map::SharedSet,
    sim::{Simulation, Step},
};

#[derive(Debug)]
pub struct Program {
    pub target: Target,
    pub lines: Vec<String>,
    /// A whole program has none.
    pub excerpts: Vec<Excerpt>,
    /// The excerpts leave out clients or declarations.
    pub is_cut_short: bool,
    pub(super) marks: Vec<(Mark, Range<usize>)>,
}

#[derive(Debug)]
pub struct Excerpt {
    /// With no client, it declares what none of them does.
    pub client: Option<Name>,
    pub lines: Range<usize>,
}

/// What a step is about, in terms that fit a program in any language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepMarks(Vec<Vec<Mark>>);

impl StepMarks {
    pub fn of(step: &Step, simulation: &Simulation) -> Self {
        Self(marks::of_step(step, simulation))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Code,
    Text,
    Comment,
}

impl Program {
    /// Returns the lines, counted from 0, that do what the step tells of or that set it up.
    pub fn lines_of(&self, StepMarks(choices): &StepMarks) -> Vec<usize> {
        let lines = |marks: &Vec<Mark>| {
            // Several excerpts may declare one thing, and only the first is lit.
            let mut wanted: HashSet<_> = marks.iter().collect();
            let mut lines = SharedSet::new();
            for (mark, range) in &self.marks {
                let may_repeat = matches!(mark, Mark::Client(..));
                let is_lit = if may_repeat { wanted.contains(mark) } else { wanted.remove(mark) };
                if is_lit {
                    lines.extend(range.clone().filter(|line| !self.lines[*line].is_empty()));
                }
            }
            Vec::from_iter(lines)
        };
        choices.iter().map(lines).find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn text_of(&self, lines: Range<usize>) -> String {
        self.lines[lines].join("\n") + "\n"
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Target {
    /// Splits a line of one of our programs, whose strings and comments never span lines.
    pub fn tokens(self, line: &str) -> Vec<(Token, &str)> {
        let (mut tokens, mut start, mut open_quote) = (Vec::new(), 0, None);
        let mut characters = line.char_indices();
        while let Some((at, character)) = characters.next() {
            match (open_quote, character) {
                (Some(_), '\\') => _ = characters.next(),
                (Some(quote), _) if quote == character => {
                    tokens.push((Token::Text, &line[start..=at]));
                    start = at + 1;
                    open_quote = None;
                }
                (None, '"' | '`') => {
                    tokens.push((Token::Code, &line[start..at]));
                    start = at;
                    open_quote = Some(character);
                }
                (None, _) if line[at..].starts_with(self.dialect().comment) => {
                    tokens.extend([(Token::Code, &line[start..at]), (Token::Comment, &line[at..])]);
                    return tokens;
                }
                _ => {}
            }
        }
        tokens.push((Token::Code, &line[start..]));
        tokens
    }
}
