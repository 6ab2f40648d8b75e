//! The field that lies over a name, a key or a note while it is typed.
//!
//! Its text is set once and then left to the browser, so that no rendering can disturb an input method.

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Handle, SandboxView, touch};
use crate::{
    editor::sandbox::{Gesture, Subject, Typing},
    picture::{note_lines, point},
    text::{editing, picture, sandbox},
    ui::dom,
};

pub const FIELD: &str = ".in-place > :is(input, textarea)";

pub fn view(view: &SandboxView) -> Option<Html> {
    let (typing, rect, viewport) =
        (view.sandbox.typing()?, view.sandbox.typing_box()?, view.sandbox.viewport());
    let (handle, number) = (view.handle, typing.number);
    let note =
        if let Subject::Note(note) = &typing.subject { Some(view.language.choose(&note.text)) } else { None };
    let is_note = note.is_some();
    let onkeydown = react(handle, number, move |typing, event, text, handle| {
        let key = event.unchecked_ref::<KeyboardEvent>();
        // A phone's keyboard has no other way to begin a line.
        let begins_a_line = is_note && (key.shift_key() || touch::has_only_fingers());
        let gesture = match dom::is_enter(key) && !begins_a_line {
            true => commit(typing, text, handle, Gesture::CommitAndGoOn),
            false => dom::is_escape(key).then_some(Gesture::StopTyping)?,
        };
        event.prevent_default();
        Some(gesture)
    });
    let oninput = react(handle, number, |typing, _, text, _| {
        (matches!(typing.subject, Subject::Key(_)) || typing.refusal.is_some()).then_some(Gesture::Type(text))
    });
    // A field that still has the page's focus has only been left for another window.
    let onblur = react(handle, number, |typing, event, text, handle| {
        let is_left = gloo::utils::document().active_element().map(Into::into) != event.target();
        is_left.then(|| commit(typing, text, handle, Gesture::Commit))
    });
    let (name, placeholder) = match typing.subject {
        Subject::Name(_) => (editing::new_name(), None),
        Subject::Key(_) => (editing::new_key(), Some(picture::empty_key())),
        Subject::Note(_) => (editing::note_text(), Some(editing::note_invitation())),
    };
    // It is never smaller than the page's own text.
    let scale = viewport.scale.max(1.0);
    let middle = if is_note { point(rect.centre().x, rect.y + 14) } else { rect.centre() };
    let (x, y) = viewport.to_pixel(middle);
    let width = f64::from(rect.width) * if is_note { scale } else { viewport.scale };
    let place =
        format!("--x: {}px; --y: {}px; --width: {}px; --scale: {scale}", x as i32, y as i32, width as i32);
    Some(html! {
        <div key={number} class="in-place" ~style={place}>
            <@{if is_note { "textarea" } else { "input" }}
                class={matches!(typing.subject, Subject::Key(_)).then_some("key")}
                type={(!is_note).then_some("text")}
                rows={note.map(|text| note_lines(text, rect.width).len().max(3).to_string())}
                aria-label={view.text(name)}
                aria-description={is_note.then(|| view.text(editing::note_keys()))}
                aria-invalid={typing.refusal.is_some().then_some("true")}
                placeholder={placeholder.map(|it| view.text(it))}
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                onkeydown={onkeydown.reform(KeyboardEvent::into)}
                oninput={oninput.reform(InputEvent::into)}
                onblur={onblur.reform(FocusEvent::into)}
            />
            <div role="alert">{ typing.refusal.as_ref().map(|why| view.language.paragraph("mistake", sandbox::refusal(why))) }</div>
        </div>
    })
}

/// A field also loses the focus when it is taken away, and by then its typing is over.
fn react(
    handle: &Handle,
    number: u32,
    read: impl Fn(&Typing, &Event, String, &Handle) -> Option<Gesture> + 'static,
) -> Callback<Event> {
    let handle = handle.clone();
    Callback::from(move |event: Event| {
        let typing = handle.sandbox.try_borrow().ok().and_then(|it| it.typing().cloned());
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        let gesture = typing.filter(|it| it.number == number).and_then(|it| read(&it, &event, text, &handle));
        gesture.into_iter().for_each(|gesture| handle.gesture.emit(gesture));
    })
}

fn commit(typing: &Typing, text: String, handle: &Handle, of_a_name: fn(String) -> Gesture) -> Gesture {
    match &typing.subject {
        Subject::Note(note) => Gesture::CommitNote(handle.language.rewrite(&note.text, text)),
        Subject::Name(_) | Subject::Key(_) => of_a_name(text),
    }
}

/// Fills a field that has just been drawn, and gives it the focus. A name or a key is there to be typed over.
pub fn open(typing: &Typing, handle: &Handle) -> Option<()> {
    // A text area has these properties too.
    let field: HtmlInputElement = dom::find(FIELD)?.unchecked_into();
    if let Subject::Note(note) = &typing.subject {
        field.set_value(handle.language.choose(&note.text));
    } else {
        field.set_value(&typing.offered);
        field.select();
    }
    field.focus().ok()
}
