//! Each kind of finding, and the sound topologies that look like it.

use std::{fmt::Write, rc::Rc};

use amqp_lab::{
    analysis::lint::{ExchangeTrap, Issue, Severity, lint},
    broker::Version,
    formats::{Example, Pattern},
    text::{Language::English, lint as words},
};

use crate::topology;

#[track_caller]
fn finds(lines: &str, expected: &[&str]) {
    let found = lint(topology(lines));
    let line = |it: &amqp_lab::analysis::lint::Finding| {
        format!("{:?}: {}", it.severity(), words::explain(&it.issue)[0].plain(English))
    };
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn the_built_in_scenarios_get_nothing_worse_than_a_note() {
    for scenario in Pattern::ALL.map(Pattern::scenario).into_iter().chain(Example::ALL.map(Example::scenario))
    {
        let is_the_long_job = scenario == Example::LongJob.scenario();
        let mut findings = lint(Rc::new(scenario));
        // That example is there to show this very mistake.
        let timeouts = findings.extract_if(.., |it| matches!(it.issue, Issue::Timeout(_))).count();
        assert_eq!(timeouts, if is_the_long_job { 2 } else { 0 });
        assert!(findings.iter().all(|it| it.severity() == Severity::Note), "{findings:?}");
    }
    for scenario in [Example::Orders.scenario(), amqp_lab::formats::front_door()] {
        let findings = lint(Rc::new(scenario));
        assert!(findings.is_empty(), "{findings:?}");
    }
    let retry = lint(Rc::new(Example::Retry.scenario()));
    assert!(
        !retry.iter().any(|it| matches!(it.issue, Issue::Cycle { .. })),
        "its key changes until it is parked"
    );
}

#[test]
fn an_exchange_leads_nowhere_unless_a_queue_lies_beyond_it() {
    finds("topic a", &["Warning: a leads nowhere: it has no bindings."]);
    finds(
        "fanout a; fanout b; bind a @b; bind b @a",
        &[
            "Warning: a leads nowhere: no queue lies beyond its bindings.",
            "Warning: b leads nowhere: no queue lies beyond its bindings.",
        ],
    );
    finds("topic a alternate-exchange=b; fanout b; queue q; bind b q", &[]);
    finds("topic a; fanout b; queue q; bind b q; policy p ^a$ 0 alternate-exchange=b", &[]);
    finds(
        "topic a alternate-exchange=b; queue q; bind a q k",
        &["Warning: b, the alternate exchange of a, does not exist."],
    );
}

#[test]
fn a_missing_dead_letter_exchange_is_one_error_however_many_queues_name_it() {
    finds(
        "queue a; queue b; policy p . 0 dead-letter-exchange=gone",
        &["Error: gone, the dead-letter exchange of a and b, does not exist."],
    );
}

#[test]
fn no_key_is_blamed_if_the_dead_letter_exchange_leads_nowhere() {
    let holds = "x-queue-type=quorum x-dead-letter-strategy=at-least-once x-overflow=reject-publish";
    for exchanges in ["fanout dead", "direct dead", "headers dead", "fanout dead; topic on; bind dead @on"] {
        for arguments in ["", "dlk=k", holds] {
            let found = lint(topology(&format!("{exchanges}; queue q dlx=dead {arguments}")));
            let [what, _, cure] = words::explain(&found[0].issue).map(|it| it.plain(English));
            assert_eq!(what, "Dead letters from q go to dead, which leads to no queue.");
            assert_eq!((cure.as_str(), found[0].severity()), ("Bind a queue to dead.", Severity::Error));
        }
    }
    finds(
        "direct dead alternate-exchange=on; fanout on; queue q dlx=dead; queue parked; bind on parked",
        &[],
    );
}

#[test]
fn a_dead_letter_exchange_is_tried_with_the_keys_that_it_will_get() {
    let with = |lines: &str| format!("topic in; direct dead; queue parked; bind dead parked a.b; {lines}");
    finds(&with("queue q dlx=dead dlk=a.b; bind in q z.*"), &[]);
    finds(&with("queue q dlx=dead; bind in q a.b"), &[]);
    finds(
        &with("queue q dlx=dead dlk=a; bind in q a.b"),
        &["Error: Dead letters from q go to dead with a, which reaches no queue."],
    );
    finds(
        &with("queue q dlx=dead; bind in q z.*"),
        &[
            "Error: Dead letters from q keep the key that they came with, such as z.x, and dead routes none of them.",
        ],
    );
    finds(
        &with("queue q dlx=dead; bind in q a.*"),
        &[
            "Warning: Dead letters from q keep the key that they came with, and dead cannot route them all: a.x reaches no queue.",
        ],
    );
    finds("queue q dlx= dlk=parked; queue parked", &[]);
    finds(
        "queue q dlx= dlk=gone",
        &["Error: Dead letters from q go to the default exchange with gone, which reaches no queue."],
    );
}

#[test]
fn nothing_is_called_lost_that_headers_or_a_plugin_may_route() {
    finds("queue q dlx=dead; queue parked; headers dead; bind dead parked kind=a", &[]);
    finds("queue q dlx=dead; x-random dead", &[]);
}

#[test]
fn cycles_are_told_apart_by_their_ttls() {
    let round = |a: &str, b: &str| format!("queue a dlx= dlk=b {a}; queue b dlx= dlk=a {b}");
    let ttl = "x-message-ttl=5";
    finds(&round("", ttl), &["Note: A retry loop of dead letters runs through a and b."]);
    for ttls in [round("", ""), round(ttl, ttl)] {
        finds(&ttls, &["Warning: Dead letters go round in a cycle through a and b, for example with b."]);
    }
    finds(
        "fanout dead; queue jobs; queue parked; bind dead parked; policy all . 0 dead-letter-exchange=dead",
        &["Warning: Dead letters go round in a cycle through parked, for example with jobs."],
    );
}

#[test]
fn a_cycle_is_found_that_only_some_keys_take() {
    finds(
        "topic x; topic y; queue a dlx=y; queue b dlx=x; queue all; bind x a a.*; bind y b *.b; bind x all #; bind y all #",
        &["Warning: Dead letters go round in a cycle through a and b, for example with a.b."],
    );
}

#[test]
fn wildcards_count_only_as_whole_words_on_a_topic_exchange() {
    finds(
        "direct x; queue q; bind x q a.*",
        &["Warning: a.* has a wildcard, but the exchange is of type direct."],
    );
    finds(
        "fanout x; queue q; bind x q a.#",
        &["Note: a.# has a wildcard, but the exchange is of type fanout."],
    );
    finds(
        "topic x; queue q; bind x q a*",
        &["Warning: In a* the * is part of a word, so it is an ordinary character."],
    );
    finds("fanout x; direct y; topic z; queue q; bind x q #; bind y q c#; bind z q a/b", &[]);
}

#[test]
fn a_binding_is_redundant_only_beside_others_with_the_same_ends() {
    finds(
        "topic x; queue q; bind x q a; bind x q a.*.#; bind x q a.#",
        &["Note: The binding with a.# is redundant: every key that it matches is matched by a and a.*.#."],
    );
    finds(
        "fanout x; queue q; bind x q a; bind x q b",
        &[
            "Note: The binding with b is redundant: it differs from another only in what a fanout exchange ignores.",
        ],
    );
    finds("topic x; headers h; queue q; queue r; bind x q #; bind x r a; bind h q a=1; bind h q a=2", &[]);
}

#[test]
fn a_policy_is_hidden_where_another_wins() {
    let with = |lines: &str| format!("queue a; queue b; policy own ^a$ 1 max-length=1; {lines}");
    finds(&with("policy all . 2 max-length=2"), &["Warning: own never applies: it is hidden by all on a."]);
    finds(
        &with("policy all . 1 max-length=2"),
        &["Warning: own has the same priority as all, and both fit a."],
    );
    finds(&with("policy all . 0 message-ttl=2"), &["Note: all is hidden by own on a."]);
    finds(
        &with("policy all . 0 dead-letter-exchange= dead-letter-routing-key=a"),
        &["Warning: all is hidden by own on a."],
    );
    finds(&with("policy all . 0 max-length=2"), &[]);
}

#[test]
fn dead_letters_with_too_many_ways_are_not_followed_for_ever_and_it_says_so() {
    let mut lines = "fanout dead; direct in; policy all . 0 dead-letter-exchange=dead".to_owned();
    (0..1000).for_each(|it| write!(lines, "; queue q{it}; bind dead q{it}; bind in q{it} k{it}").unwrap());
    let issues: Vec<_> = lint(topology(&lines)).into_iter().map(|it| it.issue).collect();
    assert!(matches!(&issues[..], [Issue::Cycle { queues, .. }, Issue::Unfinished] if queues.len() == 1000));
}

#[test]
fn keys_that_seem_to_choose_between_a_fanouts_queues_are_a_warning() {
    let with = |lines: &str| format!("fanout x; queue a; queue b; {lines}");
    finds(
        &with("bind x a one; bind x b two"),
        &[
            "Warning: x is a fanout, which ignores the keys one and two, so each message reaches each of a and b.",
        ],
    );
    finds(
        &with("bind x a a; bind x b b; queue q dlx=x dlk=a"),
        &[
            "Warning: x is a fanout, which ignores the keys a and b, so each dead letter reaches each of a and b.",
        ],
    );
    for harmless in ["bind x a a; bind x b b", "bind x a k; bind x b k", "bind x a k; bind x b #"] {
        finds(&with(harmless), &[]);
    }
}

#[test]
fn a_queue_that_may_go_before_its_messages_expire_is_a_warning_if_they_have_somewhere_to_go() {
    let said =
        "q can be deleted before anything in it expires: its x-expires is 5 ms, and its x-message-ttl 5 ms.";
    finds(
        "queue out; queue q dlx= dlk=out x-message-ttl=5; policy p ^q 0 expires=5",
        &[&format!("Warning: {said}")],
    );
    finds("queue q x-message-ttl=5 x-expires=5", &[&format!("Note: {said}")]);
    finds("queue out; queue q dlx= dlk=out x-message-ttl=5 x-expires=6", &[]);
}

#[test]
fn a_delivery_limit_with_no_dead_letter_exchange_is_a_note() {
    let quorum = "queue out; queue q x-queue-type=quorum";
    finds(quorum, &["Note: q drops a message that comes back more often than its delivery limit of 20."]);
    finds(&format!("{quorum} x-delivery-limit=-1"), &[]);
    finds(&format!("{quorum}; policy p ^q 0 dead-letter-exchange= dead-letter-routing-key=out"), &[]);
}

#[test]
fn a_retry_that_comes_back_to_other_queues_too_is_a_warning() {
    let with = |wait: &str, key: &str| {
        format!(
            "topic in alternate-exchange=rest; fanout rest; queue strays; bind rest strays
            fanout retry; queue a dlx=retry; queue b; queue wait x-message-ttl=5 {wait}
            bind retry wait; bind in a order.*; bind in b {key}"
        )
    };
    let note = "Note: A retry loop of dead letters runs through a and wait.";
    finds(
        &with("dlx=in", "*.paid"),
        &[
            "Warning: b gets a message again at each retry of a: it comes back through in with order.paid.",
            note,
        ],
    );
    finds(&with("dlx=in", "user.*"), &[note]);
    finds(&with("dlx= dlk=a", "order.*"), &[note]);
}

#[test]
fn a_second_binding_to_a_hashing_exchange_has_no_buckets() {
    finds("x-consistent-hash x; queue a; queue b; bind x a 1; bind x b 1", &[]);
    finds(
        "x-consistent-hash x; queue a; bind x a 1; bind x a 5",
        &["Warning: a is bound to x a second time."],
    );
}

#[test]
fn the_delayed_plugin_is_named_with_its_traps() {
    let plugin = "Note: x needs the delayed message plugin.";
    let delayed = "queue q; bind x q; x-delayed-message x x-delayed-type=fanout";
    finds(delayed, &[plugin]);
    finds(
        &format!("{delayed} alternate-exchange=amq.fanout; bind amq.fanout q"),
        &["Warning: Every message that x delays also goes to amq.fanout at once.", plugin],
    );
    let mut scenario = Example::DelayedExchange.scenario();
    (scenario.rabbitmq, scenario.producers[0].mandatory) = (Version::V4_3, true);
    let traps = lint(Rc::new(scenario)).into_iter().filter_map(|it| match (it.severity(), it.issue) {
        (Severity::Warning, Issue::ExchangeTrap { trap, .. }) => Some(trap),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(traps),
        [
            ExchangeTrap::DelayedPlugin { has_release: false },
            ExchangeTrap::DelayedWithMandatory { producer: "by-plugin".into() }
        ]
    );
}
