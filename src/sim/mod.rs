//! Time, and the clients that use the broker in it.

mod action;
mod administration;
mod agenda;
mod clients;
mod dry_run;
mod editing;
mod event;
mod footprint;
mod load;
mod network;
mod registry;
mod remote;
mod scenario;
mod scratch_broker;
mod simulation;
mod timeline;
mod traffic;

pub use action::Action;
pub use administration::CtlAction;
pub use agenda::{ClientTimer, Flight, Pending};
pub use clients::{Call, CallState, Client, Job, LAB_USER, MoveEnding, OPERATOR, Presence, WayBack};
pub use event::{Event, Step};
pub use load::{Load, MOST_UNDER_WAY};
pub use network::{Network, NetworkEvent};
pub use registry::ClientRegistry;
pub use remote::{
    Introduction, LEG, Outcome, RemoteClient, RemoteCounts, RemoteInput, RemoteRole, Sample, Source, Target,
    Terms, Usage,
};
pub use scenario::*;
pub use scratch_broker::{Rejection, ScratchBroker};
pub use simulation::Simulation;
pub use timeline::{Head, LONGEST_RETOLD, Moment, NextStep, Reader, Run, Timeline, TimelineVersion};
pub use traffic::{Passage, Stamp, Traffic, TransitStatus};
