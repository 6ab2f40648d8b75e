//! Gestures that change what is in view.

use super::{Pixel, Sandbox, Selection, Stale, Viewport};
use crate::{
    picture::{Graph, Layout, LinkId, Rect, Window},
    sim::NodeId,
};

/// Below this scale, the view comes closer to a node that is asked for.
const LEGIBLE: f64 = 0.5;

impl Sandbox {
    pub(super) fn move_view(&mut self, change: impl FnOnce(&mut Viewport)) -> Stale {
        change(&mut self.viewport);
        (self.is_fitted, self.is_opening) = (false, false);
        Stale::Viewport
    }

    pub(super) fn move_view_by_hand(&mut self, change: impl FnOnce(&mut Viewport)) -> Stale {
        self.has_panned = true;
        self.move_view(change)
    }

    pub(super) fn resize(&mut self, size: Pixel) -> Stale {
        let could_be_upright = self.may_be_upright();
        self.viewport.resize(size);
        let has_turned = self.may_be_upright() != could_be_upright;
        if has_turned {
            self.abandon_drag();
            self.stand_upright_if_narrow();
            self.is_fitted = true;
            // An upright picture is new to the user, so it opens where it can be read.
            self.is_opening |= self.is_upright();
            self.catch_up();
        }
        if self.is_fitted && !has_turned && self.selection != Selection::default() {
            self.fit_with_detail();
        } else if self.is_fitted {
            self.fit();
        }
        if !self.has_selection() {
            self.follow();
        }
        if has_turned { Stale::All } else { Stale::Viewport }
    }

    pub(super) fn show_all(&mut self) -> Stale {
        (self.is_opening, self.has_panned) = (false, false);
        self.fit()
    }

    pub(super) fn fit(&mut self) -> Stale {
        // While there is little, room is left for a whole row from producer to consumer.
        const ROW: Rect = Rect { x: -70, y: -100, width: 1100, height: 200 };
        let bounds = self.layout.bounds;
        let has_little = bounds.overlaps(ROW) && self.graph.nodes.len() < 4 && !self.is_upright();
        self.viewport.fit(if has_little { bounds.union(ROW) } else { bounds });
        self.is_fitted = true;
        self.keep_legible();
        Stale::Viewport
    }

    /// Tells whether there is something else to draw now.
    pub(super) fn move_window(&mut self) -> bool {
        let (visible, scale) = (self.viewport.visible(), self.viewport.scale);
        if self.draws_all || self.window.as_ref().is_some_and(|it| it.serves(visible, scale)) {
            return false;
        }
        self.window = self.window_on(self.shown(), &self.layout);
        self.window.is_some()
    }

    pub(super) fn window_on(&self, graph: &Graph, layout: &Layout) -> Option<Window> {
        Window::new(graph, layout, self.viewport.visible(), self.viewport.scale)
    }

    /// Whether nodes are so small that their handles get in the way, as they are under a finger.
    pub(super) fn is_small(&self) -> bool {
        self.viewport.scale < 0.6 || self.is_upright()
    }

    /// `None` while everything is drawn in full.
    pub fn window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    /// The part of the layout that is drawn in full.
    pub fn drawn(&self) -> &Layout {
        self.window.as_ref().map_or(&self.layout, |window| &window.detail)
    }

    pub(super) fn bring_into_view(&mut self, rect: Option<Rect>) {
        const COMFORTABLE: f64 = 0.8;
        let Some(rect) = rect else { return };
        if self.viewport.scale < LEGIBLE || !self.viewport.shows(rect) {
            self.move_view(|viewport| {
                viewport.scale = if viewport.scale < LEGIBLE { COMFORTABLE } else { viewport.scale };
                viewport.centre_on(rect.centre());
            });
        }
    }

    pub(super) fn reveal(&mut self, selection: Selection) {
        self.select(selection);
        self.catch_up();
        self.bring_into_view(match &self.selection {
            Selection::Nodes(nodes) => nodes.first().and_then(|node| self.layout.nodes.get(node)).copied(),
            Selection::Link(link) => {
                // One that is inside a bundle has no label to go to.
                let end = || self.layout.nodes.get(&self.graph.ends(link)?[1].id).copied();
                self.layout.links.get(link).map(|it| Rect::around(it.label, (160, 40))).or_else(end)
            }
        });
    }

    /// Gives the node's link after the one that is selected, or else the first.
    pub fn next_link(&self, node: &NodeId) -> Option<LinkId> {
        let touches = |ends: [usize; 2]| ends.iter().any(|&end| self.graph.nodes[end].id == *node);
        let mut links = self.graph.edges.iter().filter(|it| touches([it.from, it.to])).map(|it| &it.id);
        let is_selected = |link: &&LinkId| matches!(&self.selection, Selection::Link(it) if it == *link);
        links.clone().skip_while(|it| !is_selected(it)).nth(1).or_else(|| links.next()).cloned()
    }

    /// Selects a new node. The view moves only if the node would be lost in a crowd or lie outside it.
    pub(super) fn select_new_node(&mut self, node: NodeId) {
        let is_seen = self.layout.nodes.get(&node).is_some_and(|it| self.viewport.shows(*it));
        if (is_seen || self.is_fitted && self.viewport.scale >= LEGIBLE) && !self.shown().is_crowded() {
            self.select(node.into());
            self.uncover_selection();
        } else {
            self.reveal(node.into())
        }
    }

    pub(super) fn visit(&mut self, node: NodeId) -> Stale {
        self.bring_into_view(self.layout.nodes.get(&node).copied());
        if let Some(linking) = &mut self.linking {
            linking.loose_end = None;
            linking.to = Some(node).filter(|it| *it != linking.from);
        }
        Stale::Overlay
    }
}
