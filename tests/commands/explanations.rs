//! `amqp-lab script --explain` gives the cause of an outcome that people do not expect.

use crate::call;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/fixtures/scripts/{name}.jsonl")).unwrap()
}

fn explained(script: &str) -> String {
    call("script", &["-", "--explain"], script).printed()
}

#[track_caller]
fn assert_says(script: &str, sentence: &str) {
    let said = explained(script);
    assert!(said.contains(sentence), "{said}");
}

#[track_caller]
fn assert_never_says(script: &str, words: &str) {
    let said = explained(script);
    assert!(!said.contains(words), "{said}");
}

#[test]
fn a_requeued_message_goes_ahead_of_those_that_wait() {
    let classic = fixture("why-requeue-head");
    assert_says(&classic, "It returns to its old place, ahead of message 2.");
    let quorum = |arguments: &str| {
        classic.replace(
            r#""durable":true"#,
            &format!(r#""durable":true,"arguments":{{"x-queue-type":"quorum"{arguments}}}"#),
        )
    };
    assert_says(&quorum(""), "It goes ahead of message 2: a quorum queue delivers first what has come back.");
    assert_never_says(&quorum(r#","x-delivery-limit":-1"#), "ahead of");
    assert_never_says(&quorum(r#","x-delivery-limit":0"#), "ahead of");
}

#[test]
fn priority_sorts_only_what_waits() {
    let script = fixture("why-priority");
    assert_says(&script, "priority sorts only what waits, and nothing does.");
    let unread: Vec<_> = script.lines().filter(|it| !it.contains(r#""do":"basic.consume""#)).collect();
    assert_says(&unread.join("\n"), "Its priority puts it ahead of 1 waiting message.");
    assert_says(&script.replace(r#""x-max-priority":9"#, ""), "the queue has no x-max-priority.");
}

#[test]
fn a_message_that_expires_late_says_what_held_it_up() {
    let script = fixture("why-ttl-late");
    assert_says(&script, "Message 1 expires: it is at the head of hold");
    assert_says(&script, "Message 2 expires only now: it was overdue, but stood behind message 1");
    assert_never_says(&script.replace(r#""expiration":"100""#, r#""expiration":"1200""#), "overdue");
    assert_says(
        r#"{"on":"c/1","do":"queue.declare","queue":"q","arguments":{"x-message-ttl":10}}
        {"on":"c/1","do":"basic.publish","routing_key":"q"}
        {"on":"c/1","do":"basic.get","queue":"q"}
        {"do":"wait","ms":20}
        {"on":"c/1","do":"basic.reject","delivery_tag":1,"requeue":true}"#,
        "its TTL ran out while a consumer held it.",
    );
}

#[test]
fn a_header_that_is_not_compared_is_named() {
    let script = fixture("why-x-header");
    assert_says(
        &script,
        "x-tier is not compared, as it begins with x-, so the binding to vip matches everything.",
    );
    assert_says(&script.replace(r#""all""#, r#""any""#), "so the binding to vip matches nothing.");
    assert_never_says(&script.replace(r#""all""#, r#""all-with-x""#), "not compared");
}

#[test]
fn a_published_history_of_deaths_is_replaced() {
    let said = explained(&fixture("why-xdeath-reset"));
    let replaced: Vec<_> =
        said.lines().filter(|it| it.contains("is replaced, so the count starts again")).collect();
    assert!(matches!(replaced[..], [line] if line.contains("Message 2 expires")), "{said}");
}

#[test]
fn declaring_again_renews_only_a_classic_queue() {
    let script = fixture("why-quorum-expires");
    assert_says(&script, "its x-expires runs on: declaring a quorum queue again does not renew it.");
    assert_says(&script, "It takes message 1 with it. Declaring a quorum queue again does not renew it");
    assert_says(&script.replace("quorum", "classic"), "declaring it only starts its x-expires again.");
}

#[test]
fn an_alternate_is_not_tried_once_a_binding_has_matched() {
    let script = fixture("why-alternate-skipped");
    assert_says(&script, "A binding of front matched, so its alternate exchange spare is not tried");
    assert_never_says(&script.replace(r##""routing_key":"#""##, r#""routing_key":"z""#), "not tried");
}

#[test]
fn an_error_that_ends_in_a_full_stop_gets_no_second() {
    assert_says(&fixture("double-full-stop"), "of the original declaration. An exclusive queue");
}

#[test]
fn a_dead_letter_key_is_said_to_need_an_exchange() {
    assert_says(
        r#"{"on":"c/1","do":"queue.declare","queue":"q","arguments":{"x-dead-letter-routing-key":"k"}}"#,
        "A dead-letter key needs an exchange. Set x-dead-letter-exchange as well",
    );
}
