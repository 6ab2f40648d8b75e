//! Connections and channels on the canvas.

use std::rc::Rc;

use amqp_lab::{
    editor::{Command, lesson_session::LessonSession, sandbox::Gesture},
    formats::lesson,
    picture::{Kind, Rect},
    sim::Action,
    text::{Language, pipes::description},
};

use crate::bench::Bench;

fn the_lesson() -> LessonSession {
    LessonSession::new(Rc::new(lesson::parse(include_str!("../../lessons/channels.json")).unwrap()))
}

fn described(bench: &Bench) -> Vec<String> {
    let pipes = bench.0.pipes().unwrap().pipes;
    pipes.iter().map(|pipe| description(&pipe.connection).plain(Language::English)).collect()
}

#[test]
fn a_channel_closes_alone_and_a_connection_with_all_its_channels() {
    let session = the_lesson();
    assert!(session.shown_sandbox().borrow().shows_connections());
    let mut bench = Bench::of((*session.lesson.scenario).clone());
    assert!(bench.0.pipes().is_none());
    bench.make(Gesture::ShowConnections(true)).run(Command::Send);
    let spared = "Connection reporter: channel 1 for reporter";
    assert_eq!(
        described(&bench),
        ["Connection app: closed channel 1 for shop and channel 2 for packer", spared]
    );
    bench.run(Command::Act(Action::Drop("packer".into())));
    let closed = "Connection app, closed: closed channel 1 for shop and closed channel 2 for packer";
    assert_eq!(described(&bench), [closed, spared]);
}

#[test]
fn their_words_lie_apart_under_the_picture_and_in_view_at_any_width() {
    for (size, more_clients) in [((1280.0, 600.0), 0), ((390.0, 500.0), 0), ((1280.0, 600.0), 11)] {
        let mut bench = Bench::of((*the_lesson().lesson.scenario).clone());
        (0..more_clients).for_each(|_| _ = bench.make(Gesture::Add(Kind::Consumer)));
        let picture = bench.make(Gesture::Resize(size)).0.layout().bounds;
        let all = bench.make(Gesture::ShowConnections(true)).0.pipes().unwrap();
        let words: Vec<Rect> = all
            .pipes
            .iter()
            .flat_map(|pipe| pipe.lanes.iter().map(|lane| lane.tag).chain([pipe.label]))
            .collect();
        for (place, word) in words.iter().enumerate() {
            assert!(word.y > picture.bottom() && bench.0.viewport().shows(*word), "{size:?} {word:?}");
            assert!(words[..place].iter().all(|other| !other.overlaps(*word)), "{size:?} {word:?}");
        }
        assert_eq!(all.left_out.map(|(count, _)| count), (more_clients > 0).then_some(1));
        assert_eq!(bench.make(Gesture::ShowConnections(false)).0.layout().bounds, picture);
    }
}
