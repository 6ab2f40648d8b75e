//! Small pieces that several screens use.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Route, route, words::Words};
use crate::{
    amqp::MessageId,
    text::{Language, Phrase, page},
};

/// Outlines on a grid of 16 by 16.
pub mod icon {
    pub const PLAY: &str = "M4.5 2.5v11l9-5.5z";
    pub const PAUSE: &str = "M4 3h2.5v10H4zM9.5 3H12v10H9.5z";
    pub const BACK: &str = "M10 3.5 5.5 8l4.5 4.5";
    pub const STEP: &str = "M6 3.5 10.5 8 6 12.5";
    pub const RESET: &str = "M3 8a5 5 0 1 0 1.7-3.75M3.5 1.5v3.3h3.3";
    pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
    pub const PLUS: &str = "M8 3v10M3 8h10";
    pub const THEME: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4.5v7";

    pub fn show(outline: &'static str) -> yew::Html {
        yew::html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={outline} /></svg> }
    }
}

/// A button that shows only an icon, and so needs a name.
pub fn icon_button(outline: &'static str, name: AttrValue, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="quiet square" aria-label={name.clone()} title={name} {onclick}>{ icon::show(outline) }</button> }
}

/// A page that can only say what is wrong, and offer a way out.
pub fn dead_end(problem: Phrase, way_out: Route, label: Phrase, language: Language) -> Html {
    html! {
        <main class="message-page">
            <h1>{ language.say(problem) }</h1>
            <a href={way_out.href()}>{ language.say(label) }</a>
        </main>
    }
}

/// From a surprise to the lesson about it.
pub fn lesson_link(id: &str, language: Language) -> Html {
    html! { <a class="lesson-link" href={route::lesson(id)}>{ language.say(page::lesson_on_this()) }</a> }
}

/// The class that gives a message its colour, in every copy.
pub fn hue(message: MessageId) -> &'static str {
    ["hue-0", "hue-1", "hue-2", "hue-3", "hue-4", "hue-5", "hue-6", "hue-7"][(message.0 % 8) as usize]
}

pub fn typed_text(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Whether the key belongs to an input method. Safari says so only through the key code.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

pub fn is_enter(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !is_composing(event)
}
