//! The gallery's cards, and what an example says once it is open.

use yew::prelude::*;

use super::Message;
use crate::{
    amqp::Name,
    formats::{Example, Pattern},
    sim::Scenario,
    text::{
        Language, files, gallery,
        patterns::{self, Introduction},
    },
    ui::workbench::TryThis,
};

pub fn cards(language: Language, send: &Callback<Message>) -> Html {
    html! {
        <>
            <ul class="gallery" aria-label={language.text(files::examples())}>
                { for Example::ALL.map(|example| card(gallery::introduce(example), move || example.scenario(), true, language, send)) }
            </ul>
            <h3 id="gallery-patterns">{ language.say(files::patterns()) }</h3>
            <ul class="gallery" aria-labelledby="gallery-patterns">
                { for Pattern::ALL.map(|pattern| card(patterns::introduce(pattern), move || pattern.scenario(), false, language, send)) }
            </ul>
        </>
    }
}

/// A pattern's things to try are not `for_sandbox`: they name the controls of its own page.
fn card(
    mut introduction: Introduction,
    scenario: impl Fn() -> Scenario + 'static,
    for_sandbox: bool,
    language: Language,
    send: &Callback<Message>,
) -> Html {
    introduction.things_to_try.retain(|_| for_sandbox);
    let (title, purpose) = (language.text(introduction.title.clone()), introduction.purpose.clone());
    let name = Name::clipped(&title);
    let onclick =
        send.reform(move |_| Message::Begin(name.clone(), Box::new(scenario()), Some(introduction.clone())));
    html! {
        <li>
            <button {onclick}>{ title }</button>
            { language.hint(purpose) }
        </li>
    }
}

pub fn introduction(language: Language, Introduction { purpose, things_to_try, .. }: Introduction) -> Html {
    html! {
        <>
            <p>{ language.say(purpose) }</p>
            if !things_to_try.is_empty() {
                <TryThis things={things_to_try} {language} />
            }
        </>
    }
}
