//! How much of the topology is on the canvas: all, one virtual host, one part, or the relatives of one node.

use std::rc::Rc;

use super::{Sandbox, Selection, Viewport};
use crate::{
    amqp::Name,
    picture::{Graph, Places, arrange_closely},
    sim::NodeId,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    All,
    Vhost(Name),
    /// The node, and what is upstream and downstream of it.
    Focus(NodeId),
    /// The part that the node belongs to.
    Part(NodeId),
}

#[derive(Clone, Debug)]
pub(super) struct Focus {
    pub node: NodeId,
    /// What the design calls the node.
    in_the_design: NodeId,
    /// It is on the node's whole part, and was entered from the overview.
    pub is_a_part: bool,
    /// They last only as long as the focus. A node that has one stays shown, even if its links go.
    places: Rc<Places>,
    /// The view to go back to, unless it was fitted.
    view_before: Option<Viewport>,
}

impl Sandbox {
    pub fn scope(&self) -> Scope {
        match &self.focus {
            Some(focus) if focus.is_a_part => Scope::Part(focus.node.clone()),
            Some(focus) => Scope::Focus(focus.node.clone()),
            None if self.shows_one_vhost => Scope::Vhost(self.vhost.clone()),
            None => Scope::All,
        }
    }

    /// The part of the graph that is on the canvas.
    pub fn shown(&self) -> &Graph {
        &self.shown
    }

    pub(super) fn shown_places(&self) -> &Rc<Places> {
        self.upright.as_ref().or(self.focus.as_ref().map(|focus| &focus.places)).unwrap_or(&self.places)
    }

    pub(super) fn shown_places_mut(&mut self) -> &mut Rc<Places> {
        self.upright
            .as_mut()
            .or(self.focus.as_mut().map(|focus| &mut focus.places))
            .unwrap_or(&mut self.places)
    }

    /// A focus and an upright picture have places of their own, for whatever they show.
    pub(super) fn shows_places_of_the_design(&self) -> bool {
        self.focus.is_none() && !self.is_upright()
    }

    pub(super) fn use_vhost(&mut self, vhost: Name) {
        if self.scope() != Scope::All && vhost != self.vhost {
            self.focus_on(None);
            self.selection = Selection::default();
            self.is_fitted |= self.shows_one_vhost;
        }
        self.vhost = vhost;
    }

    pub(super) fn show_vhost(&mut self, vhost: Option<Name>) {
        self.focus = None;
        self.shows_one_vhost = vhost.is_some();
        (self.is_opening, self.is_fitted) = (true, true);
        if let Some(vhost) = vhost {
            self.vhost = vhost;
            self.selection = Selection::default();
        }
    }

    pub(super) fn focus_on(&mut self, node: Option<NodeId>) {
        self.abandon_drag();
        match (node, self.focus.take()) {
            (Some(node), old) => {
                let view_before = old.map_or((!self.is_fitted).then_some(self.viewport), |it| it.view_before);
                self.select(node.clone().into());
                self.focus = Some(Focus {
                    in_the_design: node.clone(),
                    node,
                    is_a_part: false,
                    places: Rc::default(),
                    view_before,
                });
                self.is_fitted = true;
                // So that it is chosen afresh even if it is the same node.
                self.shown_scope = Scope::All;
            }
            (None, Some(Focus { is_a_part: true, .. })) => (self.is_opening, self.is_fitted) = (true, true),
            (None, Some(Focus { view_before, .. })) => {
                self.is_fitted = view_before.is_none();
                let size = self.viewport.size;
                self.viewport = view_before.unwrap_or(self.viewport);
                self.viewport.resize(size);
            }
            (None, None) => {}
        }
    }

    /// A focus ends with its node, though not with a name that the node has at another step.
    pub(super) fn keep_selection_in_scope(&mut self) {
        if let Some(focus) = self.focus.as_mut().filter(|it| self.graph.node(&it.node).is_none()) {
            let named_now = self.new_names.iter().find(|(_, new)| **new == focus.in_the_design);
            focus.node = named_now.map_or(&focus.in_the_design, |(old, _)| old).clone();
        }
        if let Some(focus) = &mut self.focus {
            focus.in_the_design = self.new_names.get(&focus.node).unwrap_or(&focus.node).clone();
        }
        if self.focus.as_ref().is_some_and(|it| self.graph.node(&it.node).is_none()) {
            self.focus_on(None);
        }
        let focused = self.focus.as_ref().map(|it| &it.node);
        let anchor = focused.or(self.selection.nodes().first()).filter(|_| self.scope() != Scope::All);
        if let Some(node) = anchor.and_then(|id| self.graph.node(id)) {
            self.vhost = node.vhost.clone();
        }
    }

    /// Moves the focus to what is about to be selected, if that is hidden.
    pub(super) fn follow_with_focus(&mut self, selection: &Selection) {
        let hidden = match selection {
            Selection::Nodes(nodes) => nodes.iter().find(|it| self.shown().node(it).is_none()),
            Selection::Link(link) => {
                self.graph.ends(link).filter(|_| self.shown().ends(link).is_none()).map(|[from, _]| &from.id)
            }
        };
        if let (Some(node), Some(focus)) = (hidden, &mut self.focus) {
            focus.node = node.clone();
            focus.places = Rc::default();
            self.is_fitted = true;
        }
    }

    /// What has been added to the graph since `before` joins a focus, so that nobody draws out of sight.
    pub(super) fn choose_shown(&mut self, before: &Graph) {
        let graph = &self.graph;
        let shown = match &self.focus {
            None if self.shows_one_vhost => Rc::new(graph.part(&self.vhost, |_| true)),
            None => graph.clone(),
            Some(Focus { node, is_a_part, places, .. }) => {
                let simulation = self.workbench.with_later_edits();
                let around =
                    |it| if *is_a_part { graph.part_around(it) } else { graph.relatives(it, simulation) };
                let relatives = graph.index(node).map(around).unwrap_or_default();
                let stays = |id| places.contains_key(id) || before.node(id).is_none();
                Rc::new(graph.part(&self.vhost, |index| relatives[index] || stays(&graph.nodes[index].id)))
            }
        };
        if let Some(focus) = &mut self.focus
            && shown.nodes.iter().any(|node| !focus.places.contains_key(&node.id))
        {
            focus.places = Rc::new(arrange_closely(&shown));
        }
        self.shown = shown;
        self.parts.take();
        self.shown_scope = self.scope();
        self.stand_upright_if_narrow();
    }

    /// Keeps as much of another graph as is shown of this one, and what it adds.
    pub(super) fn shown_of(&self, other: Graph) -> Graph {
        let is_shown = |id| self.shown().node(id).is_some() || self.graph.node(id).is_none();
        let part =
            (self.scope() != Scope::All).then(|| other.part(&self.vhost, |it| is_shown(&other.nodes[it].id)));
        part.unwrap_or(other)
    }
}
