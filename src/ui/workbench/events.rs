//! The list of steps around the current one.

use std::ops::RangeInclusive;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::View;
use crate::{
    editor::Command,
    sim::{Step, TimelineVersion},
    text::{Language, Phrase, common::seconds, page, run, shortcuts as words},
    ui::{keys::Shortcuts, panel::message, widgets::hue, words::Words},
};

/// By how many steps each key moves.
pub const SHORTCUTS: Shortcuts<i64> = Shortcuts {
    title: words::in_events,
    rows: &[
        (words::previous_next, &[("↑", -1), ("↓", 1)]),
        (words::first_last, &[("Home", i64::MIN), ("End", i64::MAX)]),
    ],
};

pub fn view(view: &View) -> Html {
    let timeline = view.workbench.timeline();
    let steps: Vec<_> =
        view.snapshot.steps.iter().map(|step| Listed(step.clone(), timeline.version())).collect();
    html! { <EventList {steps} position={timeline.position()} span={timeline.span()} language={view.language} command={view.command} /> }
}

/// Within one edition of a run, a step's number stands for all of it.
#[derive(Clone)]
struct Listed(Step, TimelineVersion);

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        (self.0.number, &self.1) == (other.0.number, &other.1)
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    steps: Vec<Listed>,
    position: u64,
    span: RangeInclusive<u64>,
    language: Language,
    command: Callback<Command>,
}

#[component]
fn EventList(Props { steps, position, span, language, command }: &Props) -> Html {
    let log = use_node_ref();
    use_effect_with((*position, log.clone()), |(_, log)| {
        keep_current_in_view(log);
    });

    let jump = |to: u64, label: Phrase| {
        html! { <button class="link" onclick={command.reform(move |_| Command::Seek(to))}>{ language.say(label) }</button> }
    };
    let listed = steps.first().zip(steps.last()).map(|(first, last)| (first.0.number, last.0.number));
    let before = match listed {
        None => html! { <p class="hint">{ language.say(page::no_events()) }</p> },
        Some((1, _)) => Html::default(),
        Some((first, _)) if first > span.start() + 1 => jump(first - 1, page::earlier_events()),
        Some(_) => html! { <p class="hint">{ language.say(page::history_starts(*span.start())) }</p> },
    };
    let after =
        listed.filter(|(_, last)| last < span.end()).map(|(_, last)| jump(last + 1, page::later_events()));
    let (at, (start, end), seek) = (*position, span.clone().into_inner(), command.clone());
    let onkeydown = move |event| {
        if let Some(by) = SHORTCUTS.take(&event) {
            seek.emit(Command::Seek(at.saturating_add_signed(by).max(start).min(end)));
        }
    };
    html! {
        // The narration already speaks each step.
        <div class="events" role="log" aria-live="off" tabindex="0" aria-label={language.text(page::events())} ref={log} {onkeydown}>
            { before }
            <ol>
                for step in steps {
                    <Row key={step.0.number} step={step.clone()} when={step.0.number.cmp(position)} language={*language} {command} />
                }
            </ol>
            { after }
        </div>
    }
}

/// Scrolls only the list, never the page, and leaves room for the step after the current one.
fn keep_current_in_view(log: &NodeRef) -> Option<()> {
    let log: HtmlElement = log.cast()?;
    let row: HtmlElement = wasm_bindgen::JsCast::unchecked_into(log.query_selector("[aria-current]").ok()??);
    let lowest = row.offset_top() + 2 * row.offset_height() - log.client_height();
    log.set_scroll_top(log.scroll_top().max(lowest).min(row.offset_top()));
    Some(())
}

#[derive(Properties, PartialEq)]
struct RowProps {
    step: Listed,
    /// Before, at or after the current step.
    when: std::cmp::Ordering,
    language: Language,
    command: Callback<Command>,
}

#[component]
fn Row(RowProps { step: Listed(step, _), when, language, command }: &RowProps) -> Html {
    let number = step.number;
    // The arrow keys move between rows, so Tab stops at the current one's message only.
    let tabindex = if when.is_eq() { "0" } else { "-1" };
    let chip = step.event.messages().first().map(|&message| {
        let command = command.clone();
        let onclick = move |event: MouseEvent| {
            event.stop_propagation();
            match event.detail() {
                0 => message::pick_by_keyboard(message, &command),
                _ => command.emit(Command::Pick(Some(message))),
            }
        };
        let name = language.text(page::inspect(message));
        html! { <button class={classes!("chip", hue(message))} aria-label={&name} title={name} {tabindex} {onclick}>{ message.0 }</button> }
    });
    html! {
        <li
            class={when.is_gt().then_some("future")}
            aria-current={when.is_eq().then_some("step")}
            onclick={command.reform(move |_| Command::Seek(number))}
        >
            <span class="time">
                { language.text(seconds(step.time)) }
                <button aria-label={language.text(page::go_to_event(number))} tabindex="-1" />
            </span>
            <span class="sentence">{ language.say(run::narrate(step)) }</span>
            { chip.filter(|_| when.is_le()) }
        </li>
    }
}
