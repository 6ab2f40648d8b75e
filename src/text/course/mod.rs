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
}
