//! A Build or a Fix: the goal, and how each trial went.

use yew::prelude::*;

use super::lesson::LessonView;
use crate::{
    course::{Challenge, Trial},
    editor::lesson_session::LessonCommand,
    text::course::{feedback, page},
    ui::dom,
};

pub fn task(view: &LessonView, challenge: &Challenge) -> Html {
    let session = view.session;
    if let Some(trial) = session.watched_trial() {
        return html! {
            <>
                <h2>{ view.say(page::watching()) }</h2>
                <div class="ask">{ view.prose(&challenge.trials[trial].title) }</div>
                <div class="answer">{ view.button("primary", page::back_to_work(), LessonCommand::BackToWork) }</div>
            </>
        };
    }
    let all = session.trial_results().len();
    let failed = session.trial_results().iter().filter(|result| result.failure.is_some()).count();
    let is_solved = session.is_finished() && !session.has_changed();
    let outcome = match failed {
        _ if all == 0 => None,
        _ if session.has_changed() => Some(("", page::changed())),
        0 => Some(("right", page::all_passed())),
        _ => Some(("wrong", page::some_failed(failed, all))),
    };
    // On a small screen the reasons are below the canvas.
    let show_reasons = |_| _ = dom::find(".trials").map(|it| it.scroll_into_view());
    let why = html! { <button class="quiet small to-reasons" onclick={show_reasons}>{ view.say(page::to_reasons()) }</button> };
    let (command, close_inspector) = (view.lesson_command.clone(), view.close_inspector());
    let check = move |_| {
        close_inspector.emit(());
        command.emit(LessonCommand::Check);
    };
    html! {
        <>
            <h2>{ view.say(page::goal()) }</h2>
            <div class="ask">{ view.prose(&challenge.goal) }</div>
            <div class="answer">
                <button class={(!is_solved).then_some("primary")} onclick={check}>{ view.say(page::check()) }</button>
                <div aria-live="polite">{ outcome.map(|(class, words)| html! { <p class={classes!("outcome", class)}>{ view.say(words) }{ (class == "wrong").then_some(why) }</p> }) }</div>
                { is_solved.then(|| view.next_link()) }
            </div>
        </>
    }
}

pub fn feedback(view: &LessonView, challenge: &Challenge) -> Html {
    let session = view.session;
    // Later failures often have the same cause, so only the first is spelt out.
    let first_failure = session.trial_results().iter().position(|result| result.failure.is_some());
    let spelt_out = session.watched_trial().or(first_failure);
    html! {
        <>
            <section>
                <h2>{ view.say(page::checks()) }</h2>
                <ul class="trials">
                    for (index, it) in challenge.trials.iter().enumerate() {
                        { trial(view, index, it, spelt_out == Some(index)) }
                    }
                </ul>
            </section>
            if session.is_finished() {
                { view.takeaway() }
            } else {
                { view.hints(Some((page::show_solution(), LessonCommand::Solve))) }
            }
            if session.shows_solution() {
                <div class="note">{ view.prose(&challenge.solution_text) }{ view.language.hint(page::solution_applied()) }</div>
            }
        </>
    }
}

fn trial(view: &LessonView, index: usize, trial: &Trial, is_spelt_out: bool) -> Html {
    let result = view.session.trial_results().get(index);
    let failure = result.and_then(|result| result.failure.as_ref());
    let mark = match result.map(|result| result.failure.is_none()) {
        None => None,
        Some(true) => Some(("done", "✓", page::passed())),
        Some(false) => Some(("failed", "✕", page::failed())),
    };
    html! {
        <li>
            { super::tick(mark, view.language) }
            <div>
                { view.prose(&trial.title) }
                if let Some(failure) = failure.filter(|_| is_spelt_out) {
                    { view.language.paragraph("mistake", feedback::failure(failure)) }
                    { view.reasons(&failure.reasons) }
                }
                { failure.map(|_| view.button("link", page::watch_trial(), LessonCommand::Watch(index))) }
            </div>
        </li>
    }
}
