//! A scenario as a program for a real broker.
//!
//! `plan` decides what the program does, in statements that all three languages have. A writer for each
//! language spells them, and `listing` lays them out and notes which lines belong to which step of a run.

mod code_comment;
mod java;
mod listing;
mod marks;
mod node;
mod plan;
mod program;
mod python;
mod syntax;

pub use code_comment::{CodeComment, Helper};
pub use plan::unattended;
pub use program::{Program, Token};

use crate::sim::Scenario;
use listing::{Dialect, Listing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Python,
    Java,
    Node,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Python, Self::Java, Self::Node];

    pub fn title(self) -> &'static str {
        ["Python", "Java", "Node.js"][self as usize]
    }

    /// The oldest version that runs the program.
    pub fn needs(self) -> &'static str {
        ["Python 3", "Java 17", "Node.js 18"][self as usize]
    }

    pub fn library(self) -> &'static str {
        ["pika", "amqp-client", "amqplib"][self as usize]
    }

    /// The name by which the program's first lines say to run it.
    pub fn file_name(self) -> &'static str {
        ["scenario.py", "Scenario.java", "scenario.mjs"][self as usize]
    }

    fn dialect(self) -> &'static Dialect {
        [&python::DIALECT, &java::DIALECT, &node::DIALECT][self as usize]
    }
}

/// `word` gives the text of each comment.
pub fn write(scenario: &Scenario, target: Target, word: &dyn Fn(&CodeComment) -> String) -> Program {
    Listing::write(&plan::Plan::new(scenario, target), target, word)
}
