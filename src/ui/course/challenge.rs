//! A Build or a Fix: the goal, and how each trial went.

use yew::prelude::*;

use super::lesson::LessonView;
use crate::{
    course::{Challenge, Trial},
    editor::lesson_session::LessonCommand,
    text::course::{feedback, page},
    ui::{keys::element, sandbox::tools},
};

pub fn task(view: &LessonView, challenge: &Challenge) -> Html {
    let (sandbox_view, session) = (view.sandbox_view, view.session);
    if let Some(trial) = session.watched_trial() {
        return html! {
            <>
                <h2>{ sandbox_view.say(page::watching()) }</h2>
                <div class="ask">{ view.prose(&challenge.trials[trial].title) }</div>
                <div class="answer">{ view.button("primary", page::back_to_work(), LessonCommand::BackToWork) }</div>
            </>
        };
    }
    let (all, failed) = (
        session.trial_results().len(),
        session.trial_results().iter().filter(|it| it.failure.is_some()).count(),
    );
    let is_solved = session.is_finished() && !session.has_changed();
    let outcome = match failed {
        _ if all == 0 => None,
        _ if session.has_changed() => Some(("", page::changed())),
        0 => Some(("right", page::all_passed())),
        _ => Some(("wrong", page::some_failed(failed, all))),
    };
    // On a small screen the reasons are below the canvas.
    let show_reasons = |_| _ = element(".trials").map(|it| it.scroll_into_view());
    let why = html! { <button class="quiet small to-options" onclick={show_reasons}>{ sandbox_view.say(page::to_reasons()) }</button> };
    let (turn, leave_options) = (view.turn.clone(), view.leave_options());
    let check = move |_| {
        leave_options.emit(());
        turn.emit(LessonCommand::Check);
    };
    html! {
        <>
            <h2>{ sandbox_view.say(page::goal()) }</h2>
            <div class="ask">{ view.prose(&challenge.goal) }</div>
            <div class="answer">
                <button class={(!is_solved).then_some("primary")} onclick={check}>{ sandbox_view.say(page::check()) }</button>
                <div aria-live="polite">{ outcome.map(|(class, words)| html! { <p class={classes!("outcome", class)}>{ sandbox_view.say(words) }{ (class == "wrong").then_some(why) }</p> }) }</div>
                { is_solved.then(|| view.next_link()) }
                <span class="gap" />
                { tools::history(sandbox_view) }
            </div>
        </>
    }
}

pub fn feedback(view: &LessonView, challenge: &Challenge) -> Html {
    let (sandbox_view, session) = (view.sandbox_view, view.session);
    // Later failures often have the same cause, so only the first is spelt out.
    let first_failure = session.trial_results().iter().position(|it| it.failure.is_some());
    let spelt_out = session.watched_trial().or(first_failure);
    html! {
        <>
            <section>
                <h2>{ sandbox_view.say(page::checks()) }</h2>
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
                <div class="note">{ view.prose(&challenge.solution_text) }<p class="hint">{ sandbox_view.say(page::solution_applied()) }</p></div>
            }
        </>
    }
}

fn trial(view: &LessonView, index: usize, trial: &Trial, is_spelt_out: bool) -> Html {
    let (sandbox_view, result) = (view.sandbox_view, view.session.trial_results().get(index));
    let tick = match result.map(|it| it.failure.is_none()) {
        None => html! { <span class="tick" /> },
        Some(true) => {
            html! { <span class="tick done" role="img" aria-label={sandbox_view.text(page::passed())}>{ "✓" }</span> }
        }
        Some(false) => {
            html! { <span class="tick failed" role="img" aria-label={sandbox_view.text(page::failed())}>{ "✕" }</span> }
        }
    };
    html! {
        <li>
            { tick }
            <div>
                { view.prose(&trial.title) }
                if let Some(failure) = result.and_then(|it| it.failure.as_ref()).filter(|_| is_spelt_out) {
                    <p class="mistake">{ sandbox_view.say(feedback::failure(failure)) }</p>
                    { view.reasons(&failure.reasons) }
                }
                { result.and_then(|it| it.failure.as_ref()).map(|_| view.button("link", page::watch_trial(), LessonCommand::Watch(index))) }
            </div>
        </li>
    }
}
