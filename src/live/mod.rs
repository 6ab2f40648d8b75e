//! Serving real programs, and telling the page about it. Nothing here does any I/O.

/// A page and a server work together only if theirs are the same.
pub const BUILD: &str = env!("AMQP_LAB_BUILD");
