//! What is written on nodes and links: that it says what decides their behaviour, and that nothing collides.

use std::rc::Rc;

use amqp_lab::{
    amqp::MessageId,
    editor::{Command, Workbench},
    formats::{Example, Pattern},
    picture::{ColourBy, Distance, Ending, Face, Kind, LEAST_NAME, Node, Picture, footprint},
    sim::Scenario,
    text::{
        Language::{self, Chinese, English},
        lettering::{Lettering, Look},
        picture,
    },
};
use serde_json::{Value, json};

fn scenario(mut file: Value) -> Scenario {
    file["version"] = 1.into();
    file["rabbitmq"] = "4.3".into();
    amqp_lab::formats::scenario::parse(&file.to_string()).unwrap()
}

/// Sends a batch, and gives the picture before that and at each of the first steps.
fn pictures(scenario: Scenario) -> Vec<Rc<Picture>> {
    let mut workbench = Workbench::new(Rc::new(scenario));
    let mut all = vec![workbench.snapshot().picture];
    workbench.apply(Command::SendBatch);
    for _ in 0..400 {
        workbench.tick(100.0);
    }
    for position in workbench.timeline().span().take(150) {
        workbench.apply(Command::Seek(position));
        all.push(workbench.snapshot().picture);
    }
    all
}

fn node<'a>(picture: &'a Picture, name: &str) -> &'a Node {
    picture.nodes.iter().find(|it| it.name.as_str() == name).expect(name)
}

fn words(node: &Node, language: Language) -> Vec<String> {
    let words = Lettering::of_node(node, language).words.into_iter();
    words.filter(|it| it.look.is_shown_at(Distance::Near)).map(|it| it.text).collect()
}

/// Long names, and more settings than fit.
fn crowded() -> Scenario {
    let [created, deleted] = ["created", "deleted"].map(|it| format!("billing.events.europe.invoice-{it}"));
    let reader = |name: &str, work| json!({ "name": name, "queues": ["log"], "prefetch": 1, "work_ms": work, "stream_offset": "first" });
    scenario(json!({
        "policies": [{ "name": "limits", "pattern": "created", "definition": { "message-ttl": 90_000 } }],
        "exchanges": [{ "name": "billing.events.europe.everything", "type": "topic", "durable": false, "auto_delete": true }],
        "queues": [
            { "name": created, "arguments": { "x-max-length": 5, "x-max-priority": 9, "x-single-active-consumer": true } },
            { "name": deleted, "arguments": { "x-queue-type": "quorum", "x-delivery-limit": 3, "x-max-length-bytes": 1_048_576 } },
            { "name": "log", "arguments": { "x-queue-type": "stream", "x-max-age": "7D" } },
        ],
        "bindings": [
            { "source": "billing.events.europe.everything", "destination": created, "routing_key": "#.billing.europe.invoice.created.#" },
            { "source": "billing.events.europe.everything", "destination": deleted, "routing_key": "#.billing.europe.invoice.deleted.#" },
            { "source": "billing.events.europe.everything", "destination": "log", "routing_key": "#" },
        ],
        "producers": [{
            "name": "订单服务的发票生产者甲", "exchange": "billing.events.europe.everything", "confirms": true, "mandatory": true, "batch": 8,
            "samples": [{ "routing_key": "billing.europe.invoice.created", "body": "invoice 7", "properties": { "priority": 4, "delivery_mode": 2 } }],
        }],
        "consumers": [
            reader("auditor", 100), reader("WWWWWWWWWWWWWWWWWWWWWWWW", 900), reader("slow-reader-of-the-log", 60_000),
            { "name": "invoice-mailer", "queues": [deleted], "prefetch": 10, "rules": [{ "answer": "reject", "percent": 20 }] },
        ],
    }))
}

fn with_huge_counts(node: &Node) -> Node {
    let mut node = node.clone();
    match &mut node.face {
        Face::Producer(it) => (it.sent, it.returned) = (123_456_789, 23_456_789),
        Face::Exchange(it) => it.delayed *= 99_999,
        Face::Queue(it) => (it.ready, it.unacked, it.delayed) = (it.ready + 999_999, 65_535, 10_000),
        Face::Consumer(it) => (it.received, it.held) = (123_456_789, it.held * 65_535),
        Face::Absent { .. } => {}
    }
    node
}

#[track_caller]
fn check_apart(node: &Node, language: Language, distance: Distance) {
    let lettering = Lettering::of_node(node, language);
    let rooms = lettering.rooms(distance);
    for (index, (text, rect)) in rooms.iter().enumerate() {
        let hit = rooms[..index].iter().find(|(_, other)| other.overlaps(*rect));
        assert_eq!(hit, None, "{text} at {rect:?} on {} from {distance:?}", node.name);
    }
    let (kind, is_an_exchange) = (
        if matches!(node.face, Face::Queue(_)) { Kind::Queue } else { Kind::Consumer },
        matches!(node.face, Face::Exchange(_)),
    );
    for word in &lettering.words {
        let may_stick_out = matches!(word.look, Look::Tag | Look::Caveat)
            || (is_an_exchange && matches!(word.look, Look::Count | Look::Priority));
        assert!(
            may_stick_out || footprint(kind, node.rect).grown(0, 1).encloses(word.rect),
            "{word:?} leaves {:?}",
            node.rect
        );
    }
}

#[test]
fn nothing_on_a_node_collides_at_any_count_from_any_distance_in_either_language() {
    let built_in = Pattern::ALL.map(Pattern::scenario).into_iter().chain(Example::ALL.map(Example::scenario));
    for scenario in built_in.chain([amqp_lab::formats::front_door(), crowded()]) {
        let mut seen = Vec::new();
        for node in pictures(scenario).iter().flat_map(|it| &it.nodes) {
            if seen.contains(node) {
                continue;
            }
            seen.push(node.clone());
            for node in [node.clone(), with_huge_counts(node), Node { is_later: true, ..node.clone() }] {
                for (language, distance) in
                    [English, Chinese].into_iter().flat_map(|it| Distance::ALL.map(|far| (it, far)))
                {
                    check_apart(&node, language, distance);
                }
            }
        }
    }
}

#[test]
fn names_are_legible_down_to_the_scale_of_an_overview() {
    for scale in (45..=200).map(|percent| f64::from(percent) / 100.0) {
        assert!(f64::from(Distance::at(scale).name_size()) * scale >= LEAST_NAME, "{scale}");
    }
    assert_eq!([0.74, 0.73, 0.5].map(Distance::at), Distance::ALL);
}

#[test]
fn at_the_middle_distance_the_order_system_keeps_every_word_and_a_long_name_takes_only_the_room_it_needs() {
    let said = |node, distance| {
        let mut texts: Vec<_> =
            Lettering::of_node(node, English).rooms(distance).into_iter().map(|it| it.0).collect();
        texts.sort();
        texts
    };
    let (orders, crowded) = (pictures(Example::Orders.scenario()), pictures(crowded()));
    for node in &orders[0].nodes {
        assert_eq!(said(node, Distance::Middle), said(node, Distance::Near));
        assert_eq!(said(node, Distance::Far), [node.name.as_str()]);
    }
    let queue = node(&crowded[0], "billing.events.europe.invoice-created");
    let kept = said(queue, Distance::Middle);
    assert!(kept.contains(&"max 5".into()) && kept.contains(&"empty".into()), "{kept:?}");
}

#[test]
fn a_message_on_its_way_has_the_marks_that_it_has_at_rest() {
    let pictures = pictures(crowded());
    let picture = pictures.iter().find(|it| !it.sprites.is_empty()).unwrap();
    let sprite = &picture.sprites[0];
    let (priority, plate) = sprite.priority().unwrap();
    assert!(priority == "P4" && sprite.outline().unwrap().encloses(plate));
    assert!(plate.width >= Look::Priority.width(&priority));
    assert_eq!(Lettering::of_marks(picture, English).words[0].text, picture::persistent().plain(English));
}

#[test]
fn a_node_shows_its_role_and_its_weightiest_settings_and_tells_the_rest() {
    let picture = &pictures(crowded())[0];
    let queue = node(picture, "billing.events.europe.invoice-created");
    assert_eq!(
        words(queue, English),
        ["…invoice-created", "QUEUE", "empty", "TTL 1 min 30 s", "max 5", "+5"]
    );
    assert_eq!(
        picture::label(queue).plain(English),
        "Queue billing.events.europe.invoice-created: 0 ready, 0 unacked, classic, TTL 1 min 30 s, max 5, \
         priorities 0–9, one active consumer, drops the oldest, policy limits, durable"
    );
    let quorum = node(picture, "billing.events.europe.invoice-deleted");
    assert_eq!(words(quorum, Chinese)[..4], ["…invoice-deleted", "仲裁队列", "空", "上限 1 MiB"]);
    let consumer = node(picture, "invoice-mailer");
    assert_eq!(
        words(consumer, English),
        ["CONSUMER", "invoice-mailer", "prefetch 10 · rejects 20% …", "idle", "0 received"]
    );
    assert_eq!(
        picture::tooltip(consumer).plain(English),
        "invoice-mailer: prefetch 10, rejects 20%, 2 s a job, manual ack"
    );
}

#[test]
fn long_names_and_keys_can_be_told_apart_from_any_distance() {
    let picture = &pictures(crowded())[0];
    for distance in Distance::ALL {
        for verb in ["created", "deleted"] {
            let lettering =
                Lettering::of_node(node(picture, &format!("billing.events.europe.invoice-{verb}")), English);
            let name = lettering.words.iter().find(|it| it.look == Look::Name(distance)).unwrap();
            assert!(name.text.ends_with(verb), "{name:?}");
        }
    }
    let labels: Vec<_> =
        picture.links.iter().flat_map(|it| Lettering::of_link(it, English).words).map(|it| it.text).collect();
    for label in ["✓ …invoice.created.#", "✕ …invoice.deleted.#", "BINDING"] {
        assert!(labels.iter().any(|it| it == label), "{label} is not in {labels:?}");
    }
}

#[test]
fn a_limited_queue_shows_the_places_that_it_has_left() {
    let short = scenario(json!({
        "queues": [{ "name": "q", "arguments": { "x-max-length": 3 } }],
        "producers": [{ "name": "p", "batch": 4, "samples": [{ "routing_key": "q" }] }],
    }));
    let vacancies = |picture: &Rc<Picture>| {
        let lettering = Lettering::of_node(node(picture, "q"), English);
        lettering.boxes.iter().filter(|(class, _)| *class == "vacancy").count()
    };
    let mut counts: Vec<_> = pictures(short).iter().map(vacancies).collect();
    counts.dedup();
    assert_eq!(counts, [3, 2, 1, 0]);
}

#[test]
fn a_stream_shows_what_it_keeps_and_where_its_readers_are() {
    let all = pictures(crowded());
    let has_all = |it: &&Node| matches!(&it.face, Face::Queue(log) if log.ready == 8 && log.readers.iter().any(|it| it.behind == 0));
    let stream = all.iter().map(|it| node(it, "log")).find(has_all).unwrap();
    let lettering = Lettering::of_node(stream, English);
    assert!(words(stream, English).contains(&"8 kept".into()));
    assert!(picture::label(stream).plain(English).contains("slow-reader-of-the-log 7 behind"));
    let (newest, face) = &lettering.tokens[0];
    assert_eq!((newest.message.0, face.centre().x), (8, lettering.pointers.last().unwrap()[0].x));
    assert!(
        lettering.pointers[0][0].x > lettering.tokens.last().unwrap().1.right(),
        "the slow one is among the older messages"
    );
    assert_eq!(
        picture::token_tooltip(newest).unwrap().plain(English),
        "message 8: “invoice 7”, key billing.europe.invoice.created, priority 4, persistent"
    );
}

#[test]
fn a_message_that_waits_counts_down_to_what_comes_next() {
    for (example, ending) in [
        (Example::Retry, Ending::Expires),
        (Example::DelayedRetry, Ending::IsRetried),
        (Example::DelayedExchange, Ending::IsRouted),
    ] {
        let mut workbench = Workbench::new(Rc::new(example.scenario()));
        workbench.apply(Command::Send);
        let time_left = |workbench: &Workbench| {
            workbench.snapshot().picture.nodes.iter().find_map(|it| Lettering::of_node(it, English).time_left)
        };
        let first = (0..2000).find_map(|_| workbench.tick(10.0).then(|| time_left(&workbench))?).unwrap();
        let (since, until) = (first.countdown.since, first.countdown.until);
        assert_eq!((first.ending, since), (ending, workbench.timeline().simulation().now()), "{example:?}");
        assert_eq!(
            [since, (since + until) / 2, until + 1].map(|time| first.countdown.share_left(time as f64)),
            [1.0, 0.5, 0.0]
        );
    }
    let said = [1401, 0, 150_000].map(|left| picture::countdown(Ending::Expires, left).plain(English));
    assert_eq!(said, ["expires in 1.5 s", "expired", "expires in 2 min"]);
}

#[test]
fn the_retry_example_says_why_its_message_waits_and_shows_its_body_at_the_worker() {
    let all = pictures(Example::Retry.scenario());
    let labels: Vec<_> =
        all[0].links.iter().flat_map(|it| Lettering::of_link(it, English).words).map(|it| it.text).collect();
    assert!(
        labels.contains(&"after 2 s → try-2".into()) && labels.contains(&"dead letters".into()),
        "{labels:?}"
    );
    let shows_body =
        |picture: &Rc<Picture>| words(node(picture, "worker"), English).contains(&"“charge the card”".into());
    assert!(all.iter().any(shows_body) && !shows_body(&all[0]));
}

#[test]
fn messages_take_the_colour_of_their_key_or_header_wherever_they_are() {
    let sample = |key: &str, headers| json!({ "routing_key": key, "properties": { "headers": headers } });
    let samples = [
        sample("eu", json!({ "kind": "pdf" })),
        sample("us", json!({})),
        sample("eu", json!({ "kind": "zip" })),
    ];
    let mut workbench = Workbench::new(Rc::new(scenario(json!({
        "queues": [{ "name": "q" }],
        "bindings": [{ "source": "amq.fanout", "destination": "q" }],
        "producers": [{ "name": "p", "exchange": "amq.fanout", "batch": 3, "samples": samples }],
    }))));
    workbench.apply(Command::ColourBy(ColourBy::Key));
    workbench.apply(Command::SendBatch);
    let moving = workbench.snapshot().picture;
    assert_eq!([1, 2, 3].map(|id| moving.hue_of(MessageId(id))), [1, 2, 1].map(Some));
    while workbench.is_moving() {
        workbench.tick(100.0);
    }
    let by_kind = ColourBy::Header("kind".into());
    assert_eq!(
        moving.colourings(workbench.design(), &ColourBy::Key),
        [ColourBy::Number, ColourBy::Key, by_kind.clone()]
    );
    for (by, hues) in
        [(ColourBy::Key, [1, 2, 1].map(Some)), (by_kind, [1, 0, 2].map(Some)), (ColourBy::Number, [None; 3])]
    {
        workbench.apply(Command::ColourBy(by));
        let picture = workbench.snapshot().picture;
        assert_eq!(Vec::from_iter(node(&picture, "q").face.tokens().iter().map(|it| it.hue)), hues);
    }
}
