//! What stands in for Shift on a touch screen. The style sheet says when it is shown.

use yew::prelude::*;

use super::SandboxView;
use crate::{text::sandbox, ui::dom};

/// On such a device, a field that takes the focus unasked brings up a keyboard that hides the canvas.
pub fn has_only_fingers() -> bool {
    dom::matches_media("(pointer: coarse)")
}

pub fn selects_several() -> bool {
    dom::find(".select-several :checked").is_some()
}

/// It goes with the selection, so it is never left ticked.
pub fn select_several(view: &SandboxView) -> Html {
    html! {
        if !view.sandbox.selection().nodes().is_empty() {
            <label class="check select-several"><input type="checkbox" />{ view.say(sandbox::select_several()) }</label>
        }
    }
}
