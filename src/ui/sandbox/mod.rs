//! The sandbox screen: a canvas that fills the window, and the tools and panels that float over it.

pub mod bottom_panel;
pub mod canvas;
mod charts;
mod clipboard;
mod console;
mod embedded;
mod fault_report;
mod files;
mod find;
mod findings;
mod free_area;
mod host;
mod import_report;
mod in_place;
mod input;
pub mod inspector;
mod long_list;
mod menu;
mod notes;
mod overlay;
mod overview;
mod palette_drag;
mod pipes;
mod prompts;
mod protocol;
mod scope;
mod send_bar;
pub mod shortcuts;
mod sketch;
mod tables;
mod tools;
mod touch;

use std::rc::Rc;

use by_address::ByAddress;
use yew::prelude::*;

use super::{
    header,
    keys::{Help, Lists},
    screen::Props,
    storage::save_store,
};
use crate::{
    editor::sandbox::Sandbox,
    text::{course, sandbox},
};
pub use embedded::Embedded;
pub use files::open_in_sandbox;
pub use host::{Arrangement, Handle, HandleProps, SandboxHost, SandboxView};
pub use tools::Tools;

/// Nothing can be drawn until the last work is back, since that would replace it.
#[component]
pub fn SandboxScreen(Props { state, language }: &Props<Sandbox>) -> Html {
    // The sandbox and the save store outlive the screen, so only the first visit finds them fresh.
    let last_work = use_state(|| (!save_store().is_fresh()).then(files::LastWork::default));
    let (setter, is_missing) = (last_work.setter(), last_work.is_none());
    use_effect_with((), move |()| {
        if is_missing {
            yew::platform::spawn_local(async move {
                setter.set(Some(ByAddress(Rc::new(save_store().last_work().await.into()))));
            });
        }
    });
    let Some(last_work) = Option::clone(&last_work) else {
        return language.paragraph("loading", course::page::loading());
    };
    let arrange = move |view: &SandboxView, host: &SandboxHost| in_full(view, host, &last_work);
    html! { <SandboxHost state={ByAddress(state.clone())} language={*language} arrange={ByAddress(Rc::new(arrange) as Arrangement)} /> }
}

fn in_full(view: &SandboxView, host: &SandboxHost, last_work: &files::LastWork) -> Html {
    let files = html! { <files::Files handle={view.handle} last_work={last_work.clone()} /> };
    html! {
        <main class="workbench sandbox">
            <h1 class="spoken">{ view.say(sandbox::title()) }</h1>
            { host.canvas(view, Tools::All, files) }
            { inspector::view(view) }
            { header::version_switch(view) }
            { host.bottom_panel(view, bottom_panel::TABS) }
            <Help lists={shortcuts::of_the_sandbox as Lists} language={view.language} />
        </main>
    }
}
