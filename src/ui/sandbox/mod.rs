//! The sandbox screen: a canvas to draw on, an inspector beside it, and the deck below.

mod bottom_panel;
pub mod canvas;
mod charts;
mod code;
mod connections;
mod console;
mod embedded;
mod fault_report;
mod files;
mod find;
mod findings;
mod host;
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
pub mod tools;
mod touch;

use std::rc::Rc;

pub use host::{Arrangement, Handle, SandboxHost, SandboxView};
use yew::prelude::*;

use super::{
    keys::{Help, Lists},
    modes,
    screen::Props,
    storage::save_store,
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
    let last_work = use_state(|| (!save_store().is_fresh()).then(files::LastWork::default));
    use_effect_with((), {
        let last_work = last_work.clone();
        move |()| {
            if last_work.is_none() {
                yew::platform::spawn_local(async move {
                    last_work.set(Some(Rc::new(save_store().last_work().await.into())));
                });
            }
        }
    });
    let Some(last_work) = Option::clone(&last_work) else {
        return html! { <p class="loading">{ language.say(course::page::loading()) }</p> };
    };
    let arrange = move |view: &SandboxView, host: &SandboxHost| in_full(view, host, &last_work);
    html! { <SandboxHost state={state.clone()} language={*language} arrange={Rc::new(arrange) as Arrangement} /> }
}

fn in_full(view: &SandboxView, host: &SandboxHost, last_work: &files::LastWork) -> Html {
    html! {
        <main class="workbench sandbox">
            <section class="stage">
                <div class="bar">
                    <h1>{ view.say(sandbox::title()) }</h1>
                    <files::Files handle={view.handle.clone()} last_work={last_work.clone()} />
                    <span class="gap" />
                    { tools::history(view) }
                    <find::Find handle={view.handle.clone()} />
                </div>
                { host.canvas(view) }
                { host.tools(view) }
            </section>
            { host.bottom_panel(view) }
            { inspector::view(view) }
            <Help lists={shortcuts::of_the_sandbox as Lists} language={view.language} />
        </main>
    }
}
