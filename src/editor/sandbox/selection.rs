//! What is selected, and what can be done to it.

use std::rc::Rc;

use super::{GestureRefusal, Sandbox, additions, wiring};
use crate::{
    amqp::Name,
    analysis::is_left_out,
    editor::Command,
    picture::{LinkId, Point, Rect, Vertex, footprint, note_box, point},
    shared_map::{SharedMap, SharedSet},
    sim::{Edit, NodeId, Part},
};

#[derive(Clone, Debug, smart_default::SmartDefault, PartialEq)]
pub enum Selection {
    /// The list is empty if nothing is selected.
    #[default]
    Nodes(Vec<NodeId>),
    Link(LinkId),
}

impl From<NodeId> for Selection {
    fn from(node: NodeId) -> Self {
        Self::Nodes(vec![node])
    }
}

impl Selection {
    pub fn of(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self::Nodes(SharedSet::from_iter(nodes).into_iter().collect())
    }

    pub fn nodes(&self) -> &[NodeId] {
        if let Self::Nodes(nodes) = self { nodes } else { &[] }
    }

    /// Stays with a node that is renamed, and with a binding whose key changes.
    pub(super) fn follow(&mut self, Edit { old, new, .. }: &Edit) {
        match (self, old, new) {
            (Self::Link(LinkId::Binding(it)), Some(Part::Binding(old)), Some(Part::Binding(new)))
                if it == old =>
            {
                *it = new.clone();
            }
            (Self::Nodes(nodes), Some(old), Some(new)) => {
                let place = nodes.iter_mut().find(|node| Some(&**node) == old.node().as_ref());
                place.zip(new.node()).into_iter().for_each(|(node, new)| *node = new);
            }
            _ => {}
        }
    }
}

impl Sandbox {
    /// A producer that is selected becomes the one that Send uses.
    pub(super) fn select(&mut self, selection: Selection) {
        if let [NodeId::Client(name)] = selection.nodes()
            && let Some(producer) = self.workbench.design().producer(name)
            && self.workbench.publish_form().producer != *name
        {
            let has_samples = !producer.samples.is_empty();
            self.workbench.apply(Command::SetProducer(name.clone()));
            if has_samples {
                self.workbench.apply(Command::UseSample(0));
            }
        }
        let first = match &selection {
            Selection::Nodes(nodes) => nodes.first().and_then(|id| self.graph.node(id)),
            Selection::Link(link) => self.graph.ends(link).map(|[from, _]| from),
        };
        if let Some(node) = first.cloned() {
            self.finish_opening();
            self.is_fitted |= self.shows_one_vhost && self.vhost != node.vhost;
            self.vhost = node.vhost.clone();
            self.follow_with_focus(&selection);
        }
        self.selection = selection;
        self.shows_broker = false;
        self.notes.selected.clear();
    }

    pub fn has_selection(&self) -> bool {
        self.selection != Selection::default() || !self.notes.selected.is_empty()
    }

    /// Adds all that the box touches to the selection or, with no box, all that is shown.
    pub(super) fn select_within(&mut self, band: Option<Rect>) {
        let is_caught = |rect: Rect| band.is_none_or(|band| rect.overlaps(band));
        let caught =
            self.shown_notes().filter(|(at, _, rect)| is_caught(*rect) || self.notes.selected.contains(at));
        let notes = caught.map(|(at, ..)| at).collect();
        let nodes = self.layout.nodes.iter().filter(|(_, rect)| is_caught(**rect)).map(|(id, _)| id);
        self.select(Selection::of(self.selection.nodes().iter().chain(nodes).cloned()));
        self.notes.selected = notes;
    }

    pub(super) fn toggle(&mut self, node: &NodeId) {
        let mut nodes = SharedSet::from_iter(self.selection.nodes().iter().cloned());
        if !nodes.remove(node) {
            nodes.insert(node.clone());
        }
        let notes = std::mem::take(&mut self.notes.selected);
        self.select(Selection::Nodes(nodes.into_iter().collect()));
        self.notes.selected = notes;
    }

    pub(super) fn drop_what_is_gone_from_selection(&mut self) {
        match &mut self.selection {
            Selection::Nodes(nodes) => nodes.retain(|node| self.graph.node(node).is_some()),
            Selection::Link(link) if self.graph.ends(link).is_none() => self.selection = Selection::default(),
            Selection::Link(_) => {}
        }
    }

    pub(super) fn shift_selection(&mut self, by: Point) {
        let moved = |node: &NodeId| {
            if self.shows_places_of_the_design() { self.moved_with(node) } else { Some(node.clone()) }
        };
        let nodes: Vec<_> = self.selection.nodes().iter().filter_map(moved).collect();
        let places = Rc::make_mut(self.shown_places_mut());
        for node in &nodes {
            places.get_mut(node).into_iter().for_each(|place| *place = super::within_reach(*place + by));
        }
        if self.simulation().is_live() {
            self.pin_live_nodes(&nodes);
        }
        self.shift_selected_notes(by);
    }

    pub(super) fn delete_selection(&mut self) {
        match self.edits_to_delete_selection() {
            Ok(edits) => self.propose_deletion(edits),
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    fn edits_to_delete_selection(&self) -> Result<Vec<Edit>, GestureRefusal> {
        if let Some(why) = self.why_selection_is_not_editable() {
            return Err(GestureRefusal::NoLink(why));
        }
        let design = self.workbench.design();
        match &self.selection {
            Selection::Link(LinkId::Binding(it)) if !design.bindings.contains(it) => {
                Err(GestureRefusal::LeftOut)
            }
            Selection::Link(link) => Ok(vec![wiring::unwire(design, link).map_err(GestureRefusal::NoLink)?]),
            Selection::Nodes(nodes) => {
                let ids: Vec<_> = nodes.iter().cloned().map(Into::into).collect();
                let edits = design.revise(|revision| revision.remove(&ids));
                match nodes.first().filter(|_| edits.is_empty()) {
                    Some(node) if is_left_out(design, node) => Err(GestureRefusal::LeftOut),
                    Some(_) => Err(GestureRefusal::OnlyMentioned),
                    None => Ok(edits),
                }
            }
        }
    }

    /// The copies lie below the originals, at the first distance at which they cover nothing.
    pub(super) fn duplicate_selection(&mut self) {
        let mut copies = SharedMap::new();
        let edits =
            self.workbench.design().revise(|it| copies = additions::duplicate(it, self.selection.nodes()));
        let room = |node: &Vertex| footprint(node.kind, node.rect(&self.places)).grown(0, 13);
        let originals = copies.keys().filter_map(|id| self.graph.node(id));
        let notes = self.copies_of_selected_notes();
        let note_room = |note| note_box(note).grown(0, 8);
        let Some(block) = originals.map(room).chain(notes.iter().map(note_room)).reduce(Rect::union) else {
            return;
        };
        let is_taken = |rect| {
            let mut all =
                self.design_graph.nodes.iter().map(room).chain(self.notes.all.iter().map(note_room));
            all.any(|other| other.overlaps(rect))
        };
        let mut down = block.height;
        while is_taken(Rect { y: block.y + down, ..block }) {
            down += block.height;
        }
        let places: Vec<_> =
            copies.iter().map(|(old, new)| (new.clone(), self.places[old] + point(0, down))).collect();
        let notes = self.add_notes(notes, point(0, down));
        if self.edit(edits, &places) {
            self.select(Selection::of(copies.into_values()));
            self.notes.selected = notes;
        }
    }

    /// The nodes whose names hold the text, in any case: those that begin with it first, and short before long.
    pub fn find(&self, text: &str) -> Vec<&Vertex> {
        let text = text.trim().to_lowercase();
        let rank = |name: &Name| Some((name.to_lowercase().find(&text)?, name.len()));
        let mut found: Vec<_> =
            self.graph.nodes.iter().filter_map(|it| Some((rank(it.id.name())?, it))).collect();
        found.sort_by_cached_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, node)| node).collect()
    }
}
