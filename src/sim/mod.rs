//! Time, and the clients that use the broker in it.

mod action;
mod administration;
mod agenda;
mod cast;
mod clients;
mod editing;
mod event;
mod footprint;
mod load;
mod network;
mod scenario;
mod simulation;
mod timeline;
mod traffic;
mod trial;

pub use action::Action;
pub use administration::Order;
pub use agenda::{Alarm, Flight, Pending};
pub use cast::Cast;
pub use clients::{Call, CallState, Client, Job, LAB_USER, OPERATOR, Presence};
pub use event::{Event, Step};
pub use load::{Load, MOST_UNDER_WAY};
pub use network::{Happening, Network};
pub use scenario::*;
pub use simulation::Simulation;
pub use timeline::{Edition, LONGEST_RETOLD, Moment, Reader, Run, Timeline};
pub use traffic::{Passage, Progress, Stamp, Traffic};
pub use trial::{Objection, Trial};
