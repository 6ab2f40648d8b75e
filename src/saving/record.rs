//! A piece of work as it is stored: a line of JSON that describes it, and then its scenario file.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::NodeNames;
use crate::{
    amqp::Name,
    editor::sandbox::Sandbox,
    formats::{
        replay,
        run_link::{self, LinkedRun},
        scenario::{self, Unreadable},
    },
    sim::{Run, Scenario, Timeline},
};

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the record cannot be read: {self:?}")]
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
pub struct SaveLabel {
    pub name: Name,
    /// In milliseconds since 1970.
    pub saved_at: u64,
    /// It is just as it came from an example, a file, a link or a save.
    pub untouched: bool,
}

#[derive(Serialize, Deserialize)]
struct Head {
    version: u64,
    label: SaveLabel,
    step: u64,
    /// As in a link.
    run: Option<String>,
    /// Whether more than the set-up had happened, and so whether anything is lost without the run.
    had_begun: Option<bool>,
}

/// The run is kept to its furthest step, so that a reload finds the steps that were gone back over.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Work {
    /// The design. It does not depend on the run being kept or played.
    scenario: String,
    run: Option<String>,
    step: u64,
    had_begun: bool,
    pub node_names: NodeNames,
}

impl Work {
    pub fn of(sandbox: &Sandbox) -> Self {
        let timeline = sandbox.workbench().timeline();
        let origin = sandbox.run().scenario;
        let run = timeline.whole_run();
        let mut design = sandbox.workbench().document();
        design.positions.clone_from(&origin.positions);
        design.exact_positions = origin.exact_positions;
        design.notes.clone_from(&origin.notes);
        let had_begun = !run.actions.is_empty() || run.stop.is_some_and(|stop| stop.time > 0);
        let contents =
            LinkedRun { name: Name::default(), run: Run { scenario: origin, ..run }, shortened: false };
        let is_worth_trying = (1..replay::BUDGET).contains(timeline.span().end());
        Self {
            scenario: serde_json::to_string(&design).expect("all keys are strings"),
            run: is_worth_trying.then(|| run_link::encode(&contents)).flatten(),
            step: timeline.position(),
            had_begun,
            node_names: NodeNames::of(&design),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.run.is_none()
            && serde_json::to_string(&Scenario::for_new_work()).is_ok_and(|it| it == self.scenario)
    }

    pub fn write(&self, label: SaveLabel) -> String {
        let (step, run, had_begun) = (self.step, self.run.clone(), Some(self.had_begun));
        let head = Head { version: VERSION, label, step, run, had_begun };
        format!("{}\n{}", serde_json::to_string(&head).expect("all keys are strings"), self.scenario)
    }

    pub fn read(record: &str) -> Result<(SaveLabel, Self), BadRecord> {
        let (head, scenario) = record.split_once('\n').unwrap_or((record, ""));
        scenario::check_version(head, VERSION).map_err(|why| BadRecord::of(why, VERSION))?;
        let Head { label, step, run, had_begun, .. } =
            serde_json::from_str(head).map_err(|_| BadRecord::Damaged)?;
        let had_begun = had_begun.unwrap_or(step > 0);
        let node_names = NodeNames::of(&parse(scenario)?);
        Ok((label, Self { scenario: scenario.into(), run, step, had_begun, node_names }))
    }

    /// Also tells whether a run was lost. One that no longer leads to the design is, and never the design.
    pub fn restore(&self) -> Result<(Timeline, bool), BadRecord> {
        let design = parse(&self.scenario)?;
        let played = self.run.as_deref().and_then(|run| run_link::open(run).ok());
        let Some((_, mut timeline)) = played.filter(|(_, it)| *it.last_scenario() == design) else {
            return Ok((Timeline::new(Rc::new(design)), self.had_begun));
        };
        timeline.seek(self.step);
        Ok((timeline, false))
    }
}

fn parse(file: &str) -> Result<Scenario, BadRecord> {
    scenario::parse(file).map_err(|why| BadRecord::of(why, scenario::VERSION))
}
