//! The Findings tab: what looks wrong in the topology.

use std::rc::Rc;

use by_address::ByAddress;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{
    HandleProps, SandboxView,
    long_list::{LongLists, use_long_lists},
};
use crate::{
    analysis::{
        AsSeen,
        lint::{Finding, Place, Severity, lint_file, other_notes},
    },
    course::links,
    editor::sandbox::Gesture,
    picture::LinkId,
    sim::Scenario,
    text::{Language, Phrase, lint as words, lint::Group},
    ui::form::stack,
};

pub fn view(view: &SandboxView) -> Html {
    if view.sandbox.simulation().is_live() {
        return html! { <OfALiveRun handle={view.handle} /> };
    }
    let design = ByAddress(view.workbench.design().clone());
    html! { <Findings {design} gesture={&view.handle.gesture} language={view.language} /> }
}

/// The findings are those of the scenario that the current step would make, which changes only with the graph.
#[component]
fn OfALiveRun(HandleProps { handle }: &HandleProps) -> Html {
    let sandbox = handle.sandbox.borrow();
    let as_seen = |_: &_| AsSeen::for_findings(sandbox.simulation()).scenario;
    let design = ByAddress(use_memo(ByAddress(sandbox.graph().clone()), as_seen));
    html! { <Findings {design} gesture={&handle.gesture} language={handle.language} /> }
}

/// The design is compared by its address, so that a run that plays costs nothing here.
#[autoprops]
#[component]
fn Findings(design: &ByAddress<Rc<Scenario>>, gesture: &Callback<Gesture>, language: Language) -> Html {
    let findings = use_memo(design.clone(), |design| lint_file(design.0.clone()));
    let has_report = !other_notes(design).is_empty();
    let lists = use_long_lists(language);
    let rows = Rows { language, lists, gesture, with_vhosts: design.vhost_names().count() > 1 };
    html! {
        <div class="lint" tabindex="0" role="group" aria-label={language.text(words::list())}>
            { language.hint(words::summary(&findings, has_report)) }
            <ul>{ stack(words::group(&findings).iter().enumerate().map(|(number, group)| rows.group(number, group))) }</ul>
        </div>
    }
}

struct Rows<'a> {
    language: Language,
    lists: LongLists,
    gesture: &'a Callback<Gesture>,
    with_vhosts: bool,
}

impl Rows<'_> {
    fn group(&self, number: usize, group: &Group) -> Html {
        let (Finding { place, issue }, language) = (group.first, self.language);
        let ([what, why, cure], severity) = (words::explain(issue), group.first.severity());
        let severity_class = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let lesson = links::about_finding(issue).map(|id| language.lesson_link(id));
        html! {
            <li>
                <span class={classes!("severity", severity_class)}>{ language.say(words::severity(severity)) }</span>
                <div><p>{ language.say(what) }</p><p class="hint">{ language.say(why.then(cure)) }{ " " }{ lesson }</p></div>
                { self.button(place, words::place(place, self.with_vhosts)) }
                if !group.others.is_empty() {
                    <div class="alike">
                        <span class="hint">{ language.say(words::and_likewise(group.others.len())) }</span>
                        { self.lists.view(number.to_string(), &group.others, |other| self.other(group, other)) }
                    </div>
                }
            </li>
        }
    }

    fn other(&self, group: &Group, other: &Finding) -> Html {
        let name = words::exact_place(&other.place, self.with_vhosts);
        match (self.button(&other.place, name), group.difference(other)) {
            (Some(button), None) => button,
            (Some(button), Some(what)) => html! { <p><span>{ self.language.say(what) }</span>{ button }</p> },
            (None, _) => {
                html! { <p><span>{ self.language.say(group.line(other, self.with_vhosts)) }</span></p> }
            }
        }
    }

    fn button(&self, place: &Place, name: Phrase) -> Option<Html> {
        let reveal = reveal(place)?;
        let onclick = self.gesture.reform(move |_| reveal.clone());
        Some(self.language.named_button(name.clone(), words::show_place(name), onclick))
    }
}

fn reveal(place: &Place) -> Option<Gesture> {
    Some(match place.clone() {
        Place::Node(node) | Place::Policy(_, _, node) => Gesture::Reveal(node),
        Place::Binding(binding) => Gesture::RevealLink(LinkId::Binding(binding)),
        Place::DeadLetters(queue) => Gesture::RevealLink(LinkId::DeadLetter(queue)),
        Place::Part(_) | Place::Everywhere | Place::File => return None,
    })
}
