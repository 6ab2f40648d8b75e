//! The import report: in full, as the news of an import, and where it bears on what is selected.

use yew::prelude::*;

use crate::{
    sim::{Note, Scenario},
    text::{Language, Phrase, import},
    ui::words::Words,
};

/// Of each group. `amqp-lab lint` and an export have no such limit.
const LISTED: usize = 500;

pub fn in_full(scenario: &Scenario, language: Language, clear: Callback<MouseEvent>) -> Html {
    let (faults, rest): (Vec<_>, Vec<_>) = scenario.import_report.iter().partition(|it| it.remark.is_fault());
    let (refused, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| it.stops_an_import());
    let (unsimulated, others) = rest.into_iter().partition(|it| it.remark.is_unsimulated());
    let group = |title: Phrase, notes: Vec<&Note>| {
        (!notes.is_empty()).then(|| html! { <><h3>{ language.say(title) }</h3>{ list(&notes, language) }</> })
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

pub fn news(scenario: &Scenario, language: Language, show: Callback<MouseEvent>) -> Html {
    html! {
        <p class="import-report">
            { language.say(import::summary(scenario)) }
            if !scenario.import_report.is_empty() {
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

fn list(notes: &[&Note], language: Language) -> Html {
    html! {
        <ul>
            for note in notes.iter().take(LISTED) {
                <li>{ language.say(import::note(note)) }</li>
            }
            if notes.len() > LISTED {
                <li class="hint">{ language.say(import::more(notes.len() - LISTED)) }</li>
            }
        </ul>
    }
}
