//! The sandbox screen: a canvas to draw on, an inspector beside it, and the deck below.

mod aftermath;
pub mod canvas;
mod charts;
mod code;
mod connections;
mod console;
mod deck;
mod embedded;
mod files;
mod find;
mod findings;
mod import_report;
mod input;
pub mod inspector;
mod long_list;
mod overlay;
mod prompts;
mod protocol;
mod scope;
pub mod shortcuts;
mod sketch;
mod studio;
pub mod tools;
mod touch;

use std::rc::Rc;

pub use studio::{Arrangement, Desk, Handle, Studio};
use yew::prelude::*;

use super::{
    keys::{Help, Lists},
    modes,
    screen::Props,
    storage::keeper,
    words::Words,
};
use crate::{
    editor::sandbox::Sandbox,
    text::{course, sandbox},
};

#[component]
pub fn SandboxScreen(Props { state, language }: &Props<Sandbox>) -> Html {
    if modes::is_embedded() {
        return html! { <embedded::Embedded language={*language} /> };
    }
    html! { <Resumed state={state.clone()} language={*language} /> }
}

/// Nothing can be drawn until the last work is back, since that would replace it.
#[component]
fn Resumed(Props { state, language }: &Props<Sandbox>) -> Html {
    // The sandbox and the keeper outlive the screen, so only the first visit finds them fresh.
    let last_work = use_state(|| (!keeper().is_fresh()).then(files::LastWork::default));
    use_effect_with((), {
        let last_work = last_work.clone();
        move |()| {
            if last_work.is_none() {
                yew::platform::spawn_local(async move {
                    last_work.set(Some(Rc::new(keeper().last_work().await.into())));
                });
            }
        }
    });
    let Some(last_work) = Option::clone(&last_work) else {
        return html! { <p class="loading">{ language.say(course::page::loading()) }</p> };
    };
    let arrange = move |desk: &Desk, studio: &Studio| in_full(desk, studio, &last_work);
    html! { <Studio state={state.clone()} language={*language} arrange={Rc::new(arrange) as Arrangement} /> }
}

fn in_full(desk: &Desk, studio: &Studio, last_work: &files::LastWork) -> Html {
    html! {
        <main class="workbench sandbox">
            <section class="stage">
                <div class="bar">
                    <h1>{ desk.say(sandbox::title()) }</h1>
                    <files::Files handle={desk.handle.clone()} last_work={last_work.clone()} />
                    <span class="gap" />
                    { tools::history(desk) }
                    <find::Find handle={desk.handle.clone()} />
                </div>
                { studio.canvas(desk) }
                { studio.tools(desk) }
            </section>
            { studio.deck(desk) }
            { inspector::view(desk) }
            <Help lists={shortcuts::of_the_sandbox as Lists} language={desk.language} />
        </main>
    }
}
