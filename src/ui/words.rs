//! Phrases as parts of the page.

use yew::prelude::*;

use crate::text::{Language, Phrase, Span, Style};

pub trait Words {
    /// With names in bold and code as code.
    fn say(self, phrase: Phrase) -> Html;
    /// For an attribute, or for text in the picture.
    fn text(self, phrase: Phrase) -> AttrValue;
}

impl Words for Language {
    fn say(self, phrase: Phrase) -> Html {
        let part = |Span { style, text }| match style {
            Style::Plain => text.into(),
            Style::Name => html! { <b>{ text }</b> },
            Style::Code => html! { <code>{ text }</code> },
        };
        phrase.spans(self).into_iter().map(part).collect()
    }

    fn text(self, phrase: Phrase) -> AttrValue {
        phrase.plain(self).into()
    }
}
