//! Every pattern's answer to every key, and the warnings about both.

use std::rc::Rc;

use super::{Sheet, Side};
use crate::{
    amqp::{Fault, Name},
    broker::Version,
    topic::{self, Trie, Warning},
};

/// A set of patterns, a bit for each.
type Columns = u128;
const _: () = assert!(Side::Pattern.capacity() <= Columns::BITS as usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellResult {
    Match,
    Miss,
    MissByCase,
}

/// A warning about one entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub side: Side,
    pub index: usize,
    pub concern: Concern,
    pub fix: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Concern {
    Hazards(Vec<topic::Hazard>),
    /// The latest RabbitMQ refuses to bind a pattern with more `#` than this. Any hazards are fixed first.
    TooManyHashes(usize, Vec<topic::Hazard>),
    /// The key misses this pattern only by letter case.
    Case(Rc<str>),
}

#[derive(Clone, Default)]
pub struct Grid {
    patterns: Vec<Rc<str>>,
    index: Index,
    rows: Vec<Row>,
    caught: Columns,
    advice: Vec<Advice>,
}

#[derive(Clone)]
struct Row {
    key: Rc<str>,
    answers: CellResults,
    warning: Option<Warning>,
}

/// One key against all the patterns.
#[derive(Clone, Copy, Default)]
pub struct CellResults {
    exact: Columns,
    caseless: Columns,
}

impl CellResults {
    pub fn of(self, pattern: usize) -> CellResult {
        match (self.exact >> pattern & 1, self.caseless >> pattern & 1) {
            (1, _) => CellResult::Match,
            (_, 1) => CellResult::MissByCase,
            _ => CellResult::Miss,
        }
    }

    pub fn any_match(self) -> bool {
        self.exact != 0
    }
}

#[derive(Clone, Default)]
struct Index {
    exact: Trie<usize>,
    caseless: Trie<usize>,
}

impl Index {
    /// What is too long for AMQP cannot be bound or sent, so it matches nothing.
    fn new(patterns: &[Rc<str>], columns: Columns) -> Self {
        let mut index = Self::default();
        for (column, pattern) in patterns.iter().enumerate() {
            if columns >> column & 1 == 1 && topic::fits(pattern) {
                index.exact.insert(pattern, column);
                index.caseless.insert(&pattern.to_lowercase(), column);
            }
        }
        index
    }

    fn answers(&self, key: &str) -> CellResults {
        let columns = |trie: &Trie<usize>, key: &str| {
            let mut columns = 0;
            trie.find(key, |column| columns |= 1 << column);
            columns
        };
        if !topic::fits(key) {
            return CellResults::default();
        }
        let caseless = columns(&self.caseless, &key.to_lowercase());
        CellResults { exact: columns(&self.exact, key), caseless }
    }
}

impl Grid {
    /// Works out only the rows and columns whose text has changed.
    pub(super) fn update(&mut self, sheet: &Sheet) {
        let stale = (0..sheet.patterns.len().max(self.patterns.len()))
            .filter(|&column| sheet.patterns.get(column) != self.patterns.get(column))
            .fold(0, |stale: Columns, column| stale | 1 << column);
        if stale != 0 {
            self.patterns.clone_from(&sheet.patterns);
            self.index = Index::new(&self.patterns, Columns::MAX);
        }
        let changed = Index::new(&self.patterns, stale);

        let mut old_rows = std::mem::take(&mut self.rows).into_iter();
        for key in &sheet.keys {
            self.rows.push(match old_rows.next().filter(|row| row.key == *key) {
                Some(mut row) => {
                    let fresh = if stale == 0 { CellResults::default() } else { changed.answers(key) };
                    row.answers.exact = row.answers.exact & !stale | fresh.exact;
                    row.answers.caseless = row.answers.caseless & !stale | fresh.caseless;
                    row
                }
                None => {
                    Row { key: key.clone(), answers: self.index.answers(key), warning: topic::check_key(key) }
                }
            });
        }
        self.caught = self.rows.iter().fold(0, |caught, row| caught | row.answers.exact);
        self.advice = self.advise(sheet);
    }

    pub fn row(&self, key: usize) -> CellResults {
        self.rows[key].answers
    }

    /// Tries a key that is still being typed.
    pub fn try_key(&self, key: &str) -> CellResults {
        self.index.answers(key)
    }

    /// Tries a pattern that is still being typed on any key.
    pub fn try_pattern(pattern: &str) -> impl Fn(&str) -> CellResult + use<> {
        let index = Index::new(&[pattern.into()], 1);
        move |key| index.answers(key).of(0)
    }

    /// A key that reaches nothing or a pattern that catches nothing, though there is something to try.
    pub fn is_idle(&self, side: Side, index: usize) -> bool {
        match side {
            Side::Pattern => !self.rows.is_empty() && self.caught >> index & 1 == 0,
            Side::Key => !self.patterns.is_empty() && !self.row(index).any_match(),
        }
    }

    /// Patterns first, and at most one for each entry.
    pub fn advice(&self) -> &[Advice] {
        &self.advice
    }

    /// The index that an exchange would build. Its values are columns.
    pub fn trie(&self) -> &Trie<usize> {
        &self.index.exact
    }

    fn advise(&self, sheet: &Sheet) -> Vec<Advice> {
        let hazards = |Warning { hazards, fix }| (Concern::Hazards(hazards), fix);
        let mut advice = Vec::new();
        let mut add = |side, index, found: Option<_>| {
            advice.extend(found.map(|(concern, fix)| Advice { side, index, concern, fix }));
        };
        for (index, pattern) in self.patterns.iter().enumerate() {
            let warning = topic::check_pattern(pattern);
            let found = match too_many_hashes(pattern) {
                Some((most, fix)) => {
                    let Warning { hazards, fix } = warning.unwrap_or(Warning { hazards: Vec::new(), fix });
                    Some((Concern::TooManyHashes(most, hazards), fix))
                }
                None => warning.map(hazards),
            };
            add(Side::Pattern, index, found);
        }
        if !sheet.is_locked(Side::Key) {
            for (index, row) in self.rows.iter().enumerate() {
                add(Side::Key, index, row.warning.clone().map(hazards).or_else(|| self.case_mistake(row)));
            }
        }
        advice
    }

    /// If respelling would cost the key a match, the patterns use both spellings on purpose.
    fn case_mistake(&self, Row { key, answers, .. }: &Row) -> Option<(Concern, String)> {
        let pattern = self.patterns.get((answers.caseless & !answers.exact).trailing_zeros() as usize)?;
        let fix = topic::respell(pattern, key)?;
        (answers.exact & !self.index.answers(&fix).exact == 0).then(|| (Concern::Case(pattern.clone()), fix))
    }
}

/// Gives how many a pattern may have, and a fix.
/// The fix has one `#` in place of the last ones and all between them, so it matches every key that the pattern does.
fn too_many_hashes(pattern: &str) -> Option<(usize, String)> {
    let Err(Fault::TooManyHashes { most, .. }) =
        Version::LATEST.profile().check_topic_key(&Name::clipped(pattern))
    else {
        return None;
    };
    let mut words: Vec<_> = topic::words(pattern).collect();
    let hashes: Vec<_> = (0..words.len()).filter(|place| words[*place] == "#").collect();
    words.drain(hashes[most - 1]..*hashes.last()?);
    Some((most, words.join(".")))
}
