//! No two labels overlap in anything built in: at rest or at any step, in either language, wide or upright.
//!
//! The room of each word is the picture's own estimate. `tests/e2e/legibility.spec.js` holds real text to it.

use std::rc::Rc;

use amqp_lab::{
    editor::{
        Command, Workbench,
        lesson_session::{LessonCommand, LessonSession},
        sandbox::{Gesture, Sandbox},
    },
    formats::{Example, Pattern, front_door},
    picture::{Distance, Layout, Picture, Rect},
    sim::{Action, Scenario, Timeline},
    text::{Language, lettering::Lettering},
};

use crate::lessons;

const CANVASES: [(f64, f64); 2] = [(1260.0, 480.0), (390.0, 560.0)];
/// Some examples never come to rest, and show nothing new after this many steps.
const MOST_STEPS: u64 = 250;
/// A run that has not come to rest after this many is taken to be one of those.
const ENDLESS: u64 = 2000;

#[derive(Default)]
struct Overlaps {
    found: Vec<String>,
    pictures: usize,
    last: Option<Rc<Picture>>,
    /// What the screen adds to the picture: notes, the labels of connections, or the legend of tags.
    added: Vec<(String, Rect)>,
    added_last: Vec<(String, Rect)>,
}

impl Overlaps {
    /// Each label is compared with every other, and with the body of every node but its own.
    fn look_at(&mut self, picture: &Rc<Picture>, name: &str) {
        self.pictures += 1;
        let is_the_same = |it: Rc<Picture>| {
            let [legend, other] = [&it, picture].map(|it| Lettering::of_marks(it, Language::English));
            (&it.nodes, &it.links, &it.losses, legend)
                == (&picture.nodes, &picture.links, &picture.losses, other)
        };
        let adds_the_same = std::mem::replace(&mut self.added_last, self.added.clone()) == self.added;
        if self.last.replace(picture.clone()).is_some_and(is_the_same) && adds_the_same {
            return;
        }
        for language in [Language::English, Language::Chinese] {
            let of_nodes = picture.nodes.iter().map(|node| Lettering::of_node(node, language));
            let of_links = picture.links.iter().map(|link| Lettering::of_link(link, language));
            let letterings: Vec<_> =
                of_nodes.chain(of_links).chain([Lettering::of_marks(picture, language)]).collect();
            let losses = picture.losses.iter().map(|loss| Lettering::of_loss(loss, language));
            let others: Vec<_> =
                losses.chain(Lettering::of_vhosts(&picture.vhosts, language).words).collect();
            for distance in Distance::ALL {
                let owned = letterings.iter().map(|it| it.rooms(distance)).chain([self.added.clone()]);
                let shown =
                    others.iter().filter_map(|word| Some(vec![(word.text.clone(), word.room_at(distance)?)]));
                let all: Vec<_> = owned.chain(shown).collect();
                self.compare(picture, &all, name);
            }
        }
    }

    /// The labels are listed by their owners, of which the nodes are the first.
    fn compare(&mut self, picture: &Picture, labels: &[Vec<(String, Rect)>], name: &str) {
        let mut earlier = Vec::<(&str, Rect)>::new();
        for (owner, (text, rect)) in
            labels.iter().enumerate().flat_map(|(at, own)| own.iter().map(move |it| (at, it)))
        {
            let bodies = picture.nodes.iter().enumerate().filter(|(at, _)| *at != owner);
            let mut others =
                earlier.iter().copied().chain(bodies.map(|(_, node)| (node.name.as_str(), node.rect)));
            if let Some((other, room)) = others.find(|(_, other)| other.overlaps(*rect)) {
                let overlap = format!("{name}: “{text}” at {rect:?} covers “{other}” at {room:?}");
                if !self.found.contains(&overlap) {
                    self.found.push(overlap);
                }
            }
            earlier.push((text, *rect));
        }
    }

    fn step_through(&mut self, sandbox: &Sandbox, name: &str) {
        for size in CANVASES {
            let mut sandbox = sandbox.clone();
            sandbox.apply(Gesture::Resize(size));
            sandbox.apply(Gesture::ShowConnections(true));
            for step in sandbox.workbench().timeline().span() {
                sandbox.apply(Gesture::Run(Command::Seek(step)));
                self.added = sandbox.shown_notes().map(|(.., rect)| ("a note".into(), rect)).collect();
                for pipe in sandbox.pipes().expect("connections are shown").pipes {
                    self.added.push((format!("connection {}", pipe.connection.name), pipe.label));
                    self.added.extend(pipe.lanes.iter().map(|lane| ("a channel".into(), lane.tag)));
                }
                self.look_at(&sandbox.snapshot().picture, &format!("{name} at {size:?}"));
            }
        }
    }

    #[track_caller]
    fn expect_none(&self, least_pictures: usize) {
        assert!(self.found.is_empty(), "{}", self.found.join("\n"));
        assert!(self.pictures >= least_pictures, "only {} pictures were looked at", self.pictures);
    }
}

/// Each producer sends each of its samples, and then the first consumer is killed with whatever it holds.
fn played(scenario: Scenario) -> Timeline {
    let scenario = Rc::new(scenario);
    let mut timeline = Timeline::new(scenario.clone());
    for producer in &scenario.producers {
        let drafts = (0..producer.samples.len().max(1)).map(|it| producer.sample(it)).collect();
        timeline.act(Action::Send { producer: producer.name.clone(), drafts }).unwrap();
    }
    timeline.run_until(60_000, |step| step.number >= MOST_STEPS - 10);
    if let Some(consumer) = scenario.consumers.first() {
        timeline.act(Action::Kill(consumer.name.clone())).unwrap();
    }
    timeline.run_until(120_000, |step| step.number >= MOST_STEPS);
    let mut whole = timeline.clone();
    whole.run_until(3_600_000, |step| step.number >= ENDLESS);
    if whole.is_at_rest() { whole } else { timeline }
}

fn finish(sandbox: &mut Sandbox) {
    while sandbox.workbench().is_moving() {
        sandbox.tick(100.0);
    }
}

#[test]
fn in_the_patterns() {
    let mut overlaps = Overlaps::default();
    for pattern in Pattern::ALL {
        let timeline = played(pattern.scenario());
        overlaps.step_through(&Sandbox::new(timeline.clone()), pattern.name());
        let mut workbench = Workbench::resume(timeline);
        for step in workbench.timeline().span() {
            workbench.apply(Command::Seek(step));
            for is_upright in [false, true] {
                let picture =
                    workbench.snapshot_with(if is_upright { Layout::narrow } else { Layout::wide }).picture;
                let [english, chinese] = [Language::English, Language::Chinese]
                    .map(|it| Lettering::of_tags(&picture, is_upright, it));
                let legend = (english.text, english.rect.union(chinese.rect));
                overlaps.added = Vec::from_iter(workbench.design().has_callers().then_some(legend));
                overlaps.look_at(&picture, &format!("the page of {}", pattern.name()));
            }
        }
    }
    overlaps.expect_none(400);
}

#[test]
fn on_the_front_door() {
    let mut overlaps = Overlaps::default();
    let mut workbench = Workbench::resume(played(front_door()));
    for step in workbench.timeline().span() {
        workbench.apply(Command::Seek(step));
        for lay_out in [Layout::wide, Layout::narrow] {
            overlaps.look_at(&workbench.snapshot_with(lay_out).picture, "the front door");
        }
    }
    overlaps.expect_none(40);
}

#[test]
fn in_the_gallery() {
    let mut overlaps = Overlaps::default();
    for example in Example::ALL {
        overlaps.step_through(&Sandbox::new(played(example.scenario())), example.name());
    }
    overlaps.expect_none(1000);
}

#[test]
fn in_the_questions_of_the_course() {
    let mut overlaps = Overlaps::default();
    for (id, lesson) in lessons() {
        let mut session = LessonSession::new(Rc::new(lesson));
        for _ in 0..session.lesson.questions().len() {
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::Guess(None));
            finish(&mut session.shown_sandbox().borrow_mut());
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::NextQuestion);
        }
    }
    overlaps.expect_none(1000);
}

#[test]
fn in_the_challenges_of_the_course_before_and_after_their_solutions() {
    let mut overlaps = Overlaps::default();
    for (id, lesson) in lessons().into_iter().filter(|(_, lesson)| lesson.challenge().is_some()) {
        let mut session = LessonSession::new(Rc::new(lesson));
        for command in [LessonCommand::BackToWork, LessonCommand::Solve] {
            session.take(command);
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::Check);
            for trial in 0..session.trial_results().len() {
                session.take(LessonCommand::Watch(trial));
                finish(&mut session.shown_sandbox().borrow_mut());
                overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            }
        }
    }
    overlaps.expect_none(1000);
}
