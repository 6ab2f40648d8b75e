//! Records in `localStorage`: those that a closing page leaves there, and those of releases with no database.

use std::rc::Rc;

use super::{
    Database, Record, RecordKey, SaveStore, lessons,
    record::Work,
    summary::{Stamp, Summary},
    waiting::Waiting,
};

/// After it comes the key that the record has in the database.
const BEFORE_THE_DATABASE: &str = "amqp-lab.v1.";
/// It holds a place and a [`Record`], as JSON.
const LEFT_BEHIND: &str = "amqp-lab.v1.unstored.";
/// The same, in the tab's own storage, for the open work. While a page reloads or sleeps it cannot hear that
/// another tab has changed their record, so it takes its own version along.
const OWN_COPY: &str = "amqp-lab.v1.own-copy";

fn copy_of(place: &RecordKey, record: &Record) -> String {
    serde_json::to_string(&(place, record)).expect("all keys are strings")
}

impl<D: Database> SaveStore<D> {
    /// For a page that may be about to close. Tells whether the user's changes are now all somewhere safe.
    pub fn leave_copies(&self) -> bool {
        let open = self.place();
        let state = &mut *self.state.borrow_mut();
        if let Some((place, record)) = open.as_ref().zip(state.open.record.as_ref()) {
            self.tab.set(OWN_COPY, &copy_of(place, record));
        }
        // What another page wrote is still where it was found.
        let own = state.waiting.iter_mut().filter(|(_, it)| it.record.summary.stamp.writer == self.writer);
        let (first, rest): (Vec<_>, Vec<_>) = own.partition(|(place, _)| Some(*place) == open.as_ref());
        let mut is_safe = true;
        for (place, Waiting { record, local_keys }) in first.into_iter().chain(rest) {
            let key = format!("{LEFT_BEHIND}{:x}.{}", self.writer, place.key());
            if self.local.set(&key, &copy_of(place, record)) {
                local_keys.iter().filter(|older| **older != key).for_each(|older| self.local.remove(older));
                *local_keys = vec![key];
            } else {
                is_safe &= record.summary.label().is_some_and(|label| label.untouched);
            }
        }
        is_safe
    }

    pub(super) fn forget_own_copy(&self) {
        self.tab.remove(OWN_COPY);
    }

    /// They wait like any other record, so each stays in `localStorage` until the database has it.
    pub(super) fn load_local_records(&self) {
        if let Some((place, record)) = self.tab.get(OWN_COPY).and_then(|it| serde_json::from_str(&it).ok()) {
            self.put_waiting(place, record);
        }
        let found = self.local.keys().into_iter().filter_map(|key| Some((self.local_record(&key)?, key)));
        for ((place, record), key) in found {
            let waiting = &mut self.state.borrow_mut().waiting;
            let is_taken =
                waiting.get(&place).is_some_and(|it| it.record.summary.stamp != record.summary.stamp);
            let place =
                if is_taken && matches!(place, RecordKey::Recent(_)) { self.new_place() } else { place };
            let fresh = Waiting { record: Rc::new(record), local_keys: Vec::new() };
            waiting.get_or_insert_with(place, || fresh).local_keys.push(key);
        }
    }

    fn local_record(&self, key: &str) -> Option<(RecordKey, Record)> {
        if key.starts_with(LEFT_BEHIND) {
            return serde_json::from_str(&self.local.get(key)?).ok();
        }
        let place = RecordKey::of_key(key.strip_prefix(BEFORE_THE_DATABASE)?)?;
        let text = self.local.get(key)?;
        let (text, listing) = match place {
            RecordKey::Lesson(_) => (lessons::progress_with(&text), None),
            RecordKey::Recent(_) | RecordKey::Save(_) => {
                let listing = Work::read(&text).ok().map(|(label, work)| (label, work.node_names));
                (text, listing)
            }
        };
        // Two tabs that move one record at once give it the same stamp, and so do not make two of it.
        let stamp = Stamp { writer: 0, serial: listing.as_ref().map_or(0, |(label, _)| label.saved_at) };
        Some((place, Record { summary: Summary { stamp, listing }, started_from: None, text }))
    }
}
