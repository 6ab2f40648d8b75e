//! Asking before a change that would lose messages.

use super::{Sandbox, history::Direction};
use crate::{
    amqp::Address,
    shared_map::SharedSet,
    sim::{Edit, Part},
};

/// A change that waits for the user's consent, because it deletes queues that hold messages.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    change: Wanted,
    /// Whether queues would be declared again, since RabbitMQ cannot change them in place.
    pub redeclares: bool,
    /// The queues that would be deleted, of those that hold messages.
    pub emptied: Vec<Address>,
    /// How many messages would go with them.
    pub messages: usize,
}

#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Edits(Vec<Edit>),
    /// These edits delete the selected nodes, and the selected notes go with them.
    Deletion(Vec<Edit>),
    History(Direction),
}

impl Sandbox {
    pub(super) fn propose(&mut self, edits: Vec<Edit>) {
        self.propose_edits(edits, Wanted::Edits);
    }

    pub(super) fn propose_deletion(&mut self, edits: Vec<Edit>) {
        self.propose_edits(edits, Wanted::Deletion);
    }

    fn propose_edits(&mut self, edits: Vec<Edit>, wanted: fn(Vec<Edit>) -> Wanted) {
        let proposal = self.proposal_of(wanted(edits.clone()), &edits);
        if proposal.messages == 0 {
            self.accept(proposal);
        } else if self.is_acceptable(&edits) {
            self.proposal = Some(proposal);
        }
    }

    pub(super) fn propose_undo_or_redo(&mut self, direction: Direction) {
        let Some((edits, _)) = self.history.next(direction) else { return };
        let proposal = self.proposal_of(Wanted::History(direction), &edits);
        if proposal.messages == 0 {
            self.accept(proposal);
        } else {
            self.proposal = Some(proposal);
        }
    }

    pub(super) fn accept(&mut self, proposal: Proposal) {
        match proposal.change {
            Wanted::Edits(edits) => _ = self.edit(edits, &[]),
            Wanted::Deletion(edits) => {
                self.remove_selected_notes();
                self.edit(edits, &[]);
            }
            Wanted::History(direction) => self.undo_or_redo(direction),
        }
    }

    /// In the past, a change of a queue also counts those which the later edits change, unless it changes them back.
    /// A command that names what it deletes is not questioned, as it would not be by RabbitMQ.
    fn proposal_of(&self, change: Wanted, edits: &[Edit]) -> Proposal {
        let shown = self.simulation();
        let held = |queue: &Address| shown.queue(queue).map_or(0, |it| it.total());
        let redeclares = edits.iter().any(|edit| changed_queue(edit).is_some());
        let changed =
            self.workbench.later_edits().iter().filter(|_| redeclares).chain(edits).filter_map(changed_queue);
        let deleted =
            edits.iter().filter(|_| !matches!(change, Wanted::Edits(_))).filter_map(Edit::deleted_queue);
        let mut emptied: SharedSet<_> = changed.chain(deleted).filter(|queue| held(queue) > 0).collect();
        if !emptied.is_empty()
            && let Ok(edited) = self.workbench.design().edited(edits)
        {
            emptied.retain(|queue| edited.queue(queue) != shown.scenario().queue(queue));
        }
        let messages = emptied.iter().map(held).sum();
        Proposal { change, redeclares, emptied: emptied.into_iter().collect(), messages }
    }
}

fn changed_queue(edit: &Edit) -> Option<Address> {
    match (&edit.old, &edit.new) {
        (Some(Part::Queue(old)), Some(Part::Queue(new))) if old != new => Some(old.address()),
        _ => None,
    }
}
