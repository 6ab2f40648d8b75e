//! One tab's open work, and its autosave. Each piece of work is a record of its own, so opening another
//! overwrites nothing.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::lock::Mutex;

use super::{
    BadRecord, Database, Record, RecordKey, SaveLabel, Store, StoreFault,
    record::Work,
    summary::{Stamp, Summary},
    waiting::Waiting,
};
use crate::{
    amqp::Name,
    editor::sandbox::Sandbox,
    shared_map::{SharedMap, SharedSet},
    sim::Timeline,
};

/// In the tab's own storage: the identifier of its record, or nothing for a blank sandbox.
const OPEN_WORK: &str = "amqp-lab.v1.open-work";

pub struct SaveStore<D> {
    pub(super) database: D,
    pub(super) local: Box<dyn Store>,
    pub(super) tab: Box<dyn Store>,
    /// Tells this page's identifiers and writes from all others. It is never 0.
    pub(super) writer: u64,
    serial: Cell<u64>,
    /// In milliseconds since 1970.
    pub(super) clock: fn() -> u64,
    /// Writes take turns, so that an older one never lands after a newer.
    pub(super) turn: Mutex<()>,
    /// It is never borrowed while the database is awaited.
    pub(super) state: RefCell<SaveState>,
}

#[derive(Default)]
pub(super) struct SaveState {
    pub open: Open,
    pub waiting: SharedMap<RecordKey, Waiting>,
    /// Autosaves of work that was closed unchanged, each with the stamp that it was opened with.
    pub obsolete: Vec<(RecordKey, Option<Stamp>)>,
    /// Records that failed to open, whatever their summaries say.
    pub unreadable: SharedSet<RecordKey>,
}

#[derive(Default)]
pub(super) struct Open {
    name: Name,
    is_touched: bool,
    /// As it was at the last autosave.
    pub work: Option<Rc<Work>>,
    /// A blank sandbox has none.
    pub place: Option<RecordKey>,
    /// As this tab last read or wrote it.
    pub record: Option<Rc<Record>>,
    /// It is the stamp of the record which it was read from.
    pub started_from: Option<Stamp>,
    pub fault: Option<StoreFault>,
}

/// What the sandbox is to show next.
pub struct Opened {
    pub timeline: Timeline,
    /// The run was too long to keep, so this is only its scenario.
    pub lost_run: bool,
    /// What was open until now has changes, and stays among the recent work.
    pub kept_previous: bool,
}

impl<D: Database> SaveStore<D> {
    /// `local` is the storage that all tabs share, and `tab` this one's own. `random` makes the page unique.
    pub fn new(
        database: D,
        local: Box<dyn Store>,
        tab: Box<dyn Store>,
        random: u64,
        clock: fn() -> u64,
    ) -> Self {
        let save_store = Self {
            database,
            local,
            tab,
            writer: random.max(1),
            serial: Cell::new(0),
            clock,
            turn: Mutex::new(()),
            state: RefCell::default(),
        };
        save_store.load_local_records();
        save_store
    }

    /// Empty if it has none.
    pub fn name(&self) -> Name {
        self.state.borrow().open.name.clone()
    }

    pub fn place(&self) -> Option<RecordKey> {
        self.state.borrow().open.place.clone()
    }

    /// Why the open work could not be stored, if the last attempt failed.
    pub fn fault(&self) -> Option<StoreFault> {
        self.state.borrow().open.fault
    }

    /// Work has been opened, and [`SaveStore::autosave`] has yet to see it as it came.
    pub fn is_fresh(&self) -> bool {
        self.state.borrow().open.work.is_none()
    }

    /// For a page that has just loaded: what this tab had open or, in a new tab, the latest work of any.
    pub async fn last_work(&self) -> Option<(RecordKey, Rc<Record>)> {
        self.flush().await;
        let place = if self.tab.get(OPEN_WORK).is_some() {
            self.place_to_reopen()?
        } else {
            self.entries()
                .await
                .into_iter()
                .map(|it| it.place)
                .find(|it| matches!(it, RecordKey::Recent(_)))?
        };
        let record = self.read(&place).await.ok()?;
        Some((place, record))
    }

    /// Takes up an autosave, or a copy of a named save.
    pub fn reopen(
        &self,
        current: &Sandbox,
        place: &RecordKey,
        record: &Rc<Record>,
    ) -> Result<Opened, BadRecord> {
        // Should this record crash the page, the next reload starts blank.
        self.set_place_to_reopen(None);
        let read = Work::read(&record.text).and_then(|(label, work)| Ok((label, work.restore()?)));
        self.set_place_to_reopen(self.place().as_ref());
        let (label, (timeline, lost_run)) =
            read.inspect_err(|_| _ = self.state.borrow_mut().unreadable.insert(place.clone()))?;
        let opened = Opened { lost_run, ..self.begin(current, label.name, timeline) };
        if let RecordKey::Recent(_) = place {
            let open = &mut self.state.borrow_mut().open;
            open.is_touched = !label.untouched;
            open.place = Some(place.clone());
            open.record = Some(record.clone());
            open.started_from = record.started_from.or(Some(record.summary.stamp));
        }
        Ok(opened)
    }

    /// Puts the `current` work away, to make room for another.
    pub fn begin(&self, current: &Sandbox, name: Name, timeline: Timeline) -> Opened {
        if !self.is_fresh() {
            self.autosave(current);
        }
        let closed = std::mem::replace(&mut self.state.borrow_mut().open, Open { name, ..Open::default() });
        if let Some(place) = closed.place.filter(|_| !closed.is_touched) {
            self.forget_waiting(&place);
            self.state.borrow_mut().obsolete.push((place, closed.started_from));
        }
        self.forget_own_copy();
        self.set_place_to_reopen(None);
        Opened { timeline, lost_run: false, kept_previous: closed.is_touched }
    }

    /// Notes the work as it is now, for [`SaveStore::flush`] to write.
    pub fn autosave(&self, sandbox: &Sandbox) {
        let work = Rc::new(Work::of(sandbox));
        let is_due = {
            let open = &mut self.state.borrow_mut().open;
            let has_changed = open.work.replace(work.clone()).is_some_and(|before| before != work);
            open.is_touched |= has_changed;
            has_changed || open.place.is_none() && !work.is_blank()
        };
        if is_due {
            self.write_open_work();
        }
        self.set_place_to_reopen(self.place().as_ref());
    }

    pub(super) fn name_open_work(&self, name: Name) {
        self.state.borrow_mut().open.name = name;
        self.write_open_work();
    }

    pub(super) fn write_open_work(&self) {
        let place = self.place().unwrap_or_else(|| self.new_place());
        let record = {
            let open = &mut self.state.borrow_mut().open;
            let Some(work) = &open.work else { return };
            let label =
                SaveLabel { name: open.name.clone(), saved_at: (self.clock)(), untouched: !open.is_touched };
            open.place = Some(place.clone());
            let record = Record { started_from: open.started_from, ..self.record_of(work, label) };
            open.record.insert(Rc::new(record)).clone()
        };
        self.forget_own_copy();
        self.set_place_to_reopen(Some(&place));
        self.put_waiting(place, record);
    }

    pub(super) fn record_of(&self, work: &Work, label: SaveLabel) -> Record {
        let text = work.write(label.clone());
        let summary = Summary { stamp: self.stamp(), listing: Some((label, work.node_names.clone())) };
        Record { summary, started_from: None, text }
    }

    /// Each is later than the one before.
    pub(super) fn stamp(&self) -> Stamp {
        self.serial.update(|it| it + 1);
        Stamp { writer: self.writer, serial: self.serial.get() }
    }

    pub(super) fn new_place(&self) -> RecordKey {
        RecordKey::Recent(format!("{:x}-{}", self.writer, self.stamp().serial))
    }

    /// What a reload of this tab would open.
    pub(super) fn place_to_reopen(&self) -> Option<RecordKey> {
        self.tab.get(OPEN_WORK).filter(|id| !id.is_empty()).map(RecordKey::Recent)
    }

    /// If the tab's storage is blocked, a reload opens the latest work, which is most often the same.
    pub(super) fn set_place_to_reopen(&self, place: Option<&RecordKey>) {
        self.tab.set(OPEN_WORK, if let Some(RecordKey::Recent(id)) = place { id } else { "" });
    }
}
