//! What the Saves dialog does: listing work, and saving, renaming and deleting it.

use std::cmp::Reverse;

use super::{
    BadRecord, Database, NodeNames, Record, RecordKey, SaveLabel, SaveStore, StoreFault, record::Work,
    summary::Summary,
};
use crate::{amqp::Name, shared_map::SharedMap};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the save failed: {self:?}")]
pub enum SaveError {
    Nameless,
    NameTaken(Name),
    Store(#[from] StoreFault),
    Record(#[from] BadRecord),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SaveEntry {
    pub place: RecordKey,
    pub contents: Result<(SaveLabel, NodeNames), BadRecord>,
    /// The database would not take it, so it may last only as long as the page.
    pub is_unstored: bool,
}

impl<D: Database> SaveStore<D> {
    /// The autosaves and the named saves, the newest first.
    pub async fn entries(&self) -> Vec<SaveEntry> {
        let stored = self.database.summaries().await.unwrap_or_default().into_iter();
        let mut summaries: SharedMap<_, _> = stored
            .filter_map(|(key, it)| Some((RecordKey::of_key(&key)?, (Summary::read(&it), false))))
            .collect();
        for (place, waiting) in &self.state.borrow().waiting {
            summaries.insert(place.clone(), (waiting.record.summary.clone(), true));
        }
        summaries.retain(|place, _| !matches!(place, RecordKey::Lesson(_)));
        let mut entries = Vec::new();
        for (place, (summary, is_unstored)) in summaries {
            let listing = summary.listing.filter(|_| !self.state.borrow().unreadable.contains(&place));
            let contents =
                if let Some(listing) = listing { Ok(listing) } else { self.read_listing(&place).await };
            entries.push(SaveEntry { place, contents, is_unstored });
        }
        entries.sort_by_cached_key(|it| Reverse(it.contents.as_ref().ok().map(|(label, _)| label.saved_at)));
        entries
    }

    async fn read_listing(&self, place: &RecordKey) -> Result<(SaveLabel, NodeNames), BadRecord> {
        let record = self.read(place).await.map_err(|_| BadRecord::Gone)?;
        Work::read(&record.text).map(|(label, work)| (label, work.node_names))
    }

    /// Saves the open work as the last autosave saw it, and gives it the name. Tells whether the run is kept too.
    pub async fn save(&self, name: Name, may_replace: bool) -> Result<bool, SaveError> {
        let work = self.state.borrow().open.work.clone().ok_or(BadRecord::Gone)?;
        let label = SaveLabel { name: name.clone(), saved_at: (self.clock)(), untouched: false };
        self.put_save(label, &work, may_replace).await?;
        self.name_open_work(name);
        Ok(work.restore().is_ok_and(|(_, lost_run)| !lost_run))
    }

    async fn put_save(&self, label: SaveLabel, work: &Work, may_replace: bool) -> Result<(), SaveError> {
        let name = label.name.clone();
        let place = RecordKey::Save(label.name.clone());
        if name.is_empty() {
            return Err(SaveError::Nameless);
        }
        let _turn = self.turn.lock().await;
        let Record { summary, text, .. } = self.record_of(work, label);
        let is_waiting = self.is_waiting(&place);
        let is_free = |stored: Option<&str>| may_replace || stored.is_none() && !is_waiting;
        if !self.database.replace(&place.key(), Some((&summary.write(), &text)), is_free).await? {
            return Err(SaveError::NameTaken(name));
        }
        self.forget_waiting(&place);
        Ok(())
    }

    /// The open work follows the save whose name it has.
    pub async fn rename(&self, old: &Name, new: Name) -> Result<(), SaveError> {
        let place = RecordKey::Save(old.clone());
        let (label, work) = Work::read(&self.read(&place).await?.text)?;
        if *old != new {
            self.put_save(SaveLabel { name: new.clone(), ..label }, &work, false).await?;
            self.delete(&place).await?;
        }
        if self.name() == *old {
            self.name_open_work(new);
        }
        Ok(())
    }

    pub async fn delete(&self, place: &RecordKey) -> Result<(), SaveError> {
        let _turn = self.turn.lock().await;
        let was_waiting = self.is_waiting(place);
        self.forget_waiting(place);
        match self.database.replace(&place.key(), None, |_| true).await {
            Err(fault) if !was_waiting => Err(fault.into()),
            _ => Ok(()),
        }
    }
}
