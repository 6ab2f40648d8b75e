//! The records in the browser's storage. Each has a key of its own, so tabs have no index to fight over.

use super::record::{BadRecord, Label, Work};
use crate::{
    amqp::Name,
    ordered::{SortedMap, sort_by_key},
    sim::Scenario,
};

const RECENT: &str = "amqp-lab.v1.recent.";
const SAVE: &str = "amqp-lab.v1.save.";

/// `localStorage` or `sessionStorage`.
pub trait Store {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// A failure leaves the old value.
    fn set(&self, key: &str, value: &str) -> Result<(), StoreFault>;
    fn remove(&self, key: &str);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreFault {
    Full,
    Blocked,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Nameless,
    NameTaken(Name),
    Store(StoreFault),
    Record(BadRecord),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// An autosave, by its identifier.
    Recent(String),
    Save(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub place: Place,
    /// With the names of its nodes, which tell untitled work apart.
    pub contents: Result<(Label, Vec<Name>), BadRecord>,
    /// The storage would not take it, so it lasts only as long as the page.
    pub is_stranded: bool,
}

pub struct Shelf {
    store: Box<dyn Store>,
    stranded: SortedMap<Place, String>,
}

impl Place {
    fn key(&self) -> String {
        match self {
            Self::Recent(id) => format!("{RECENT}{id}"),
            Self::Save(name) => format!("{SAVE}{name}"),
        }
    }

    fn of_key(key: &str) -> Option<Self> {
        let save = || Name::new(key.strip_prefix(SAVE)?).ok().map(Self::Save);
        key.strip_prefix(RECENT).map(|id| Self::Recent(id.into())).or_else(save)
    }
}

fn node_names(scenario: &Scenario) -> Vec<Name> {
    let topology =
        scenario.exchanges.iter().map(|it| &it.name).chain(scenario.queues.iter().map(|it| &it.name));
    topology.chain(scenario.clients().map(|(name, _)| name)).cloned().collect()
}

impl Shelf {
    pub fn new(store: Box<dyn Store>) -> Self {
        Self { store, stranded: SortedMap::new() }
    }

    /// The newest first.
    pub fn entries(&self) -> Vec<Entry> {
        let keys = self.store.keys();
        let stored =
            keys.iter().filter_map(|key| Place::of_key(key)).filter(|it| !self.stranded.contains_key(it));
        let entry = |place| Entry {
            contents: self.read(&place).and_then(|(label, work)| Ok((label, node_names(&work.scenario()?)))),
            is_stranded: self.stranded.contains_key(&place),
            place,
        };
        let mut entries: Vec<_> =
            stored.chain(self.stranded.iter().map(|it| it.0.clone())).map(entry).collect();
        sort_by_key(&mut entries, |it| {
            std::cmp::Reverse(it.contents.as_ref().ok().map(|(label, _)| label.saved_at))
        });
        entries
    }

    pub fn record(&self, place: &Place) -> Option<String> {
        self.stranded.get(place).cloned().or_else(|| self.store.get(&place.key()))
    }

    pub(super) fn read(&self, place: &Place) -> Result<(Label, Work), BadRecord> {
        Work::read(&self.record(place).ok_or(BadRecord::Gone)?)
    }

    /// Whether closing the page would lose something.
    pub fn has_stranded_work(&self) -> bool {
        self.stranded.iter().any(|(_, record)| Work::read(record).is_ok_and(|(label, _)| !label.untouched))
    }

    /// What the storage refuses is held in memory.
    pub(super) fn hold(&mut self, place: &Place, record: &str) -> Result<(), StoreFault> {
        self.stranded.remove(place);
        self.store
            .set(&place.key(), record)
            .inspect_err(|_| _ = self.stranded.insert(place.clone(), record.into()))
    }

    pub(super) fn save(&self, label: Label, work: &Work, may_replace: bool) -> Result<(), Trouble> {
        let key = Place::Save(label.name.clone()).key();
        if label.name.is_empty() {
            return Err(Trouble::Nameless);
        }
        if !may_replace && self.store.get(&key).is_some() {
            return Err(Trouble::NameTaken(label.name));
        }
        self.store.set(&key, &work.write(label)).map_err(Trouble::Store)
    }

    pub(super) fn rename(&mut self, old: &Name, new: &Name) -> Result<(), Trouble> {
        let place = Place::Save(old.clone());
        let (label, work) = self.read(&place).map_err(Trouble::Record)?;
        if old != new {
            self.save(Label { name: new.clone(), ..label }, &work, false)?;
            self.delete(&place);
        }
        Ok(())
    }

    /// The room that it frees goes to stranded work.
    pub fn delete(&mut self, place: &Place) {
        self.store.remove(&place.key());
        self.stranded.remove(place);
        for (place, record) in std::mem::take(&mut self.stranded).iter() {
            _ = self.hold(place, record);
        }
    }
}
