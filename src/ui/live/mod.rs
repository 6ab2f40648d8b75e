//! The screen of a server's broker: the sandbox's views, on a run that real programs make.

mod error;
pub mod send_bar;
mod socket;

use std::{cell::RefCell, rc::Rc};

use by_address::ByAddress;
use yew::prelude::*;

use super::{
    dom,
    header::Slot,
    keys::{Help, Lists},
    picture_export,
    sandbox::{
        Arrangement, SandboxHost, SandboxView, Tools, bottom_panel, inspector, open_in_sandbox, shortcuts,
    },
};
use crate::{
    amqp::Name,
    analysis::AsSeen,
    editor::{
        live::{ConnectionState, Live},
        sandbox::Sandbox,
    },
    text::{Arg, Language, Phrase, live as words, programs},
};
pub use socket::Socket;

/// A server marks the page that it serves, so any other page tries no socket.
pub fn has_server() -> bool {
    dom::find("meta[name=amqp-lab-live]").is_some()
}

pub fn screen(state: &Rc<RefCell<Sandbox>>, language: Language) -> Html {
    let arrange = ByAddress(Rc::new(arrange) as Arrangement);
    html! { <SandboxHost key="live" state={ByAddress(state.clone())} {language} {arrange} /> }
}

pub fn how_to_start(language: Language) -> Html {
    let step = |what: Phrase, how: Html| html! { <li>{ language.say(what) }<pre>{ how }</pre></li> };
    let page = "http://localhost:15672/#/live";
    html! {
        <main class="message-page live-steps">
            <h1>{ language.say(words::title()) }</h1>
            { language.paragraph("", words::purpose()) }
            <ol>
                { step(words::start_it(), "./dev live".into()) }
                { step(words::open_it(), html! { <a href={page}>{ page }</a> }) }
                { step(words::connect_to_it(), "amqp://guest:guest@localhost:5672".into()) }
            </ol>
            { language.hint(words::only_for_learning()) }
        </main>
    }
}

fn arrange(view: &SandboxView, host: &SandboxHost) -> Html {
    let version = view.sandbox.simulation().scenario().rabbitmq.name();
    html! {
        <main class="workbench sandbox live">
            <h1 class="spoken">{ view.say(words::title()) }</h1>
            { host.canvas(view, Tools::All, html! { <><>{ invitation(view) }</>{ error::view(view) }</> }) }
            { inspector::view(view) }
            { Slot::Work.fill(bar(view)) }
            { Slot::Version.fill(html! { <p class="version"><span>{ "RabbitMQ\u{a0}" }</span>{ version }</p> }) }
            { host.bottom_panel(view, bottom_panel::LIVE_TABS) }
            <Help lists={shortcuts::of_a_live_run as Lists} language={view.language} />
        </main>
    }
}

fn bar(view: &SandboxView) -> Html {
    let sandbox = view.handle.sandbox.clone();
    let name = Name::clipped(&view.text(programs::scenario_name()));
    let open = move |_| {
        let AsSeen { scenario, omissions, .. } = sandbox.borrow().as_seen();
        open_in_sandbox(name.clone(), scenario, programs::made_from_a_run(&omissions))
    };
    html! {
        <>
            <button class="quiet apart" title={view.text(programs::about_opening())} onclick={open}>
                { view.say(programs::open_in_sandbox()) }
            </button>
            { picture_export::menu(picture_export::of_sandbox(&"live".into(), view.handle), view.language) }
        </>
    }
}

/// It stands in the palette's place.
pub fn status(view: &SandboxView, live: &Live) -> Html {
    let reload = Callback::from(|_| _ = gloo::utils::window().location().reload());
    html! {
        <div class={classes!("palette", "live-status", live.shows_the_present().then_some("on"))} role="group" aria-label={view.text(words::status())}>
            // The delay changes with each step, which is too often to be read aloud.
            <p aria-live={if live.shows_the_present() { "off" } else { "polite" }}>{ view.say(words::state(live, view.workbench)) }</p>
            if live.state() == ConnectionState::OtherBuild { { view.language.button("small", words::reload(), reload) } }
        </div>
    }
}

/// An empty broker says how to reach it.
fn invitation(view: &SandboxView) -> Option<Html> {
    let live = view.workbench.live().filter(|live| live.state() == ConnectionState::Open)?;
    let address = format!("amqp://{}", live.amqp_address()?);
    // The tutorials declare `hello` in other ways, and would be refused after this.
    let program = format!(
        "import pika\n\
         broker = pika.URLParameters(\"{address}\")\n\
         connection = pika.BlockingConnection(broker)\n\
         channel = connection.channel()\n\
         channel.queue_declare(\"first\", durable=True)\n\
         channel.basic_publish(\"\", \"first\", \"Hello World!\")\n\
         connection.close()"
    );
    let is_empty = view.sandbox.graph().nodes.is_empty() && *view.workbench.timeline().span().end() == 0;
    is_empty.then(|| {
        html! {
            <section class="starters live-steps">
                <h2>{ view.say(words::waiting()) }</h2>
                { view.language.paragraph("", words::try_these_lines(Arg::code(&address))) }
                <pre tabindex="0" role="group" aria-label={view.text(words::example())}>{ program }</pre>
            </section>
        }
    })
}
