//! The course's own words. A lesson brings the rest with it.

pub mod feedback;
pub mod page;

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
}
