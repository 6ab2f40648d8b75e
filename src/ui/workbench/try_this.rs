//! The things to try, one at a time.

use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    text::{Language, Phrase, page},
    ui::widgets::icon,
};

#[autoprops]
#[component]
pub fn TryThis(things: &Vec<Phrase>, language: Language) -> Html {
    let turns = use_state(|| 0);
    let place = *turns % things.len();
    let next = Callback::from(move |_| turns.set(place + 1));
    html! {
        <div class="tries">
            <p aria-live="polite">
                <b>{ language.say(page::try_this()) }</b>
                { " " }<span class="hint">{ language.say(page::one_of(place + 1, things.len())) }</span>{ " " }
                { language.say(things[place].clone()) }
            </p>
            { language.icon_button(icon::STEP, page::next_thing_to_try(), next) }
        </div>
    }
}
