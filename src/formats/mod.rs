//! What the lab reads and writes.

pub mod script;
