//! The front door's live example. All else on that screen, its words too, is in `index.html`.

use gloo::events::EventListener;
use yew::prelude::*;

use super::{
    dom,
    panel::publish,
    preferences, stage,
    workbench::{RunLoop, Shared, View, running, transport},
};
use crate::{
    editor::Command,
    sim::Draft,
    text::{Arg, Language, Phrase, page, panel},
};

const EXAMPLE: &str = "#example";
/// At 1× one message would take longer than a visitor waits.
const SPEED: f64 = 2.0;

/// The example sends its first message by itself, unless the visitor wants nothing to move.
pub fn start(example: Shared) -> Shared {
    example.borrow_mut().apply(Command::SetSpeed(SPEED));
    if !preferences::wants_reduced_motion() {
        example.borrow_mut().apply(Command::Send);
    }
    example
}

/// Reads the heading, in the language that shows.
pub fn title() -> Phrase {
    let heading = dom::find(&format!("#front-door h1 [lang={}]", preferences::language().tag()));
    page::as_written(Arg::plain(heading.and_then(|it| it.text_content()).unwrap_or_default().as_str()))
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workbench: Shared,
    pub language: Language,
}

pub struct LiveExample {
    run: RunLoop,
    _resizing: EventListener,
}

impl Component for LiveExample {
    type Message = running::Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(|message| message);
        let (run, _resizing) = running::start(&context.props().workbench.borrow(), send);
        Self { run, _resizing }
    }

    fn update(&mut self, context: &Context<Self>, message: running::Message) -> bool {
        running::update(&mut self.run, &mut context.props().workbench.borrow_mut(), message)
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let workbench = context.props().workbench.borrow();
        let view = &self.run.view(&workbench, context.props().language);
        let example = html! {
            <>
                { keys(view) }
                { stage::view(view, self.run.layers()) }
                { view.language.mistake(view.workbench.publish_form().draft().err().as_ref()) }
                <div class="foot">{ transport::view(view) }</div>
            </>
        };
        dom::draw_into(EXAMPLE, example)
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        while let Some(still) = dom::find("#example > .still") {
            still.remove();
        }
        self.run.animate(&context.props().workbench.borrow());
    }
}

/// An offered key is sent at once.
fn keys(view: &View) -> Html {
    let form = view.workbench.publish_form();
    let offer = |(index, sample): (usize, &Draft)| {
        let (choose, send) = (view.on(Command::UseSample(index)), view.on(Command::Send));
        let key = sample.routing_key.as_str();
        html! {
            <button class="sample" aria-pressed={(key == form.key).to_string()} onclick={move |_| { choose.emit(()); send.emit(()); }}>
                { key }
            </button>
        }
    };
    let samples = view.workbench.design().producers.iter().flat_map(|producer| &producer.samples);
    html! {
        <div class="keys">
            <div class="offered">{ for samples.enumerate().map(offer) }</div>
            <div class="own-key">
                { publish::key_box(view) }
                { view.language.button("", panel::send(), view.on(Command::Send)) }
            </div>
        </div>
    }
}
