//! What a press, a drag and a release on the canvas do.

use std::rc::Rc;

use super::{Pixel, Sandbox, Stale};
use crate::{
    picture::{Kind, Layout, LinkId, Places, Point, Rect, footprint},
    sim::NodeId,
};

/// A pointer that has moved fewer pixels than this has only clicked.
const SLACK: f64 = 4.0;

/// What is under the pointer.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Background,
    Node(NodeId),
    /// The handle from which a node's links are drawn.
    Port(NodeId),
    Link(LinkId),
    /// The note with this index.
    Note(usize),
    /// A node of a recording, which a click picks or lets go.
    Choice(NodeId),
}

impl Target {
    /// Tells whether a drag from it moves the selection.
    fn can_be_moved(&self) -> bool {
        matches!(self, Self::Node(_) | Self::Note(_))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Drag {
    target: Target,
    /// Shift is held, so it adds to the selection.
    extends: bool,
    start: Pixel,
    now: Pixel,
    has_moved: bool,
    /// The places as they were at the press.
    places: Rc<Places>,
}

/// A link that is being drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Linking {
    pub from: NodeId,
    /// Where the pointer is, if one draws it.
    pub loose_end: Option<Point>,
    /// The node that it would go to now.
    pub to: Option<NodeId>,
}

impl Sandbox {
    pub(super) fn press(&mut self, target: Target, at: Pixel, extends: bool) {
        let target = match (target, self.renamed_by_leaving.take()) {
            _ if self.is_embedded && self.is_upright() => Target::Background,
            (Target::Note(_), _) if self.is_embedded => Target::Background,
            (Target::Node(node), Some((old, new))) if node == old => Target::Node(new),
            (Target::Port(node), Some((old, new))) if node == old => Target::Port(new),
            (target, _) => target,
        };
        // The view can be dragged with a link in hand, to find its target.
        if let Some(linking) = self.linking.take_if(|_| target != Target::Background) {
            if let Target::Node(to) | Target::Port(to) = &target {
                self.link(&linking.from, to);
            }
            return;
        }
        match &target {
            Target::Node(node) if extends => self.toggle(node),
            Target::Note(note) if extends => self.toggle_note(*note),
            Target::Node(_) | Target::Note(_) | Target::Link(_) => self.aim_at(target.clone()),
            Target::Port(node) => {
                self.linking = Some(Linking { from: node.clone(), loose_end: None, to: None })
            }
            _ => {}
        }
        let places = self.shown_places().clone();
        self.drag = Some(Drag { target, extends, start: at, now: at, has_moved: false, places });
    }

    pub(super) fn point_at(&mut self, at: Pixel) -> Stale {
        let place = self.viewport.to_picture(at);
        let mut step = (0.0, 0.0);
        if let Some(drag) = &mut self.drag {
            drag.has_moved |= (at.0 - drag.start.0).abs() + (at.1 - drag.start.1).abs() > SLACK;
            if !drag.has_moved {
                return Stale::Nothing;
            }
            step = (at.0 - drag.now.0, at.1 - drag.now.1);
            drag.now = at;
        }
        let is_panning = self.drag.as_ref().is_some_and(|it| it.target == Target::Background);
        if let Some(from) = self.linking.as_ref().filter(|_| !is_panning).map(|it| it.from.clone()) {
            let to = self.node_at(place, self.drawn(), 12).filter(|it| *it != from);
            self.linking = Some(Linking { from, loose_end: Some(place), to });
            return Stale::Overlay;
        }
        match self.drag.clone() {
            None => Stale::Nothing,
            Some(drag) if drag.target.can_be_moved() && self.window.is_some() => Stale::Overlay,
            Some(Drag { target, start, places, .. }) if target.can_be_moved() => {
                self.restore_notes(self.notes.recorded.clone());
                *self.shown_places_mut() = places;
                self.shift_selection(place - self.viewport.to_picture(start));
                Stale::All
            }
            Some(Drag { extends: true, .. }) => Stale::Overlay,
            Some(_) => self.move_view_by_hand(|viewport| viewport.pan(step)),
        }
    }

    pub(super) fn release(&mut self) {
        let band = self.rubber_band();
        self.drag_offset().into_iter().for_each(|by| self.shift_selection(by));
        let Some(Drag { target, extends, has_moved, places, start, now }) = self.drag.take() else { return };
        if !has_moved && self.examine_at(start) {
            return;
        }
        match (target, has_moved) {
            // On a small node the handle is most of what a finger can hit.
            (Target::Port(node), false) if self.is_small() => {
                self.linking = None;
                self.select(node.into());
            }
            // A click on the handle leaves the link in hand, for a second click to place.
            (Target::Port(_), false) => {}
            (Target::Port(_), true) => match self.linking.take() {
                Some(Linking { from, to: Some(to), .. }) => self.link(&from, &to),
                Some(Linking { from, loose_end: Some(end), .. }) if self.is_open_canvas(end) => {
                    self.offer_nodes(Some(from), Some(now))
                }
                _ => {}
            },
            (Target::Node(_) | Target::Note(_), true) => self.record_move(places),
            (Target::Note(note), false) if !extends => self.select_note(note),
            (Target::Node(node), false) if !extends => self.select(node.into()),
            (Target::Choice(node), false) => self.toggle(&node),
            (Target::Background, false) if self.linking.is_some() => self.linking = None,
            (Target::Background, false) if !extends && !self.workbench.is_recording() => {
                match self.sketched_node_at(start) {
                    Some(node) => self.reveal(node.into()),
                    None => self.show_broker(self.is_on_a_broker(start)),
                }
            }
            _ => {}
        }
        if band.is_some() {
            self.select_within(band);
        }
    }

    /// A link that is let go beside a node or outside the canvas has been given up.
    fn is_open_canvas(&self, place: Point) -> bool {
        self.viewport.visible().contains(place) && self.node_at(place, self.drawn(), 24).is_none()
    }

    /// A link stays in hand unless this drag was drawing it.
    pub(super) fn let_go(&mut self) {
        if self.drag.as_ref().is_some_and(|it| matches!(it.target, Target::Port(_))) {
            self.linking = None;
        }
        self.abandon_drag();
    }

    /// Whether a drag would move a node, or draw a link or a rubber band, rather than pan.
    pub fn is_holding(&self) -> bool {
        self.drag
            .as_ref()
            .is_some_and(|it| it.extends || it.target.can_be_moved() || matches!(it.target, Target::Port(_)))
    }

    /// Puts back what a drag has moved.
    pub(super) fn abandon_drag(&mut self) {
        if let Some(drag) = self.drag.take() {
            *self.shown_places_mut() = drag.places;
            if drag.has_moved && drag.target.can_be_moved() {
                // A live run has pinned what was being moved.
                self.shift_selection(Point::default());
            }
        }
    }

    /// How far the selection has been dragged in a large picture, where only its outline follows the pointer.
    pub fn drag_offset(&self) -> Option<Point> {
        let is_carrying = |it: &&Drag| it.has_moved && it.target.can_be_moved() && self.window.is_some();
        let drag = self.drag.as_ref().filter(is_carrying)?;
        Some(self.viewport.to_picture(drag.now) - self.viewport.to_picture(drag.start))
    }

    /// The box that is being dragged around nodes to select them.
    pub fn rubber_band(&self) -> Option<Rect> {
        let drag =
            self.drag.as_ref().filter(|it| it.extends && it.has_moved && it.target == Target::Background)?;
        Some(Rect::between(self.viewport.to_picture(drag.start), self.viewport.to_picture(drag.now)))
    }

    fn sketched_node_at(&self, at: Pixel) -> Option<NodeId> {
        self.window.as_ref().filter(|it| it.detail.nodes.is_empty())?;
        self.node_at(self.viewport.to_picture(at), &self.layout, (SLACK / self.viewport.scale) as i32)
    }

    /// The nearest of those that are no further away than `slack`.
    pub(super) fn node_at(&self, place: Point, layout: &Layout, slack: i32) -> Option<NodeId> {
        let near = layout.nodes.iter().filter(|(id, rect)| {
            let kind = if matches!(id, NodeId::Queue(_)) { Kind::Queue } else { Kind::Exchange };
            footprint(kind, **rect).grown(slack, slack / 2).contains(place)
        });
        let distance = |Point { x, y }| x.abs() + y.abs();
        near.min_by_key(|(_, rect)| distance(rect.centre() - place)).map(|(id, _)| id.clone())
    }
}
