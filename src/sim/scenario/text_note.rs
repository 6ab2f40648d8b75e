//! Words that a scenario's author has put on the canvas.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "text, or an object with the texts \"en\" and \"zh\"")]
pub enum Prose {
    /// This text is shown whatever the page's language.
    One(String),
    Both {
        en: String,
        zh: String,
    },
}

/// Its text has no markup, and its place is its top left corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextNote {
    pub text: Prose,
    pub x: i32,
    pub y: i32,
}

impl Prose {
    /// Gives the text for each language, English first.
    pub fn texts(&self) -> [&str; 2] {
        match self {
            Self::One(text) => [text, text],
            Self::Both { en, zh } => [en, zh],
        }
    }

    /// Gives each text that it has, English first.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::One(text) => vec![text],
            Self::Both { en, zh } => vec![en, zh],
        }
    }
}
