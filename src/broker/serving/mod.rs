//! The rules of a broker that serves real programs. They keep it within bounds for as long as it runs.
//!
//! A simulated run needs none of them: its clients read all that they are sent, and it may simply end.

mod capacity;
mod copies;
mod flow_control;
mod names;

use borsh::{BorshDeserialize, BorshSerialize};
pub(super) use flow_control::Unsent;

use super::Broker;
use crate::amqp::{Capacity, ConnectionId, Millis};

/// Where the memory alarm of a live broker goes off. It is above what a large test leaves waiting, and the
/// server then has 60 to 190 MB, by the size of the messages.
pub const LIVE_MEMORY_LIMIT: usize = 110_000;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Live {
    /// The date at which the clock stood at 0, in milliseconds since 1970.
    start_date: Option<Millis>,
    /// There is at least so much room for each [`Capacity`]. See `capacity.rs`.
    known_room: [usize; Capacity::COUNT],
}

impl Broker {
    pub fn go_live(&mut self) {
        self.live.get_or_insert_default();
        self.memory.make_inexhaustible();
    }

    /// Says what date the time 0 is, in milliseconds since 1970. The names that it makes up depend on it too.
    pub fn set_start_date(&mut self, date: Millis) {
        self.live.get_or_insert_default().start_date = Some(date);
        self.serials.reply_address = self.reply_addresses_begin();
    }

    /// A simulated run begins in 1970.
    pub(super) fn start_date(&self) -> Millis {
        self.live.as_ref().and_then(|live| live.start_date).unwrap_or(0)
    }

    /// The user's own actions come on connections that have no socket.
    fn is_real_program(&self, id: ConnectionId) -> bool {
        self.live.is_some() && self.connections.get(&id).is_some_and(|it| it.trust.is_limited())
    }
}
