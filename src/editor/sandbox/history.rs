//! Undo and redo: the states that the work has been in, and the edits between them.

use std::{cell::RefCell, rc::Rc};

use crate::{
    editor::diagram::Places,
    sim::{Edit, Scenario},
};

/// How many changes can be undone.
const DEPTH: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct State {
    pub scenario: Rc<Scenario>,
    pub places: Rc<Places>,
}

#[derive(Clone, Debug)]
struct Change {
    before: State,
    /// None for a move.
    edits: Vec<Edit>,
    after: State,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    changes: Vec<Change>,
    /// How many of them are in effect.
    done: usize,
    /// The last answer of `in_effect`, which is asked on every step and compares whole scenarios.
    known: RefCell<Option<(Rc<Scenario>, Option<usize>)>>,
}

impl History {
    pub fn record(&mut self, before: State, edits: Vec<Edit>, after: State) {
        self.changes.truncate(self.in_effect(&before.scenario).unwrap_or(0));
        self.changes.push(Change { before, edits, after });
        self.changes.drain(..self.changes.len().saturating_sub(DEPTH));
        self.set_done(self.changes.len());
    }

    fn set_done(&mut self, done: usize) {
        (self.done, self.known) = (done, RefCell::default());
    }

    fn in_effect(&self, scenario: &Rc<Scenario>) -> Option<usize> {
        let mut known = self.known.borrow_mut();
        known.take_if(|(asked, _)| !Rc::ptr_eq(asked, scenario));
        known.get_or_insert_with(|| (scenario.clone(), self.find(scenario))).1
    }

    /// The timeline may have gone back past an edit, or forward again, so the scenario says where we are.
    fn find(&self, scenario: &Rc<Scenario>) -> Option<usize> {
        let state = |done: usize| match done.checked_sub(1) {
            Some(last) => self.changes.get(last).map(|it| &it.after),
            None => self.changes.first().map(|it| &it.before),
        };
        let is_it = |it: &State| Rc::ptr_eq(&it.scenario, scenario) || it.scenario == *scenario;
        let nearest_first = (0..=self.done).rev().chain(self.done + 1..=self.changes.len());
        nearest_first.into_iter().find(|done| state(*done).is_some_and(is_it))
    }

    pub fn can_undo(&self, scenario: &Rc<Scenario>) -> bool {
        self.in_effect(scenario).is_some_and(|done| done > 0)
    }

    pub fn can_redo(&self, scenario: &Rc<Scenario>) -> bool {
        self.in_effect(scenario).is_some_and(|done| done < self.changes.len())
    }

    /// The edits to make, and where the nodes then are.
    pub fn undo(&mut self, scenario: &Rc<Scenario>) -> Option<(Vec<Edit>, Rc<Places>)> {
        self.set_done(self.in_effect(scenario)?.checked_sub(1)?);
        let change = &self.changes[self.done];
        Some((Edit::inverse(&change.edits), change.before.places.clone()))
    }

    pub fn redo(&mut self, scenario: &Rc<Scenario>) -> Option<(Vec<Edit>, Rc<Places>)> {
        let done = self.in_effect(scenario)?;
        let change = self.changes.get(done)?.clone();
        self.set_done(done + 1);
        Some((change.edits, change.after.places))
    }
}
