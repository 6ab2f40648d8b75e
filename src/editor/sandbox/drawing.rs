//! Keeping the graph, the layout and the picture in step with the run.

use std::rc::Rc;

use super::Sandbox;
use crate::{
    editor::Snapshot,
    picture::{
        Graph, GraphInputs, Layout, NARROW, Picture, Places, arrange, arrange_closely, arrange_upright,
        growth_to_fit, place_newcomers, spread_by,
    },
    sim::{Scenario, default_vhost},
};

/// No more nodes and links than this stand upright.
const MOST_UPRIGHT: usize = 200;

impl Sandbox {
    /// Brings the layout and the selection into line with the run. Most steps leave it nothing to do.
    pub(super) fn catch_up(&mut self) {
        let before = self.graph.clone();
        let inputs = GraphInputs::of(self.simulation());
        let design = &self.workbench.design().clone();
        if !self.graph_inputs.as_ref().is_some_and(|known| known.0 == inputs && Rc::ptr_eq(&known.1, design))
            && !self.may_put_off_reading()
        {
            self.graph_inputs = Some((inputs, design.clone()));
            self.read_graphs();
        }
        // A guess may be about a node that is still to come.
        if !self.workbench.is_recording() {
            self.drop_what_is_gone_from_selection();
        }
        self.linking.take_if(|it| self.graph.node(&it.from).is_none());
        if !self.design_graph.vhosts.contains(&self.vhost) {
            self.vhost = default_vhost();
            self.shows_one_vhost = false;
        }
        self.keep_selection_in_scope();

        let has_new_scope = self.scope() != self.shown_scope;
        let is_new = has_new_scope || !Rc::ptr_eq(&before, &self.graph);
        if is_new {
            self.choose_shown(&before);
        }
        if is_new || !self.laid_out.as_ref().is_some_and(|it| Rc::ptr_eq(it, self.shown_places())) {
            self.lay_out(has_new_scope);
        }
    }

    fn lay_out(&mut self, has_new_scope: bool) {
        if self.design_graph.nodes.iter().any(|node| !self.places.contains_key(&node.id)) {
            place_newcomers(&self.design_graph, Rc::make_mut(&mut self.places));
        }
        let is_live = self.simulation().is_live();
        if is_live {
            self.place_live_nodes()
        } else {
            self.place_nodes_outside_the_design()
        }
        let places = self.shown_places().clone();
        let lay_out = if self.is_upright() { Layout::upright } else { Layout::of };
        let mut layout = lay_out(self.shown(), &places);
        self.lay_out_notes(&mut layout);
        self.layout = Rc::new(layout);
        self.laid_out = Some(places);
        self.make_room_for_pipes();
        self.window = None;
        if is_live {
            return self.keep_live_picture_fitted(has_new_scope);
        }
        let needs_fitting = has_new_scope || !self.viewport.shows(self.layout.bounds);
        if needs_fitting && self.is_fitted && self.drag.is_none() {
            if has_new_scope { _ = self.fit() } else { self.fit_with_detail() }
        }
    }

    pub(super) fn may_be_upright(&self) -> bool {
        self.viewport.size.0 < f64::from(NARROW)
    }

    pub fn is_upright(&self) -> bool {
        self.upright.is_some()
    }

    /// Gives what is shown new upright places. A crowd would be too tall that way, unless it is one part.
    pub(super) fn stand_upright_if_narrow(&mut self) {
        let is_one_part =
            self.focus.is_some() && self.shown.nodes.len() + self.shown.edges.len() <= MOST_UPRIGHT;
        let stands = self.may_be_upright() && (!self.shown.is_crowded() || is_one_part);
        self.upright = stands.then(|| {
            if self.simulation().is_live() {
                self.upright_live_places()
            } else {
                Rc::new(arrange_upright(&self.shown))
            }
        });
        // A drag would put back places that may lack a new node.
        if stands {
            self.drag = None;
        }
    }

    /// Nodes were smaller in the first release, so those of a design that was `opened` may have come to overlap.
    pub(super) fn make_room_for_larger_nodes(&mut self, opened: &Scenario) {
        let growth = if opened.exact_positions { 0 } else { growth_to_fit(&self.design_graph, &self.places) };
        if growth > 0 {
            Rc::make_mut(&mut self.places).values_mut().for_each(|place| *place = spread_by(*place, growth));
            self.catch_up();
        }
    }

    /// Outside a focus only the design is arranged, and what only the run has finds new places around it.
    pub(super) fn arrange(&mut self) {
        let before = self.places.clone();
        if self.simulation().is_live() && self.focus.is_none() {
            self.unpin_live_nodes();
        }
        let arranged = if self.is_upright() {
            arrange_upright(self.shown())
        } else if self.focus.is_some() {
            arrange_closely(self.shown())
        } else if self.simulation().is_live() {
            Places::new()
        } else if Rc::ptr_eq(&self.graph, &self.design_graph) {
            arrange(self.shown())
        } else {
            self.places = self.without_the_run(before.clone());
            arrange(&self.shown_of(Graph::clone(&self.design_graph)))
        };
        Rc::make_mut(self.shown_places_mut()).extend(arranged);
        if self.shows_places_of_the_design() {
            self.keep_notes_clear(&before);
        }
        self.record_move(before);
        self.catch_up();
        self.show_all();
    }

    /// The picture of a large topology has only what [`Sandbox::window`] draws in full.
    pub fn snapshot(&self) -> Snapshot {
        self.workbench.snapshot_in(&|simulation, past, explanation| {
            // An edit that is only being previewed may have nodes and links of its own.
            if Rc::ptr_eq(simulation.scenario(), self.simulation().scenario()) {
                let mut picture = Picture::new(simulation, &self.layout, self.drawn(), past, explanation);
                if self.workbench.is_live() && self.workbench.is_rushing() {
                    picture.show_flow(self.workbench.timeline(), &self.layout);
                }
                if !self.is_before_edits() {
                    return picture;
                }
                return picture.with_later(&self.graph, self.drawn(), self.workbench.with_later_edits());
            }
            let graph = self.shown_of(Graph::of(simulation));
            let layout = if self.is_upright() {
                Layout::narrow(&graph)
            } else {
                let mut places = Places::clone(self.shown_places());
                place_newcomers(&graph, &mut places);
                Layout::of(&graph, &places)
            };
            let window = self.window.as_ref().and_then(|_| self.window_on(&graph, &layout));
            let drawn = window.as_ref().map_or(&layout, |window| &window.detail);
            Picture::new(simulation, &layout, drawn, past, explanation)
        })
    }
}
