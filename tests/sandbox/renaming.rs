//! Virtual hosts, users and policies under a new name.

use amqp_lab::{
    amqp::Address,
    editor::{
        Command,
        inspector::{new_policy, replace},
        picture::point,
        sandbox::Gesture,
    },
    formats::Example,
    sim::{Edit, Part, PartId, PolicySpec, UserSpec, VhostSpec},
    text::{Language, run::narrate},
};

use crate::bench::Bench;

fn put(bench: &mut Bench, id: PartId, new: impl Into<Part>) {
    bench.run(replace(&bench.0.scenario(), &id, new.into()).into());
}

fn last_sentence(bench: &Bench) -> String {
    narrate(bench.0.workbench().timeline().current().unwrap()).plain(Language::English)
}

#[test]
fn a_virtual_host_takes_along_its_contents_their_places_and_its_permissions() {
    let mut bench = Bench::of(Example::Tenants.scenario());
    bench.select("to-make").make(Gesture::Nudge(point(40, 0)));
    let (start, place) = (bench.0.scenario(), bench.rect("to-make"));
    put(
        &mut bench,
        PartId::Vhost("bakery".into()),
        VhostSpec { name: "面包".into(), ..VhostSpec::default() },
    );
    assert_eq!(bench.0.proposal().map(|it| it.remade.len()), Some(2));

    bench.make(Gesture::Confirm).run(Command::Send);
    assert_eq!((bench.received("oven"), bench.rect("to-make")), (1, place));
    let has_queue = |vhost: &'static str| {
        bench.0.simulation().queue(&Address::new(&vhost.into(), &"to-make".into())).is_some()
    };
    assert_eq!(["bakery", "面包", "florist"].map(has_queue), [false, true, true]);

    bench.make(Gesture::Undo).run(Command::Send);
    assert_eq!((bench.0.scenario(), bench.received("oven")), (start, 2));
}

#[test]
fn clients_log_in_under_their_users_new_name() {
    let mut bench = Bench::of(Example::Tenants.scenario());
    let user = bench.0.scenario().users[0].clone();
    put(&mut bench, user.id(), UserSpec { name: "baker".into(), ..user.clone() });
    assert_eq!(
        last_sentence(&bench),
        "User bakery-app is deleted, and user baker is set up in its place: RabbitMQ cannot rename."
    );
    assert_eq!(bench.run(Command::Send).received("oven"), 1);

    let (renamed, before) = (bench.0.scenario().users[0].clone(), bench.0.scenario());
    put(&mut bench, renamed.id(), UserSpec { name: "florist-app".into(), ..renamed });
    assert_eq!(bench.0.scenario(), before, "the name is taken");
}

#[test]
fn a_policy_still_applies() {
    let mut bench = Bench::with_one_of_each();
    let policy = PolicySpec { pattern: "^queue".into(), ..new_policy("old".into(), "/".into()) };
    bench.edit(Edit::add(policy.clone()));
    put(&mut bench, policy.id(), PolicySpec { name: "new".into(), ..policy });
    let queue = bench.0.simulation().queue(&Address::in_default_vhost("queue-1".into())).unwrap();
    assert_eq!(queue.policies.user.as_ref().map(|it| it.name.as_str()), Some("new"));
}
