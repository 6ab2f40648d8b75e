//! Laying out a live run, which has no design to hold the places of its nodes.

use std::rc::Rc;

use super::Sandbox;
use crate::{
    picture::{Graph, GrowingLayout, Places, arrange_upright_like},
    sim::NodeId,
};

/// While a run plays, its graph is read again only after one step for every so many nodes.
const NODES_FOR_A_STEP: u64 = 100;
/// A fitted view comes closer again only if that makes the picture this much larger.
const WORTH_REFITTING: f64 = 1.4;

#[derive(Clone, Debug, Default)]
pub(super) struct LiveLayout {
    wide: GrowingLayout,
    /// The graph that it last followed, and the step at which the graph was last read.
    followed: Rc<Graph>,
    read_at: u64,
    /// The graph that the upright places are for, and the nodes that the user has moved there.
    upright: (Rc<Graph>, Vec<NodeId>),
}

impl Sandbox {
    /// Tells whether a change to a large graph can wait, so that a program that declares thousands of queues does
    /// not make each step cost them all.
    pub(super) fn may_put_off_reading(&mut self) -> bool {
        let timeline = self.workbench.timeline();
        let (position, layout) = (timeline.position(), &mut self.live_layout);
        let next_reading = layout.read_at + self.graph.nodes.len() as u64 / NODES_FOR_A_STEP;
        let can_wait = timeline.simulation().is_live()
            && self.workbench.is_playing()
            && (layout.read_at..next_reading.min(*timeline.span().end())).contains(&position);
        layout.read_at = if can_wait { layout.read_at } else { position };
        can_wait
    }

    pub(super) fn place_live_nodes(&mut self) {
        let layout = &mut self.live_layout;
        if !Rc::ptr_eq(&layout.followed, &self.graph) {
            layout.followed = self.graph.clone();
            layout.wide.follow(&self.graph);
        }
        // A drag puts back the places that it began with, and those may be out of date.
        self.places = Rc::new(layout.wide.places(&self.graph));
    }

    /// Keeps these nodes where the user has just put them.
    pub(super) fn pin_live_nodes(&mut self, nodes: &[NodeId]) {
        for node in nodes {
            if self.is_upright() {
                self.live_layout.upright.1.retain(|moved| moved != node);
                self.live_layout.upright.1.push(node.clone());
            } else if let Some(at) = self.places.get(node).filter(|_| self.focus.is_none()) {
                self.live_layout.wide.pin(node, *at);
            }
        }
    }

    /// Forgets what the user has moved, so that all is arranged anew.
    pub(super) fn unpin_live_nodes(&mut self) {
        self.live_layout = LiveLayout::default();
        self.laid_out = None;
    }

    /// The places stay for as long as they were made for all that is shown, as they are when the user rewinds.
    pub(super) fn upright_live_places(&mut self) -> Rc<Places> {
        self.place_live_nodes();
        let ((known, moved), shown) = (&mut self.live_layout.upright, &self.shown);
        let has_all = shown.nodes.iter().all(|node| known.node(&node.id).is_some())
            && shown.edges.iter().all(|edge| known.edge(&edge.id).is_some());
        let before = match self.upright.take() {
            Some(places) if has_all && self.focus.is_none() => return places,
            before => before.unwrap_or_default(),
        };
        *known = shown.clone();
        let mut places = arrange_upright_like(shown, &self.places);
        for node in moved {
            places.extend(before.get(node).map(|at| (node.clone(), *at)));
        }
        Rc::new(places)
    }

    /// The view follows a picture that has grown out of it at once, and one that has shrunk only if it gains much.
    pub(super) fn keep_live_picture_fitted(&mut self, has_new_scope: bool) {
        if self.is_fitted && self.drag.is_none() {
            let before = self.viewport;
            self.fit();
            if !has_new_scope
                && before.shows(self.layout.bounds)
                && self.viewport.scale < before.scale * WORTH_REFITTING
            {
                self.viewport = before;
            }
        }
    }

    /// Counts the places that are remembered for the nodes of a live run, present or gone.
    pub fn live_places_remembered(&self) -> usize {
        self.live_layout.wide.remembered()
    }
}
