//! A Build or a Fix: the goal, and how each trial went.

use yew::prelude::*;

use super::lesson::Sheet;
use crate::{
    course::{Challenge, Trial},
    editor::study::Turn,
    text::course::{feedback, page},
    ui::{keys::element, sandbox::tools},
};

pub fn task(sheet: &Sheet, challenge: &Challenge) -> Html {
    let (desk, study) = (sheet.desk, sheet.study);
    if let Some(trial) = study.watched_trial() {
        return html! {
            <>
                <h2>{ desk.say(page::watching()) }</h2>
                <div class="ask">{ sheet.prose(&challenge.trials[trial].title) }</div>
                <div class="answer">{ sheet.button("primary", page::back_to_work(), Turn::BackToWork) }</div>
            </>
        };
    }
    let (all, failed) =
        (study.verdicts().len(), study.verdicts().iter().filter(|it| it.failure.is_some()).count());
    let is_solved = study.is_finished() && !study.has_changed();
    let outcome = match failed {
        _ if all == 0 => None,
        _ if study.has_changed() => Some(("", page::changed())),
        0 => Some(("right", page::all_passed())),
        _ => Some(("wrong", page::some_failed(failed, all))),
    };
    // On a small screen the reasons are below the canvas.
    let show_reasons = |_| _ = element(".trials").map(|it| it.scroll_into_view());
    let why = html! { <button class="quiet small to-options" onclick={show_reasons}>{ desk.say(page::to_reasons()) }</button> };
    let (turn, leave_options) = (sheet.turn.clone(), sheet.leave_options());
    let check = move |_| {
        leave_options.emit(());
        turn.emit(Turn::Check);
    };
    html! {
        <>
            <h2>{ desk.say(page::goal()) }</h2>
            <div class="ask">{ sheet.prose(&challenge.goal) }</div>
            <div class="answer">
                <button class={(!is_solved).then_some("primary")} onclick={check}>{ desk.say(page::check()) }</button>
                <div aria-live="polite">{ outcome.map(|(class, words)| html! { <p class={classes!("outcome", class)}>{ desk.say(words) }{ (class == "wrong").then_some(why) }</p> }) }</div>
                { is_solved.then(|| sheet.way_on()) }
                <span class="gap" />
                { tools::history(desk) }
            </div>
        </>
    }
}

pub fn feedback(sheet: &Sheet, challenge: &Challenge) -> Html {
    let (desk, study) = (sheet.desk, sheet.study);
    // Later failures often have the same cause, so only the first is spelt out.
    let first_failure = study.verdicts().iter().position(|it| it.failure.is_some());
    let spelt_out = study.watched_trial().or(first_failure);
    html! {
        <>
            <section>
                <h2>{ desk.say(page::checks()) }</h2>
                <ul class="trials">
                    for (index, it) in challenge.trials.iter().enumerate() {
                        { trial(sheet, index, it, spelt_out == Some(index)) }
                    }
                </ul>
            </section>
            if study.is_finished() {
                { sheet.takeaway() }
            } else {
                { sheet.hints(Some((page::show_solution(), Turn::Solve))) }
            }
            if study.shows_solution() {
                <div class="note">{ sheet.prose(&challenge.solution_text) }<p class="hint">{ desk.say(page::solution_applied()) }</p></div>
            }
        </>
    }
}

fn trial(sheet: &Sheet, index: usize, trial: &Trial, is_spelt_out: bool) -> Html {
    let (desk, verdict) = (sheet.desk, sheet.study.verdicts().get(index));
    let tick = match verdict.map(|it| it.failure.is_none()) {
        None => html! { <span class="tick" /> },
        Some(true) => {
            html! { <span class="tick done" role="img" aria-label={desk.text(page::passed())}>{ "✓" }</span> }
        }
        Some(false) => {
            html! { <span class="tick failed" role="img" aria-label={desk.text(page::failed())}>{ "✕" }</span> }
        }
    };
    html! {
        <li>
            { tick }
            <div>
                { sheet.prose(&trial.title) }
                if let Some(failure) = verdict.and_then(|it| it.failure.as_ref()).filter(|_| is_spelt_out) {
                    <p class="mistake">{ desk.say(feedback::failure(failure)) }</p>
                    { sheet.reasons(&failure.reasons) }
                }
                { verdict.and_then(|it| it.failure.as_ref()).map(|_| sheet.button("link", page::watch_trial(), Turn::Watch(index))) }
            </div>
        </li>
    }
}
