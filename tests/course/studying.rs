//! Each lesson as its page takes a learner through it.

use std::rc::Rc;

use amqp_lab::{
    editor::{
        Command,
        diagram::{Kind, footprint},
        picture::Rect,
        sandbox::{Gesture, Target},
        study::{Study, Turn},
    },
    formats::lesson_link,
    sim::NodeId,
};

use crate::{lesson, lessons, read};

fn make(study: &Study, gesture: Gesture) {
    study.scene().borrow_mut().apply(gesture);
}

fn assert_legible(study: &Study, id: &str) {
    let scene = study.scene().borrow();
    let rects: Vec<_> =
        scene.graph().nodes.iter().map(|it| footprint(it.kind, scene.layout().nodes[&it.id])).collect();
    assert!(
        rects.iter().enumerate().all(|(at, one)| rects[..at].iter().all(|it| !it.overlaps(*one))),
        "{id}"
    );
}

#[test]
fn a_question_gives_nothing_away_and_plays_to_the_state_that_was_measured() {
    for (id, lesson) in lessons() {
        let mut study = Study::new(Rc::new(lesson));
        for _ in 0..study.lesson.questions().len() {
            let round = study.round().unwrap().clone();
            for gesture in
                [Gesture::Add(Kind::Queue), Gesture::Run(Command::Send), Gesture::Run(Command::Step)]
            {
                make(&study, gesture);
            }
            let snapshot = study.scene().borrow().snapshot();
            assert_eq!(snapshot.steps.last().map_or(0, |step| step.number), round.before.position(), "{id}");
            assert!(
                snapshot.preview.is_none() && snapshot.explanation.is_none_or(|it| !it.is_preview),
                "{id}"
            );
            assert!(!study.is_finished(), "{id}");
            assert_legible(&study, &id);

            study.take(Turn::Guess(Some(round.answer())));
            while study.scene().borrow().workbench().is_moving() {
                study.scene().borrow_mut().tick(100.0);
            }
            let scene = study.scene().borrow().clone();
            assert!(scene.workbench().has_been_to_the_end(), "{id}");
            assert_eq!(scene.workbench().timeline().position(), round.after.position(), "{id}");
            assert_legible(&study, &id);
            study.take(Turn::NextQuestion);
        }
        assert_eq!(study.right_guesses(), study.lesson.questions().len(), "{id}");
    }
}

#[test]
fn the_solution_that_is_shown_passes_whatever_was_there_and_can_be_undone() {
    for (id, lesson) in lessons().into_iter().filter(|(_, lesson)| lesson.challenge().is_some()) {
        let mut study = Study::new(Rc::new(lesson));
        [Gesture::SelectAll, Gesture::Delete, Gesture::Add(Kind::Queue)]
            .into_iter()
            .for_each(|it| make(&study, it));
        let own = study.scene().borrow().workbench().scenario().clone();
        study.take(Turn::Check);
        assert!(!study.is_finished(), "{id}");
        [Turn::Solve, Turn::Check].into_iter().for_each(|turn| study.take(turn));
        assert!(study.is_finished(), "{id}");
        let is_back = || *study.scene().borrow().workbench().scenario() == own;
        assert!((0..2).map(|_| make(&study, Gesture::Undo)).any(|()| is_back()), "{id}");
    }
}

#[test]
fn a_link_of_version_1_holds_its_lesson() {
    let file = read("tests/fixtures/lesson-v1-predict.json");
    assert_eq!(lesson_link::decode(read("tests/fixtures/lesson-link-v1.txt").trim()), Ok(file.clone()));
    for tail in ["", ".", ").", "%E3%80%82"] {
        assert_eq!(lesson_link::decode(&(lesson_link::encode(&file) + tail)).as_ref(), Ok(&file), "{tail}");
    }
}

#[test]
fn on_a_phone_a_question_stands_upright_if_that_leaves_nothing_out() {
    let mut upright = Vec::new();
    for (id, lesson) in lessons().into_iter().filter(|(_, it)| !it.questions().is_empty()) {
        let study = Study::new(Rc::new(lesson));
        let wide = study.scene().borrow().layout().clone();
        make(&study, Gesture::Resize((390.0, 500.0)));
        let narrow = study.scene().borrow().layout().clone();
        assert!(
            narrow.nodes.keys().eq(wide.nodes.keys()) && narrow.links.keys().eq(wide.links.keys()),
            "{id}"
        );
        assert_legible(&study, &id);
        for link in &study.scene().borrow().snapshot().picture.links {
            let covers =
                |rect: &Rect| link.label.as_ref().is_some_and(|(_, at)| rect.grown(0, 24).contains(*at));
            assert!(
                narrow.bounds == wide.bounds
                    || !narrow.nodes.iter().any(|(id, rect)| matches!(id, NodeId::Queue(_)) && covers(rect)),
                "{id}"
            );
        }
        make(&study, Gesture::Resize((900.0, 500.0)));
        assert_eq!(study.scene().borrow().layout().bounds, wide.bounds, "{id}");
        upright.extend((narrow.bounds != wide.bounds).then_some(id));
    }
    for id in ["first-message", "direct", "headers", "correlation-id", "ttl"] {
        assert!(upright.iter().any(|it| it == id), "{id} is not among {upright:?}");
    }
}

#[test]
fn a_click_on_a_node_picks_it_and_a_swipe_that_begins_there_does_not() {
    let study = Study::new(Rc::new(lesson("direct")));
    let node = study.round().unwrap().choices().unwrap()[0].clone();
    let picked_after = |gesture| {
        make(&study, Gesture::Press { target: Target::Node(node.clone()), at: (0.0, 0.0), extends: false });
        [gesture, Gesture::Release].into_iter().for_each(|it| make(&study, it));
        study.scene().borrow().selection().nodes().len()
    };
    assert_eq!(
        [Gesture::LetGo, Gesture::PointAt((50.0, 0.0)), Gesture::PointAt((1.0, 0.0))].map(picked_after),
        [0, 0, 1]
    );
}
