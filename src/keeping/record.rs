//! A piece of work as it is stored: a line of JSON that describes it, and then its scenario file.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{
    amqp::Name,
    editor::sandbox::Sandbox,
    formats::{
        replay,
        run_link::{self, Contents},
        scenario::{self, Unreadable},
    },
    sim::{Run, Scenario, Timeline},
};

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadRecord {
    Gone,
    Damaged,
    Newer { version: u64 },
}

impl BadRecord {
    fn of(why: Unreadable, known_version: u64) -> Self {
        match why {
            Unreadable::UnknownVersion(version) if version > known_version => Self::Newer { version },
            _ => Self::Damaged,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: Name,
    /// In milliseconds since 1970.
    pub saved_at: u64,
    /// It is just as it came from an example, a file, a link or a save.
    pub untouched: bool,
}

#[derive(Serialize, Deserialize)]
struct Head {
    version: u64,
    label: Label,
    step: u64,
    /// As in a link.
    run: Option<String>,
}

/// The run is kept to its furthest step, or going back would lose the edits that came later.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Work {
    /// At the furthest step, for when the run cannot be kept or played.
    scenario: String,
    run: Option<String>,
    step: u64,
}

impl Work {
    pub fn of(sandbox: &Sandbox) -> Self {
        let (timeline, origin) = (sandbox.workbench().timeline(), sandbox.run().scenario);
        let (run, mut last) = timeline.furthest();
        Rc::make_mut(&mut last).positions.clone_from(&origin.positions);
        let contents =
            Contents { name: Name::default(), run: Run { scenario: origin, ..run }, shortened: false };
        let is_worth_trying = (1..replay::BUDGET).contains(timeline.span().end());
        Self {
            scenario: serde_json::to_string(&last).expect("all keys are strings"),
            run: is_worth_trying.then(|| run_link::encode(&contents)).flatten(),
            step: timeline.position(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.run.is_none() && serde_json::to_string(&Scenario::default()).is_ok_and(|it| it == self.scenario)
    }

    pub fn write(&self, label: Label) -> String {
        let head = Head { version: VERSION, label, step: self.step, run: self.run.clone() };
        format!("{}\n{}", serde_json::to_string(&head).expect("all keys are strings"), self.scenario)
    }

    pub fn read(record: &str) -> Result<(Label, Self), BadRecord> {
        let (head, scenario) = record.split_once('\n').unwrap_or((record, ""));
        scenario::check_version(head, VERSION).map_err(|why| BadRecord::of(why, VERSION))?;
        let Head { label, step, run, .. } = serde_json::from_str(head).map_err(|_| BadRecord::Damaged)?;
        Ok((label, Self { scenario: scenario.into(), run, step }))
    }

    pub fn scenario(&self) -> Result<Scenario, BadRecord> {
        scenario::parse(&self.scenario).map_err(|why| BadRecord::of(why, scenario::VERSION))
    }

    /// Also tells whether a run was lost.
    pub fn restore(&self) -> Result<(Timeline, bool), BadRecord> {
        let scenario = self.scenario()?;
        let Some(Ok((_, mut timeline))) = self.run.as_deref().map(run_link::open) else {
            return Ok((Timeline::new(Rc::new(scenario)), self.step > 0));
        };
        timeline.seek(self.step);
        Ok((timeline, false))
    }
}
