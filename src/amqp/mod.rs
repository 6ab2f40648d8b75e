//! The vocabulary of AMQP 0-9-1: names, field tables, messages, methods and errors.

mod body;
pub mod erlang;
mod excerpt;
mod exchange_fault;
mod fault;
mod fault_detail;
mod footprint;
mod json;
mod message;
mod method;
mod name;
pub mod secret;
mod table;
mod value;
pub mod wire;
mod wire_fault;

pub use body::Body;
pub use excerpt::{Excerpt, hex};
pub use exchange_fault::ExchangeFault;
pub use fault::Fault;
pub use fault_detail::{ArgumentFault, Capacity, Closure, Deprecated, Resource, Right, Setting, Unsimulated};
pub use footprint::{footprint, table_footprint};
pub use json::AsWritten;
pub use message::{Message, MessageId, Properties, weight};
pub use method::*;
pub use name::{Address, Name, TooLong};
pub use table::Table;
pub use value::{Integer, Value};
pub use wire_fault::{WireCause, WireFault};

/// Virtual time, or a span of it, in milliseconds.
pub type Millis = u64;
