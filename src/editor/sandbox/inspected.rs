//! What the inspector shows besides the selection.

use super::{Pixel, Sandbox, Selection};
use crate::picture::Rect;

/// The height of the strip that has a broker's caption.
const CAPTION: i32 = 40;

impl Sandbox {
    pub fn shows_broker(&self) -> bool {
        self.shows_broker
    }

    pub fn shows_publish_form(&self) -> bool {
        self.shows_publish_form
    }

    pub(super) fn show_broker(&mut self, is_shown: bool) {
        self.select(Selection::default());
        self.shows_broker = is_shown;
        self.expect_panel();
    }

    /// Only the head of the box counts. The rest is most of the canvas, where a click lets go of the selection.
    pub(super) fn is_on_a_broker(&self, at: Pixel) -> bool {
        let place = self.viewport.to_picture(at);
        self.layout.vhosts.iter().any(|(_, frame)| Rect { height: CAPTION, ..*frame }.contains(place))
    }

    /// Closes one thing that the inspector shows, and tells whether there was any.
    pub(super) fn close_inspector(&mut self) -> bool {
        let had_selection = self.has_selection();
        self.selection = Selection::default();
        self.notes.selected.clear();
        had_selection
            || std::mem::take(&mut self.shows_broker)
            || std::mem::take(&mut self.shows_publish_form)
    }
}
