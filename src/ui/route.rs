//! What the part of the address after `#` means.

use crate::formats::Pattern;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Pattern(Pattern),
    Unknown,
}

impl Route {
    pub fn current() -> Self {
        Self::parse(&gloo::utils::window().location().hash().unwrap_or_default())
    }

    pub fn parse(hash: &str) -> Self {
        let path = hash.trim_start_matches('#').trim_matches('/');
        match path.split_once('/') {
            None if path.is_empty() => Self::Pattern(Pattern::Simple),
            Some(("pattern", name)) => Pattern::named(name).map_or(Self::Unknown, Self::Pattern),
            _ => Self::Unknown,
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Pattern(pattern) => format!("#/pattern/{}", pattern.name()),
            Self::Unknown => "#/".into(),
        }
    }
}
