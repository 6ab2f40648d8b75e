//! Settings with units, for one queue and for several.

use amqp_lab::{
    amqp::{Table, Value},
    broker::{MAX_LENGTH, MAX_PRIORITY, MESSAGE_TTL, Overflow, QueueKind, Version},
    editor::{
        Command,
        input::BadInput,
        inspector::{DeadLetterTarget, Unit, ValueKind, change_each, put_argument},
        sandbox::Gesture,
    },
    formats::scenario::parse,
    sim::Part,
    text::{Language, edit, inspector::settings},
};

use crate::bench::Bench;

fn with(fields: &str) -> Bench {
    Bench::of(parse(&format!(r#"{{"version": 1, "rabbitmq": "4.3", {fields}}}"#)).unwrap())
}

#[test]
fn what_a_field_shows_is_read_back_in_both_languages() {
    let numbers =
        [0, 1, 250, 1000, 1001, 1500, 90_000, 120_000, 3_600_001, 86_400_000, 1 << 30, 20_000_000_000];
    let units = [Unit::Milliseconds, Unit::Count, Unit::Limit, Unit::Bytes];
    let cases = units.into_iter().flat_map(|unit| numbers.map(|number| (unit, Value::int(number))));
    let ages = ["7D", "90s", "36h", "5m"].map(|age| (Unit::Age, Value::text(age)));
    for (unit, value) in cases.chain(ages).chain([(Unit::Limit, Value::int(-1))]) {
        for language in [Language::English, Language::Chinese] {
            let shown = settings::value(unit, &value).plain(language);
            assert_eq!(unit.read(&shown), Ok(Some(value.clone())), "{shown}");
        }
    }
    assert_eq!(settings::value(Unit::Milliseconds, &Value::int(5000)).plain(Language::English), "5 s");
    assert_eq!([" ", "None", "无"].map(|text| Unit::Count.read(text)), [const { Ok(None) }; 3]);
    assert_eq!(Unit::Age.read("1M"), Ok(Some(Value::text("1M"))));
    assert_eq!(Unit::Age.read("1.5 s"), Err(BadInput::NotWholeSeconds));
}

#[test]
fn a_float_may_be_written_as_json_would_not_take_it() {
    for (text, number) in
        [("1.5", 1.5), ("-.5", -0.5), ("+2.", 2.0), ("007", 7.0), ("0", 0.0), ("1e3", 1e3_f64)]
    {
        assert_eq!(ValueKind::Decimal.read(text), Ok(Value::Double(number.to_bits())), "{text}");
    }
    for bad in ["", ".", "-", "NaN", "inf", "1e999", "1,5", "e5", "--1"] {
        assert_eq!(ValueKind::Decimal.read(bad), Err(BadInput::NotDecimal), "{bad}");
    }
}

#[test]
fn a_dead_letter_key_stays_only_between_exchanges() {
    let mut arguments = Table::new();
    let exchange = |name: &'static str| DeadLetterTarget::Exchange(name.into());
    for (target, entries) in [(DeadLetterTarget::Queue("q".into()), 2), (exchange("x"), 1)] {
        target.put(&mut arguments);
        assert_eq!((DeadLetterTarget::of(&arguments), arguments.len()), (target, entries));
    }
    arguments.insert("x-dead-letter-routing-key".into(), Value::text("k"));
    exchange("y").put(&mut arguments);
    assert_eq!(arguments.len(), 2);
    DeadLetterTarget::Nowhere.put(&mut arguments);
    assert!(arguments.is_empty());
}

#[test]
fn a_quorum_queue_is_not_offered_the_overflow_that_it_ignores() {
    let offered: Vec<_> = QueueKind::Quorum.overflows(Version::V4_3.profile()).collect();
    assert_eq!(offered, [Overflow::DropHead, Overflow::RejectPublish]);
}

#[test]
fn a_policy_is_named_only_where_it_decides() {
    let bench = with(
        r#""queues": [{"name": "q", "arguments": {"x-max-length": 5, "x-message-ttl": 9000}}],
        "policies": [{"name": "cap", "pattern": "", "definition": {"max-length": 10, "message-ttl": 1000}}]"#,
    );
    let queue = bench.0.simulation().broker().queues().next().unwrap();
    let decided =
        |argument| queue.policy_for(argument).map(|(policy, value)| format!("{} {value}", policy.name));
    assert_eq!([MAX_LENGTH, MESSAGE_TTL].map(decided), [None, Some("cap 1000".into())]);
}

#[test]
fn several_queues_change_together_or_not_at_all() {
    let mut bench =
        with(r#""queues": [{"name": "a"}, {"name": "b", "arguments": {"x-queue-type": "quorum"}}]"#);
    let before = bench.0.scenario().queues;
    let set = |argument| {
        let parts: Vec<Part> = before.iter().cloned().map(Into::into).collect();
        let changed = before.iter().cloned().map(|mut queue| {
            put_argument(&mut queue.arguments, argument, Some(Value::int(5)));
            queue.into()
        });
        change_each(&parts, changed)
    };
    assert!(bench.make(Gesture::Run(set(MAX_PRIORITY).into())).refusal().contains("x-max-priority"));
    assert_eq!(bench.0.scenario().queues, before);
    bench.make(Gesture::Run(set(MAX_LENGTH).into()));
    assert!(bench.0.simulation().broker().queues().all(|queue| queue.settings.max_length == Some(5)));
    assert!(edit::narrate(&set(MAX_LENGTH)).plain(Language::English).ends_with("The same goes for b."));
    assert_eq!(bench.make(Gesture::Undo).0.scenario().queues, before);
}

#[test]
fn a_waiting_message_tells_when_it_expires_and_which_attempt_it_is_on() {
    let mut bench = Bench::of(parse(include_str!("../../scenarios/gallery/retry.json")).unwrap());
    let mut reasons = Vec::new();
    for _ in 0..12 {
        let simulation = bench.run(Command::Step).0.simulation();
        for queue in simulation.broker().queues() {
            let why =
                |slot| settings::why_it_waits(&slot, queue, simulation.now(), simulation.broker().profile());
            reasons.extend(queue.slots().map(|slot| why(slot).plain(Language::English)));
        }
    }
    reasons.dedup();
    assert_eq!(
        reasons,
        [
            "waits its turn",
            "awaits its ack",
            "expires in 2.0 s · attempt 2",
            "waits its turn · attempt 2",
            "awaits its ack · attempt 2"
        ]
    );
}
