//! The sandbox on a server's broker, where nodes can be picked and moved, and nothing can be drawn.

use super::{Gesture, Sandbox, Stale, Target};
use crate::{
    editor::live::SocketEvent,
    live::FromPage,
    sim::{Scenario, Simulation, Timeline},
};

impl Sandbox {
    /// Follows a live run from where its timeline stands. The user's actions go to the [outbox](Self::take_outbox).
    pub fn live(timeline: Timeline) -> Self {
        let mut sandbox = Self::new(timeline);
        sandbox.workbench.make_live();
        sandbox
    }

    /// Shows an empty broker until a server has sent its own.
    pub fn awaiting_a_server() -> Self {
        Self::live(Timeline::live(Simulation::live(Scenario::for_new_work())))
    }

    /// Returns what is to be sent to the server, and forgets it.
    pub fn take_outbox(&mut self) -> Vec<FromPage> {
        self.workbench.take_outbox()
    }

    pub(super) fn hear(&mut self, event: SocketEvent, now: f64) -> Stale {
        if self.workbench.hear(event, now) { Stale::All } else { Stale::Nothing }
    }
}

impl Gesture {
    /// What it means where there is no design to change.
    pub(super) fn for_a_live_run(self) -> Option<Self> {
        match self {
            Self::Press { target: Target::Port(node), at, extends } => {
                Some(Self::Press { target: Target::Node(node), at, extends })
            }
            Self::Open(_)
            | Self::Replace(_)
            | Self::Add(_)
            | Self::Create { .. }
            | Self::Carry(_)
            | Self::Attach(..)
            | Self::Duplicate
            | Self::Copy
            | Self::Cut
            | Self::Paste(..)
            | Self::Delete
            | Self::Undo
            | Self::Redo
            | Self::StartTyping(_)
            | Self::OfferNodes(..)
            | Self::StartLink(_)
            | Self::Link(..) => None,
            other => Some(other),
        }
    }
}
