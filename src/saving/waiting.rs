//! The records that the database does not have yet, and writing them to it.
//!
//! Two tabs may start from one record. A tab writes over it only while it is as that tab last saw it, and
//! otherwise moves to a new one.

use std::{cmp::Reverse, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{
    BadRecord, Database, RecordKey, SaveError, SaveStore, StoreFault,
    summary::{Stamp, Summary},
};

/// A record's text, with what tells whether it is still the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub(super) summary: Summary,
    /// It is the stamp of the record which its writer started from.
    pub(super) started_from: Option<Stamp>,
    pub text: String,
}

#[derive(Clone)]
pub(super) struct Waiting {
    pub record: Rc<Record>,
    /// The keys of its copies in `localStorage`, which go once the database has it.
    pub local_keys: Vec<String>,
}

/// Whether nobody has changed the record since the writer of `own` started from it.
pub(super) fn is_still_own(stored: &str, own: Stamp, started_from: Option<Stamp>) -> bool {
    let stored = Summary::read(stored).stamp;
    Some(stored) == started_from || stored.writer == own.writer && stored.serial <= own.serial
}

impl<D: Database> SaveStore<D> {
    pub(super) fn put_waiting(&self, place: RecordKey, record: Rc<Record>) {
        let waiting = &mut self.state.borrow_mut().waiting;
        let local_keys = waiting.remove(&place).map(|it| it.local_keys).unwrap_or_default();
        waiting.insert(place, Waiting { record, local_keys });
    }

    pub(super) fn is_waiting(&self, place: &RecordKey) -> bool {
        self.state.borrow().waiting.contains_key(place)
    }

    pub(super) fn forget_waiting(&self, place: &RecordKey) {
        let forgotten = self.state.borrow_mut().waiting.remove(place);
        forgotten.iter().flat_map(|it| &it.local_keys).for_each(|key| self.local.remove(key));
    }

    pub async fn read(&self, place: &RecordKey) -> Result<Rc<Record>, SaveError> {
        if let Some(waiting) = self.state.borrow().waiting.get(place) {
            return Ok(waiting.record.clone());
        }
        let (summary, text) = self.database.get(&place.key()).await?.ok_or(BadRecord::Gone)?;
        Ok(Rc::new(Record { summary: Summary::read(&summary), started_from: None, text }))
    }

    /// Writes all that waits, as far as the database takes it. The open work has the first claim on its room.
    pub async fn flush(&self) {
        let _turn = self.turn.lock().await;
        let obsolete = std::mem::take(&mut self.state.borrow_mut().obsolete);
        for (place, started_from) in obsolete {
            let own = self.stamp();
            let is_own = |stored: Option<&str>| stored.is_some_and(|it| is_still_own(it, own, started_from));
            _ = self.database.replace(&place.key(), None, is_own).await;
        }
        self.rewrite_open_work_if_lost().await;

        let open = self.place().or_else(|| self.place_to_reopen());
        let fault = if let Some(open) = &open { self.store(open.clone()).await.err() } else { None };
        self.state.borrow_mut().open.fault = fault.filter(|_| self.place() == open);
        for place in self.waiting_newest_first() {
            if fault.is_none() || matches!(place, RecordKey::Lesson(_)) {
                _ = self.store(place).await;
            }
        }
    }

    fn waiting_newest_first(&self) -> Vec<RecordKey> {
        let state = self.state.borrow();
        let mut waiting: Vec<_> = state.waiting.iter().collect();
        waiting.sort_by_cached_key(|(_, it)| Reverse(it.record.summary.label().map(|label| label.saved_at)));
        waiting.into_iter().map(|(place, _)| place.clone()).collect()
    }

    /// Goes on until the place has nothing waiting, since a newer record may come while one is written.
    async fn store(&self, mut place: RecordKey) -> Result<(), StoreFault> {
        let waiting = |place: &RecordKey| self.state.borrow().waiting.get(place).map(|it| it.record.clone());
        while let Some(record) = waiting(&place) {
            // A lesson has one place for its progress, so the latest counts.
            let allows = |stored: Option<&str>| {
                matches!(place, RecordKey::Lesson(_))
                    || stored.is_none_or(|it| is_still_own(it, record.summary.stamp, record.started_from))
            };
            let summary = record.summary.write();
            if !self.database.replace(&place.key(), Some((&summary, &record.text)), allows).await? {
                place = self.move_to_a_new_place(&place);
            } else if waiting(&place).is_some_and(|latest| Rc::ptr_eq(&latest, &record)) {
                self.forget_waiting(&place);
            }
        }
        Ok(())
    }

    fn move_to_a_new_place(&self, old: &RecordKey) -> RecordKey {
        let new = self.new_place();
        if self.place_to_reopen().as_ref() == Some(old) {
            self.set_place_to_reopen(Some(&new));
        }
        let state = &mut *self.state.borrow_mut();
        if state.open.place.as_ref() == Some(old) {
            state.open.place = Some(new.clone());
            self.forget_own_copy();
        }
        let moved = state.waiting.remove(old);
        state.waiting.extend(moved.map(|it| (new.clone(), it)));
        new
    }

    /// If another tab has changed or deleted the open work's record, this tab's version is written anew.
    async fn rewrite_open_work_if_lost(&self) {
        let Some(place) = self.place().filter(|place| !self.is_waiting(place)) else { return };
        let Ok(summary) = self.database.summary(&place.key()).await else { return };
        let stored = summary.map(|text| Summary::read(&text).stamp);
        let own = self.state.borrow().open.record.clone();
        let is_unchanged_here = self.place().as_ref() == Some(&place) && !self.is_waiting(&place);
        if let Some(own) = own.filter(|own| is_unchanged_here && stored != Some(own.summary.stamp)) {
            self.put_waiting(place, own);
        }
    }
}
