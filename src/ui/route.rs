//! What the part of the address after `#` means.

use crate::formats::Pattern;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    FrontDoor,
    Pattern(Pattern),
    /// The wildcard lab, which keeps its state in the [`query`] itself.
    Lab,
    /// The lab's patterns on the workbench, with the lab's query.
    LabTopology(String),
    /// Also a link to a run, whose [`shared_payload`] the sandbox reads itself.
    Sandbox,
    /// The index, a lesson or the glossary. The course reads the address itself.
    Course,
    Live,
    Unknown,
}

impl Route {
    pub fn current() -> Self {
        Self::parse(&hash())
    }

    pub fn parse(hash: &str) -> Self {
        let (hash, query) = hash.split_once('?').unwrap_or((hash, ""));
        let path = hash.trim_start_matches('#').trim_matches('/');
        match path.split_once('/') {
            None if path.is_empty() => Self::FrontDoor,
            Some(("pattern", name)) => Pattern::named(name).map_or(Self::Unknown, Self::Pattern),
            None if path == "topics" => Self::Lab,
            None if path == "sandbox" || path == "s" => Self::Sandbox,
            Some(("s", _)) => Self::Sandbox,
            None if path == "live" => Self::Live,
            None if path == "learn" || path == "glossary" => Self::Course,
            Some(("learn" | "lesson", _)) => Self::Course,
            Some(("topics", "run")) => Self::LabTopology(query.into()),
            _ => Self::Unknown,
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Pattern(pattern) => format!("#/pattern/{}", pattern.name()),
            Self::Lab => "#/topics".into(),
            Self::LabTopology(query) => format!("#/topics/run?{query}"),
            Self::Sandbox => "#/sandbox".into(),
            Self::Course => "#/learn".into(),
            Self::Live => "#/live".into(),
            Self::FrontDoor | Self::Unknown => "#/".into(),
        }
    }
}

pub fn hash() -> String {
    gloo::utils::window().location().hash().unwrap_or_default()
}

pub fn go_to(href: &str) {
    _ = gloo::utils::window().location().set_hash(href);
}

/// What follows a `?` after the `#`, if anything does.
pub fn query() -> Option<String> {
    hash().split_once('?').map(|(_, query)| query.to_owned()).filter(|query| !query.is_empty())
}

pub fn lesson(id: &str) -> String {
    format!("#/learn/{id}")
}

pub fn shared(payload: &str) -> String {
    format!("#/s/{payload}")
}

pub fn shared_payload() -> Option<String> {
    hash().strip_prefix(&shared("")).map(str::to_owned)
}
