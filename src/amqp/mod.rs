//! The vocabulary of AMQP 0-9-1: names, field tables, messages, methods and errors.

mod blame;
pub mod erlang;
mod fault;
mod footprint;
mod message;
mod method;
mod name;
pub mod secret;
mod table;
pub mod wire;

pub use blame::{ArgumentFault, Closure, Resource, Right, Setting};
pub use fault::Fault;
pub use footprint::{footprint, table_footprint};
pub use message::{Message, MessageId, Properties, weight};
pub use method::*;
pub use name::{Address, Name, TooLong};
pub use table::{Table, Value};

/// Virtual time, or a span of it, in milliseconds.
pub type Millis = u64;
