//! The picture keeps clear of what floats over the canvas.

use amqp_lab::{
    editor::sandbox::{Gesture, Insets, Stale, Target},
    formats::Pattern,
    picture::{Kind, point},
};

use crate::bench::Bench;

const BARS: Insets = Insets { top: 50.0, right: 0.0, bottom: 128.0, left: 0.0 };
const INSPECTOR: Insets = Insets { right: 330.0, ..BARS };

fn routing() -> Bench {
    let mut bench = Bench::of(Pattern::Routing.scenario());
    bench.make(Gesture::Cover(BARS)).make(Gesture::Resize((1280.0, 672.0)));
    bench
}

impl Bench {
    fn is_clear(&self, name: &str, insets: Insets) -> bool {
        let (rect, viewport) = (self.rect(name), self.0.viewport());
        let (left, top) = viewport.to_pixel(point(rect.x, rect.y));
        let (right, bottom) = viewport.to_pixel(point(rect.right(), rect.bottom()));
        left >= insets.left
            && top >= insets.top
            && right <= 1280.0 - insets.right
            && bottom <= 672.0 - insets.bottom
    }

    fn is_all_clear(&self, insets: Insets) -> bool {
        self.0.graph().nodes.iter().all(|node| self.is_clear(node.id.name(), insets))
    }

    fn last_consumer(&self) -> String {
        self.0.scenario().consumers.last().unwrap().name.to_string()
    }
}

#[test]
fn a_fitted_picture_makes_room_and_takes_it_back() {
    let mut bench = routing();
    let before = bench.0.viewport().free();
    let narrow = Insets { left: 340.0, ..INSPECTOR };
    assert!(bench.is_all_clear(BARS) && !bench.is_all_clear(narrow));
    assert!(bench.make(Gesture::Cover(narrow)).is_all_clear(narrow));
    assert_eq!(bench.make(Gesture::Cover(BARS)).0.viewport().free(), before);
}

#[test]
fn a_picture_that_is_not_in_the_way_stays_where_it_is() {
    let mut bench = Bench::default();
    bench.make(Gesture::Resize((1280.0, 672.0))).make(Gesture::Add(Kind::Queue));
    assert_eq!(bench.0.apply(Gesture::Cover(BARS)), Stale::Nothing);
}

#[test]
fn a_view_that_the_user_chose_moves_only_to_uncover_the_selection() {
    let mut bench = routing();
    let consumer = bench.last_consumer();
    let (x, _) = bench.0.viewport().to_pixel(bench.rect(&consumer).centre());
    bench.make(Gesture::Pan((1100.0 - x, 0.0)));
    assert_eq!(bench.0.apply(Gesture::Cover(INSPECTOR)), Stale::Nothing);

    let before = bench.make(Gesture::Cover(BARS)).select(&consumer).0.viewport();
    let after = bench.make(Gesture::Cover(INSPECTOR)).0.viewport();
    assert!(bench.is_clear(&consumer, INSPECTOR));
    assert_eq!((after.scale, after.origin.1), (before.scale, before.origin.1));
}

#[test]
fn a_tall_sheet_leaves_keys_and_counts_and_the_selection_in_view() {
    let (mut bench, sheet) = (routing(), Insets { bottom: 500.0, ..BARS });
    let (consumer, before) = (bench.last_consumer(), bench.0.viewport());
    bench.select(&consumer).make(Gesture::Cover(sheet));
    assert!(bench.is_clear(&consumer, sheet));
    assert_eq!(bench.0.viewport().scale, 0.6);
    assert!(bench.make(Gesture::Add(Kind::Queue)).is_clear("queue-1", sheet));
    assert_eq!(bench.0.viewport().scale, 0.6);
    assert_eq!(bench.make(Gesture::Undo).make(Gesture::Cover(BARS)).0.viewport().scale, before.scale);
}

#[test]
fn the_bottom_panel_leaves_keys_and_counts_until_all_is_asked_for() {
    let (mut bench, panel) = (routing(), Insets { bottom: 500.0, ..BARS });
    assert_eq!(bench.make(Gesture::MovePanel).make(Gesture::Cover(panel)).0.viewport().scale, 0.6);
    assert!(bench.make(Gesture::Fit).is_all_clear(panel));
}

#[test]
fn new_and_revealed_nodes_keep_clear() {
    let mut bench = routing();
    bench
        .make(Gesture::Cover(INSPECTOR))
        .make(Gesture::Pan((500.0, 200.0)))
        .make(Gesture::Add(Kind::Consumer));
    assert!(bench.is_clear("consumer-1", INSPECTOR));
    let (x, _) = bench.0.viewport().to_pixel(bench.rect("consumer-1").centre());
    let reveal = Gesture::Reveal(bench.node("consumer-1"));
    assert!(bench.make(Gesture::Pan((1100.0 - x, 0.0))).make(reveal).is_clear("consumer-1", INSPECTOR));
}

#[test]
fn a_click_on_the_head_of_the_broker_brings_its_settings_until_something_else_is_chosen() {
    let mut bench = routing();
    let (frame, consumer) = (bench.0.layout().vhosts[0].1, bench.last_consumer());
    let [head, foot] = [frame.y + 20, frame.bottom() - 4].map(|y| point(frame.x + 30, y));
    let click = |bench: &mut Bench, at| bench.drag(Target::Background, at, at, false).0.shows_broker();
    assert!(click(&mut bench, head) && !click(&mut bench, foot));
    assert!(click(&mut bench, head) && !bench.select(&consumer).0.shows_broker());
    assert!(click(&mut bench, head) && bench.0.selection().nodes().is_empty());
    assert!(!bench.make(Gesture::Cancel).0.shows_broker());
}
