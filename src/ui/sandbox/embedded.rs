//! A shared run inside someone else's page: the picture and the transport. It stores nothing.

use std::{cell::RefCell, rc::Rc};

use by_address::ByAddress;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{Arrangement, SandboxHost, SandboxView, Tools, shortcuts};
use crate::{
    editor::sandbox::Sandbox,
    formats::run_link,
    text::{Language, lab::advice::bad_link, page},
    ui::{
        keys::{self, Help, Lists},
        picture_export, route, share,
    },
};

#[autoprops]
#[component]
pub fn Embedded(language: Language) -> Html {
    let opened = use_memo((), |()| {
        let (contents, timeline) = run_link::open(&route::shared_payload().unwrap_or_default())?;
        Ok((contents.name, Rc::new(RefCell::new(Sandbox::embedded(timeline)))))
    });
    let (name, state) = match &*opened {
        Ok(opened) => opened.clone(),
        Err(why) => {
            return html! { <main class="message-page"><h1>{ language.say(bad_link(*why)) }</h1></main> };
        }
    };
    let arrange = move |view: &SandboxView, host: &SandboxHost| {
        let whole = share::address("", &route::shared(&route::shared_payload().unwrap_or_default()));
        html! {
            <main class="workbench sandbox embedded">
                <div class="bar">
                    <h1>{ if name.is_empty() { "AMQP Lab" } else { name.as_str() } }</h1>
                    <a href={whole} target="_blank">{ view.say(page::open_in_full()) }</a>
                    { picture_export::menu(picture_export::of_sandbox(&name, view.handle), view.language) }
                    { keys::button(view.language) }
                </div>
                { host.canvas(view, Tools::None, Html::default()) }
                { host.bottom_panel(view, &[]) }
                <Help lists={shortcuts::of_an_embedded_run as Lists} language={view.language} />
            </main>
        }
    };
    html! { <SandboxHost state={ByAddress(state)} {language} arrange={ByAddress(Rc::new(arrange) as Arrangement)} /> }
}
