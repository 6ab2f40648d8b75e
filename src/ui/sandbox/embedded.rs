//! A shared run inside someone else's page: the picture and the transport. It stores nothing.

use std::{cell::RefCell, rc::Rc};

use yew::prelude::*;

use super::{Arrangement, Desk, Studio, shortcuts};
use crate::{
    editor::sandbox::Sandbox,
    formats::run_link,
    text::{Language, lab::advice::bad_link, page},
    ui::{
        keys::{self, Help, Lists},
        panel::publish,
        route, share,
        words::Words,
        workbench::transport,
    },
};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub language: Language,
}

#[component]
pub fn Embedded(Props { language }: &Props) -> Html {
    let opened = use_memo((), |()| {
        let (contents, timeline) = run_link::open(&route::shared_payload().unwrap_or_default())?;
        Ok((contents.name, Rc::new(RefCell::new(Sandbox::exhibit(timeline)))))
    });
    let (name, state) = match &*opened {
        Ok(opened) => opened.clone(),
        Err(why) => {
            return html! { <main class="message-page"><h1>{ language.say(bad_link(*why)) }</h1></main> };
        }
    };
    let arrange = move |desk: &Desk, studio: &Studio| {
        let whole = share::address("", &route::shared(&route::shared_payload().unwrap_or_default()));
        html! {
            <main class="workbench sandbox embedded">
                <section class="stage">
                    <div class="bar">
                        <h1>{ if name.is_empty() { "AMQP Lab" } else { name.as_str() } }</h1>
                        <span class="gap" />
                        if !desk.workbench.scenario().producers.is_empty() {
                            { publish::key_row(desk) }
                        }
                        <a href={whole} target="_blank">{ desk.say(page::open_in_full()) }</a>
                        { keys::button(desk.language) }
                    </div>
                    { studio.canvas(desk) }
                </section>
                <section class="deck">{ transport::view(desk) }</section>
                <Help lists={shortcuts::of_an_embedded_run as Lists} language={desk.language} />
            </main>
        }
    };
    html! { <Studio {state} language={*language} arrange={Rc::new(arrange) as Arrangement} /> }
}
