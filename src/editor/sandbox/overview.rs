//! How a picture opens that is too large to be read whole: as a list of its parts, or else on its beginning.

use super::{Sandbox, Selection};
use crate::{
    picture::{GraphPart, LEAST_LEGIBLE, point},
    sim::NodeId,
};

/// A picture with no more nodes than this is too large only because the window is small.
const FEW: usize = 12;
/// At this scale nodes have all their words.
const COMFORTABLE: f64 = 0.75;
const MARGIN: i32 = 12;

impl Sandbox {
    /// Gives the parts of what is shown, while they are listed in place of the picture.
    pub fn overview(&self) -> Option<&[GraphPart]> {
        let is_listed =
            self.is_opening && self.focus.is_none() && !self.draws_all && self.needs_an_overview();
        is_listed.then(|| self.parts.get_or_init(|| self.shown.parts()).as_slice())
    }

    /// An upright picture needs none, since it is read from the top down as a list is.
    pub fn needs_an_overview(&self) -> bool {
        let mut whole = self.viewport;
        whole.fit(self.layout.bounds);
        let can_be_explored = !self.is_embedded && !self.workbench.is_recording() && !self.is_upright();
        can_be_explored && self.shown.nodes.len() > FEW && whole.scale < LEAST_LEGIBLE
    }

    /// The part that was looked at last, which the keyboard comes back to.
    pub fn last_part(&self) -> Option<&NodeId> {
        self.last_part.as_ref()
    }

    pub(super) fn show_part(&mut self, hub: NodeId) {
        self.last_part = Some(hub.clone());
        self.focus_on(Some(hub));
        self.focus.iter_mut().for_each(|focus| focus.is_a_part = true);
        self.selection = Selection::default();
        self.is_opening = true;
    }

    pub(super) fn show_overview(&mut self) {
        self.abandon_drag();
        self.focus = None;
        self.selection = Selection::default();
        (self.is_opening, self.is_fitted) = (true, true);
        self.catch_up();
        self.fit();
    }

    /// The user has taken over, so neither a list nor the beginning of the picture comes back unasked.
    pub(super) fn finish_opening(&mut self) {
        if std::mem::take(&mut self.is_opening) && !self.viewport.shows(self.layout.bounds) {
            self.is_fitted = false;
        }
    }

    /// Comes closer to a fitted picture that cannot be read, at the hub of its part or at its top left.
    pub(super) fn keep_legible(&mut self) {
        if !self.is_opening || self.viewport.scale >= LEAST_LEGIBLE || self.overview().is_some() {
            return;
        }
        self.viewport.scale = COMFORTABLE;
        let (view, bounds) = (self.viewport.free(), self.layout.bounds.grown(MARGIN, MARGIN));
        let hub =
            self.focus.as_ref().filter(|_| !self.is_upright()).and_then(|it| self.layout.nodes.get(&it.node));
        let wished = hub.map_or(point(bounds.x, bounds.y), |hub| hub.centre() + point(view.width / 4, 0));
        // The view goes no further than the edges of the picture.
        let [across, down] =
            [bounds.width - view.width, bounds.height - view.height].map(|spare| spare.max(0) / 2);
        let off = wished - bounds.centre();
        self.viewport
            .centre_on(bounds.centre() + point(off.x.clamp(-across, across), off.y.clamp(-down, down)));
    }
}
