//! The side panel.

use yew::prelude::*;

use super::Desk;
use crate::{
    text::panel,
    ui::panel::{message, publish},
};

pub fn view(desk: &Desk) -> Html {
    html! {
        <aside class="panel" aria-label={desk.text(panel::controls())}>
            <div class="sections">{ publish::with_key(desk) }</div>
            { message::view(desk) }
        </aside>
    }
}
