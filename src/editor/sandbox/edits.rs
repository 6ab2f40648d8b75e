//! Making an edit: trying it first, and noting it for Undo.

use std::rc::Rc;

use super::{
    GestureRefusal, NoLink, Sandbox, Selection, additions,
    history::{Direction, UndoableChange, Unplayed},
    weights::with_weights,
    wiring,
};
use crate::{
    analysis::with_restored_bindings,
    course::edits_between,
    editor::Command,
    picture::{Kind, Places, Point, arrange, keep_vhosts_apart},
    sim::{Edit, NodeId, Part, PublishForm, Scenario},
};

impl Sandbox {
    /// In a focus, a client is for the node that the user is looking at.
    pub(super) fn add(&mut self, kind: Kind) {
        let host = self.focus.as_ref().filter(|_| !kind.is_in_the_broker()).and_then(|focus| {
            self.selection.nodes().iter().chain([&focus.node]).find(|it| !matches!(it, NodeId::Client(_)))
        });
        if let Some(host) = host.cloned() {
            return self.attach(kind, &host);
        }
        let part = additions::new_node(self.workbench.design(), kind, self.vhost.clone());
        if self.add_node(vec![Edit::add(part)], None) {
            self.type_in_what_is_new();
        }
    }

    pub(super) fn attach(&mut self, kind: Kind, host: &NodeId) {
        if let Some(why) = self.why_not_editable(host) {
            self.refusal = Some(GestureRefusal::NoLink(why));
            return;
        }
        let focus = self.focus.as_ref().map(|focus| &focus.node);
        let parts = additions::client_for(self.workbench.with_later_edits(), kind, host, focus);
        self.add_node(parts.into_iter().map(Edit::add).collect(), None);
    }

    /// The first edit adds the node that is to have this place, and be selected. Tells whether it was done.
    pub(super) fn add_node(&mut self, edits: Vec<Edit>, place: Option<Point>) -> bool {
        let added = edits.iter().filter(|edit| edit.old.is_none());
        let nodes: Vec<_> = added.filter_map(|edit| edit.new.as_ref()?.node()).collect();
        // A deleted node of the same name has left its place behind, for the timeline to go back to.
        nodes.iter().for_each(|node| _ = Rc::make_mut(&mut self.places).remove(node));
        let is_done = self.edit(edits, nodes.first().cloned().zip(place).as_slice());
        if is_done && place.is_some() && !self.is_fitted {
            self.select(nodes[0].clone().into());
            self.uncover_selection();
        } else if is_done {
            self.select_new_node(nodes[0].clone());
        }
        is_done
    }

    pub(super) fn link(&mut self, from: &NodeId, to: &NodeId) {
        match self.wire(from, to) {
            Some(Ok(wire)) => {
                self.propose(vec![wire.edit]);
                if self.graph.ends(&wire.link).is_some() {
                    self.select(Selection::Link(wire.link));
                    self.type_in_what_is_new();
                }
            }
            Some(Err(why)) => self.refusal = Some(GestureRefusal::NoLink(why)),
            None => {}
        }
    }

    /// What a link between these nodes would do.
    pub fn wire(&self, from: &NodeId, to: &NodeId) -> Option<Result<wiring::Wire, NoLink>> {
        if let Some(why) = self.why_not_editable(from).or_else(|| self.why_not_editable(to)) {
            return Some(Err(why));
        }
        let simulation = self.workbench.with_later_edits();
        Some(wiring::wire(simulation, simulation.scenario(), self.graph.node(from)?, self.graph.node(to)?))
    }

    pub(super) fn is_acceptable(&mut self, edits: &[Edit]) -> bool {
        self.refusal = match self.workbench.with_later_edits().dry_run(edits) {
            Ok(refusal) => refusal.map(|step| GestureRefusal::BrokerRefuses(Box::new(step))),
            Err(problem) => Some(GestureRefusal::Refused(problem)),
        };
        self.refusal.is_none()
    }

    /// Makes the edits as one change, with new nodes in these places and with what has been done to the notes.
    /// Tells whether it could.
    pub(super) fn edit(&mut self, edits: Vec<Edit>, places: &[(NodeId, Point)]) -> bool {
        let edits = with_weights(self.workbench.design(), edits);
        let edits = with_restored_bindings(self.workbench.design(), edits);
        if !self.are_notes_acceptable() {
            return false;
        }
        if edits.iter().all(|edit| edit.old == edit.new) {
            let has_changed = self.has_changed_notes();
            if has_changed {
                self.record(Vec::new(), self.places.clone());
            }
            return has_changed;
        }
        if !self.is_acceptable(&edits) {
            return false;
        }
        let Ok((_, edits)) = self.workbench.design().revised(&edits) else { return false };
        let places_before = self.places.clone();
        if !self.perform(&edits) {
            return false;
        }
        Rc::make_mut(&mut self.places).extend(places.iter().cloned());
        let renames_vhost = matches!(edits[0], Edit { old: Some(Part::Vhost(_)), new: Some(_), .. });
        edits.iter().for_each(|edit| self.keep_place(edit, renames_vhost));
        self.catch_up();
        if places.is_empty() {
            self.keep_new_nodes_off_notes(&edits);
        } else {
            keep_vhosts_apart(&self.design_graph, Rc::make_mut(&mut self.places));
        }
        self.record(edits, places_before);
        true
    }

    /// Clears the run, and puts another design in place of this one as one change. Unless it has places
    /// for its nodes, they are arranged.
    pub(super) fn replace(&mut self, design: &Scenario) {
        self.workbench.apply(Command::Reset);
        let edits = edits_between(self.workbench.design(), design);
        let Ok((_, edits)) = self.workbench.design().revised(&edits) else { return };
        let places_before = self.places.clone();
        self.perform(&edits);
        // The narration would tell of the first edit alone, as if the others had not been made.
        self.workbench.apply(Command::Reset);
        if let Some(PublishForm { producer, message }) = design.publish_form.clone() {
            self.workbench.apply(Command::SetProducer(producer));
            self.workbench.apply(Command::SetDraft(Box::new(message)));
        }
        self.catch_up();
        let places =
            if design.positions.is_empty() { arrange(&self.graph) } else { super::places_of(design) };
        Rc::make_mut(&mut self.places).extend(places);
        self.make_room_for_larger_nodes(design);
        self.load_notes(&design.notes, !design.positions.is_empty());
        self.record(edits, places_before);
        self.is_opening = true;
        self.catch_up();
        self.fit();
    }

    /// A node keeps its place under a new name, unless it goes to another virtual host.
    fn keep_place(&mut self, edit @ Edit { old, new, .. }: &Edit, renames_vhost: bool) {
        if let Some(Part::Vhost(vhost)) = new
            && old.as_ref().is_none_or(|old| old.name() == Some(&self.vhost))
        {
            self.vhost = vhost.name.clone();
        }
        let [Some(former), Some(node)] = edit.nodes() else { return };
        let stays = renames_vhost || old.as_ref().and_then(Part::vhost) == new.as_ref().and_then(Part::vhost);
        match self.places.get(&former).copied().filter(|_| stays) {
            Some(_) if former == node => {}
            Some(place) => _ = Rc::make_mut(&mut self.places).insert(node, place),
            None => _ = Rc::make_mut(&mut self.places).remove(&node),
        }
    }

    /// Tells whether they were made. A run that has ended at one of its limits takes no edit.
    fn perform(&mut self, edits: &[Edit]) -> bool {
        if edits.is_empty() {
            return true;
        }
        let before = self.workbench.design().clone();
        self.workbench.apply(edits.to_vec().into());
        if Rc::ptr_eq(&before, self.workbench.design()) {
            return false;
        }
        for edit in edits {
            self.selection.follow(edit);
            if let (Some(focus), Some((old, new))) = (&mut self.focus, edit.renamed())
                && focus.node == old
            {
                focus.node = new;
            }
        }
        self.offer_key();
        true
    }

    pub(super) fn undo_or_redo(&mut self, direction: Direction) {
        let Some((edits, Unplayed { places, notes })) = self.history.next(direction) else { return };
        if self.perform(&edits) {
            self.typing.iter_mut().for_each(|typing| typing.is_new = false);
            self.history.note_done(direction);
            Rc::make_mut(&mut self.places).extend(Places::clone(&places));
            self.restore_notes(notes);
        }
    }

    /// Before the run has begun the change is also made again, so that it is narrated as one.
    pub(super) fn join_last_two_changes(&mut self) {
        self.history.join_last_two();
        if let Some((inverse, _)) = self.history.next(Direction::Undo)
            && !self.workbench.timeline().has_begun()
            && self.perform(&inverse)
        {
            self.history.note_done(Direction::Undo);
            self.undo_or_redo(Direction::Redo);
        }
    }

    /// Notes for Undo that nodes have moved from these places, or that notes have moved.
    pub(super) fn record_move(&mut self, places: Rc<Places>) {
        if !self.shows_places_of_the_design() {
            return;
        }
        let graph = &self.design_graph;
        keep_vhosts_apart(graph, Rc::make_mut(&mut self.places));
        if self.has_changed_notes()
            || graph.nodes.iter().any(|node| places.get(&node.id) != self.places.get(&node.id))
        {
            self.record(Vec::new(), places);
        }
    }

    pub(super) fn record(&mut self, edits: Vec<Edit>, places_before: Rc<Places>) {
        self.typing.iter_mut().for_each(|typing| typing.is_new = false);
        let notes = std::mem::replace(&mut self.notes.recorded, self.notes.all.clone());
        let before = Unplayed { places: self.without_the_run(places_before), notes };
        let after =
            Unplayed { places: self.without_the_run(self.places.clone()), notes: self.notes.all.clone() };
        self.history.record(UndoableChange { edits, before, after });
    }
}
