//! The Findings tab: what looks wrong in the topology.

use std::rc::Rc;

use yew::prelude::*;

use super::{Desk, canvas};
use crate::{
    analysis::lint::{Finding, Place, lint},
    course::links,
    editor::{picture::LinkId, sandbox::Gesture},
    sim::Scenario,
    text::{Language, lint as words},
    ui::{widgets::lesson_link, words::Words},
};

/// How many are listed at first, and how many more with each press.
const PAGE: usize = 50;

pub fn view(desk: &Desk) -> Html {
    let subject = Subject(desk.workbench.scenario().clone());
    html! { <Findings {subject} gesture={&desk.handle.gesture} language={desk.language} /> }
}

/// Compared by identity, so that a run that plays costs nothing here.
#[derive(Clone)]
struct Subject(Rc<Scenario>);

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    subject: Subject,
    gesture: Callback<Gesture>,
    language: Language,
}

#[component]
fn Findings(Props { subject, gesture, language }: &Props) -> Html {
    let (findings, listed) = (use_memo(subject.clone(), |it| lint(it.0.clone())), use_state(|| PAGE));
    let with_vhosts = subject.0.vhost_names().count() > 1;
    let entry = |(index, finding): (usize, &Finding)| {
        let ([what, why, cure], severity) = (words::explain(&finding.issue), finding.severity());
        let lesson = links::about_finding(&finding.issue).map(|id| lesson_link(id, *language));
        let place = words::place(&finding.place, with_vhosts);
        let button = reveal(&finding.place).map(|reveal| {
            let onclick = gesture.reform(move |_| {
                canvas::scroll_into_view();
                reveal.clone()
            });
            html! { <button class="small" aria-label={language.text(words::show_place(place.clone()))} {onclick}>{ language.say(place) }</button> }
        });
        html! {
            <li key={index}>
                <span class={classes!("severity", ["error", "warning", "note"][severity as usize])}>{ language.say(words::severity(severity)) }</span>
                <div><p>{ language.say(what) }</p><p class="hint">{ language.say(why.then(cure)) }{ " " }{ lesson }</p></div>
                { button }
            </li>
        }
    };
    let (rest, more) = (findings.len().saturating_sub(*listed), listed.clone());
    html! {
        <div class="lint" tabindex="0" role="group" aria-label={language.text(words::list())}>
            <p class="hint">{ language.say(words::summary(&findings)) }</p>
            <ul>{ for findings.iter().take(*listed).enumerate().map(entry) }</ul>
            if rest > 0 {
                <button class="small" onclick={move |_| more.set(*more + PAGE)}>{ language.say(words::show_more(rest.min(PAGE))) }</button>
            }
        </div>
    }
}

fn reveal(place: &Place) -> Option<Gesture> {
    Some(match place.clone() {
        Place::Node(node) | Place::Policy(_, _, node) => Gesture::Reveal(node),
        Place::Binding(binding) => Gesture::RevealLink(LinkId::Binding(binding)),
        Place::DeadLetters(queue) => Gesture::RevealLink(LinkId::DeadLetter(queue)),
        Place::Everywhere | Place::File => return None,
    })
}
