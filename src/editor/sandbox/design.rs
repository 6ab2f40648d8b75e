//! The canvas shows more than the design: also what was deleted or renamed later, and what only the run has.
//! This tells them apart, so that only the design is edited, saved and undone.

use std::rc::Rc;

use super::{NoLink, Sandbox, Selection};
use crate::{
    analysis::Origin,
    picture::{Graph, Places, place_aside},
    shared_map::SharedMap,
    sim::{Edit, NodeId},
};

/// For each node that the edits change, its name before the first of them.
fn former_names(edits: &[Edit]) -> SharedMap<NodeId, NodeId> {
    let mut names = SharedMap::new();
    for [old, new] in edits.iter().map(Edit::nodes) {
        let first = old.map(|old| names.remove(&old).unwrap_or(old));
        names.extend(new.zip(first));
    }
    names
}

impl Sandbox {
    /// Makes the graph of the current step with what came later, and the graph of the design.
    pub(super) fn read_graphs(&mut self) {
        let mut graph = Graph::of(self.simulation());
        let mut former_names = former_names(self.workbench.later_edits());
        let edited = self.is_before_edits().then(|| self.workbench.with_later_edits());
        let later = edited.map(|simulation| Rc::new(Graph::of(simulation)).design_part());
        if let Some(design) = &later {
            let is_only_in = |one: &Graph, other: &Graph, node: &NodeId| {
                one.node(node).is_some() && other.node(node).is_none()
            };
            former_names
                .retain(|new, old| is_only_in(design, &graph, new) && is_only_in(&graph, design, old));
            graph.add_later(design, &former_names);
        }
        if graph != *self.graph {
            self.graph = Rc::new(graph);
        }
        self.design_graph = later.unwrap_or_else(|| self.graph.design_part());
        self.new_names = former_names.into_iter().map(|(new, old)| (old, new)).collect();
    }

    /// Whether the timeline stands before some of the design's edits.
    pub(super) fn is_before_edits(&self) -> bool {
        !self.workbench.later_edits().is_empty()
    }

    /// The node whose place changes when this one is moved. A node that was deleted later cannot be moved.
    pub(super) fn moved_with(&self, node: &NodeId) -> Option<NodeId> {
        let has_own_place = self.why_not_editable(node) != Some(NoLink::OnlyInThePast);
        if has_own_place { Some(node.clone()) } else { self.new_names.get(node).cloned() }
    }

    /// Tells why no edit can name a node that is on the canvas. Any design may name a built-in exchange.
    pub fn why_not_editable(&self, node: &NodeId) -> Option<NoLink> {
        let origin = self.graph.node(node).filter(|_| self.design_graph.node(node).is_none())?.origin;
        let is_built_in = matches!(node, NodeId::Exchange(address)
            if self.simulation().broker().exchange(address).is_some_and(|it| it.is_built_in()));
        (origin != Origin::Run || !is_built_in).then(|| outside_the_design(origin))
    }

    /// Gives a reason only if the design has nothing of what is selected.
    pub fn why_selection_is_not_editable(&self) -> Option<NoLink> {
        match &self.selection {
            Selection::Nodes(nodes) => {
                let reasons: Option<Vec<_>> = nodes.iter().map(|node| self.why_not_editable(node)).collect();
                reasons?.pop()
            }
            Selection::Link(link) => {
                let edge = self.graph.edge(link).filter(|_| self.design_graph.edge(link).is_none())?;
                Some(outside_the_design(edge.origin))
            }
        }
    }

    /// A renamed node is where its new name is, and others make way for the nodes of the design.
    pub(super) fn place_nodes_outside_the_design(&mut self) {
        if Rc::ptr_eq(&self.graph, &self.design_graph) {
            return;
        }
        let places = Rc::make_mut(&mut self.places);
        for (old, new) in &self.new_names {
            places.insert(old.clone(), places[new]);
        }
        // A node would jump about if it made way while it or another was being dragged.
        let makes_way = |id| {
            self.design_graph.node(id).is_none()
                && !self.new_names.contains_key(id)
                && (self.drag.is_none() || !places.contains_key(id))
        };
        let outside: Vec<_> = self.graph.nodes.iter().filter(|node| makes_way(&node.id)).collect();
        place_aside(&outside, &self.graph, places);
    }

    /// The places without those of the nodes that only the run has.
    pub(super) fn without_the_run(&self, mut places: Rc<Places>) -> Rc<Places> {
        let of_the_run = self.graph.nodes.iter().filter(|node| node.origin == Origin::Run);
        for node in of_the_run.filter(|node| self.design_graph.node(&node.id).is_none()) {
            Rc::make_mut(&mut places).remove(&node.id);
        }
        places
    }
}

fn outside_the_design(origin: Origin) -> NoLink {
    match origin {
        Origin::Design | Origin::LaterEdit => NoLink::OnlyInThePast,
        Origin::Run => NoLink::OnlyInTheRun,
    }
}
