//! How a sheet's patterns relate, worked out only as far as someone looks.

use std::rc::Rc;

use super::Sheet;
use crate::topic::{self, Need, Relation};

#[derive(Default)]
pub struct Comparison {
    /// The patterns that can be bound. All indexes here but `columns` are into these.
    pub patterns: Vec<Rc<str>>,
    pub columns: Vec<usize>,
    pub needs: Vec<Need>,
    /// The pairs with the chosen pattern come first.
    pub pairs: Vec<(usize, usize, Relation)>,
}

impl Comparison {
    /// Keeps the answers that still hold.
    pub fn update(&mut self, sheet: &Sheet, pairs_wanted: usize) {
        self.columns = (0..sheet.patterns.len()).filter(|&it| topic::fits(&sheet.patterns[it])).collect();
        let patterns: Vec<_> = self.columns.iter().map(|&it| sheet.patterns[it].clone()).collect();
        if patterns != self.patterns {
            self.needs = topic::needs(&patterns.iter().map(|it| &**it).collect::<Vec<_>>());
            self.patterns = patterns;
            self.pairs.clear();
        }

        let mut order: Vec<_> = (0..self.patterns.len()).collect();
        if let Some(chosen) = self.columns.iter().position(|&it| it == sheet.chosen.pattern) {
            order[..=chosen].rotate_right(1);
        }
        let known = std::mem::take(&mut self.pairs);
        for (place, &first) in order.iter().enumerate() {
            for &second in order[place + 1..].iter().take(pairs_wanted - self.pairs.len()) {
                let found = known.get(self.pairs.len()).filter(|pair| (pair.0, pair.1) == (first, second));
                let relate = || (first, second, topic::relate(&self.patterns[first], &self.patterns[second]));
                self.pairs.push(found.cloned().unwrap_or_else(relate));
            }
        }
    }

    pub fn pair_count(&self) -> usize {
        self.patterns.len() * self.patterns.len().saturating_sub(1) / 2
    }
}
