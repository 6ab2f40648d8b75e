//! One tab's open work, and its autosave.
//!
//! Each piece of work is a record of its own, so opening another overwrites nothing. Two tabs may start
//! from one record. A tab writes to it only while it is as that tab last saw it, and otherwise moves to a
//! new one.

use super::{
    record::{BadRecord, Label, Work},
    shelf::{Place, Shelf, Store, StoreFault, Trouble},
};
use crate::{amqp::Name, editor::sandbox::Sandbox, sim::Timeline};

/// In the tab's own storage: the identifier of its record, or nothing for a blank sandbox.
const OPEN_WORK: &str = "amqp-lab.v1.open-work";

pub struct Keeper {
    pub shelf: Shelf,
    tab: Box<dyn Store>,
    /// Tells this tab's identifiers from all others.
    tab_mark: u64,
    records_made: u64,
    /// In milliseconds since 1970.
    clock: fn() -> u64,
    open: Open,
}

#[derive(Default)]
struct Open {
    name: Name,
    is_touched: bool,
    /// As it was at the last autosave.
    work: Option<Work>,
    /// Its identifier, and the record as this tab last read or wrote it.
    kept: Option<(String, String)>,
    fault: Option<StoreFault>,
}

/// What the sandbox is to show next.
pub struct Opened {
    pub timeline: Timeline,
    /// The run was too long to keep, so this is only its scenario.
    pub lost_run: bool,
    /// What was open until now has changes, and stays among the recent work.
    pub shelved: bool,
}

impl Keeper {
    pub fn new(shared: Box<dyn Store>, tab: Box<dyn Store>, tab_mark: u64, clock: fn() -> u64) -> Self {
        Self { shelf: Shelf::new(shared), tab, tab_mark, records_made: 0, clock, open: Open::default() }
    }

    /// Empty if it has none.
    pub fn name(&self) -> &Name {
        &self.open.name
    }

    pub fn place(&self) -> Option<Place> {
        self.open.kept.as_ref().map(|(id, _)| Place::Recent(id.clone()))
    }

    /// Why the last autosave failed, if it did.
    pub fn fault(&self) -> Option<StoreFault> {
        self.open.fault
    }

    /// Work has been opened, and [`Keeper::autosave`] has yet to see it as it came.
    pub fn is_fresh(&self) -> bool {
        self.open.work.is_none()
    }

    /// Whether another tab has changed or deleted the open work's record.
    pub fn is_displaced(&self) -> bool {
        self.place().and_then(|place| self.shelf.record(&place)).as_ref()
            != self.open.kept.as_ref().map(|it| &it.1)
    }

    /// When the page loads: what this tab had open or, in a new tab, the latest work of any.
    pub fn resume(&mut self, blank: &Sandbox) -> Option<Result<Opened, BadRecord>> {
        let latest = || {
            let entries = self.shelf.entries().into_iter();
            entries.map(|entry| entry.place).find(|place| matches!(place, Place::Recent(_)))
        };
        let place = self.tab.get(OPEN_WORK).map(Place::Recent).or_else(latest)?;
        // Should this record crash the page, the next reload starts blank.
        self.point_at("");
        Some(self.reopen(blank, &place)).filter(|it| !matches!(it, Err(BadRecord::Gone)))
    }

    /// Takes up an autosave, or a copy of a named save.
    pub fn reopen(&mut self, current: &Sandbox, place: &Place) -> Result<Opened, BadRecord> {
        let record = self.shelf.record(place).ok_or(BadRecord::Gone)?;
        let (label, work) = Work::read(&record)?;
        let (timeline, lost_run) = work.restore()?;
        let opened = Opened { lost_run, ..self.begin(current, label.name, timeline) };
        if let Place::Recent(id) = place {
            self.point_at(id);
            (self.open.is_touched, self.open.kept) = (!label.untouched, Some((id.clone(), record)));
        }
        Ok(opened)
    }

    /// Puts the `current` work away, to make room for another.
    pub fn begin(&mut self, current: &Sandbox, name: Name, timeline: Timeline) -> Opened {
        if !self.is_fresh() {
            self.autosave(current);
        }
        let shelved = self.open.is_touched;
        if let Some(place) = self.place().filter(|_| !shelved && !self.is_displaced()) {
            self.shelf.delete(&place);
        }
        self.point_at("");
        self.open = Open { name, ..Open::default() };
        Opened { timeline, lost_run: false, shelved }
    }

    pub fn autosave(&mut self, sandbox: &Sandbox) {
        let work = Work::of(sandbox);
        let has_changed = self.open.work.as_ref().is_some_and(|before| *before != work);
        self.open.is_touched |= has_changed;
        let is_missing = self.open.kept.is_none() && !work.is_blank();
        if has_changed || is_missing || self.is_displaced() || self.open.fault.is_some() {
            self.write(&work);
        }
        self.open.work = Some(work);
    }

    /// The open work takes the name.
    pub fn save(&mut self, sandbox: &Sandbox, name: Name, may_replace: bool) -> Result<(), Trouble> {
        let label = Label { name: name.clone(), saved_at: (self.clock)(), untouched: false };
        let work = Work::of(sandbox);
        self.shelf.save(label, &work, may_replace)?;
        self.autosave(sandbox);
        self.open.name = name;
        self.write(&work);
        Ok(())
    }

    /// The open work follows the save whose name it has.
    pub fn rename(&mut self, old: &Name, new: Name) -> Result<(), Trouble> {
        self.shelf.rename(old, &new)?;
        if let Some(work) = self.open.work.clone().filter(|_| self.open.name == *old) {
            self.open.name = new;
            self.write(&work);
        }
        Ok(())
    }

    fn write(&mut self, work: &Work) {
        let own = self.open.kept.clone().filter(|_| !self.is_displaced());
        let id = own.map_or_else(|| self.new_id(), |(id, _)| id);
        let record = work.write(Label {
            name: self.open.name.clone(),
            saved_at: (self.clock)(),
            untouched: !self.open.is_touched,
        });
        self.open.fault = self.shelf.hold(&Place::Recent(id.clone()), &record).err();
        self.point_at(&id);
        self.open.kept = Some((id, record));
    }

    fn new_id(&mut self) -> String {
        self.records_made += 1;
        format!("{:x}-{}", self.tab_mark, self.records_made)
    }

    /// Without it a reload opens the latest work, which is most often the same.
    fn point_at(&self, id: &str) {
        _ = self.tab.set(OPEN_WORK, id);
    }
}
