//! The legs of a live run take no time, so the picture spreads them over a clock of their own.

use crate::{
    amqp::Millis,
    sim::{Flight, Simulation},
};

/// At each step the legs' clock shows this. It runs to twice as much if the next step is a leg away.
pub const LEG: Millis = 1000;

impl Simulation {
    /// Lists what is pending, with the times over which it is drawn.
    pub fn drawn_flights(&self) -> impl Iterator<Item = Flight<'_>> {
        self.network.flights_with_tickets().map(|(ticket, flight)| {
            let since = if ticket < self.network.next_leg() { 0 } else { LEG };
            if self.is_live { Flight { since, due: since + LEG, ..flight } } else { flight }
        })
    }
}
