//! The sentence about the current step, and under it the transport buttons and the slider.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::View;
use crate::{
    amqp::Millis,
    course::links,
    editor::{Command, SPEEDS},
    picture::columns,
    sim::Action,
    text::{
        Phrase, alarm,
        common::{clock, duration},
        live, page, run,
    },
    ui::{dom, widgets::icon},
};

/// A sentence of more columns than this may take three lines, and so is set smaller.
const LONG_SENTENCE: usize = 150;

pub fn view(view: &View) -> Html {
    let skipping = view.workbench.skipping().map(|span| page::skipping(duration(span)));
    let notices = view.workbench.notices().iter().map(page::notice).chain(skipping).reduce(Phrase::then);
    html! {
        <>
            { narration(view) }
            { controls(view) }
            <div class="notices" aria-live="polite">
                if let Some(notices) = notices {
                    { view.language.paragraph("notice", notices) }
                }
            </div>
            if let Some(notice) = alarm::notice(view.workbench.timeline().simulation(), !view.workbench.is_moving()) {
                <p class="notice alarm" role="note">{ view.say(notice) }</p>
            }
        </>
    }
}

fn narration(view: &View) -> Html {
    let timeline = view.workbench.timeline();
    let opening = match &view.workbench.design().producers[..] {
        _ if view.workbench.is_recording() => page::before_a_recording,
        _ if view.workbench.is_live() => live::at_the_start,
        [] => page::without_producers,
        _ => page::at_the_start,
    };
    // Play is too quick to be read aloud. Where it stops, the sentence is made anew, and so is announced.
    let (live, told) = if view.workbench.is_playing() && view.workbench.is_moving() {
        ("off", u64::MAX)
    } else {
        ("polite", timeline.position())
    };
    let sentence = view.workbench.narrated().map_or_else(opening, run::narrate);
    let sentence = match view.snapshot.skipped_before(timeline.position()) {
        Some(span) => page::skipped(duration(span)).then(sentence),
        None => sentence,
    };
    let is_long = columns(&sentence.plain(view.language)) > LONG_SENTENCE;
    let before = view.snapshot.steps.iter().find(|step| step.number + 1 == timeline.position());
    html! {
        <div class="telling">
            <div class={classes!("sentences", is_long.then_some("long"))}>
                <p class="narration" role="status" aria-live={live} aria-label={view.text(page::narration())}>
                    <span key={told}>{ view.say(sentence) }</span>
                </p>
                { before.map(|step| view.language.paragraph("before", page::before(run::narrate(step)))) }
            </div>
            { timeline.current().and_then(|step| links::about_event(&step.event)).map(|id| view.language.lesson_link(id)) }
            { view.workbench.wait_for_timeout().map(|span| wait_button(view, span)) }
        </div>
    }
}

fn controls(view: &View) -> Html {
    let timeline = view.workbench.timeline();
    let (first, last) = timeline.span().into_inner();
    let position = view.text(page::position(timeline.position(), clock(timeline.simulation().now())));
    let (play_icon, play) =
        if view.workbench.is_playing() { (icon::PAUSE, page::pause()) } else { (icon::PLAY, page::play()) };
    let button = |class: &'static str, outline, name: Phrase, hint: Phrase, command| {
        let is_idle = command == Command::RunToTheEnd && view.workbench.is_at_the_end();
        html! {
            <button {class} title={view.text(hint)} aria-disabled={is_idle.then_some("true")} onclick={view.on(command)}>
                { icon::show(outline) }<span>{ view.say(name) }</span>
            </button>
        }
    };
    let (reset, to_the_end) = if view.workbench.is_live() {
        (
            button("wordless", icon::START, page::reset(), live::reset_hint(), Command::Reset),
            button(
                "to-live",
                icon::END,
                live::back_to_live(),
                live::back_to_live_hint(),
                Command::RunToTheEnd,
            ),
        )
    } else {
        (
            button("wordless", icon::RESET, page::reset(), page::reset_hint(), Command::Reset),
            button(
                "wordless",
                icon::END,
                page::run_to_the_end(),
                page::run_to_the_end_hint(),
                Command::RunToTheEnd,
            ),
        )
    };
    let seek = view
        .command
        .filter_reform(|event: InputEvent| dom::typed_text(&event).parse().ok().map(Command::Seek));
    html! {
        <div class={classes!("transport", (!view.workbench.later_edits().is_empty()).then_some("before-an-edit"))}>
            { reset }
            { button("", icon::BACK, page::back(), page::back_hint(), Command::Back) }
            { button("primary play", play_icon, play, page::play_hint(), Command::PlayOrPause) }
            { button("step", icon::STEP, page::step(), page::step_hint(), Command::Step) }
            { to_the_end }
            <input
                type="range"
                aria-label={view.text(page::timeline())}
                aria-valuetext={&position}
                min={first.to_string()}
                max={last.to_string()}
                value={timeline.position().to_string()}
                oninput={move |event| { seek.emit(event); }}
            />
            <span class="position">{ position }</span>
            { speed(view) }
        </div>
    }
}

fn wait_button(view: &View, span: Millis) -> Html {
    let (hint, wait) = (view.text(page::wait_for_timeout_hint()), view.on(Command::Act(Action::Wait(span))));
    html! { <button class="small wait" title={hint} onclick={wait}>{ view.say(page::wait_for_timeout(duration(span))) }</button> }
}

fn speed(view: &View) -> Html {
    let choose = |event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        Command::SetSpeed(SPEEDS[usize::try_from(index).unwrap_or_default()])
    };
    html! {
        <select aria-label={view.text(page::speed())} onchange={view.command.reform(choose)}>
            for speed in SPEEDS {
                <option value={speed.to_string()} selected={speed == view.workbench.speed()}>{ format!("{speed}×") }</option>
            }
        </select>
    }
}
