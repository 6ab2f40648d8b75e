//! Small pieces that several screens use.

use yew::{html::ImplicitClone, prelude::*};

use super::{Route, route};
use crate::{
    amqp::MessageId,
    editor::input::BadInput,
    text::{Language, Phrase, Span, Style, page, panel},
};

/// Outlines on a grid of 16 by 16.
pub mod icon {
    pub const PLAY: &str = "M4.5 2.5v11l9-5.5z";
    pub const PAUSE: &str = "M4 3h2.5v10H4zM9.5 3H12v10H9.5z";
    pub const BACK: &str = "M10 3.5 5.5 8l4.5 4.5";
    pub const STEP: &str = "M6 3.5 10.5 8 6 12.5";
    pub const START: &str = "M12 3.5 7.5 8l4.5 4.5M4 3.5v9";
    pub const END: &str = "M4 3.5 8.5 8 4 12.5M12 3.5v9";
    pub const UP: &str = "M3.5 10 8 5.5l4.5 4.5";
    pub const RESET: &str = "M3 8a5 5 0 1 0 1.7-3.75M3.5 1.5v3.3h3.3";
    pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
    pub const PLUS: &str = "M8 3v10M3 8h10";
    pub const THEME: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4.5v7";

    pub fn show(outline: &'static str) -> yew::Html {
        yew::html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={outline} /></svg> }
    }
}

impl ImplicitClone for Language {}

/// Whatever shows a phrase needs the language, and so is a method of it.
impl Language {
    /// Shows names in bold and code as code.
    pub fn say(self, phrase: Phrase) -> Html {
        let part = |Span { style, text }| match style {
            Style::Plain => text.into(),
            Style::Name => html! { <b>{ text }</b> },
            Style::Code => html! { <code>{ text }</code> },
        };
        phrase.spans(self).into_iter().map(part).collect()
    }

    /// Gives plain text, for an attribute or for the picture.
    pub fn text(self, phrase: Phrase) -> AttrValue {
        phrase.plain(self).into()
    }

    pub fn paragraph(self, class: &'static str, phrase: Phrase) -> Html {
        html! { <p {class}>{ self.say(phrase) }</p> }
    }

    pub fn hint(self, phrase: Phrase) -> Html {
        self.paragraph("hint", phrase)
    }

    pub fn mistake(self, mistake: Option<&BadInput>) -> Html {
        let Some(why) = mistake else { return Html::default() };
        html! { <p class="mistake" role="alert">{ self.say(panel::bad_input(why)) }</p> }
    }

    pub fn button(self, class: &'static str, label: Phrase, onclick: Callback<MouseEvent>) -> Html {
        html! { <button {class} {onclick}>{ self.say(label) }</button> }
    }

    /// A screen reader hears the `name`, which says more than the `label`.
    pub fn named_button(self, label: Phrase, name: Phrase, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="small" aria-label={self.text(name)} {onclick}>{ self.say(label) }</button> }
    }

    pub fn icon_button(self, outline: &'static str, name: Phrase, onclick: Callback<MouseEvent>) -> Html {
        let name = self.text(name);
        html! { <button class="quiet square" aria-label={&name} title={name} {onclick}>{ icon::show(outline) }</button> }
    }

    /// The cross closes or removes something.
    pub fn cross_button(self, name: Phrase, onclick: Callback<MouseEvent>) -> Html {
        self.icon_button(icon::CROSS, name, onclick)
    }

    /// Leads from a surprise to the lesson about it.
    /// Within that very lesson there is no link.
    pub fn lesson_link(self, id: &str) -> Html {
        let href = route::lesson(id);
        if route::hash() == href {
            return Html::default();
        }
        html! { <a class="lesson-link" {href}>{ self.say(page::lesson_on_this()) }</a> }
    }

    pub fn section(self, title: Phrase, content: Html) -> Html {
        html! { <section><h2>{ self.say(title) }</h2>{ content }</section> }
    }

    pub fn error_page(self, problem: Phrase, way_out: Route, label: Phrase) -> Html {
        html! {
            <main class="message-page">
                <h1>{ self.say(problem) }</h1>
                <a href={way_out.href()}>{ self.say(label) }</a>
            </main>
        }
    }
}

pub fn span(class: &'static str, content: Html) -> Html {
    html! { <span {class}>{ content }</span> }
}

/// Draws one of several radio buttons that look like a switch.
pub fn radio(group: &'static str, label: Html, checked: bool, onchange: Callback<Event>) -> Html {
    html! { <label><input type="radio" name={group} {checked} {onchange} /><span>{ label }</span></label> }
}

/// Only one row of a list is a stop for Tab, since the arrow keys move between the rows.
pub fn tab_stop(is_stop: bool) -> &'static str {
    if is_stop { "0" } else { "-1" }
}

/// Gives the class that colours a message, in every copy.
pub fn hue(message: MessageId) -> &'static str {
    hue_class((message.0 % 8) as usize)
}

pub fn hue_class(hue: usize) -> &'static str {
    ["hue-0", "hue-1", "hue-2", "hue-3", "hue-4", "hue-5", "hue-6", "hue-7"][hue]
}
