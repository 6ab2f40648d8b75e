//! Which part shows of a picture that is too tall for its frame.

use web_sys::Element;
use yew::NodeRef;

use super::narrow_screen;
use crate::ui::dom;

/// This many pixels are kept in view above and below a node.
const MARGIN: f64 = 30.0;

fn frame_around(part: &NodeRef) -> Option<Element> {
    part.cast::<Element>()?.closest(".frame").ok()?
}

/// A wide picture opens at its middle, where the producer and the exchange are. An upright one has them at its top.
pub fn centre(part: &NodeRef) -> Option<()> {
    let frame = frame_around(part).filter(|_| !narrow_screen().matches())?;
    frame.set_scroll_top((frame.scroll_height() - frame.client_height()) / 2);
    Some(())
}

/// Scrolls an upright picture to the nodes of the current sentence, unless the user has scrolled it from where it was
/// `left`. Of nodes that lie too far apart, the last are shown.
pub fn follow(part: &NodeRef, left: &mut i32) -> Option<()> {
    let frame = frame_around(part).filter(|it| narrow_screen().matches() && it.scroll_top() == *left)?;
    for mark in dom::find_all(&frame, ".node .mark") {
        let (view, node) = (frame.get_bounding_client_rect(), mark.get_bounding_client_rect());
        let down = (node.bottom() + MARGIN - view.bottom()).max(0.0).min(node.top() - MARGIN - view.top());
        frame.set_scroll_top(frame.scroll_top() + down as i32);
    }
    *left = frame.scroll_top();
    Some(())
}
