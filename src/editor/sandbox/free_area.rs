//! Keeps the picture clear of what floats over the canvas, and moves it as little as that takes.

use super::{Insets, Sandbox, Selection, Stale};
use crate::picture::{LEAST_LEGIBLE, Rect, footprint};

/// The selection is brought this far from the edge, in the units of the picture.
const CLEARANCE: i32 = 12;

impl Sandbox {
    pub(super) fn cover(&mut self, insets: Insets) -> Stale {
        if insets == self.viewport.insets {
            return Stale::Nothing;
        }
        let subject = self.selected_area().filter(|area| self.viewport.free().overlaps(*area));
        self.viewport.insets = insets;
        let before = self.viewport;
        if self.is_fitted {
            self.fit();
            // The whole picture is not made illegible to make room for the options of one node.
            let is_too_small = subject.is_some() && self.viewport.scale < LEAST_LEGIBLE.min(before.scale);
            // During a run, notices and questions come and go all the time.
            let gains_nothing = self.viewport.scale == before.scale || self.workbench.is_playing();
            if gains_nothing && before.shows(self.layout.bounds) {
                self.viewport = before;
            } else if is_too_small {
                self.viewport.zoom(before.scale / self.viewport.scale, self.viewport.middle());
            }
        }
        subject.into_iter().for_each(|area| self.uncover(area));
        if self.viewport == before { Stale::Nothing } else { Stale::Overlay }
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
    fn uncover(&mut self, area: Rect) {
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
