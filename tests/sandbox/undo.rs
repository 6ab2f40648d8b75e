//! Any sequence of edits, undone, gives the start again.

use crate::bench::{Bench, seeded};
use amqp_lab::{
    amqp::Name,
    editor::{
        Command,
        sandbox::{Addition, Gesture, Selection, Target},
    },
    formats::{Example, Pattern},
    picture::{Kind, point},
    sim::{Action, Edit, ExchangeSpec, NodeId, Presence, Prose, Scenario, VhostSpec},
};
use proptest::{prelude::*, sample::Index};

pub fn starts() -> impl Strategy<Value = Scenario> {
    let built_in = Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario));
    let all: Vec<_> = built_in.chain([Scenario::default()]).collect();
    any::<Index>().prop_map(move |index| index.get(&all).clone())
}

/// How many kinds of edit [`edit`] knows.
pub const EDITS: u8 = 21;

pub fn changes() -> impl Strategy<Value = Vec<(u8, Index, Index)>> {
    prop::collection::vec((0..EDITS + 2, any::<Index>(), any::<Index>()), 1..25)
}

pub fn change(bench: &mut Bench, (kind, one, other): (u8, Index, Index)) {
    match kind {
        EDITS => _ = bench.make(Gesture::Undo).make(Gesture::Confirm),
        _ if kind > EDITS => _ = bench.make(Gesture::Run(Command::Send)).make(Gesture::Run(Command::Step)),
        _ => edit(bench, (kind, one, other)),
    }
}

/// One edit or move, chosen by the design alone.
pub fn edit(bench: &mut Bench, (kind, one, other): (u8, Index, Index)) {
    let mut fresh = Bench(bench.0.clone());
    fresh.make(Gesture::Run(Command::Reset));
    let nodes: Vec<NodeId> = fresh.0.graph().nodes.iter().map(|node| node.id.clone()).collect();
    let links: Vec<_> = fresh.0.layout().links.keys().cloned().collect();
    // A node that was renamed later is on the canvas under its former name, and cannot be edited there.
    if kind >= 3 && nodes.iter().any(|node| bench.0.graph().node(node).is_none()) {
        bench.make(Gesture::Run(Command::Seek(u64::MAX)));
    }
    if nodes.is_empty() || kind < 3 {
        bench.make(Gesture::Add(*one.get(&Kind::ALL)));
        return;
    }
    let (node, second) = (one.get(&nodes).clone(), other.get(&nodes).clone());
    let both = Gesture::Select(Selection::of([node.clone(), second.clone()]));
    let name = Name::clipped(other.get(&["a", "b", "queue-1", "amq.x"]));
    let place = point(one.index(1200) as i32, other.index(600) as i32);
    match kind {
        3 => bench.make(both).make(Gesture::Delete),
        4 => bench.make(both).make(Gesture::Duplicate),
        5 => bench.make(both).make(Gesture::Nudge(point(20, -60))),
        6 => bench.make(Gesture::Arrange),
        7 => bench.rename(node, name),
        8 if !links.is_empty() => {
            bench.make(Gesture::Select(Selection::Link(one.get(&links).clone()))).make(Gesture::Delete)
        }
        9 => bench.edit(Edit::add(VhostSpec { name, ..VhostSpec::default() })),
        14 => {
            let from = fresh.0.graph().node(&node).map(|it| it.kind);
            let what = *other.get(&Addition::linked_from(from));
            bench.make(Gesture::StopTyping).make(Gesture::Create { what, at: Some(place), from: Some(node) });
            let typed = Gesture::CommitAndGoOn(name.to_string());
            bench.make(typed.clone()).make(typed).make(Gesture::StopTyping)
        }
        15 => bench.make(Gesture::Create {
            what: Addition::Node(*one.get(&Kind::ALL)),
            at: Some(place),
            from: None,
        }),
        16 => bench.add_note(other.get(&["Why?", "为什么\n<b>", " "]), Some(place)),
        17 => {
            let target = if links.is_empty() || other.index(2) == 0 {
                Target::Node(node)
            } else {
                Target::Link(one.get(&links).clone())
            };
            bench.make(Gesture::StopTyping).make(Gesture::Select(Selection::default()));
            bench.make(Gesture::StartTyping(Some(target))).make(Gesture::Type(name.to_string()));
            bench.make(Gesture::Commit(name.to_string())).make(Gesture::Confirm).make(Gesture::StopTyping)
        }
        18 => bench.make(both).make(Gesture::ToggleNote(other.index(2))).make(Gesture::Cut),
        19 => match bench.make(both).make(Gesture::ToggleNote(0)).copy() {
            Some(fragment) => bench.make(Gesture::Paste(fragment, Some(place))),
            None => bench,
        },
        20 => {
            let rewrite = Gesture::CommitNote(Prose::One(name.to_string()));
            let gestures = [Gesture::Nudge(point(0, 20)), Gesture::Duplicate, Gesture::Delete, rewrite];
            bench.make(Gesture::StopTyping).make(Gesture::SelectNote(0)).make(Gesture::StartTyping(None));
            bench.make(other.get(&gestures).clone())
        }
        _ => bench.make(Gesture::Link(node, second)),
    }
    .make(Gesture::Confirm);
}

/// The broker's exchanges, queues and bindings are those of the scenario.
fn is_declared(bench: &Bench) -> bool {
    let (simulation, scenario) = (bench.0.simulation(), bench.0.scenario());
    let holds_its_bindings = |it: &ExchangeSpec| {
        let wanted = scenario.bindings.iter().filter(|binding| binding.exchange() == it.address());
        simulation
            .broker()
            .exchange(&it.address())
            .is_some_and(|exchange| exchange.binding_count() == wanted.count())
    };
    simulation.broker().queues().count() == scenario.queues.len()
        && scenario.exchanges.iter().all(holds_its_bindings)
}

/// A producer that has sent without a link has the default exchange drawn for it, until Reset.
/// The Publish form is no matter for Undo.
fn drawn(bench: &Bench) -> Scenario {
    let mut scenario = Bench(bench.0.clone()).run(Command::Reset).0.scenario();
    scenario.publish_form = None;
    scenario
}

/// A client that the broker has thrown out stays down, and its exclusive queues with it.
fn reconnected(bench: &Bench) -> Bench {
    let mut copy = Bench(bench.0.clone());
    for (name, _) in bench
        .0
        .scenario()
        .clients()
        .filter(|(name, _)| bench.0.simulation().client(name).unwrap().presence == Presence::Down)
    {
        copy.make(Gesture::Run(Command::Act(Action::Reconnect(name.clone()))));
    }
    copy
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn undoing_everything_gives_the_start_and_redoing_it_the_end(start in starts(), changes in changes()) {
        let mut bench = Bench::of(start);
        let (start, was_declared) = (bench.0.scenario(), is_declared(&bench));
        changes.into_iter().for_each(|it| change(&mut bench, it));
        let (end, mut undone) = (drawn(&bench), 0);
        while bench.0.can_undo() {
            bench.make(Gesture::Undo).make(Gesture::Confirm);
            undone += 1;
        }
        prop_assert_eq!(drawn(&bench), start);
        prop_assert_eq!(is_declared(&reconnected(&bench)), was_declared);
        (0..undone).for_each(|_| _ = bench.make(Gesture::Redo).make(Gesture::Confirm));
        prop_assert_eq!(drawn(&bench), end);
    }
}
