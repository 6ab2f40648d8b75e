//! The message that has been picked: its properties, its body and its journey.

use std::cell::Cell;

use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::{Excerpt, Message, MessageId},
    editor::Command,
    text::{Language, body, common::clock, panel, picture, run},
    ui::{dom, widgets::hue, workbench::View},
};

/// So many bytes of a body are shown.
const MOST_OF_A_BODY: usize = 16 * 1024;
/// A longer body, or one of several lines, gets the whole width.
const SHORT_BODY: usize = 60;

thread_local! {
    static AWAITS_FOCUS: Cell<Option<MessageId>> = const { Cell::new(None) };
}

/// The focus follows, once the message is drawn.
pub fn pick_by_keyboard(message: MessageId, command: &Callback<Command>) {
    command.emit(Command::Pick(Some(message)));
    AWAITS_FOCUS.set(Some(message));
    focus_if_drawn();
}

fn focus_if_drawn() -> Option<()> {
    dom::focus(&format!(".inspector[data-message='{}']", AWAITS_FOCUS.get()?.0))?;
    AWAITS_FOCUS.set(None);
    Some(())
}

/// This is a component for its effect: no timer can tell when Yew will have finished drawing.
#[autoprops]
#[component]
fn FocusWhenDrawn(message: &MessageId) -> Html {
    use_effect_with(*message, |_| _ = focus_if_drawn());
    Html::default()
}

/// `more` comes before its journey.
pub fn view(view: &View, more: Html) -> Option<Html> {
    let journey = view.workbench.journey()?;
    let title = view.text(panel::message(journey.id));
    let close = view.on(Command::Pick(None));
    let onkeydown = move |event: KeyboardEvent| {
        if dom::is_escape(&event) {
            event.stop_propagation();
            close.emit(());
        }
    };
    Some(html! {
        <section class="inspector" tabindex="0" aria-label={&title} data-message={journey.id.0.to_string()} {onkeydown}>
            <FocusWhenDrawn message={journey.id} />
            <div class="card-head">
                <span class={classes!("chip", hue(journey.id))} aria-hidden="true">{ journey.id.0 }</span>
                <h2>{ title }</h2>
                { view.language.cross_button(panel::close(), view.on(Command::Pick(None))) }
            </div>
            { journey.message().map(|message| contents(view.language, message)) }
            { more }
            <h3>{ view.say(panel::journey()) }</h3>
            <ol class="journey" aria-busy={view.workbench.is_searching().to_string()}>
                for step in journey.steps() {
                    <li><span class="time">{ view.text(clock(step.time)) }</span><span>{ view.say(run::narrate(step)) }</span></li>
                }
                if view.workbench.is_searching() {
                    <li>{ "…" }</li>
                }
            </ol>
            if journey.is_cut_short() {
                { view.language.hint(panel::journey_goes_on()) }
            }
        </section>
    })
}

pub fn contents(language: Language, message: &Message) -> Html {
    let row = |name: Html, value: &str, if_empty| {
        let value = if value.is_empty() {
            html! { <i>{ language.say(if_empty) }</i> }
        } else {
            html! { <code>{ value }</code> }
        };
        html! { <><dt>{ name }</dt><dd>{ value }</dd></> }
    };
    let properties = message.properties.listed();
    html! {
        <>
            <dl>
                { row(language.say(panel::exchange()), &message.exchange, picture::default_name()) }
                { row(language.say(panel::routing_key()), &message.routing_key, picture::empty_key()) }
                if message.body.is_empty() {
                    { row(language.say(panel::body()), "", panel::empty()) }
                } else {
                    { body_row(language, &message.body) }
                }
                for (name, value) in &properties {
                    { row(html! { <code>{ *name }</code> }, &value.shown(), panel::empty()) }
                }
            </dl>
            if properties.is_empty() {
                { language.hint(panel::no_properties()) }
            }
        </>
    }
}

fn body_row(language: Language, body: &[u8]) -> Html {
    let excerpt = Excerpt::of(body, MOST_OF_A_BODY);
    let note = match excerpt {
        Excerpt { is_text: false, .. } => Some(body::not_text(body.len())),
        Excerpt { is_cut, .. } => is_cut.then(|| body::beginning(body.len())),
    };
    let shown = excerpt.indented().unwrap_or(excerpt.shown);
    let is_long = shown.len() > SHORT_BODY || shown.contains('\n');
    html! {
        <>
            <dt>{ language.say(panel::body()) }</dt>
            // The keyboard has to be able to scroll a long one.
            <dd class={is_long.then_some("long-body")} tabindex={is_long.then_some("0")}>
                { note.map(|note| language.hint(note)) }<code>{ shown }</code>
            </dd>
        </>
    }
}
