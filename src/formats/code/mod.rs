//! A scenario as a program for a real broker.
//!
//! `plan` decides what the program does, in statements that all three languages have. A `Dialect` for each
//! language spells them, and `writer` lays them out and notes which lines belong to which step of a run.
//! Excerpts have the same statements. Each language spells those few otherwise that would need a helper.

mod code_comment;
mod java;
mod marks;
mod node;
mod plan;
mod program;
mod python;
mod syntax;
mod writer;

pub use code_comment::CodeComment;
pub use plan::{MOST_CLIENTS, MOST_DECLARATIONS, unattended};
pub use program::{Excerpt, Program, StepMarks, Token};

use crate::sim::{PublishForm, Scenario, Simulation};
use writer::{Dialect, ProgramWriter};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Python,
    Java,
    Node,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Python, Self::Java, Self::Node];

    pub fn dialect(self) -> &'static Dialect {
        match self {
            Self::Python => &python::DIALECT,
            Self::Java => &java::DIALECT,
            Self::Node => &node::DIALECT,
        }
    }
}

/// `word` gives the text of each comment.
pub fn write(scenario: &Scenario, target: Target, word: &dyn Fn(&CodeComment) -> String) -> Program {
    ProgramWriter::write(&plan::Plan::new(scenario, target), target, word)
}

/// Writes a few lines for each client of the scenario that `start` has set up, as a tutorial would print them.
pub fn write_excerpts(
    start: &Simulation,
    form: Option<&PublishForm>,
    target: Target,
    word: &dyn Fn(&CodeComment) -> String,
) -> Program {
    ProgramWriter::write_excerpts(&plan::Plan::of_excerpts(start, form, target), target, word)
}
