//! Making a node or a note where the user points, with a link to it if one was being drawn.

use super::{GestureRefusal, NoLink, Pixel, Sandbox, Scope, Selection, Stale, Subject, additions, wiring};
use crate::{
    analysis::Origin,
    broker::ExchangeKind,
    picture::{Kind, Point, Rect, Vertex, footprint, note_box, point},
    sim::{Edit, NodeId, Part, Prose, TextNote},
};

/// A linked node that is nearly level with the other is made level with it.
const SNAP: i32 = 24;
/// A linked node that nobody has placed leaves this much room for the link and its key.
const LINK_LENGTH: i32 = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addition {
    Node(Kind),
    Exchange(ExchangeKind),
    Note,
}

impl Addition {
    /// A note has none.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Node(kind) => Some(kind),
            Self::Exchange(_) => Some(Kind::Exchange),
            Self::Note => None,
        }
    }

    pub fn size(self) -> (i32, i32) {
        let note = note_box(&blank_note(point(0, 0)));
        self.kind().map_or((note.width, note.height), Kind::size)
    }

    /// Lists what a link from such a node can lead to, the likeliest first. Without a link, that is everything.
    pub fn linked_from(from: Option<Kind>) -> Vec<Self> {
        use {ExchangeKind::*, Kind::*};
        let exchanges = [Direct, Topic, Fanout, Headers].map(Self::Exchange);
        let [producer, queue, consumer] = [Producer, Queue, Consumer].map(Self::Node);
        let (before, after): (&[Self], &[Self]) = match from {
            None => (&[producer], &[queue, consumer, Self::Note]),
            Some(Producer) => (&[], &[queue]),
            Some(Exchange | Consumer) => (&[queue], &[]),
            Some(Queue) => (&[consumer, queue], &[producer]),
        };
        [before, &exchanges, after].concat()
    }
}

fn blank_note(corner: Point) -> TextNote {
    TextNote { text: Prose::One(String::new()), x: corner.x, y: corner.y }
}

impl Sandbox {
    /// Tells whether there is nothing on the canvas, and nothing about to be.
    pub fn is_blank(&self) -> bool {
        let is_adding = self.carried.is_some() || self.typing.is_some() || self.menu.is_some();
        self.graph.nodes.is_empty() && self.notes.all.is_empty() && !is_adding
    }

    /// Gives what is being dragged from the palette, and the box that it would take.
    pub fn carried(&self) -> Option<(Addition, Rect)> {
        self.carried.map(|(what, at)| (what, Rect::around(at, what.size())))
    }

    pub(super) fn carry(&mut self, carried: Option<(Addition, Pixel)>) -> Stale {
        let was_blank = self.is_blank();
        self.carried = carried.map(|(what, at)| (what, self.viewport.to_picture(at)));
        if was_blank == self.is_blank() { Stale::Overlay } else { Stale::All }
    }

    pub(super) fn middle_of_view(&self) -> Point {
        self.viewport.to_picture(self.viewport.middle())
    }

    pub(super) fn create(&mut self, what: Addition, at: Option<Point>, from: Option<&NodeId>) {
        let at = at.filter(|_| self.shows_places_of_the_design()).map(super::within_reach);
        let Some(kind) = what.kind() else { return self.create_note(at) };
        let source = from.and_then(|from| self.graph.node(from)).cloned();
        let mut boxes = self.layout.vhosts.iter().filter(|(name, _)| self.design_graph.vhosts.contains(name));
        let pointed_at = at.and_then(|at| boxes.find(|(_, rect)| rect.contains(at))).map(|(name, _)| name);
        let vhost = source.as_ref().map(|it| &it.vhost).or(pointed_at).unwrap_or(&self.vhost).clone();
        let mut part = additions::new_node(self.workbench.design(), kind, vhost.clone());
        if let (Part::Exchange(exchange), Addition::Exchange(kind)) = (&mut part, what) {
            exchange.kind = kind;
        }
        let Some(id) = part.node() else { return };
        let node = Vertex { id, kind, vhost, exchange_kind: None, origin: Origin::Design };
        let edits = match &source {
            Some(source) => self.add_and_link(part, source, &node),
            None => Ok(vec![Edit::add(part)]),
        };
        let place = self.place_for(kind, at, source.as_ref());
        match edits {
            Ok(edits) => {
                // The picture must not move away from under the pointer.
                self.is_fitted &= at.is_none();
                if self.add_node(edits, place) {
                    self.type_in_what_is_new();
                }
            }
            Err(why) => self.refusal = Some(GestureRefusal::NoLink(why)),
        }
    }

    fn add_and_link(&self, part: Part, from: &Vertex, to: &Vertex) -> Result<Vec<Edit>, NoLink> {
        self.why_not_editable(&from.id).map_or(Ok(()), Err)?;
        let added = Edit::add(part);
        // If the node cannot be added, trying to add it says why.
        let Ok(design) = self.workbench.design().edited(std::slice::from_ref(&added)) else {
            return Ok(vec![added]);
        };
        let link = wiring::wire(self.workbench.with_later_edits(), &design, from, to)?.edit;
        Ok(if link.old == added.new { vec![Edit { old: None, ..link }] } else { vec![added, link] })
    }

    /// The end of a link that was dropped to the right stays where it was dropped.
    fn place_for(&self, kind: Kind, at: Option<Point>, source: Option<&Vertex>) -> Option<Point> {
        let Some(source) = source.filter(|_| self.shows_places_of_the_design()) else { return at };
        let port = source.rect(&self.places).right_port(0);
        let mut place = at.unwrap_or(port + point(LINK_LENGTH, 0));
        if place.x > port.x {
            place.x += kind.size().0 / 2 - 10;
        }
        if (place.y - port.y).abs() <= SNAP {
            place.y = port.y;
        }
        let room = footprint(kind, Rect::around(place, kind.size()));
        Some(place + self.free_room(room, &[]).centre() - room.centre())
    }

    fn create_note(&mut self, at: Option<Point>) {
        if self.scope() != Scope::All {
            self.show_vhost(None);
            self.catch_up();
        }
        let wanted = Rect::around(at.unwrap_or_else(|| self.middle_of_view()), Addition::Note.size());
        // Unless the user points elsewhere, it goes outside the broker, with room for a few lines.
        let brokers: Vec<_> = self.layout.vhosts.iter().map(|(_, rect)| *rect).collect();
        let rect =
            if at.is_some() { wanted } else { self.free_room(Rect { height: 100, ..wanted }, &brokers) };
        self.is_fitted &= at.is_none();
        self.select(Selection::default());
        self.start_typing(Subject::Note(blank_note(point(rect.x, rect.y))));
        if at.is_none() && !self.is_upright() {
            self.bring_into_view(Some(rect));
        }
    }
}
