//! The sandbox: a workbench whose topology the user draws.

mod additions;
mod dispatch;
mod drawing;
mod edits;
mod gesture;
mod history;
mod looking;
mod past;
mod pointer;
mod scope;
mod selection;
mod touch;
mod viewport;
mod wiring;

use std::rc::Rc;

pub use edits::Proposal;
pub use gesture::{Gesture, Remark, Stale};
pub use pointer::{Linking, Target};
pub use scope::Scope;
pub use selection::Selection;
pub use viewport::{Pixel, Viewport};
pub use wiring::{Meaning, NoLink, Wire};

use super::{
    Frame, Workbench,
    diagram::{Graph, Places, Sources, Window},
    picture::{Layout, Point, point},
};
use crate::{
    amqp::{MessageId, Name},
    ordered::SortedMap,
    sim::{NodeId, Position, Run, Scenario, Simulation, Timeline, default_vhost},
};
use history::History;

/// Nodes stay this near to the origin, so that no sum of coordinates overflows.
const REACH: i32 = 50_000_000;

#[derive(Clone, Debug)]
pub struct Sandbox {
    workbench: Workbench,
    graph: Rc<Graph>,
    sources: Option<Sources>,
    /// The part of the graph that is on the canvas, and what it was chosen by.
    shown: (Rc<Graph>, Scope),
    /// Only the virtual host that new nodes go to is shown.
    shows_one_vhost: bool,
    focus: Option<scope::Focus>,
    /// Also of nodes that are gone, since the timeline can go back to them.
    places: Rc<Places>,
    layout: Rc<Layout>,
    /// The places that the layout was made from.
    laid_out: Option<Rc<Places>>,
    /// Of a large picture, only this is drawn.
    window: Option<Window>,
    draws_all: bool,
    /// It is shown inside another page, to be run rather than edited.
    is_exhibit: bool,
    is_upright: bool,
    history: History,
    /// For each node added here, the last message that had been sent by then.
    births: SortedMap<NodeId, MessageId>,
    offered_key: Name,
    selection: Selection,
    vhost: Name,
    viewport: Viewport,
    /// The user has not panned or zoomed since the picture was fitted, so it is kept in view.
    is_fitted: bool,
    drag: Option<pointer::Drag>,
    linking: Option<Linking>,
    proposal: Option<Proposal>,
    remark: Option<Remark>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new(Timeline::new(Rc::default()))
    }
}

fn within_reach(place: Point) -> Point {
    point(place.x.clamp(-REACH, REACH), place.y.clamp(-REACH, REACH))
}

impl Sandbox {
    /// Takes up a run where it stands, with the nodes where its scenario puts them.
    pub fn new(timeline: Timeline) -> Self {
        let places =
            timeline.origin().positions.iter().map(|it| (it.node.clone(), within_reach(point(it.x, it.y))));
        let mut sandbox = Self {
            places: Rc::new(places.collect()),
            workbench: Workbench::resume(timeline),
            graph: Rc::default(),
            sources: None,
            shown: (Rc::default(), Scope::All),
            shows_one_vhost: false,
            focus: None,
            window: None,
            draws_all: false,
            is_exhibit: false,
            is_upright: false,
            layout: Rc::default(),
            laid_out: None,
            history: History::default(),
            births: SortedMap::new(),
            offered_key: Name::default(),
            selection: Selection::default(),
            vhost: default_vhost(),
            viewport: Viewport::default(),
            is_fitted: true,
            drag: None,
            linking: None,
            proposal: None,
            remark: None,
        };
        sandbox.catch_up();
        sandbox.vhost = sandbox.layout.vhosts.first().map_or_else(default_vhost, |(name, _)| name.clone());
        sandbox.fit();
        sandbox.move_window();
        sandbox
    }

    /// A run to watch from where it stands. Its nodes can be picked, and nothing can be changed.
    pub fn recording(timeline: Timeline, places: &Places) -> Self {
        let mut sandbox = Self::new(timeline);
        sandbox.workbench.only_watch();
        Rc::make_mut(&mut sandbox.places).extend(places.iter().map(|(node, place)| (node.clone(), *place)));
        sandbox.catch_up();
        sandbox
    }

    pub fn exhibit(timeline: Timeline) -> Self {
        Self { is_exhibit: true, ..Self::new(timeline) }
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Lets real time pass, as [`Workbench::tick`] does. The run waits while the user is asked what it may lose.
    pub fn tick(&mut self, frame: impl Into<Frame>) -> bool {
        let changed = self.proposal.is_none() && self.workbench.tick(frame);
        if changed {
            self.catch_up();
            self.move_window();
        }
        changed
    }

    /// As it is now, with the places of its nodes: what a scenario file holds.
    pub fn scenario(&self) -> Scenario {
        self.with_places(self.workbench.scenario(), |node| self.graph.node(node).is_some())
    }

    /// The run up to this step, with the places of its nodes: what a link holds.
    pub fn run(&self) -> Run {
        let run = self.workbench.timeline().run();
        Run { scenario: Rc::new(self.with_places(&run.scenario, |_| true)), ..run }
    }

    fn with_places(&self, scenario: &Scenario, keeps: impl Fn(&NodeId) -> bool) -> Scenario {
        let mut scenario = scenario.clone();
        let kept = self.places.iter().filter(|(node, _)| keeps(node));
        scenario.positions =
            kept.map(|(node, at)| Position { node: node.clone(), x: at.x, y: at.y }).collect();
        scenario
    }

    pub fn workbench(&self) -> &Workbench {
        &self.workbench
    }

    pub fn simulation(&self) -> &Simulation {
        self.workbench.timeline().simulation()
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Of all that is shown, whether it is in view or not.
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

    pub fn remark(&self) -> Option<&Remark> {
        self.remark.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo(self.workbench.scenario())
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo(self.workbench.scenario())
    }
}
