//! The Protocol view of a live run has the very bytes that crossed the socket.

use amqp_lab::{
    amqp::Millis,
    analysis::sequence::{Earlier, Party, Sequence},
    sim::{Action, Scenario, Simulation, Timeline, Traffic},
};

use super::{harness::Harness, misuse::cases, raw_frames::*, rules::connected};

fn replay(snapshot: Simulation, log: &[(Millis, Action)]) -> (Traffic, Timeline) {
    let mut timeline = Timeline::live(snapshot);
    log.iter().for_each(|(time, action)| timeline.append(*time, action.clone()));
    timeline.run_until(Millis::MAX, |_| false);
    (Traffic::of(&timeline), timeline)
}

fn shown(snapshot: Simulation, log: &[(Millis, Action)], from_client: bool) -> Bytes {
    let (traffic, _) = replay(snapshot, log);
    let passages = traffic.passages();
    passages.iter().filter(|it| it.is_from_client() == from_client).flat_map(|it| it.bytes()).collect()
}

fn fresh() -> Simulation {
    Simulation::live(Scenario::default())
}

#[test]
fn it_shows_all_that_the_server_wrote_and_nothing_else() {
    for case in cases() {
        let mut harness = Harness::new();
        harness.send(&case.setup).send(&case.steps.concat());
        if harness.wire.connection().is_some() {
            assert!(shown(fresh(), &harness.log, false) == harness.received, "{}", case.name);
        }
    }
}

#[test]
fn it_shows_the_frames_of_a_client_as_they_came() {
    let login = |password: &str| {
        let properties = [text_entry("product", "test"), capabilities()].concat();
        connect(
            start_ok(&properties, "PLAIN", format!("\0guest\0{password}").as_bytes()),
            tune_ok(9, 8192, 0),
        )
    };
    let reserved = method(2, 20, 10, &[&short("reserved")]);
    let split = [
        publish(2, "", "q"),
        header(2, 3, &headers(b"\x01aL\0\0\0\0\0\0\0\x01")),
        body(2, b"o"),
        body(2, b"ne"),
    ];
    let rest = [reserved, split.concat(), get(1, "missing"), close(1), close_ok(1), close(0)].concat();
    let mut harness = Harness::new();
    harness.send(&login("guest")).send(&rest);
    assert_eq!(shown(fresh(), &harness.log, true), [login("made-up-password"), rest].concat());
}

#[test]
fn a_run_from_a_late_snapshot_says_so_and_knows_the_frame_max() {
    let mut harness = connected(8192, 0);
    let (snapshot, logged, received) = (harness.run.clone(), harness.log.len(), harness.received.len());
    harness.send(
        &[publish(1, "", "nowhere"), header(1, 9000, NO_PROPERTIES), body(1, &[1; 4500]).repeat(2)].concat(),
    );
    assert_eq!(shown(snapshot.clone(), &harness.log[logged..], false), harness.received[received..]);

    let earlier = |(traffic, timeline)| Sequence::new(&traffic, &timeline, &Party::Everyone, 0).earlier;
    assert_eq!(earlier(replay(snapshot, &harness.log[logged..])), Earlier::BeforeSnapshot);
    assert_eq!(earlier(replay(fresh(), &harness.log)), Earlier::Nowhere);
}
