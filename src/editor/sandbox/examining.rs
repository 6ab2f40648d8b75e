//! Where no inspector is in view, a node that is clicked opens a card, unless it is a choice of an answer.

use super::{Gesture, Pixel, Sandbox};
use crate::{editor::Command, sim::NodeId};

/// A press this far outside a node still counts as on it.
const SLACK: i32 = 8;

impl Sandbox {
    /// In a recording, these nodes can be picked as an answer.
    pub fn offer_choices(&mut self, choices: Vec<NodeId>) {
        self.choices = choices;
    }

    fn has_card_for(&self, node: &NodeId) -> bool {
        let has_no_inspector =
            self.is_embedded || self.workbench.is_recording() || self.workbench.is_presenting();
        has_no_inspector && !self.choices.contains(node)
    }

    /// Takes a click, and tells whether it has opened a card. Any other click closes the card.
    pub(super) fn examine_at(&mut self, at: Pixel) -> bool {
        let node = self.node_at(self.viewport.to_picture(at), self.drawn(), SLACK);
        let node = node.filter(|node| self.linking.is_none() && self.has_card_for(node));
        self.workbench.apply(Command::Examine(node));
        self.workbench.examined().is_some()
    }

    /// The keyboard selects a node to ask about it.
    pub(super) fn or_examine(&self, gesture: Gesture) -> Gesture {
        match &gesture {
            Gesture::Select(selection)
                if let [node] = selection.nodes()
                    && self.has_card_for(node) =>
            {
                Gesture::Run(Command::Examine(Some(node.clone())))
            }
            _ => gesture,
        }
    }
}
