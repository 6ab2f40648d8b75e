//! Serving real programs, without any I/O.

mod server;
