//! Laying out a program: indentation, long lines, comments, helpers and imports.

use std::{mem::take, ops::Range};

use super::{
    CodeComment, Excerpt, Program, Target, Token,
    marks::{self, Activity, Mark},
    plan::{Actor, Branch, Condition, Plan, Section, Statement},
    syntax::{Code, escape},
};
use crate::{
    broker::{Profile, returns_header},
    picture::columns,
};

/// Lines are broken to fit this many columns, where they can be. An excerpt has to fit the side panel.
pub const WIDTH: usize = 100;
pub const EXCERPT_WIDTH: usize = 45;

/// What differs between the languages.
pub struct Dialect {
    pub title: &'static str,
    /// This is the oldest version that runs the program.
    pub needs: &'static str,
    pub library: &'static str,
    /// The program's first lines say to run it by this name.
    pub file_name: &'static str,
    pub comment: &'static str,
    pub statement_end: &'static str,
    /// This follows the last item of a list that has a line for each item.
    pub list_end: &'static str,
    /// Blank lines between functions, and spaces between a statement and its comment.
    pub gap: usize,
    pub install: &'static [&'static str],
    /// Says how to run the program, given whether it has anything but ASCII in it.
    pub run: fn(bool) -> &'static str,
    /// An import is written if the code has one of its texts, which are parted by `|`. An empty one parts two groups.
    pub imports: &'static [(&'static str, &'static str)],
    /// Each helper follows a comment that is a colon and its name. A program has only those that it calls.
    pub helpers: &'static str,
    /// Writes all that follows the imports.
    pub body: fn(&mut ProgramWriter, &Plan),
    pub whole: Style,
    pub excerpt: Style,
    pub condition: fn(&Condition) -> String,
}

/// What differs between a whole program and an excerpt, which has the library's own calls in place of the helpers.
pub struct Style {
    pub statement: fn(&mut ProgramWriter, &Actor, &Statement),
    pub indent: &'static str,
    pub width: usize,
    /// A list that is too long for one line has as many items on each as fit, and not just one.
    pub fills_lines: bool,
}

pub struct ProgramWriter<'a> {
    target: Target,
    style: &'static Style,
    word: &'a dyn Fn(&CodeComment) -> String,
    lines: Vec<String>,
    marks: Vec<(Mark, Range<usize>)>,
    depth: usize,
    /// The helpers go at this line and depth, once it is known which are used.
    helpers_at: (usize, usize),
}

impl<'a> ProgramWriter<'a> {
    fn new(target: Target, style: &'static Style, word: &'a dyn Fn(&CodeComment) -> String) -> Self {
        Self { target, style, word, lines: Vec::new(), marks: Vec::new(), depth: 0, helpers_at: (0, 0) }
    }

    pub fn write(plan: &Plan, target: Target, word: &'a dyn Fn(&CodeComment) -> String) -> Program {
        let mut out = Self::new(target, &target.dialect().whole, word);
        (target.dialect().body)(&mut out, plan);
        let mut code = out.bare_code();
        out.insert(out.helpers_at, |out| out.helpers(&mut code, plan.profile));
        out.insert((0, 0), |out| out.imports(&code));
        let is_ascii = out.lines.iter().all(|line| line.is_ascii());
        out.insert((0, 0), |out| out.heading(plan, is_ascii));
        Program {
            target,
            lines: out.lines,
            excerpts: Vec::new(),
            is_cut_short: plan.is_cut_short,
            marks: out.marks,
        }
    }

    pub fn write_excerpts(plan: &Plan, target: Target, word: &'a dyn Fn(&CodeComment) -> String) -> Program {
        let mut out = Self::new(target, &target.dialect().excerpt, word);
        let mut excerpts = Vec::new();
        for Section { who, statements, .. } in &plan.sections {
            out.space(1);
            let start = out.lines.len();
            out.statements(who, statements);
            let lines = start..out.lines.len();
            // A client that connects runs all of its excerpt.
            out.marks.push((Mark::Client(who.name.clone(), Activity::Connects), lines.clone()));
            excerpts.push(Excerpt { client: who.is_client.then(|| who.name.clone()), lines });
        }
        Program { target, lines: out.lines, excerpts, is_cut_short: plan.is_cut_short, marks: out.marks }
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.lines.push(self.style.indent.repeat(self.depth) + text.as_ref());
    }

    /// Makes sure of this many blank lines, except at the start of a block.
    pub fn space(&mut self, count: usize) {
        let blank = self.lines.iter().rev().take_while(|line| line.is_empty()).count();
        if self.lines.last().is_some_and(|line| !line.ends_with('{')) {
            self.lines.extend((blank..count).map(|_| String::new()));
        }
    }

    pub fn statement(&mut self, code: impl Into<Code>) {
        self.code(code.into().then(self.target.dialect().statement_end));
    }

    fn fits(&self, text: &str) -> bool {
        self.depth * self.style.indent.len() + columns(text) <= self.style.width
    }

    /// Writes the code on one line, or else with its items on a line of their own, or else with a line for each.
    fn code(&mut self, code: Code) {
        let flat = code.flat();
        if code.items.is_empty() || self.fits(&flat) {
            return self.line(flat);
        }
        let together = code.flat_items();
        let Code { open, mut items, separator, close } = code;
        let is_chain = separator.is_empty();
        let ending = if is_chain { &close } else { self.target.dialect().list_end };
        self.block(open.trim_end(), "", |out| {
            if out.fits(&format!("{together}{ending}")) {
                return out.line(together + ending);
            }
            let last = items.pop().map(|it| it.then(ending));
            let mut has_room = false;
            for item in items.into_iter().map(|it| it.then(separator)).chain(last) {
                let (count, previous) = (out.lines.len(), &out.lines[out.lines.len() - 1]);
                let joined = has_room.then(|| format!("{previous} {}", item.flat()));
                match joined.filter(|it| columns(it) <= out.style.width) {
                    Some(joined) => out.lines[count - 1] = joined,
                    None => out.code(item),
                }
                has_room = out.style.fills_lines && !is_chain && out.lines.len() <= count + 1;
            }
        });
        if !is_chain {
            self.line(close.trim_start());
        }
    }

    pub fn block(&mut self, open: impl AsRef<str>, close: &str, inside: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        if !close.is_empty() {
            self.line(close);
        }
    }

    pub fn comment(&mut self, comment: &CodeComment) {
        self.paragraph("", &(self.word)(comment));
    }

    /// Writes a statement, with a comment after it if there is one.
    pub fn annotated(&mut self, code: impl AsRef<str>, why: Option<&CodeComment>) {
        let Dialect { comment, statement_end, gap, .. } = self.target.dialect();
        let aside = why.map(|it| format!("{}{comment} {}", " ".repeat(*gap), (self.word)(it)));
        self.line([code.as_ref(), statement_end, &aside.unwrap_or_default()].concat());
    }

    fn paragraph(&mut self, bullet: &str, text: &str) {
        let dialect = self.target.dialect();
        let mut line = format!("{} {bullet}", dialect.comment);
        let (margin, room) = (line.len(), self.style.width - self.depth * self.style.indent.len());
        for word in escape(text).split_inclusive([' ', '，', '。', '；', '、']) {
            if line.len() > margin && columns(&line) + columns(word.trim_end()) > room {
                self.line(line.trim_end());
                line = format!("{:margin$}", dialect.comment);
            }
            line.push_str(word);
        }
        if line.len() > margin {
            self.line(line.trim_end());
        }
    }

    pub fn statements(&mut self, who: &Actor, statements: &[Statement]) {
        for statement in statements {
            let start = self.lines.len();
            (self.style.statement)(self, who, statement);
            let lines = start..self.lines.len();
            self.marks.extend(marks::of_statement(statement, who).into_iter().map(|it| (it, lines.clone())));
        }
    }

    pub fn sections(&mut self, plan: &Plan) {
        for section in &plan.sections {
            self.space(1);
            if let Some(heading) = &section.heading {
                self.comment(heading);
            }
            self.statements(&section.who, &section.statements);
        }
    }

    /// Writes the branch's conditions. The last branch has none.
    pub fn conditions(&self, branch: &Branch, and: &str) -> String {
        branch.conditions.iter().map(self.target.dialect().condition).collect::<Vec<_>>().join(and)
    }

    /// Writes `if`, `else if` and `else`, as Java and JavaScript have them.
    pub fn choose_with_braces(&mut self, who: &Actor, branches: &[Branch]) {
        for (index, branch) in branches.iter().enumerate() {
            let conditions = self.conditions(branch, " && ");
            let test = if conditions.is_empty() { String::new() } else { format!("if ({conditions}) ") };
            let open = format!("{}{test}{{", if index == 0 { "" } else { "} else " });
            self.block(open, "", |out| out.statements(who, &branch.body));
        }
        self.line("}");
    }

    pub fn helpers_go_here(&mut self) {
        self.helpers_at = (self.lines.len(), self.depth);
    }

    /// Writes the helpers that the code calls, directly or through another, and adds them to the code.
    fn helpers(&mut self, code: &mut String, profile: &Profile) {
        let Dialect { helpers, comment, gap, .. } = self.target.dialect();
        let all: Vec<_> =
            helpers.split(&format!("{comment}: ")).filter_map(|it| it.split_once('\n')).collect();
        let mut used = Vec::new();
        while let Some((name, source)) =
            all.iter().find(|(name, _)| !used.contains(name) && calls(code, name))
        {
            used.push(*name);
            code.push_str(source);
        }
        for (name, source) in all.into_iter().filter(|(name, _)| used.contains(name)) {
            self.space(*gap);
            self.comment(&CodeComment::Helper(name));
            for line in fill_in_attempts(source, profile).trim_end().lines() {
                let marks = [(" got an answer", Mark::Answered), (" gave up", Mark::TimedOut)];
                let here = self.lines.len()..self.lines.len() + 1;
                self.marks
                    .extend(marks.into_iter().find(|(it, _)| line.contains(it)).map(|(_, it)| (it, here)));
                if line.is_empty() { self.lines.push(String::new()) } else { self.line(line) }
            }
        }
    }

    fn bare_code(&self) -> String {
        let tokens = self.lines.iter().flat_map(|line| self.target.tokens(line));
        tokens.filter(|(token, _)| *token == Token::Code).map(|(_, text)| text).collect()
    }

    fn imports(&mut self, code: &str) {
        let is_used = |(signs, _): &&(&str, &str)| signs.split('|').any(|sign| code.contains(sign));
        for (_, import) in self.target.dialect().imports.iter().filter(is_used) {
            if import.is_empty() { self.space(1) } else { self.line(import) }
        }
        self.space(1);
    }

    fn heading(&mut self, plan: &Plan, is_ascii: bool) {
        let Dialect { comment, install, run, .. } = self.target.dialect();
        self.comment(&CodeComment::Title(self.target));
        let run = CodeComment::Run(format!("{} {}", run(is_ascii), self.target.dialect().file_name));
        for command in install.iter().map(|command| CodeComment::Install(command)).chain([run]) {
            self.line(format!("{comment} {}", (self.word)(&command)));
        }
        self.comment(&CodeComment::Broker);
        if !plan.notes.is_empty() {
            self.line(comment);
        }
        plan.notes.iter().for_each(|note| self.paragraph("- ", &(self.word)(note)));
        self.space(1);
    }

    /// Writes lines before some that are already there.
    fn insert(&mut self, (at, depth): (usize, usize), write: impl FnOnce(&mut Self)) {
        let (rest, marks) = (self.lines.split_off(at), take(&mut self.marks));
        self.depth = depth;
        write(self);
        let shift = self.lines.len() - at;
        let moved = |it: Range<usize>| if it.start < at { it } else { it.start + shift..it.end + shift };
        self.marks.extend(marks.into_iter().map(|(mark, lines)| (mark, moved(lines))));
        self.lines.extend(rest);
    }
}

/// Tells whether the code calls this function, and not just a method of that name or a longer one.
fn calls(code: &str, function: &str) -> bool {
    let is_in_a_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.');
    code.match_indices(&format!("{function}(")).any(|(at, _)| !code[..at].ends_with(is_in_a_name))
}

/// Makes the helper `attempt` count as [`crate::broker::earlier_attempts`] does on this version.
fn fill_in_attempts(source: &str, profile: &Profile) -> String {
    let rejections_plus = if profile.classic_counts_failures { "" } else { "rejections + " };
    source.replace("$RETURNS_HEADER", returns_header(profile)).replace("$REJECTIONS_PLUS ", rejections_plus)
}
