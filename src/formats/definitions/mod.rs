//! RabbitMQ's `definitions.json`. See `docs/definitions.md`.

mod access;
mod document;
mod entries;
mod export;
mod parameters;
#[cfg(feature = "cli")]
mod passwords;
mod reader;
mod topology;
mod validator;
mod writer;

pub use document::{Document, FileKind};
pub use export::{Export, ExportNote, Users};
#[cfg(feature = "cli")]
pub use passwords::passwords;
pub use reader::read;

/// The lab's own part of an export. RabbitMQ passes over what it does not know.
const LAB_SECTION: &str = "amqp_lab";
