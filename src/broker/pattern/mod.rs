//! The regular expressions of permissions and policies.
//!
//! RabbitMQ runs PCRE over the bytes of a name, and real policies use look-ahead. The libraries that have
//! look-ahead backtrack, which a pattern in a stranger's link could make take for ever. Only a yes or a no is
//! needed, so all paths through the pattern are followed at once, in one pass over the name for each
//! look-around and one for the whole: time is at most the pattern's size times the name's length.
//!
//! Work is counted in steps of a pattern that were tried at one place of a name.

mod byte_set;
mod cache;
mod literals;
mod parse;
mod program;

use std::rc::Rc;

pub use cache::{PatternCache, PatternList};
use literals::Literals;
use program::Program;

#[derive(Clone, Debug)]
pub struct Pattern {
    source: Rc<str>,
    /// The look-arounds, each before any that contains it, and last the pattern itself.
    programs: Rc<[Program]>,
    literals: Rc<Literals>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the regular expression is refused: {self:?}")]
pub enum PatternFault {
    /// PCRE refuses it too. The number counts bytes from 1.
    Malformed(usize),
    /// Back-references, atomic groups and other rarities of PCRE.
    Unsupported(usize),
    TooLarge,
}

impl Pattern {
    /// The most steps that a pattern may have, with its counted repeats written out.
    pub const MAX_STEPS: usize = 10_000;

    pub fn new(source: &str) -> Result<Self, PatternFault> {
        let programs = parse::compile(source)?;
        let literals = programs.last().expect("a pattern has a program of its own").literals();
        Ok(Self { source: source.into(), programs: programs.into(), literals: literals.into() })
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Returns how many steps it has. A search costs at most this much for each place in the name.
    pub fn size(&self) -> u64 {
        self.programs.iter().map(Program::size).sum()
    }

    /// Tells whether it matches anywhere in the name.
    pub fn is_found_in(&self, name: &str) -> bool {
        self.search(name, &mut 0)
    }

    /// Works like [`Pattern::is_found_in`], and adds what the search cost to `work`.
    pub fn search(&self, name: &str, work: &mut u64) -> bool {
        if !self.literals.are_in(name, work) {
            return false;
        }
        let (whole, look_arounds) = self.programs.split_last().expect("a pattern has a program of its own");
        let mut looks = Vec::new();
        for program in look_arounds {
            looks.push(program.ends(name.as_bytes(), &looks, work));
        }
        whole.matches(name.as_bytes(), &looks, work)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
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
    fn a_name_without_the_plain_text_is_ruled_out_at_once() {
        let name = "prod.team7.orders.service-107.events";
        for source in [r"^prod\.team5\.", r"^.*\.(team5|squad5)\..*$", r"(?i)service-5$", "(.?){2400}z"] {
            let mut work = 0;
            assert!(!Pattern::new(source).unwrap().search(name, &mut work));
            assert!(work < 20, "{source}: {work}");
        }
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
