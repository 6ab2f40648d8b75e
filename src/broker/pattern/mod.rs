//! The regular expressions of permissions and policies.
//!
//! RabbitMQ runs PCRE over the bytes of a name, and real policies use look-ahead. The libraries that
//! have it would take more than a quarter of the page's download (see `docs/fidelity.md`), and only a
//! yes or a no is needed. So all paths through the pattern are followed at once, in one pass over the
//! name for each look-around and one for the whole: time is at most the pattern's size times the
//! name's length.

mod parse;

use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Pattern {
    source: Rc<str>,
    /// The look-arounds, each before any that contains it, and last the pattern itself.
    programs: Rc<[Program]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternFault {
    /// PCRE refuses it too. The number counts bytes from 1.
    Malformed(usize),
    /// Back-references, atomic groups and other rarities of PCRE.
    Unsupported(usize),
    TooLarge,
}

#[derive(Debug)]
struct Program {
    steps: Vec<Step>,
    /// A look-ahead runs from the end of the name, so that it finishes where it is asked about.
    backward: bool,
}

/// Offsets are relative, so that pieces can be joined and repeated by copying.
#[derive(Clone, Copy, Debug)]
enum Step {
    Byte(ByteSet),
    Anchor(Anchor),
    Look {
        program: usize,
        negated: bool,
    },
    /// Goes on both with the next step and at the offset.
    Fork(isize),
    Jump(isize),
}

#[derive(Clone, Copy, Debug)]
enum Anchor {
    Start,
    End,
    EndOrLastNewline,
    WordEdge(bool),
}

#[derive(Clone, Copy, Debug, Default)]
struct ByteSet([u128; 2]);

impl ByteSet {
    fn of(member: impl Fn(&u8) -> bool) -> Self {
        let mut set = Self::default();
        (0..=u8::MAX).filter(member).for_each(|byte| set.0[usize::from(byte / 128)] |= 1 << (byte % 128));
        set
    }

    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
    }
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

impl Pattern {
    /// The most steps that a pattern may have, with its counted repeats written out.
    pub const MAX_STEPS: usize = 10_000;

    pub fn new(source: &str) -> Result<Self, PatternFault> {
        Ok(Self { source: source.into(), programs: parse::compile(source)?.into() })
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether it matches anywhere in the name.
    pub fn is_found_in(&self, name: &str) -> bool {
        let mut ends = Vec::new();
        for program in self.programs.iter() {
            ends.push(program.ends(name.as_bytes(), &ends));
        }
        ends.last().is_some_and(|whole| whole.contains(&true))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Program {
    /// For each place in the name, whether a match that began anywhere ends there.
    fn ends(&self, name: &[u8], looks: &[Vec<bool>]) -> Vec<bool> {
        let mut ends = vec![false; name.len() + 1];
        let mut last_visit = vec![None; self.steps.len() + 1];
        let mut onward = Vec::new();
        for walked in 0..=name.len() {
            let place = if self.backward { name.len() - walked } else { walked };
            let byte = name.get(if self.backward { place.wrapping_sub(1) } else { place });
            let mut paths = std::mem::take(&mut onward);
            paths.push(0);
            while let Some(at) = paths.pop() {
                if last_visit[at].replace(place) == Some(place) {
                    continue;
                }
                match self.steps.get(at) {
                    None => ends[place] = true,
                    Some(Step::Byte(set)) => onward.extend(byte.filter(|it| set.has(**it)).map(|_| at + 1)),
                    Some(Step::Anchor(anchor)) => paths.extend(anchor.holds(name, place).then_some(at + 1)),
                    Some(Step::Look { program, negated }) => {
                        paths.extend((looks[*program][place] != *negated).then_some(at + 1));
                    }
                    Some(Step::Fork(offset)) => paths.extend([at + 1, at.wrapping_add_signed(*offset)]),
                    Some(Step::Jump(offset)) => paths.push(at.wrapping_add_signed(*offset)),
                }
            }
        }
        ends
    }
}

impl Anchor {
    fn holds(self, name: &[u8], place: usize) -> bool {
        let (before, after) = name.split_at(place);
        match self {
            Self::Start => before.is_empty(),
            Self::End => after.is_empty(),
            Self::EndOrLastNewline => matches!(after, [] | b"\n"),
            Self::WordEdge(wanted) => {
                (before.last().is_some_and(is_word) != after.first().is_some_and(is_word)) == wanted
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_that_makes_backtracking_explode_is_answered() {
        let pattern = Pattern::new("^(?=(a*)*b)|^((a+)+)+$").unwrap();
        assert!(!pattern.is_found_in(&format!("{}!", "a".repeat(254))));
        assert!(pattern.is_found_in(&"a".repeat(255)));
    }

    #[test]
    fn what_cannot_be_matched_is_refused_with_its_place() {
        assert_eq!(Pattern::new("a(b"), Err(PatternFault::Malformed(3)));
        assert_eq!(Pattern::new(r"(a)\1"), Err(PatternFault::Unsupported(5)));
        assert_eq!(Pattern::new("((a{999}){999}){999}"), Err(PatternFault::TooLarge));
        assert_eq!(Pattern::new(&"(".repeat(5000)), Err(PatternFault::TooLarge));
        assert_eq!(Pattern::new(&"(?=a{999})".repeat(11)), Err(PatternFault::TooLarge));
    }
}
