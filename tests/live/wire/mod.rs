//! `WireConnection`: against RabbitMQ's recorded answers, by its own rules, and on any bytes.

mod harness;
#[path = "../../conform/misuse.rs"]
mod misuse;
mod properties;
mod protocol_view;
#[path = "../../conform/raw_frames.rs"]
mod raw_frames;
mod rules;

use fastrand::Rng;
use harness::Harness;
use properties::{changed_conversation, check_connection, check_decoder};

#[test]
fn misuse_gets_the_answers_that_rabbitmq_gave() {
    let (recording, cases) = (std::fs::read_to_string(misuse::RECORDING).unwrap(), misuse::cases());
    let recorded: Vec<_> = recording.split("\n\n").collect();
    assert_eq!(recorded.len(), cases.len());
    let differs = |(case, recorded): (&misuse::Case, &str)| {
        let mut harness = Harness::new();
        harness.send(&case.setup);
        for (index, step) in case.steps.iter().enumerate() {
            harness.wait(if index == 0 { 0 } else { 500 }).send(step);
        }
        let sent = harness.now();
        harness.wait(misuse::WATCHED_FOR);
        let ours =
            case.transcript(&harness.received, harness.closed_at.map(|time| time.saturating_sub(sent)));
        // Erlang breaks the line of a long term in an error text, and the lab does not.
        let unbroken: String = recorded.split("\\n  ").map(str::trim_start).collect();
        (ours.trim_end() != unbroken.trim_end()).then(|| format!("RabbitMQ: {recorded}\nThe lab: {ours}"))
    };
    let differences: Vec<_> = cases.iter().zip(recorded).filter_map(differs).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn conversation(seed: u64) -> Vec<Vec<u8>> {
    let mut rng = Rng::with_seed(seed);
    changed_conversation(&Vec::from_iter((0..1 + 4 * rng.usize(..5)).map(|_| rng.u8(..))))
}

#[test]
fn any_bytes_have_the_same_effect_however_they_are_split() {
    let inputs = |seed| {
        let bytes = [raw_frames::GREETING, &conversation(seed).concat()].concat();
        check_connection(&bytes, 1 + seed as usize % 23)
    };
    let past_the_handshake = (0..600).map(inputs).filter(|inputs| *inputs > 4).count();
    assert!(past_the_handshake > 300, "only {past_the_handshake} got past the handshake");
}

#[test]
fn whatever_is_decoded_survives_a_round_trip() {
    let mut decoded = 0;
    for frames in (0..600).map(conversation) {
        let runs = (1..=3).flat_map(|length| frames.windows(length));
        decoded += runs.filter(|run| check_decoder(&run.concat())).count();
    }
    assert!(decoded > 2000, "only {decoded} were decoded");
}

#[test]
fn a_reserved_long_string_keeps_its_bytes() {
    assert!(check_decoder(&raw_frames::method(1, 20, 11, &[&raw_frames::long("filled in")])));
}
