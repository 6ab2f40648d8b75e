//! The course's own words. A lesson brings the rest with it.

mod causes;
pub mod feedback;
pub mod page;
mod refusals;

use super::Language;
use crate::course::Prose;

impl Language {
    pub fn choose(self, prose: &Prose) -> &str {
        match (self, prose) {
            (_, Prose::One(text))
            | (Self::English, Prose::Both { en: text, .. })
            | (Self::Chinese, Prose::Both { zh: text, .. }) => text,
        }
    }

    /// Puts the text in place of the one that [`Language::choose`] gives, and keeps the other language's.
    pub fn rewrite(self, prose: &Prose, text: String) -> Prose {
        match (self, prose.clone()) {
            (_, Prose::One(_)) => Prose::One(text),
            (Self::English, Prose::Both { zh, .. }) => Prose::Both { en: text, zh },
            (Self::Chinese, Prose::Both { en, .. }) => Prose::Both { en, zh: text },
        }
    }
}
