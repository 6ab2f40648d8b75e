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
    lazy::Props,
    modes,
};
use crate::{editor::sandbox::Sandbox, text::sandbox};

#[component]
pub fn SandboxScreen(Props { state, language }: &Props<Sandbox>) -> Html {
    if modes::is_embedded() {
        return html! { <embedded::Embedded language={*language} /> };
    }
    html! { <Studio state={state.clone()} language={*language} arrange={Rc::new(in_full) as Arrangement} /> }
}

fn in_full(desk: &Desk, studio: &Studio) -> Html {
    html! {
        <main class="workbench sandbox">
            <section class="stage">
                <div class="bar">
                    <h1>{ desk.say(sandbox::title()) }</h1>
                    <files::Files handle={desk.handle.clone()} />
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
