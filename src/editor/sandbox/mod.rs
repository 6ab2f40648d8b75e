//! The sandbox: a workbench whose topology the user draws.

mod additions;
mod as_seen;
mod clipboard;
mod consent;
mod creating;
mod design;
mod dispatch;
mod drawing;
mod edits;
mod examining;
mod following;
mod free_area;
mod gesture;
mod history;
mod inspected;
mod live;
mod live_layout;
mod menu;
mod notes;
mod offered_key;
mod overview;
mod pipes;
mod pointer;
mod scope;
mod selection;
mod show_me;
mod touch;
mod typing;
mod view;
mod viewport;
mod weights;
mod wiring;

use std::{cell::OnceCell, rc::Rc};

pub use consent::Proposal;
pub use creating::Addition;
pub use gesture::{Gesture, GestureRefusal, Stale};
pub use menu::{Menu, MenuKind};
pub use pointer::{Linking, Target};
pub use scope::Scope;
pub use selection::Selection;
pub use typing::{Subject, Typing};
pub use viewport::{Insets, Pixel, Viewport};
pub use wiring::{Meaning, NoLink, Wire};

use super::{FrameTime, Workbench};
use crate::{
    amqp::Name,
    picture::{Graph, GraphInputs, GraphPart, Layout, Places, Point, Rect, Window, growth_to_fit, point},
    shared_map::SharedMap,
    sim::{NodeId, Position, Run, Scenario, Simulation, Timeline, default_vhost},
};
use history::{Direction, UndoHistory};

/// Nodes stay this near to the origin, so that no sum of coordinates overflows.
const REACH: i32 = 50_000_000;

#[derive(Clone, Debug)]
pub struct Sandbox {
    workbench: Workbench,
    /// The graph has the current step, and what the design has gained since.
    graph: Rc<Graph>,
    /// What the graph was made from: the current step and the design.
    graph_inputs: Option<(GraphInputs, Rc<Scenario>)>,
    /// The graph of the design alone. Its nodes are those whose places the design has.
    design_graph: Rc<Graph>,
    /// What the design calls the nodes that were renamed after the current step.
    new_names: SharedMap<NodeId, NodeId>,
    /// The part of the graph that is on the canvas, and what it was chosen by.
    shown: Rc<Graph>,
    shown_scope: Scope,
    /// Only the virtual host that new nodes go to is shown.
    shows_one_vhost: bool,
    focus: Option<scope::Focus>,
    /// The parts of what is shown, once an overview has asked for them.
    parts: OnceCell<Vec<GraphPart>>,
    last_part: Option<NodeId>,
    /// The user has not yet turned to anything in the picture, so it is not shown too small to read.
    is_opening: bool,
    /// Nodes that are gone keep their places, since the timeline can go back to them.
    places: Rc<Places>,
    layout: Rc<Layout>,
    /// The places that the layout was made from.
    laid_out: Option<Rc<Places>>,
    /// While connections are shown, this is the box around the rest of the picture.
    above_pipes: Option<Rect>,
    /// Of a large picture, only this is drawn.
    window: Option<Window>,
    draws_all: bool,
    /// It is shown inside another page, to be run rather than edited.
    is_embedded: bool,
    /// Where the nodes are while the picture stands upright. These places are no part of the design.
    upright: Option<Rc<Places>>,
    live_layout: live_layout::LiveLayout,
    history: UndoHistory,
    offered_key: Name,
    selection: Selection,
    choices: Vec<NodeId>,
    /// The inspector has the broker's settings, which a selection takes the place of.
    shows_broker: bool,
    shows_publish_form: bool,
    vhost: Name,
    viewport: Viewport,
    /// The user has not panned or zoomed since the picture was fitted, so it is kept in view.
    is_fitted: bool,
    /// The user has moved the view, so it no longer follows the run.
    has_panned: bool,
    drag: Option<pointer::Drag>,
    linking: Option<Linking>,
    notes: notes::Notes,
    /// What is being dragged from the palette, and where it is.
    carried: Option<(Addition, Point)>,
    menu: Option<Menu>,
    typing: Option<Typing>,
    /// This counts the spells of typing.
    typings: u32,
    /// The press that has ended the typing of a name may be on that very node, under its former name.
    renamed_by_leaving: Option<(NodeId, NodeId)>,
    copied: Option<Rc<Scenario>>,
    proposal: Option<Proposal>,
    refusal: Option<GestureRefusal>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new(Timeline::new(Rc::new(Scenario::for_new_work())))
    }
}

impl AsRef<Workbench> for Sandbox {
    fn as_ref(&self) -> &Workbench {
        &self.workbench
    }
}

fn within_reach(place: Point) -> Point {
    point(place.x.clamp(-REACH, REACH), place.y.clamp(-REACH, REACH))
}

fn places_of(scenario: &Scenario) -> Places {
    scenario.positions.iter().map(|it| (it.node.clone(), within_reach(point(it.x, it.y)))).collect()
}

impl Sandbox {
    /// Takes up a run where it stands, with the nodes where its scenario puts them.
    pub fn new(timeline: Timeline) -> Self {
        let origin = timeline.origin().clone();
        let mut sandbox = Self {
            places: Rc::new(places_of(timeline.origin())),
            workbench: Workbench::resume(timeline),
            graph: Rc::default(),
            graph_inputs: None,
            design_graph: Rc::default(),
            new_names: SharedMap::new(),
            shown: Rc::default(),
            shown_scope: Scope::All,
            shows_one_vhost: false,
            focus: None,
            parts: OnceCell::new(),
            last_part: None,
            is_opening: true,
            window: None,
            draws_all: false,
            is_embedded: false,
            upright: None,
            live_layout: live_layout::LiveLayout::default(),
            layout: Rc::default(),
            laid_out: None,
            above_pipes: None,
            history: UndoHistory::default(),
            offered_key: Name::default(),
            selection: Selection::default(),
            choices: Vec::new(),
            shows_broker: false,
            shows_publish_form: false,
            vhost: default_vhost(),
            viewport: Viewport::default(),
            is_fitted: true,
            has_panned: false,
            drag: None,
            linking: None,
            notes: notes::Notes::default(),
            carried: None,
            menu: None,
            typing: None,
            typings: 0,
            renamed_by_leaving: None,
            copied: None,
            proposal: None,
            refusal: None,
        };
        sandbox.catch_up();
        sandbox.make_room_for_larger_nodes(&origin);
        if !origin.notes.is_empty() {
            sandbox.load_notes(&origin.notes, !origin.positions.is_empty());
            sandbox.restore_notes(sandbox.notes.all.clone());
            sandbox.catch_up();
        }
        sandbox.recognise_offered_key();
        sandbox.vhost = sandbox.layout.vhosts.first().map_or_else(default_vhost, |(name, _)| name.clone());
        sandbox.fit();
        sandbox.move_window();
        sandbox
    }

    /// A run to watch from where it stands. Its nodes can be picked, and nothing can be changed.
    pub fn recording(timeline: Timeline, places: &Places) -> Self {
        let mut sandbox = Self::new(timeline);
        sandbox.workbench.make_recording();
        // A node that only this run has, such as a trial's queue, finds a place among the others.
        sandbox.places = Rc::new(places.clone());
        sandbox.catch_up();
        sandbox
    }

    /// The sandbox is shown inside another page.
    pub fn embedded(timeline: Timeline) -> Self {
        Self { is_embedded: true, ..Self::new(timeline) }
    }

    /// A recording, an embedded run and a live one have no menus, and nothing to type in.
    pub fn is_editable(&self) -> bool {
        !self.is_embedded && !self.workbench.is_live() && !self.workbench.is_recording()
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Lets real time pass, as [`Workbench::tick`] does. The run waits while the user is asked what it may lose.
    pub fn tick(&mut self, frame: impl Into<FrameTime>) -> bool {
        let before = self.workbench.has_a_plan().then(|| self.workbench.design().clone());
        let changed = self.proposal.is_none() && self.workbench.tick(frame);
        before.inspect(|before| self.record_change_from(before));
        if changed {
            self.catch_up();
            self.follow();
            self.move_window();
        }
        changed
    }

    /// The design with its Publish form, its notes and the places of its nodes: what a scenario file holds.
    pub fn scenario(&self) -> Scenario {
        self.with_places(self.workbench.document(), |node| self.design_graph.node(node).is_some())
    }

    /// What a link holds: [`Workbench::run`], with the places of all the nodes that the run has had.
    pub fn run(&self) -> Run {
        let run = self.workbench.run();
        Run { scenario: Rc::new(self.with_places(Rc::unwrap_or_clone(run.scenario), |_| true)), ..run }
    }

    fn with_places(&self, mut scenario: Scenario, keeps: impl Fn(&NodeId) -> bool) -> Scenario {
        let kept = self.places.iter().filter(|(node, _)| keeps(node));
        scenario.positions =
            kept.map(|(node, at)| Position { node: node.clone(), x: at.x, y: at.y }).collect();
        scenario.exact_positions = growth_to_fit(&self.design_graph, &self.places) > 0;
        scenario.notes = self.notes.all.to_vec();
        scenario
    }

    pub fn workbench(&self) -> &Workbench {
        &self.workbench
    }

    pub fn simulation(&self) -> &Simulation {
        self.workbench.timeline().simulation()
    }

    pub fn graph(&self) -> &Rc<Graph> {
        &self.graph
    }

    /// The layout has all that is shown, whether it is in view or not.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The virtual host that new nodes go to.
    pub fn vhost(&self) -> &Name {
        &self.vhost
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn linking(&self) -> Option<&Linking> {
        self.linking.as_ref()
    }

    pub fn proposal(&self) -> Option<&Proposal> {
        self.proposal.as_ref()
    }

    pub fn refusal(&self) -> Option<&GestureRefusal> {
        self.refusal.as_ref()
    }

    pub fn changes_to_undo(&self) -> usize {
        self.history.count(Direction::Undo)
    }

    pub fn can_undo(&self) -> bool {
        self.changes_to_undo() > 0
    }

    pub fn can_redo(&self) -> bool {
        self.history.count(Direction::Redo) > 0
    }
}
