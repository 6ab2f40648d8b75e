//! Pinches, swipes and taps, and links made without a drag.

use crate::bench::Bench;
use amqp_lab::{
    editor::sandbox::{Gesture, Target},
    picture::point,
};

fn on_a_phone() -> Bench {
    let mut bench = Bench::with_one_of_each();
    bench.make(Gesture::Resize((390.0, 340.0)));
    bench
}

fn press(target: Target) -> Gesture {
    Gesture::Press { target, at: (100.0, 20.0), extends: false }
}

#[test]
fn a_pinch_keeps_what_was_between_the_fingers_between_them() {
    let mut bench = on_a_phone();
    let before = bench.0.viewport();
    bench.make(Gesture::Pinch([(100.0, 100.0), (140.0, 100.0)], [(160.0, 200.0), (240.0, 200.0)]));
    let after = bench.0.viewport();
    assert_eq!(after.scale, 2.0 * before.scale);
    assert_eq!(after.to_picture((200.0, 200.0)), before.to_picture((120.0, 100.0)));
}

#[test]
fn a_swipe_up_or_down_is_left_to_the_page_unless_the_canvas_has_a_use_for_it() {
    let mut bench = on_a_phone();
    let takes = |bench: &Bench| {
        [(3.0, 0.0), (20.0, 5.0), (5.0, -20.0), (5.0, 20.0)].map(|swipe| bench.0.takes_swipe(swipe))
    };
    assert_eq!(takes(&bench), [false, true, false, false]);
    bench.make(Gesture::Pan((0.0, 200.0)));
    assert_eq!(takes(&bench), [false, true, true, false], "the rest of the picture is below");
    bench.make(press(Target::Node(bench.node("queue-1"))));
    assert_eq!(takes(&bench), [false, true, true, true]);
}

#[test]
fn a_finger_may_just_miss_a_node() {
    let bench = on_a_phone();
    let rect = bench.rect("exchange-1");
    let (x, y) = bench.0.viewport().to_pixel(rect.right_port(0));
    assert_eq!(bench.0.node_near((x + 10.0, y)), Some(bench.node("exchange-1")));
    assert_eq!(bench.0.node_near((x + 20.0, y)), None);
}

#[test]
fn a_second_finger_puts_back_what_the_first_has_moved() {
    let mut bench = on_a_phone();
    let before = bench.rect("queue-1");
    bench.make(press(Target::Node(bench.node("queue-1")))).make(Gesture::PointAt((100.0, 90.0)));
    assert_ne!(bench.rect("queue-1"), before);
    bench.make(Gesture::LetGo).make(Gesture::Release);
    assert_eq!(bench.rect("queue-1"), before);
}

#[test]
fn a_link_stays_in_hand_while_the_view_moves_and_a_tap_on_the_background_drops_it() {
    let mut bench = on_a_phone();
    let origin = bench.0.viewport().origin;
    bench.make(Gesture::StartLink(bench.node("exchange-1")));
    bench.drag(Target::Background, point(0, 200), point(300, 200), false);
    bench.make(press(Target::Background)).make(Gesture::LetGo);
    assert!(bench.0.linking().is_some() && bench.0.viewport().origin != origin);
    bench.make(press(Target::Background)).make(Gesture::Release);
    assert!(bench.0.linking().is_none());
}

#[test]
fn a_tap_on_the_handle_of_a_small_node_selects_it() {
    let mut bench = on_a_phone();
    let exchange = bench.node("exchange-1");
    bench.make(press(Target::Port(exchange.clone()))).make(Gesture::Release);
    assert_eq!((bench.0.selection().nodes(), bench.0.linking()), (&[exchange][..], None));
}

#[test]
fn a_link_starts_with_its_own_node_selected_whatever_was_before() {
    let mut bench = on_a_phone();
    let producer = bench.node("producer-1");
    bench.select("consumer-1").make(Gesture::StartLink(producer.clone()));
    assert_eq!(bench.0.selection().nodes(), [producer]);
}
