//! The scenario files that are built into the program: the six patterns, the gallery and the front door's.

use crate::sim::Scenario;

/// Makes an enum with a variant for each of these files of a folder.
macro_rules! built_in {
    ($kind:ident in $folder:literal: $($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $kind {
            $($variant,)*
        }

        impl $kind {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Routes and the command line know it by this name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|built_in| built_in.name() == name)
            }

            pub fn scenario(self) -> Scenario {
                let file = match self {
                    $(Self::$variant => include_str!(concat!("../../", $folder, $name, ".json")),)*
                };
                super::scenario::parse(file).expect("the built-in scenarios are tested")
            }
        }
    };
}

built_in! {
    Pattern in "scenarios/":
    Simple "simple",
    Work "work",
    PubSub "pubsub",
    Routing "routing",
    Topic "topic",
    Rpc "rpc",
}

built_in! {
    Example in "scenarios/gallery/":
    Orders "orders",
    Headers "headers",
    Retry "retry",
    DelayedRetry "delayed-retry",
    Delay "delay",
    DelayedExchange "delayed-exchange",
    Ordering "ordering",
    Priorities "priorities",
    Poison "poison",
    LongJob "long-job",
    Alternate "alternate",
    Replay "replay",
    Pipeline "pipeline",
    Metrics "metrics",
    Tenants "tenants",
    Alarm "alarm",
}

pub fn front_door() -> Scenario {
    super::scenario::parse(include_str!("../../scenarios/front-door.json")).expect("it is tested")
}

impl Pattern {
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
}
