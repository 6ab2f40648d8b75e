//! The notes on the canvas. Like the places of nodes they are in the design and in Undo, and never in the run.

use std::rc::Rc;

use super::{GestureRefusal, Sandbox, Scope, Selection, within_reach};
use crate::{
    picture::{Layout, Places, Point, Rect, clear_of, footprint, keep_vhosts_apart, note_box, point},
    sim::{Edit, TextNote},
};

/// The room that is left between a note or a new node and what is there already.
const GAP: i32 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    pub all: Rc<Vec<TextNote>>,
    /// These are the notes as Undo last recorded them. A change that it does not record is dropped.
    pub recorded: Rc<Vec<TextNote>>,
    pub selected: Vec<usize>,
    /// There is one for each note, or none while the notes are hidden.
    boxes: Vec<Rect>,
}

fn shift(note: &mut TextNote, by: Point) {
    Point { x: note.x, y: note.y } = within_reach(point(note.x, note.y) + by);
}

pub(super) fn notes_within_reach(notes: &[TextNote]) -> Vec<TextNote> {
    let mut notes = notes.to_vec();
    notes.iter_mut().for_each(|note| shift(note, point(0, 0)));
    notes
}

impl Sandbox {
    /// Gives each note that is on the canvas, with its index and its box.
    pub fn shown_notes(&self) -> impl Iterator<Item = (usize, &TextNote, Rect)> {
        self.notes.all.iter().zip(&self.notes.boxes).enumerate().map(|(at, (note, rect))| (at, note, *rect))
    }

    pub fn selected_notes(&self) -> &[usize] {
        &self.notes.selected
    }

    pub(super) fn note_rect(&self, index: usize) -> Option<Rect> {
        self.notes.boxes.get(index).copied()
    }

    pub(super) fn notes_mut(&mut self) -> &mut Vec<TextNote> {
        self.laid_out = None;
        Rc::make_mut(&mut self.notes.all)
    }

    /// Takes a file's notes. If it has no places for its nodes, the notes make way for where those have gone.
    pub(super) fn load_notes(&mut self, notes: &[TextNote], has_places: bool) {
        self.notes.selected.clear();
        *self.notes_mut() = notes_within_reach(notes);
        if !has_places {
            self.keep_notes_clear(&Places::new());
        }
    }

    /// Goes back to these notes, which Undo knows already.
    pub(super) fn restore_notes(&mut self, notes: Rc<Vec<TextNote>>) {
        if !Rc::ptr_eq(&notes, &self.notes.all) {
            self.notes.selected.retain(|_| notes.len() == self.notes.all.len());
            self.laid_out = None;
        }
        self.notes.all = notes.clone();
        self.notes.recorded = notes;
    }

    pub(super) fn has_changed_notes(&self) -> bool {
        self.notes.all != self.notes.recorded
    }

    /// Tells whether the notes are within their limits, and says why if they are not.
    pub(super) fn are_notes_acceptable(&mut self) -> bool {
        let problem = self.has_changed_notes().then(|| TextNote::check_all(&self.notes.all).err()).flatten();
        self.refusal = problem.map(GestureRefusal::Refused);
        self.refusal.is_none()
    }

    /// Notes belong to the whole picture. An upright one has no places, so they stand below it.
    pub(super) fn lay_out_notes(&mut self, layout: &mut Layout) {
        self.notes.boxes.clear();
        if self.scope() != Scope::All {
            return self.notes.selected.clear();
        }
        for note in &*self.notes.all {
            let mut rect = note_box(note);
            if self.is_upright() {
                (rect.x, rect.y) = (layout.bounds.centre().x - rect.width / 2, layout.bounds.bottom() + GAP);
            }
            layout.bounds = layout.bounds.union(rect);
            self.notes.boxes.push(rect);
        }
    }

    pub(super) fn select_note(&mut self, index: usize) {
        self.select(Selection::default());
        self.toggle_note(index);
    }

    pub(super) fn toggle_note(&mut self, index: usize) {
        if let Selection::Link(_) = self.selection {
            self.selection = Selection::default();
        }
        let was_selected = self.notes.selected.contains(&index);
        self.notes.selected.retain(|other| *other != index);
        self.notes.selected.extend((!was_selected && index < self.notes.all.len()).then_some(index));
    }

    pub(super) fn copies_of_selected_notes(&self) -> Vec<TextNote> {
        self.notes.selected.iter().map(|index| self.notes.all[*index].clone()).collect()
    }

    /// Under an upright picture they are not at their own places, so they stay.
    pub(super) fn shift_selected_notes(&mut self, by: Point) {
        if !self.shows_places_of_the_design() {
            return;
        }
        for index in self.notes.selected.clone() {
            shift(&mut self.notes_mut()[index], by);
        }
    }

    pub(super) fn remove_selected_notes(&mut self) {
        let selected = std::mem::take(&mut self.notes.selected);
        for index in (0..self.notes.all.len()).rev().filter(|index| selected.contains(index)) {
            self.notes_mut().remove(index);
        }
    }

    /// Adds the notes, moved by this much, and gives their indexes.
    pub(super) fn add_notes(&mut self, notes: Vec<TextNote>, by: Point) -> Vec<usize> {
        let first = self.notes.all.len();
        for mut note in notes {
            shift(&mut note, by);
            self.notes_mut().push(note);
        }
        (first..self.notes.all.len()).collect()
    }

    /// Finds the nearest place for the box where it covers no node of the design, no note, and none of `more`.
    pub(super) fn free_room(&self, rect: Rect, more: &[Rect]) -> Rect {
        let nodes = self.design_graph.nodes.iter().map(|node| footprint(node.kind, node.rect(&self.places)));
        let taken: Vec<_> = nodes
            .chain(self.notes.all.iter().map(note_box))
            .chain(more.iter().copied())
            .map(|it| it.grown(GAP, GAP))
            .collect();
        clear_of(rect, &taken)
    }

    /// The layout finds a place for a new node without knowing of the notes.
    pub(super) fn keep_new_nodes_off_notes(&mut self, edits: &[Edit]) {
        let (graph, notes) = (self.design_graph.clone(), self.notes.all.clone());
        let added =
            edits.iter().filter(|edit| edit.old.is_none()).filter_map(|edit| edit.new.as_ref()?.node());
        for node in added.filter_map(|id| graph.node(&id)) {
            let room = footprint(node.kind, node.rect(&self.places));
            if notes.iter().any(|note| note_box(note).overlaps(room)) {
                let place = self.places[&node.id] + self.free_room(room, &[]).centre() - room.centre();
                Rc::make_mut(&mut self.places).insert(node.id.clone(), place);
            }
        }
    }

    /// Each note goes with the node that it was nearest to, and then out of the way of all that is drawn.
    pub(super) fn keep_notes_clear(&mut self, places_before: &Places) {
        let graph = self.design_graph.clone();
        if self.notes.all.is_empty() || graph.nodes.is_empty() {
            return;
        }
        keep_vhosts_apart(&graph, Rc::make_mut(&mut self.places));
        let (places, layout) = (self.places.clone(), Layout::of(&graph, &self.places));
        let clients =
            graph.nodes.iter().filter(|node| !node.kind.is_in_the_broker()).map(|it| it.rect(&places));
        let ends = graph.edges.iter().map(|edge| [&graph.nodes[edge.from], &graph.nodes[edge.to]]);
        let outer_links = ends
            .filter(|ends| ends.iter().any(|end| !end.kind.is_in_the_broker()))
            .map(|[from, to]| Rect::between(places[&from.id], places[&to.id]));
        let drawn = layout.vhosts.iter().map(|(_, rect)| *rect).chain(clients).chain(outer_links);
        let mut taken: Vec<_> = drawn.map(|rect| rect.grown(GAP, GAP)).collect();
        for note in self.notes_mut() {
            let middle = note_box(note).centre();
            let moves =
                graph.nodes.iter().filter_map(|it| Some((*places_before.get(&it.id)?, places[&it.id])));
            let nearest = moves.min_by_key(|(old, _)| (old.x - middle.x).abs() + (old.y - middle.y).abs());
            shift(note, nearest.map_or(point(0, 0), |(old, new)| new - old));
            let rect = clear_of(note_box(note), &taken);
            (note.x, note.y) = (rect.x, rect.y);
            taken.push(rect.grown(GAP, GAP));
        }
    }
}
