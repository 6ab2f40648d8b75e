//! The sandbox: a workbench whose topology the user draws.

mod additions;
mod edits;
mod gesture;
mod history;
mod looking;
mod past;
mod pointer;
mod scope;
mod selection;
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
    Command, Snapshot, Workbench,
    diagram::{Graph, Places, Sources, Window, arrange, place_newcomers},
    picture::{Layout, Picture, Point, point},
};
use crate::{
    amqp::{MessageId, Name},
    ordered::SortedMap,
    sim::{Action, NodeId, Position, Run, Scenario, Simulation, Timeline, default_vhost},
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

    pub fn places(&self) -> &Places {
        &self.places
    }

    pub fn apply(&mut self, gesture: Gesture) -> Stale {
        let gesture = if self.workbench.is_recording() { gesture.for_a_recording() } else { Some(gesture) };
        let Some(gesture) = gesture else { return Stale::Nothing };
        let stale = match gesture {
            Gesture::PointAt(at) => self.point_at(at),
            Gesture::Pan(by) => self.look(|viewport| viewport.pan(by)),
            Gesture::Zoom(factor, at) => self.look(|it| it.zoom(factor, at.unwrap_or(it.middle()))),
            Gesture::Fit => self.fit(),
            Gesture::Resize(size) => {
                self.viewport.resize(size);
                if self.is_fitted { self.fit() } else { Stale::Viewport }
            }
            Gesture::Visit(node) => self.visit(node),
            Gesture::DrawAll(all) => {
                (self.draws_all, self.window) = (all, None);
                Stale::All
            }
            gesture => {
                self.act(gesture);
                Stale::All
            }
        };
        if stale == Stale::All {
            self.catch_up();
        }
        if self.move_window() { Stale::All } else { stale }
    }

    fn act(&mut self, gesture: Gesture) {
        // A field that loses the focus may still preview, and a press that was refused is still released.
        let is_idle = matches!(gesture, Gesture::Run(Command::Preview(_)) | Gesture::Release);
        let (proposal, remark) =
            if is_idle { (None, None) } else { (self.proposal.take(), self.remark.take()) };
        match gesture {
            Gesture::Run(Command::Act(Action::Edit(edits))) => {
                self.workbench.apply(Command::Preview(Vec::new()));
                self.propose(edits);
            }
            Gesture::Run(command) => self.command(command),
            Gesture::Open(timeline) => {
                let mut opened = Self { viewport: self.viewport, ..Self::new(*timeline) };
                opened.workbench.keep_preferences_of(&self.workbench);
                *self = opened;
                self.fit();
            }
            Gesture::Add(kind) => self.add(kind),
            Gesture::Attach(kind, node) => self.attach(kind, &node),
            Gesture::UseVhost(vhost) => self.use_vhost(vhost),
            Gesture::ShowVhost(vhost) => self.show_vhost(vhost),
            Gesture::Focus(node) => self.focus_on(node),
            Gesture::Duplicate => self.duplicate_selection(),
            Gesture::Delete => self.delete_selection(),
            Gesture::Nudge(by) => {
                let before = self.places.clone();
                self.shift_selection(by);
                self.record_move(before);
            }
            Gesture::Arrange => self.arrange(),
            Gesture::Undo => self.undo(),
            Gesture::Redo => self.redo(),
            Gesture::Confirm => proposal.into_iter().for_each(|it| _ = self.edit(it.edits, &[])),
            Gesture::Cancel => {
                if self.linking.take().is_none()
                    && self.drag.is_none()
                    && proposal.is_none()
                    && remark.is_none()
                {
                    match std::mem::take(&mut self.selection) {
                        Selection::Nodes(nodes) if nodes.is_empty() => self.focus_on(None),
                        _ => {}
                    }
                }
                self.abandon_drag();
            }
            Gesture::Select(selection) => self.select(selection),
            Gesture::SelectAll => self.select(Selection::of(self.layout.nodes.keys().cloned())),
            Gesture::Toggle(node) => self.toggle(&node),
            Gesture::Reveal(node) => self.reveal(node.into()),
            Gesture::RevealLink(link) => self.reveal(Selection::Link(link)),
            Gesture::StartLink(from) => self.linking = Some(Linking { from, loose_end: None, to: None }),
            Gesture::Link(from, to) => {
                self.linking = None;
                self.link(&from, &to);
            }
            Gesture::Press { target, at, extends } => self.press(target, at, extends),
            Gesture::Release => self.release(),
            Gesture::PointAt(_)
            | Gesture::Pan(_)
            | Gesture::Zoom(..)
            | Gesture::Fit
            | Gesture::Resize(_)
            | Gesture::DrawAll(_)
            | Gesture::Visit(_) => {}
        }
    }

    /// Lets real time pass, as [`Workbench::tick`] does. The run waits while the user is asked what it may lose.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        let changed = self.proposal.is_none() && self.workbench.tick(elapsed);
        if changed {
            self.catch_up();
            self.move_window();
        }
        changed
    }

    /// Brings the layout and the selection into line with the run. Most steps leave it nothing to do.
    fn catch_up(&mut self) {
        let before = self.graph.clone();
        let sources = Some(Sources::of(self.simulation()));
        if sources != self.sources {
            self.sources = sources;
            let graph = Graph::of(self.simulation());
            if graph != *self.graph {
                self.graph = Rc::new(graph);
            }
        }
        // A guess may be about a node that is still to come.
        if !self.workbench.is_recording() {
            self.drop_what_is_gone_from_selection();
        }
        self.linking.take_if(|it| self.graph.node(&it.from).is_none());
        if !self.graph.vhosts.contains(&self.vhost) {
            (self.vhost, self.shows_one_vhost) = (default_vhost(), false);
        }
        self.keep_selection_in_scope();

        let has_new_scope = self.scope() != self.shown.1;
        let is_new = has_new_scope || !Rc::ptr_eq(&before, &self.graph);
        if is_new {
            self.choose_shown(&before);
        }
        if is_new || !self.laid_out.as_ref().is_some_and(|it| Rc::ptr_eq(it, self.shown_places())) {
            self.lay_out(has_new_scope);
        }
    }

    fn lay_out(&mut self, has_new_scope: bool) {
        if self.graph.nodes.iter().any(|node| !self.places.contains_key(&node.id)) {
            place_newcomers(&self.graph, Rc::make_mut(&mut self.places));
        }
        let places = self.shown_places().clone();
        self.layout = Rc::new(Layout::of(self.shown(), &places));
        (self.laid_out, self.window) = (Some(places), None);
        if self.is_fitted
            && self.drag.is_none()
            && (has_new_scope || !self.viewport.shows(self.layout.bounds))
        {
            self.fit();
        }
    }

    fn arrange(&mut self) {
        let (before, arranged) = (self.places.clone(), arrange(self.shown()));
        Rc::make_mut(self.shown_places_mut()).extend(arranged);
        self.record_move(before);
        self.catch_up();
        self.fit();
    }

    /// The picture of a large topology has only what [`Sandbox::window`] draws in full.
    pub fn snapshot(&self) -> Snapshot {
        self.workbench.snapshot_in(&|simulation, past, explanation| {
            // An edit that is only being previewed may have nodes and links of its own.
            if Rc::ptr_eq(simulation.scenario(), self.workbench.scenario()) {
                return Picture::of_part(simulation, &self.layout, self.drawn(), past, explanation);
            }
            let (graph, mut places) =
                (self.shown_of(Graph::of(simulation)), Places::clone(self.shown_places()));
            place_newcomers(&graph, &mut places);
            let layout = Layout::of(&graph, &places);
            let window = self.window.as_ref().and_then(|_| self.window_on(&graph, &layout));
            Picture::of_part(
                simulation,
                &layout,
                window.as_ref().map_or(&layout, |it| &it.detail),
                past,
                explanation,
            )
        })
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
