//! Time, and the clients that use the broker in it.

mod agenda;
mod cast;
mod network;

pub use agenda::{Alarm, Flight, Pending};
pub use cast::Cast;
pub use network::{Happening, Network};
