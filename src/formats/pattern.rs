//! The six patterns. Each is a scenario file, built into the program.

use crate::sim::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Simple,
    Work,
    PubSub,
    Routing,
    Topic,
    Rpc,
}

impl Pattern {
    pub const ALL: [Self; 6] =
        [Self::Simple, Self::Work, Self::PubSub, Self::Routing, Self::Topic, Self::Rpc];

    fn name_and_file(self) -> (&'static str, &'static str) {
        match self {
            Self::Simple => ("simple", include_str!("../../scenarios/simple.json")),
            Self::Work => ("work", include_str!("../../scenarios/work.json")),
            Self::PubSub => ("pubsub", include_str!("../../scenarios/pubsub.json")),
            Self::Routing => ("routing", include_str!("../../scenarios/routing.json")),
            Self::Topic => ("topic", include_str!("../../scenarios/topic.json")),
            Self::Rpc => ("rpc", include_str!("../../scenarios/rpc.json")),
        }
    }

    /// Routes and the command line know it by this name.
    pub fn name(self) -> &'static str {
        self.name_and_file().0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pattern| pattern.name() == name)
    }

    /// Returns the id of the first lesson about the pattern.
    pub fn first_lesson(self) -> &'static str {
        match self {
            Self::Simple => "first-message",
            Self::Work => "round-robin",
            Self::PubSub => "fanout",
            Self::Routing => "direct",
            Self::Topic => "star",
            Self::Rpc => "reply-to",
        }
    }

    pub fn scenario(self) -> Scenario {
        super::scenario::parse(self.name_and_file().1).expect("the built-in scenarios are tested")
    }
}
