//! The things to try, one at a time.

use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    editor::{Command, Experiment},
    text::{Language, Phrase, page},
    ui::widgets::icon,
};

#[autoprops]
#[component]
pub fn TryThis(
    things: &Vec<(Experiment, Phrase)>,
    has_set_design_aside: bool,
    language: Language,
    command: &Callback<Command>,
) -> Html {
    let turns = use_state(|| 0);
    let place = *turns % things.len();
    let (experiment, words) = things[place].clone();
    let next = Callback::from(move |_| turns.set(place + 1));
    html! {
        <div class="tries">
            <p aria-live="polite">
                <b>{ language.say(page::try_this()) }</b>
                { " " }<span class="hint">{ language.say(page::one_of(place + 1, things.len())) }</span>{ " " }
                { language.say(words) }
            </p>
            <button class="small" title={language.text(page::show_me_hint())} onclick={command.reform(move |_| Command::ShowMe(experiment))}>
                { language.say(page::show_me()) }
            </button>
            { language.icon_button(icon::STEP, page::next_thing_to_try(), next) }
            if has_set_design_aside {
                { language.button("link", page::restore_own_design(), command.reform(|_| Command::RestoreOwnDesign)) }
            }
        </div>
    }
}
