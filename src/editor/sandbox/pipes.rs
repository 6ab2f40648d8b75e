//! Showing the connections and their channels on the canvas.

use std::rc::Rc;

use super::Sandbox;
use crate::{analysis::connections::ConnectionView, picture::pipes::Pipes};

impl Sandbox {
    pub fn shows_connections(&self) -> bool {
        self.above_pipes.is_some()
    }

    pub(super) fn show_connections(&mut self, shows: bool) {
        self.above_pipes = shows.then_some(self.layout.bounds);
        self.laid_out = None;
        self.catch_up();
        self.fit();
    }

    /// Gives the connections as they are at the current step, if they are shown.
    pub fn pipes(&self) -> Option<Pipes> {
        Some(Pipes::new(&self.layout, self.above_pipes?, ConnectionView::all(self.simulation())))
    }

    /// Widens the bounds of a layout that has just been made.
    pub(super) fn make_room_for_pipes(&mut self) {
        self.above_pipes = self.above_pipes.map(|_| self.layout.bounds);
        if let Some(pipes) = self.pipes() {
            Rc::make_mut(&mut self.layout).bounds = pipes.bounds;
        }
    }
}
