//! The import report: in full, as the news of an import, and where it bears on what is selected.

use std::rc::Rc;

use yew::prelude::*;

use super::findings::Subject;
use crate::{
    editor::sandbox::Gesture,
    sim::{Edit, NodeId, Note, NoteKind, QueueSpec, Scenario},
    text::{Language, Phrase, import, inspector::topology},
    ui::words::Words,
};

/// Of each group. `amqp-lab lint` and an export have no such limit.
const LISTED: usize = 500;

/// The button that opens the report, while that has any entry.
pub fn button(scenario: &Rc<Scenario>, language: Language, onclick: Callback<MouseEvent>) -> Option<Html> {
    let subject = Subject(scenario.clone());
    scenario.has_report().then(|| html! { <Button {subject} {language} {onclick} /> })
}

#[derive(Properties, PartialEq)]
struct ButtonProps {
    subject: Subject,
    language: Language,
    onclick: Callback<MouseEvent>,
}

#[component]
fn Button(ButtonProps { subject, language, onclick }: &ButtonProps) -> Html {
    let count = *use_memo(subject.clone(), |it| it.0.report().len());
    html! { <button class="quiet" hidden={count == 0} {onclick}>{ language.say(import::report_with_count(count)) }</button> }
}

/// Declares a queue that the import left out. The sandbox then restores its bindings.
pub fn declare_button(node: &NodeId, language: Language, gesture: &Callback<Gesture>) -> Option<Html> {
    let NodeId::Queue(queue) = node else { return None };
    let declare = Gesture::Run(Edit::add(QueueSpec::durable(queue.clone())).into());
    let onclick = gesture.reform(move |_| declare.clone());
    Some(html! { <button class="small" {onclick}>{ language.say(topology::declare_it()) }</button> })
}

pub fn in_full(
    scenario: &Scenario,
    language: Language,
    gesture: &Callback<Gesture>,
    clear: Callback<MouseEvent>,
) -> Html {
    let (faults, rest): (Vec<_>, Vec<_>) = scenario.report().into_iter().partition(|it| it.remark.is_fault());
    let (refused, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| it.stops_an_import());
    let (unsimulated, others) = rest.into_iter().partition(|it| it.remark.is_unsimulated());
    let group = |title: Phrase, notes: Vec<&Note>| {
        (!notes.is_empty())
            .then(|| html! { <><h3>{ language.say(title) }</h3>{ list(&notes, language, gesture) }</> })
    };
    html! {
        <div class="import-report" tabindex="0" role="group" aria-labelledby="files-title">
            <p class="hint">{ language.say(import::about_the_report()) }</p>
            { group(import::left_out(), faults) }
            { group(import::refused_by_rabbitmq(), refused) }
            { group(import::unsimulated(), unsimulated) }
            { group(import::good_to_know(), others) }
            <p><button onclick={clear}>{ language.say(import::clear()) }</button></p>
        </div>
    }
}

/// What was `imported`, and how much of its report still holds of the `design`.
pub fn news(
    imported: &Rc<Scenario>,
    design: &Rc<Scenario>,
    language: Language,
    show: Callback<MouseEvent>,
) -> Html {
    let scenarios = [imported, design].map(|it| Subject(it.clone()));
    html! { <News {scenarios} {language} {show} /> }
}

#[derive(Properties, PartialEq)]
struct NewsProps {
    scenarios: [Subject; 2],
    language: Language,
    show: Callback<MouseEvent>,
}

#[component]
fn News(NewsProps { scenarios, language, show }: &NewsProps) -> Html {
    let news = use_memo(scenarios.clone(), |[imported, design]| {
        let report = design.0.report();
        (import::summary(&imported.0, &report), !report.is_empty())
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

/// As cautions for the panel.
pub fn cautions<'a>(notes: impl Iterator<Item = &'a Note>, language: Language) -> Html {
    let caution = |note| html! { <div class="caution"><p>{ language.say(import::note(note)) }</p></div> };
    notes.take(LISTED).map(caution).collect()
}

fn list(notes: &[&Note], language: Language, gesture: &Callback<Gesture>) -> Html {
    let remedy = |note: &Note| {
        let node = note.absent_node().filter(|_| note.remark != NoteKind::Reserved)?;
        declare_button(&node, language, gesture)
    };
    html! {
        <ul>
            for note in notes.iter().take(LISTED) {
                <li>{ language.say(import::note(note)) }{ " " }{ remedy(note) }</li>
            }
            if notes.len() > LISTED {
                <li class="hint">{ language.say(import::more(notes.len() - LISTED)) }</li>
            }
        </ul>
    }
}
