//! The gallery: scenarios beyond the six patterns, built into the program.

use crate::sim::Scenario;

macro_rules! examples {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Example {
            $($variant,)*
        }

        impl Example {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The command line knows it by this name.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn file(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!("../../scenarios/gallery/", $name, ".json")),)*
                }
            }
        }
    };
}

examples! {
    Headers "headers",
    Retry "retry",
    Delay "delay",
    Priorities "priorities",
    Poison "poison",
    Alternate "alternate",
    Pipeline "pipeline",
    Metrics "metrics",
    Tenants "tenants",
    Alarm "alarm",
}

impl Example {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|example| example.name() == name)
    }

    pub fn scenario(self) -> Scenario {
        super::scenario::parse(self.file()).expect("the built-in scenarios are tested")
    }
}
