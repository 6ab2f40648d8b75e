//! A sandbox that a test draws in.

use std::rc::Rc;

use amqp_lab::{
    amqp::Name,
    editor::{
        Command,
        sandbox::{Addition, Gesture, Sandbox, Target},
    },
    formats::scenario,
    picture::{Kind, Point, Rect},
    sim::{Edit, NodeId, Prose, Scenario, Timeline},
    text::{Language, sandbox::refusal},
};
use proptest::test_runner::{Config, RngSeed};

#[derive(Default)]
pub struct Bench(pub Sandbox);

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

impl Bench {
    pub fn of(scenario: Scenario) -> Self {
        Self(Sandbox::new(Timeline::new(Rc::new(scenario))))
    }

    /// One node of each kind, not linked.
    pub fn with_one_of_each() -> Self {
        let mut bench = Self::default();
        Kind::ALL.into_iter().for_each(|kind| _ = bench.make(Gesture::Add(kind)));
        bench
    }

    pub fn make(&mut self, gesture: Gesture) -> &mut Self {
        self.0.apply(gesture);
        self
    }

    pub fn run(&mut self, command: Command) -> &mut Self {
        self.make(Gesture::Run(command));
        while self.0.workbench().is_moving() {
            self.0.tick(100.0);
        }
        self
    }

    /// The first with this name.
    pub fn node(&self, name: &str) -> NodeId {
        self.0.graph().nodes.iter().find(|node| node.id.name().as_str() == name).expect(name).id.clone()
    }

    pub fn rect(&self, name: &str) -> Rect {
        self.0.layout().nodes[&self.node(name)]
    }

    pub fn drag(&mut self, target: Target, from: Point, to: Point, extends: bool) -> &mut Self {
        let [at, end] = [from, to].map(|place| self.0.viewport().to_pixel(place));
        self.make(Gesture::Press { target, at, extends }).make(Gesture::PointAt(end)).make(Gesture::Release)
    }

    pub fn link(&mut self, from: &str, to: &str) -> &mut Self {
        self.drag(Target::Port(self.node(from)), self.rect(from).right_port(0), self.rect(to).centre(), false)
    }

    pub fn select(&mut self, name: &str) -> &mut Self {
        self.make(Gesture::Select(self.node(name).into()))
    }

    pub fn rename(&mut self, node: NodeId, new: Name) -> &mut Self {
        let (scenario, id) = (self.0.scenario(), node.into());
        let Some((_, mut part)) = scenario.find(&id) else { return self };
        part.rename_node(new);
        self.make(Gesture::Run(scenario.revise(|it| it.replace(&id, part)).into()))
    }

    pub fn add_note(&mut self, text: &str, at: Option<Point>) -> &mut Self {
        self.make(Gesture::Create { what: Addition::Note, at, from: None })
            .make(Gesture::CommitNote(Prose::One(text.into())))
    }

    /// What another tab would read from the clipboard.
    pub fn copy(&mut self) -> Option<Box<Scenario>> {
        let text = scenario::write(&self.0.fragment()?);
        self.make(Gesture::Copy);
        Some(Box::new(scenario::parse_fragment(&text).expect("it is a fragment")))
    }

    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        self.make(Gesture::Run(edit.into()))
    }

    pub fn refusal(&self) -> String {
        self.0.refusal().map(|it| refusal(it).plain(Language::English)).unwrap_or_default()
    }

    pub fn received(&self, name: &'static str) -> u64 {
        self.0.simulation().client(&name.into()).unwrap().received
    }
}
