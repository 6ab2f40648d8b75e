//! At every step of every built-in scenario, the picture marks what the sentence names, draws its message, and keeps
//! messages and losses off the labels.

use std::rc::Rc;

use amqp_lab::{
    broker::Fact,
    editor::{
        Command, Workbench,
        sandbox::{Gesture, Sandbox},
    },
    formats::{Example, Pattern},
    picture::{Distance, Glyph, Layout, Picture, Rect, RestingPlace, columns},
    sim::{Event, Step, Timeline},
    text::{Arg, Language, Style, gallery, lettering::Lettering, patterns, picture, run::narrate},
};

/// Some examples never rest.
const MOST_STEPS: u64 = 120;

/// Plays each thing to try, and shows `check` each step as a pattern page, a phone or the sandbox draws it.
fn at_each_step(mut check: impl FnMut(&Step, &Picture)) {
    for pattern in Pattern::ALL {
        for (experiment, _) in patterns::introduce(pattern).things_to_try {
            let mut workbench = Workbench::new(Rc::new(pattern.scenario()));
            [Command::ShowMe(experiment), Command::RunToTheEnd]
                .into_iter()
                .for_each(|it| workbench.apply(it));
            workbench.tick(16.0);
            for position in 1..=*workbench.timeline().span().end() {
                workbench.apply(Command::Seek(position));
                for lay_out in [Layout::wide, Layout::narrow] {
                    check(workbench.timeline().current().unwrap(), &workbench.snapshot_with(lay_out).picture);
                }
            }
        }
    }
    for example in Example::ALL {
        for (experiment, _) in gallery::introduce(example).things_to_try {
            let mut sandbox = Sandbox::new(Timeline::new(Rc::new(example.scenario())));
            sandbox.apply(Gesture::Run(Command::ShowMe(experiment)));
            for _ in 0..MOST_STEPS {
                if sandbox.workbench().timeline().next_time().is_none() {
                    break;
                }
                sandbox.apply(Gesture::Run(Command::Step));
                while sandbox.workbench().is_moving() {
                    sandbox.tick(100.0);
                }
                check(sandbox.workbench().timeline().current().unwrap(), &sandbox.snapshot().picture);
            }
        }
    }
}

#[track_caller]
fn assert_none(mut faults: Vec<String>) {
    faults.dedup();
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(25)]);
}

fn sentence(step: &Step) -> String {
    narrate(step).plain(Language::English)
}

/// Lists the room of each node, and of each word in either language.
fn nodes_and_labels(drawn: &Picture) -> Vec<(String, Rect)> {
    let mut labels: Vec<_> = drawn.nodes.iter().map(|node| (node.name.to_string(), node.rect)).collect();
    for language in [Language::English, Language::Chinese] {
        let nodes = drawn.nodes.iter().map(|node| Lettering::of_node(node, language));
        let links = drawn.links.iter().map(|link| Lettering::of_link(link, language));
        labels.extend(nodes.chain(links).flat_map(|it| it.rooms(Distance::Near)));
        labels.extend(Lettering::of_vhosts(&drawn.vhosts, language).rooms(Distance::Near));
    }
    labels
}

#[test]
fn the_marked_nodes_are_those_that_the_sentence_names() {
    let (mut faults, mut marks) = (Vec::new(), 0);
    at_each_step(|step, picture| {
        let phrase = narrate(step);
        let is_named = |name: &str| phrase.values().contains(&&Arg::Text(Style::Name, name.into()));
        let is_marked = |name| picture.nodes.iter().any(|it| it.is_marked && it.name == name);
        for node in &picture.nodes {
            marks += usize::from(node.is_marked);
            // The default exchange has no name, and an edit or a shared connection may speak of nodes in other words.
            let may_be_unnamed = node.name.is_empty()
                || matches!(step.event, Event::Edited(_) | Event::Broker(Fact::QueueDeleted { .. }));
            if is_named(&node.name) && !is_marked(node.name.clone())
                || node.is_marked && !is_named(&node.name) && !may_be_unnamed
            {
                faults.push(format!("{} in: {}", node.name, sentence(step)));
            }
        }
    });
    assert_none(faults);
    assert!(marks > 3000, "{marks}");
}

#[test]
fn a_namesake_in_another_virtual_host_is_not_marked() {
    let mut workbench = Workbench::new(Rc::new(Example::Tenants.scenario()));
    [Command::Send, Command::RunToTheEnd].into_iter().for_each(|it| workbench.apply(it));
    workbench.tick(16.0);
    let mut sandbox = Sandbox::new(workbench.timeline().clone());
    sandbox.apply(Gesture::Run(Command::Seek(2)));
    let picture = sandbox.snapshot().picture;
    let marked: Vec<_> =
        picture.nodes.iter().filter(|it| it.is_marked).map(|it| format!("{:?}", it.id)).collect();
    assert!(marked.len() == 2 && marked.iter().all(|it| it.contains("bakery")), "{marked:?}");
}

#[test]
fn the_sentence_s_message_is_drawn_and_lies_on_top() {
    let mut faults = Vec::new();
    at_each_step(|step, picture| {
        let Some(&message) = step.event.messages().first() else { return };
        let id_of = |glyph: &Glyph| match glyph {
            Glyph::Message { id, .. } | Glyph::Word(id, _) => Some(*id),
            _ => None,
        };
        let moves = picture.sprites.iter().any(|it| id_of(&it.glyph) == Some(message));
        let is_on_top = picture.sprites.last().is_some_and(|it| id_of(&it.glyph) == Some(message));
        for language in [Language::English, Language::Chinese] {
            let holders =
                picture.nodes.iter().filter(|node| node.face.tokens().iter().any(|it| it.is_marked));
            let shows_it =
                |node| Lettering::of_node(node, language).tokens.iter().any(|(it, _)| it.message == message);
            let is_drawn = moves
                || holders.clone().count() > 0
                || picture.losses.iter().any(|loss| loss.message == message)
                || picture.aside.is_some_and(|(aside, _)| aside == message);
            if !is_drawn || moves != is_on_top || !holders.clone().all(shows_it) {
                faults.push(sentence(step));
            }
        }
    });
    assert_none(faults);
}

#[test]
fn a_moving_message_is_clear_of_every_label_and_node_at_every_moment() {
    let (mut faults, mut journeys, mut leaps) = (Vec::new(), 0, 0);
    at_each_step(|step, drawn| {
        let labels = nodes_and_labels(drawn);
        for sprite in &drawn.sprites {
            let Some(outline) = sprite.outline() else { continue };
            let moments = (step.time..).step_by(7).map(|it| it as f64);
            let moments = moments.take_while(|it| sprite.progress(*it) < 1.0).take(300).chain([f64::MAX]);
            let places: Vec<_> = moments.map(|time| sprite.place(time)).collect();
            for (x, y) in &places {
                let room =
                    Rect { x: outline.x + x.round() as i32, y: outline.y + y.round() as i32, ..outline };
                let covered = labels.iter().find(|(_, label)| label.overlaps(room));
                faults.extend(covered.map(|(text, _)| format!("{text} after: {}", sentence(step))));
            }
            journeys += 1;
            leaps += usize::from(places.array_windows().any(|[from, to]| (to.0 - from.0).abs() > 60.0));
        }
    });
    assert_none(faults);
    assert!(journeys > 2000 && leaps * 8 < journeys, "{leaps} of {journeys} leap in place of swerving");
}

#[test]
fn no_message_at_rest_and_no_loss_lies_on_a_label_or_a_node() {
    let (mut faults, mut checked, mut tags, mut hidden_tags) = (Vec::new(), 0, 0, 0);
    at_each_step(|step, drawn| {
        let labels = nodes_and_labels(drawn);
        let mut rooms: Vec<Rect> = drawn.aside.iter().map(|(_, room)| *room).collect();
        for language in [Language::English, Language::Chinese] {
            for loss in &drawn.losses {
                assert!(
                    columns(&picture::loss(loss.cause).plain(language)) as i32 * 73 / 10 + 40
                        <= loss.room.width
                );
            }
        }
        rooms.extend(drawn.losses.iter().map(|loss| loss.room));
        // At the step, paused a little later, and for those who want no motion.
        for time in [Some(step.time as f64), Some(step.time as f64 + 250.0), None] {
            for (sprite, RestingPlace { middle: at, hides_tag }) in
                drawn.sprites.iter().zip(drawn.resting_places(time))
            {
                let tag = sprite.tag().map(|(_, room)| room).filter(|_| !hides_tag);
                (tags, hidden_tags) =
                    (tags + usize::from(tag.is_some()), hidden_tags + usize::from(hides_tag));
                let parts = sprite.outline().into_iter().chain(tag);
                rooms.extend(parts.map(|it| Rect { x: it.x + at.x, y: it.y + at.y, ..it }));
            }
        }
        checked += rooms.len();
        let covered = labels.iter().find(|(_, label)| rooms.iter().any(|room| room.overlaps(*label)));
        faults.extend(covered.map(|(text, _)| format!("{text} at: {}", sentence(step))));
    });
    assert_none(faults);
    assert!(checked > 5000, "{checked}");
    assert!(hidden_tags * 10 < tags, "{hidden_tags} tags have no room, and {tags} have");
}
