//! The canvas while the timeline stands before some of the edits: it shows that step and the design at once.

use std::{collections::BTreeMap, rc::Rc};

use super::{Sandbox, Selection};
use crate::{
    editor::Workbench,
    picture::{Added, Graph, place_aside},
    sim::{Edit, NodeId, Part},
};

/// How the current step differs from the design.
#[derive(Clone, Debug)]
pub(super) struct Past {
    design: Rc<Graph>,
    pub added: Added,
    /// What the design calls the nodes that were renamed since.
    new_names: BTreeMap<NodeId, NodeId>,
}

impl Past {
    /// Adds to the `graph` of the current step what came later. `None` if no edit lies ahead.
    pub fn join(workbench: &Workbench, graph: &mut Graph) -> Option<Self> {
        if workbench.later_edits().is_empty() {
            return None;
        }
        let design = Graph::of(workbench.with_later_edits());
        let is_only_in = |one: &Graph, other: &Graph, node: &NodeId| {
            one.node(node).is_some() && other.node(node).is_none()
        };
        let mut former_names = former_names(workbench.later_edits());
        former_names.retain(|new, old| is_only_in(&design, graph, new) && is_only_in(graph, &design, old));
        Some(Self {
            added: graph.add_later(&design, &former_names),
            design: Rc::new(design),
            new_names: former_names.into_iter().map(|(new, old)| (old, new)).collect(),
        })
    }
}

/// For each node that the edits change, its name before the first of them.
fn former_names(edits: &[Edit]) -> BTreeMap<NodeId, NodeId> {
    let mut names = BTreeMap::new();
    for edit in edits {
        let [old, new] = [&edit.old, &edit.new].map(|part| part.as_ref().and_then(Part::node));
        let first = old.map(|old| names.remove(&old).unwrap_or(old));
        names.extend(new.zip(first));
    }
    names
}

impl Sandbox {
    /// The graph of the design alone. Its nodes are those whose places the design has.
    pub(super) fn design_graph(&self) -> Rc<Graph> {
        self.past.as_ref().map_or(&self.graph, |past| &past.design).clone()
    }

    /// What the design calls a node on the canvas. `None` if it was deleted later.
    pub(super) fn name_in_design(&self, node: &NodeId) -> Option<NodeId> {
        let Some(past) = &self.past else { return Some(node.clone()) };
        past.design.node(node).map(|it| &it.id).or(past.new_names.get(node)).cloned()
    }

    /// Whether the node was deleted or renamed later, and so cannot be edited from here.
    pub(super) fn is_only_in_the_past(&self, node: &NodeId) -> bool {
        self.past.as_ref().is_some_and(|past| past.design.node(node).is_none())
    }

    /// Whether the design has nothing of what is selected.
    pub fn is_selection_only_in_the_past(&self) -> bool {
        match &self.selection {
            Selection::Nodes(nodes) => {
                !nodes.is_empty() && nodes.iter().all(|it| self.is_only_in_the_past(it))
            }
            Selection::Link(link) => self.past.as_ref().is_some_and(|past| past.design.ends(link).is_none()),
        }
    }

    /// A renamed node is where its new name is, and a deleted one makes way for those of the design.
    pub(super) fn place_nodes_of_the_past(&mut self) {
        let Some(past) = &self.past else { return };
        let places = Rc::make_mut(&mut self.places);
        for (old, new) in &past.new_names {
            places.insert(old.clone(), places[new]);
        }
        let is_deleted = |id| past.design.node(id).is_none() && !past.new_names.contains_key(id);
        let deleted: Vec<_> = self.graph.nodes.iter().filter(|node| is_deleted(&node.id)).collect();
        place_aside(&deleted, &self.graph, places);
    }
}
