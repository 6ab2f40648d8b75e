//! The import report: in full, as the news of an import, and where it bears on what is selected.

use std::rc::Rc;

use by_address::ByAddress;
use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    broker::ExchangeKind,
    editor::sandbox::Gesture,
    sim::{Edit, ExchangeSpec, NodeId, Note, NoteKind, QueueSpec, Scenario},
    text::{Language, Phrase, import, inspector::topology},
};

/// A list shows this many entries. `amqp-lab lint` and an exported file have no such limit.
const LISTED: usize = 500;

/// The button opens the report, and is hidden while that has no entry.
#[autoprops]
#[component]
pub fn Button(design: &ByAddress<Rc<Scenario>>, language: Language, onclick: &Callback<MouseEvent>) -> Html {
    let count = *use_memo(design.clone(), |design| design.report().len());
    html! { <button class="quiet" hidden={count == 0} {onclick}>{ language.say(import::report_with_count(count)) }</button> }
}

/// Declares a queue or an exchange that is named and missing. The sandbox then restores its bindings.
pub fn declare_button(node: &NodeId, language: Language, gesture: &Callback<Gesture>) -> Option<Html> {
    let edit = match node.clone() {
        NodeId::Queue(queue) => Edit::add(QueueSpec::durable(queue)),
        NodeId::Exchange(exchange) => Edit::add(ExchangeSpec::new(exchange, ExchangeKind::Direct)),
        NodeId::Client(_) => return None,
    };
    let declare = Gesture::Run(edit.into());
    let onclick = gesture.reform(move |_| declare.clone());
    Some(language.button("small", topology::declare_it(), onclick))
}

pub fn in_full(
    scenario: &Scenario,
    language: Language,
    gesture: &Callback<Gesture>,
    clear: Callback<MouseEvent>,
) -> Html {
    let (faults, rest): (Vec<_>, Vec<_>) =
        scenario.report().into_iter().partition(|note| note.kind.is_fault());
    let (refused, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|note| note.stops_an_import());
    let (unsimulated, others) = rest.into_iter().partition(|note| note.kind.is_unsimulated());
    let group = |title: Phrase, notes: Vec<&Note>| {
        let entries = list(notes.len(), &|index| entry(notes[index], language, gesture), language);
        (!notes.is_empty()).then(|| html! { <><h3>{ language.say(title) }</h3>{ entries }</> })
    };
    html! {
        <div class="import-report" tabindex="0" role="group" aria-labelledby="files-title">
            { language.hint(import::about_the_report()) }
            { group(import::left_out(), faults) }
            { group(import::refused_by_rabbitmq(), refused) }
            { group(import::unsimulated(), unsimulated) }
            { group(import::good_to_know(), others) }
            <p><button onclick={clear}>{ language.say(import::clear()) }</button></p>
        </div>
    }
}

/// Tells what was `imported`, and how much of its report still holds of the `design`.
#[autoprops]
#[component]
pub fn News(
    imported: &ByAddress<Rc<Scenario>>,
    design: &ByAddress<Rc<Scenario>>,
    language: Language,
    show: &Callback<MouseEvent>,
) -> Html {
    let news = use_memo((imported.clone(), design.clone()), |(imported, design)| {
        let report = design.report();
        (import::summary(imported, &report), !report.is_empty())
    });
    let (summary, has_report) = (*news).clone();
    html! {
        <p class="import-report">
            { language.say(summary) }
            if has_report {
                <button class="link" onclick={show}>{ language.say(import::read_the_report()) }</button>
            }
        </p>
    }
}

/// Shows the notes as cautions in the panel.
pub fn cautions(notes: Vec<&Note>, language: Language) -> Html {
    let caution = |note| html! { <div class="caution"><p>{ language.say(import::note(note)) }</p></div> };
    notes.into_iter().take(LISTED).map(caution).collect()
}

fn entry(note: &Note, language: Language, gesture: &Callback<Gesture>) -> Html {
    let absent = note.absent_node().filter(|_| note.kind != NoteKind::Reserved);
    let remedy = absent.and_then(|node| declare_button(&node, language, gesture));
    html! { <>{ language.say(import::note(note)) }{ " " }{ remedy }</> }
}

/// Lists the first of `count` entries, and says how many more there are.
pub fn list(count: usize, entry: &dyn Fn(usize) -> Html, language: Language) -> Html {
    html! {
        <ul>
            for index in 0..count.min(LISTED) {
                <li>{ entry(index) }</li>
            }
            if count > LISTED {
                <li class="hint">{ language.say(import::more(count - LISTED)) }</li>
            }
        </ul>
    }
}
