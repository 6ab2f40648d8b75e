//! The Publish form.

use yew::prelude::*;

use crate::{
    editor::{Command, input::BadInput, offered_samples},
    sim::ProducerSpec,
    text::{Phrase, page, panel, picture},
    ui::{dom, widgets, workbench::View},
};

/// This form is for patterns where the key is not the user's to choose.
pub fn with_body(view: &View) -> Html {
    let (scenario, publish_form) = (view.workbench.design(), view.workbench.publish_form());
    let batch = scenario.producer(&publish_form.producer).map_or(1, |producer| producer.batch);
    let sender = |producer: &ProducerSpec| {
        let name = &producer.name;
        let choose = view.on(Command::SetProducer(name.clone()));
        widgets::radio("sender", name.as_str().into(), *name == publish_form.producer, choose)
    };
    html! {
        <section class="publish">
            <h2 class="spoken">{ view.say(panel::publish()) }</h2>
            if scenario.producers.len() > 1 {
                <div class="switch" role="radiogroup" aria-label={view.text(panel::sender())}>
                    { for scenario.producers.iter().map(sender) }
                </div>
            }
            { send_row(view, panel::body(), body_box(view)) }
            if batch > 1 {
                <button class="batch" aria-label={view.text(panel::run_batch(batch))} onclick={view.on(Command::SendBatch)}>
                    { view.say(panel::batch_of(batch)) }
                </button>
            }
        </section>
    }
}

pub fn with_key(view: &View) -> Html {
    let publish_form = view.workbench.publish_form();
    let Some(producer) = view.workbench.design().producer(&publish_form.producer) else {
        return Html::default();
    };
    let settings = view.compact_form(producer, None);
    html! {
        <section class="publish">
            <h2 class="spoken">{ view.say(panel::publish()) }</h2>
            { key_row(view) }
            if let Some(routing) = &view.snapshot.preview {
                { view.language.paragraph("hint preview", panel::preview(routing)) }
            }
            { samples(view, producer) }
            { part!(settings, mandatory).flag(panel::mandatory()) }
            <details><summary>{ view.say(panel::body()) }</summary>{ body_box(view) }</details>
        </section>
    }
}

fn key_row(view: &View) -> Html {
    send_row(view, panel::routing_key(), key_box(view))
}

pub fn key_box(view: &View) -> Html {
    let publish_form = view.workbench.publish_form();
    let too_long = matches!(publish_form.draft(), Err(BadInput::TooLong(_)));
    text_box(view, panel::routing_key(), &publish_form.key, too_long, Command::SetKey)
}

pub fn samples(view: &View, producer: &ProducerSpec) -> Html {
    html! {
        <div class="samples">
            for (index, label) in offered_samples(&producer.samples) {
                <button class="sample" onclick={view.on(Command::UseSample(index))}>
                    if label.is_empty() {
                        <i>{ view.say(picture::empty_key()) }</i>
                    } else {
                        { label }
                    }
                </button>
            }
        </div>
    }
}

/// The picture shows an earlier step, and may differ from what the panel says.
pub fn rewound_hint(view: &View) -> Option<Html> {
    let is_rewound = !view.workbench.later_edits().is_empty();
    is_rewound.then(|| view.language.paragraph("hint rewound", page::controls_are_for_the_design()))
}

fn send_row(view: &View, label: Phrase, text_box: Html) -> Html {
    html! {
        <>
            <div class="send-row">
                <span class="hint" aria-hidden="true">{ view.say(label) }</span>
                { text_box }
                { view.language.button("send", panel::send(), view.on(Command::Send)) }
            </div>
            { view.language.mistake(view.workbench.publish_form().draft().err().as_ref()) }
        </>
    }
}

pub fn body_box(view: &View) -> Html {
    let publish_form = view.workbench.publish_form();
    let is_refused = matches!(publish_form.draft(), Err(BadInput::Scenario(_)));
    text_box(view, panel::body(), &publish_form.body, is_refused, Command::SetBody)
}

fn text_box(view: &View, name: Phrase, value: &str, invalid: bool, change: fn(String) -> Command) -> Html {
    let send = view.on(Command::Send);
    html! {
        <input
            type="text"
            class="key"
            aria-label={view.text(name.clone())}
            placeholder={view.text(name)}
            aria-invalid={invalid.then_some("true")}
            spellcheck="false"
            autocapitalize="off"
            value={value.to_owned()}
            oninput={view.command.reform(move |event| change(dom::typed_text(&event)))}
            onkeydown={move |event| _ = dom::is_enter(&event).then(|| send.emit(()))}
        />
    }
}
