//! Serving real programs, and telling the page about it. Nothing here does any I/O.

mod connection;
mod feed;
mod log;
mod messages;
#[cfg(feature = "cli")]
pub mod server;

pub use connection::{
    HANDSHAKE_TIME, MOST_ANSWER_BYTES, MOST_ASSEMBLY_BYTES, Rejection, WireConnection, WireEvent,
};
pub use feed::{Feed, MOST_LOG_BYTES, MOST_OPENING_BYTES, MOST_PAGES, PageId, PageRequest};
pub use messages::{BadMessage, Decoder, FromPage, FromServer, MOST_BYTES_FROM_PAGE, MOST_BYTES_TO_PAGE};

/// A page and a server work together only if theirs are the same.
pub const BUILD: &str = env!("AMQP_LAB_BUILD");
