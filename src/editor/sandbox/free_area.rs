//! Keeps the picture clear of what floats over the canvas, and moves it as little as that takes.

use super::{Insets, Sandbox, Selection, Stale};
use crate::picture::{Rect, footprint};

/// The selection is brought this far from the edge, in the units of the picture.
const CLEARANCE: i32 = 12;
/// At this scale binding keys and counts are still drawn.
const LEAST_DETAILED: f64 = 0.6;

impl Sandbox {
    pub(super) fn cover(&mut self, insets: Insets) -> Stale {
        if insets == self.viewport.insets {
            return Stale::Nothing;
        }
        let subject = self.selected_area().filter(|area| self.viewport.free().overlaps(*area));
        self.viewport.insets = insets;
        let before = self.viewport;
        if self.is_fitted {
            self.fit_with_detail();
            // During a run, notices and questions come and go all the time.
            let gains_nothing = self.viewport.scale == before.scale || self.workbench.is_playing();
            if gains_nothing && before.shows(self.layout.bounds) {
                self.viewport = before;
            }
        }
        match subject {
            Some(area) => self.uncover(area),
            None => self.follow(),
        }
        if self.viewport == before { Stale::Nothing } else { Stale::Overlay }
    }

    /// Fits the picture, but once the user is at work on it, lets its edges go rather than its keys and counts.
    pub(super) fn fit_with_detail(&mut self) {
        let least = self.viewport.scale.min(LEAST_DETAILED);
        self.fit();
        if !self.is_opening && self.viewport.scale < least {
            self.viewport.scale = least;
            self.viewport.centre_on(self.layout.bounds.centre());
            self.uncover_selection();
        }
    }

    /// The user has asked for a panel, so room is made for it as it is for the inspector.
    pub(super) fn expect_panel(&mut self) -> Stale {
        if self.overview().is_none() {
            self.finish_opening();
        }
        Stale::Nothing
    }

    /// Pans no further than it takes to bring the selection out from under what floats.
    pub(super) fn uncover_selection(&mut self) {
        self.selected_area().into_iter().for_each(|area| self.uncover(area));
    }

    fn selected_area(&self) -> Option<Rect> {
        match &self.selection {
            Selection::Link(link) => Some(Rect::around(self.layout.links.get(link)?.label, (120, 24))),
            Selection::Nodes(nodes) => {
                let area = |id| Some(footprint(self.graph.node(id)?.kind, *self.layout.nodes.get(id)?));
                nodes.iter().filter_map(area).reduce(Rect::union)
            }
        }
    }

    /// An area that is larger than the free one is left where it is, along that axis.
    pub(super) fn uncover(&mut self, area: Rect) {
        let (free, scale) = (self.viewport.free(), self.viewport.scale);
        // The gaps on either side of the area are negative where it is covered.
        let shift = |before: i32, after: i32| {
            let clearance = CLEARANCE.min((before + after) / 2);
            let units = match (before < 0, after < 0) {
                (true, false) if clearance >= 0 => clearance - before,
                (false, true) if clearance >= 0 => after - clearance,
                _ => 0,
            };
            f64::from(units) * scale
        };
        let across = shift(area.x - free.x, free.right() - area.right());
        self.viewport.pan((across, shift(area.y - free.y, free.bottom() - area.bottom())));
    }
}
