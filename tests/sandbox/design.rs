//! The design is not the run: only an edit or an Undo changes it.

use std::rc::Rc;

use amqp_lab::{
    analysis::demonstrate,
    editor::{
        Command,
        sandbox::{Addition, Gesture, Sandbox},
    },
    formats::{run_link, scenario},
    sim::{Action, Edit, Event, NodeId, Scenario, Timeline},
};
use proptest::{prelude::*, sample::Index};

use crate::{
    bench::{Bench, seeded},
    undo::{EDITS, edit, starts},
};

/// An exchange that is only named may be drawn because of what was sent, so its place is left out.
fn design(bench: &Bench) -> Scenario {
    let mut design = bench.0.scenario();
    let declared: Vec<_> = design.parts().iter().filter_map(|(_, part)| part.node()).collect();
    design.positions.retain(|it| declared.contains(&it.node));
    design
}

/// Typing in the Publish form is no change for Undo.
fn drawn(bench: &Bench) -> Scenario {
    let mut design = design(bench);
    design.publish_form = None;
    design
}

/// A link holds all that an autosave does, and a file only the design.
fn reload(bench: &mut Bench, keeps_the_run: bool) {
    let timeline = if keeps_the_run {
        let link = run_link::share("".into(), bench.0.run(), Rc::new(bench.0.scenario())).unwrap();
        run_link::open(&link.payload).unwrap().1
    } else {
        Timeline::new(Rc::new(scenario::parse(&scenario::write(&bench.0.scenario())).unwrap()))
    };
    bench.make(Gesture::Open(Box::new(timeline)));
}

fn use_the_run(bench: &mut Bench, kind: u8, index: Index) {
    let end = *bench.0.workbench().timeline().span().end();
    let client = bench.0.scenario().consumers.first().map(|it| it.name.clone());
    let command = match (kind, client) {
        (0..4, _) => Command::Seek(index.index(end as usize + 1) as u64),
        (4, _) => Command::Back,
        (5, _) => Command::Reset,
        (6, Some(client)) => Command::Act(Action::Kill(client)),
        (7, _) => Command::Act(Action::Restart),
        _ => Command::Send,
    };
    // Nor does a menu, a field or a drag from the palette that comes to nothing.
    bench.make(Gesture::Carry(Some((Addition::Note, (90.0, 90.0))))).make(Gesture::OpenMenu(None, None));
    bench.make(Gesture::StartTyping(None)).make(Gesture::Type("x".into())).make(Gesture::StopTyping);
    bench.make(Gesture::Copy).make(Gesture::Run(command));
    (0..index.index(30)).for_each(|_| _ = bench.0.tick(100.0));
}

fn assert_draws_the_design(sandbox: &Sandbox) {
    let (picture, present) = (sandbox.snapshot().picture, sandbox.simulation().scenario());
    let is_renamed_later = |node: &NodeId| {
        let mut renames = sandbox.workbench().later_edits().iter().filter(|it| it.old.is_some());
        renames.any(|it| it.new.as_ref().and_then(|new| new.node()).as_ref() == Some(node))
    };
    for node in sandbox.scenario().parts().iter().filter_map(|(_, part)| part.node()) {
        let drawn = picture.nodes.iter().find(|it| it.id == node);
        assert!(drawn.is_some() || is_renamed_later(&node) || sandbox.window().is_some(), "{node:?}");
        assert!(!(drawn.is_some_and(|it| it.is_later) && present.find(&node.into()).is_some()));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    /// The model is a list of designs with a place in it, which knows nothing of any run.
    #[test]
    fn the_design_is_what_the_edits_and_undos_alone_give(
        start in starts(),
        moves in prop::collection::vec((0..20 + EDITS, any::<Index>(), any::<Index>()), 1..40),
    ) {
        let mut bench = Bench::of(start);
        let (mut designs, mut at) = (vec![drawn(&bench)], 0_usize);
        for (kind, one, other) in moves {
            let before = design(&bench);
            match kind {
                20.. => {
                    let changes = bench.0.changes_to_undo();
                    edit(&mut bench, (kind - 20, one, other));
                    if bench.0.changes_to_undo() > changes {
                        designs.truncate(at + 1);
                        designs.push(drawn(&bench));
                        at += 1;
                    }
                }
                0..3 => {
                    bench.make(Gesture::Undo).make(Gesture::Confirm);
                    at = at.saturating_sub(1);
                }
                3..5 => {
                    bench.make(Gesture::Redo).make(Gesture::Confirm);
                    at = (at + 1).min(designs.len() - 1);
                }
                5 => _ = bench.make(Gesture::Run(Command::SetKey(format!("key.{}", one.index(9))))),
                6 | 7 => {
                    reload(&mut bench, kind == 6);
                    (designs, at) = (vec![designs[at].clone()], 0);
                }
                8..20 => use_the_run(&mut bench, kind - 8, one),
            }
            if (6..20).contains(&kind) {
                prop_assert_eq!(design(&bench), before);
            }
            prop_assert_eq!(&drawn(&bench), &designs[at]);
            prop_assert_eq!((bench.0.can_undo(), bench.0.can_redo()), (at > 0, at + 1 < designs.len()));
            prop_assert_eq!(&bench.0.workbench().timeline().last_scenario(), bench.0.workbench().design());
            assert_draws_the_design(&bench.0);
        }
    }

    #[test]
    fn an_edit_gives_the_same_design_wherever_the_timeline_stands(
        start in starts(),
        edits in prop::collection::vec((0..EDITS, any::<Index>(), any::<Index>(), any::<Index>()), 1..12),
    ) {
        let mut bench = Bench::of(start);
        for (kind, one, other, step) in edits {
            bench.make(Gesture::Run(Command::Send));
            let end = *bench.0.workbench().timeline().span().end();
            let mut rewound = Bench(bench.0.clone());
            rewound.make(Gesture::Run(Command::Seek(step.index(end as usize + 1) as u64)));
            [&mut bench, &mut rewound].into_iter().for_each(|it| edit(it, (kind, one, other)));
            prop_assert_eq!(rewound.0.workbench().design(), bench.0.workbench().design());
        }
    }
}

#[test]
fn a_design_that_is_opened_again_delivers_the_message_in_its_form() {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "exchange-1").link("exchange-1", "queue-1").link("queue-1", "consumer-1");
    let rebind = |bench: &mut Bench, key: &'static str| {
        bench.edit(Edit::change(&bench.0.scenario().bindings[0], |it| it.routing_key = key.into()));
    };
    for key in ["orders", "refunds"] {
        rebind(&mut bench, key);
        reload(&mut bench, false);
        assert_eq!(bench.run(Command::Send).received("consumer-1"), 1);
    }
    let mut unattended = demonstrate(Rc::new(bench.0.scenario().with_form_as_a_sample()));
    assert!(unattended.any(|step| matches!(step.event, Event::Received { .. })));
}
