//! The notice that stands for as long as the memory alarm, or a limit of the lab, holds the run back.

use yew::prelude::*;

use super::View;
use crate::text::alarm;

pub fn view(view: &View) -> Option<Html> {
    let notice = alarm::notice(view.workbench.timeline().simulation(), !view.workbench.is_moving())?;
    Some(html! { <p class="notice alarm" role="note">{ view.say(notice) }</p> })
}
