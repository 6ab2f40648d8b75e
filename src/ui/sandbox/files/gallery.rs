//! The gallery's cards, and what an example says once it is open.

use yew::prelude::*;

use super::{Message, thumbnail};
use crate::{
    amqp::Name,
    editor::sandbox::Gesture,
    formats::{Example, Pattern},
    sim::Scenario,
    text::{
        Language, files, gallery, page,
        patterns::{self, Introduction},
    },
    ui::{sandbox::Handle, workbench::TryThis},
};

thread_local! {
    /// They are laid out once, since the gallery is drawn again at each step of a run behind it.
    static THUMBNAILS: (Vec<Html>, Vec<Html>) = (
        Example::ALL.iter().map(|example| thumbnail::of(example.scenario())).collect(),
        Pattern::ALL.iter().map(|pattern| thumbnail::of(pattern.scenario())).collect(),
    );
}

pub fn cards(language: Language, send: &Callback<Message>) -> Html {
    let (examples, patterns) = THUMBNAILS.with(Clone::clone);
    html! {
        <>
            <ul class="gallery" aria-label={language.text(files::examples())}>
                { for Example::ALL.into_iter().zip(examples).map(|(example, thumbnail)| card(gallery::introduce(example), thumbnail, move || example.scenario(), true, language, send)) }
            </ul>
            <h3 id="gallery-patterns">{ language.say(files::patterns()) }</h3>
            <ul class="gallery" aria-labelledby="gallery-patterns">
                { for Pattern::ALL.into_iter().zip(patterns).map(|(pattern, thumbnail)| card(patterns::introduce(pattern), thumbnail, move || pattern.scenario(), false, language, send)) }
            </ul>
        </>
    }
}

/// A pattern's things to try are not `for_sandbox`: they name the controls of its own page.
fn card(
    mut introduction: Introduction,
    thumbnail: Html,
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
            { thumbnail }
            <button {onclick}>{ title }</button>
            { language.hint(purpose) }
        </li>
    }
}

pub fn introduction(handle: &Handle, Introduction { purpose, things_to_try, .. }: Introduction) -> Html {
    let (language, command) = (handle.language, handle.gesture.reform(Gesture::Run));
    let has_set_design_aside = handle.sandbox.borrow().workbench().has_set_design_aside();
    html! {
        <>
            <p>{ language.say(purpose) }</p>
            if !things_to_try.is_empty() {
                <details>
                    <summary>{ language.say(page::try_this()) }</summary>
                    <TryThis things={things_to_try} {has_set_design_aside} {language} {command} />
                </details>
            }
        </>
    }
}
