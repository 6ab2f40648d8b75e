//! Copying a selection as a fragment of a scenario, and pasting one.

use std::rc::Rc;

use super::{GestureRefusal, Sandbox, Scope, Selection, notes::notes_within_reach, places_of};
use crate::{
    editor::Command,
    picture::{Kind, Point, Rect, footprint, note_box, point},
    sim::{Edit, NodeId, Problem, Scenario},
};

/// It leaves room for the links that run under the lowest nodes.
const GAP_UNDER_DESIGN: i32 = 80;

impl Sandbox {
    /// Tells whether the selection has a note, or a node that the design declares.
    pub fn can_copy(&self) -> bool {
        let is_declared = |node: &NodeId| self.workbench.design().find(&node.clone().into()).is_some();
        !self.selected_notes().is_empty() || self.selection.nodes().iter().any(is_declared)
    }

    /// Gives what goes on the clipboard, where other programs can read it.
    pub fn fragment(&self) -> Option<Scenario> {
        Some(self.exact_fragment().ok().filter(|_| self.can_copy())?.without_secrets())
    }

    fn exact_fragment(&self) -> Result<Scenario, Problem> {
        let mut design = self.scenario();
        design.notes = self.copies_of_selected_notes();
        design.fragment_of(self.selection.nodes())
    }

    /// Keeps the selection with its secrets, so that it comes back whole if it is pasted here. Tells whether it could.
    pub(super) fn copy(&mut self) -> bool {
        match self.exact_fragment() {
            Ok(fragment) => self.copied = Some(Rc::new(fragment)),
            Err(problem) => self.refusal = Some(GestureRefusal::Refused(problem)),
        }
        self.refusal.is_none()
    }

    /// It lands around this point or the middle of the view, or as near to it as there is room.
    pub(super) fn paste(&mut self, pasted: &Scenario, at: Option<Point>) {
        let own = self.copied.clone().filter(|exact| exact.without_secrets() == *pasted);
        let fragment =
            match own.as_deref().unwrap_or(pasted).fitted_into(self.workbench.design(), &self.vhost) {
                Ok(fragment) => fragment,
                Err(problem) => return self.refusal = Some(GestureRefusal::Refused(problem)),
            };
        let at = at.filter(|_| self.shows_places_of_the_design());
        if !fragment.notes.is_empty() && self.scope() != Scope::All {
            self.show_vhost(None);
        }
        let mut places: Vec<_> = places_of(&fragment).into_iter().collect();
        let notes = notes_within_reach(&fragment.notes);
        let room = |(node, place): &(NodeId, Point)| {
            let kind = match node {
                NodeId::Exchange(_) => Kind::Exchange,
                NodeId::Queue(_) => Kind::Queue,
                NodeId::Client(name) if fragment.producer(name).is_some() => Kind::Producer,
                NodeId::Client(_) => Kind::Consumer,
            };
            (kind, footprint(kind, Rect::around(*place, kind.size())))
        };
        let rooms: Vec<_> = places.iter().map(room).collect();
        let block = rooms
            .iter()
            .map(|it| it.1)
            .chain(notes.iter().map(note_box))
            .reduce(Rect::union)
            .unwrap_or_default();
        let middle = at.unwrap_or_else(|| self.middle_of_view());
        let landing = self.free_room(Rect::around(middle, (block.width, block.height)), &[]);
        let landing = self.with_clients_outside(&rooms, block, landing).unwrap_or(landing);
        let by = point(landing.x - block.x, landing.y - block.y);
        places.iter_mut().for_each(|(_, place)| *place = super::within_reach(*place + by));
        let notes = self.add_notes(notes, by);

        let edits: Vec<_> = fragment.parts().into_iter().map(|(_, part)| Edit::add(part)).collect();
        let nodes: Vec<_> = edits.iter().filter_map(|edit| edit.new.as_ref()?.node()).collect();
        let had_producers = !self.workbench.design().producers.is_empty();
        if self.edit(edits, &places) {
            if !had_producers && fragment.producers.first().is_some_and(|it| !it.samples.is_empty()) {
                self.workbench.apply(Command::UseSample(0));
            }
            self.select(Selection::of(nodes));
            self.notes.selected = notes;
            self.catch_up();
            if self.shows_places_of_the_design() && !self.viewport.shows(landing) {
                self.bring_into_view(Some(landing));
            }
        }
    }

    /// Where this landing would put a client in the broker's frame, gives one under the design, at the frame's edge.
    fn with_clients_outside(&self, pasted: &[(Kind, Rect)], block: Rect, landing: Rect) -> Option<Rect> {
        let frame_of = |nodes: &[(Kind, Rect)]| {
            nodes.iter().filter(|(kind, _)| kind.is_in_the_broker()).map(|it| it.1).reduce(Rect::union)
        };
        let landed = |it: Rect| Rect { x: it.x + landing.x - block.x, y: it.y + landing.y - block.y, ..it };
        let nodes = self.design_graph.nodes.iter();
        let present: Vec<_> = nodes.map(|it| (it.kind, footprint(it.kind, it.rect(&self.places)))).collect();
        let (old, new) = (frame_of(&present)?, frame_of(pasted)?);
        let frame = old.union(landed(new));
        let (kind, _) =
            pasted.iter().find(|(kind, room)| !kind.is_in_the_broker() && landed(*room).overlaps(frame))?;
        let across = if *kind == Kind::Consumer { old.right() - new.right() } else { old.x - new.x };
        let bottom = present
            .iter()
            .map(|it| it.1)
            .chain(self.notes.all.iter().map(note_box))
            .map(Rect::bottom)
            .max()?;
        Some(Rect { x: block.x + across, y: bottom + GAP_UNDER_DESIGN, ..block })
    }
}
