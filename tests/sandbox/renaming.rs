//! Virtual hosts, users and policies, and the nodes that they mention, under a new name.

use crate::bench::Bench;
use amqp_lab::{
    amqp::Address,
    editor::{
        Command,
        inspector::{new_policy, replace},
        sandbox::Gesture,
    },
    formats::{Example, scenario},
    picture::point,
    sim::{Action, Edit, Part, PartId, PolicySpec, UserSpec, VhostSpec},
    text::{Language, run::narrate},
};

fn put(bench: &mut Bench, id: PartId, new: impl Into<Part>) {
    bench.run(replace(&bench.0.scenario(), &id, new.into()).into());
}

fn last_sentence(bench: &Bench) -> String {
    narrate(bench.0.workbench().narrated().unwrap()).plain(Language::English)
}

#[test]
fn a_virtual_host_takes_along_its_contents_their_places_and_its_permissions() {
    let mut bench = Bench::of(Example::Tenants.scenario());
    bench.select("to-make").make(Gesture::Nudge(point(40, 0)));
    let (start, place) = (bench.0.scenario(), bench.rect("to-make"));
    bench.run(Command::Act(Action::Pause("oven".into()))).run(Command::Send);
    put(
        &mut bench,
        PartId::Vhost("bakery".into()),
        VhostSpec { name: "面包".into(), ..VhostSpec::default() },
    );
    assert_eq!(bench.0.proposal().map(|it| it.messages), Some(1));

    bench.make(Gesture::Confirm).run(Command::Reset).run(Command::Send);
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

fn bench_of(parts: &str) -> Bench {
    Bench::of(scenario::parse(&format!(r#"{{ "version": 1, {parts} }}"#)).unwrap())
}

#[test]
fn a_topic_permission_still_guards_its_exchange() {
    let mut bench = bench_of(
        r#""users": [{
            "name": "clerk",
            "permissions": [{ "configure": ".*", "write": ".*", "read": ".*" }],
            "topic_permissions": [{ "exchange": "events", "write": "^open$", "read": ".*" }]
        }],
        "exchanges": [{ "name": "events", "type": "topic" }],
        "producers": [{
            "name": "till", "login": { "user": "clerk" }, "exchange": "events",
            "samples": [{ "routing_key": "secret" }]
        }]"#,
    );
    bench.rename(bench.node("events"), "news".into()).make(Gesture::Confirm).run(Command::Send);
    assert_eq!(bench.0.scenario().users[0].topic_permissions[0].exchange.as_str(), "news");
    let told = last_sentence(&bench);
    assert!(told.contains("ACCESS_REFUSED"), "{told}");
}

#[test]
fn a_policy_still_leads_to_the_exchange_or_the_queue() {
    let mut bench = bench_of(
        r#""exchanges": [{ "name": "front", "type": "direct" }, { "name": "spare", "type": "fanout" }],
        "queues": [{ "name": "a" }, { "name": "b" }, { "name": "parked" }],
        "policies": [
            { "name": "1", "pattern": "^front$", "definition": { "alternate-exchange": "spare" } },
            { "name": "2", "pattern": "^a$", "definition": {
                "dead-letter-exchange": "spare", "dead-letter-routing-key": "parked"
            } },
            { "name": "3", "pattern": "^b$", "definition": {
                "dead-letter-exchange": "", "dead-letter-routing-key": "parked"
            } }
        ]"#,
    );
    bench.rename(bench.node("spare"), "rest".into()).make(Gesture::Confirm);
    bench.rename(bench.node("parked"), "held".into()).make(Gesture::Confirm);
    let broker = bench.0.simulation().broker();
    let front = broker.exchange(&Address::in_default_vhost("front".into())).unwrap();
    assert_eq!(front.alternate(), Some("rest".into()));
    let way_out = |name: &'static str| {
        let settings = &broker.queue(&Address::in_default_vhost(name.into())).unwrap().settings;
        [&settings.dead_letter_exchange, &settings.dead_letter_key].map(|it| it.as_deref().unwrap())
    };
    assert_eq!(["a", "b"].map(way_out), [["rest", "parked"], ["", "held"]]);
}
