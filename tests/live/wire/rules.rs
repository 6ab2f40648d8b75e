//! What no recording shows: secrets, limits, heartbeats, and what the run is told.

use amqp_lab::{
    amqp::{
        Fault, Login, WireCause,
        wire::{HEARTBEAT, MAX_NESTING, Sender, decode_method, split_frames},
    },
    broker::{Ending, Fact},
    live::{MOST_ANSWER_BYTES, MOST_ASSEMBLY_BYTES, Rejection, WireConnection},
    sim::Event,
    text::{Language, broker::narrate},
};

use super::{harness::Harness, raw_frames::*};

pub fn connected(frame_max: u32, heartbeat: u16) -> Harness {
    let mut harness = Harness::new();
    harness.send(&connect(log_in(), tune_ok(2047, frame_max, heartbeat)));
    harness
}

impl Harness {
    fn ending(&self) -> Option<(&Fact, &Ending)> {
        self.events.iter().find_map(|event| match event {
            Event::Broker(fact @ Fact::ConnectionClosed { ending, .. }) => Some((fact, ending)),
            _ => None,
        })
    }

    fn cause(&self) -> Option<WireCause> {
        let Ending::Failed { fault, .. } = self.ending()?.1 else { return None };
        if let Fault::Wire(fault) = &**fault { Some(fault.cause) } else { None }
    }

    fn heartbeats(&self) -> usize {
        split_frames(&self.received).filter(|frame| frame.bytes() == HEARTBEAT).count()
    }
}

#[test]
fn no_password_reaches_the_log() {
    const SECRET: &str = "guest-swordfish";
    let properties = [
        text_entry("connection_name", format!("amqp://guest:{SECRET}@host/")),
        text_entry("address", [format!("guest:{SECRET}@host").as_bytes(), b"\xff"].concat()),
        text_entry("note", SECRET),
        [short("credentials"), b"F".into(), long(text_entry("old", "guest-tuna"))].concat(),
        [short("options"), b"F".into(), long(text_entry("password", SECRET))].concat(),
    ];
    let plain = format!("\0guest\0{SECRET}").into_bytes();
    let table = [text_entry("LOGIN", "guest"), text_entry("PASSWORD", SECRET)].concat();
    let update = method(0, 10, 70, &[&long(SECRET), &short("refresh")]);
    let afterwards = [
        update.clone(),
        [&update[..update.len() - 1], &[0]].concat(),
        method(0, 10, 70, &[&long(SECRET)]),
        method(1, 10, 11, &[&plain]),
        start_ok(&[], "PLAIN", &plain),
    ];
    for (mechanism, response) in [("PLAIN", &plain), ("AMQPLAIN", &table)] {
        for after in &afterwards {
            let mut harness = Harness::new();
            harness.send(&connect(
                start_ok(&properties.concat(), mechanism, response),
                tune_ok(1, FRAME_MAX, 0),
            ));
            let before = harness.log.len();
            assert_eq!((before, harness.send(after).log.len()), (4, 5));
            let logged = format!("{:?}", harness.log);
            // An error may quote bytes as numbers, and these are those of "guest-".
            assert!(!logged.contains("guest-") && !logged.contains("103,117,101,115,116,45"), "{logged}");
        }
    }
}

#[test]
fn the_length_of_a_password_does_not_show() {
    let logged = |password: &str| {
        let login = start_ok(&[], "PLAIN", format!("\0guest\0{password}").as_bytes());
        Harness::new().send(&[GREETING, &login].concat()).log.clone()
    };
    assert_eq!(logged("guest"), logged("guest, but far longer"));
}

#[test]
fn debugging_output_has_no_password() {
    let frame = start_ok(&[], "PLAIN", b"\0guest\0swordfish");
    let mut wire = WireConnection::new(0, "4.2.5");
    wire.handle_bytes(0, &[GREETING, &frame].concat());
    let shown = format!(
        "{:?} {:?} {:?}",
        wire.poll_event().unwrap(),
        decode_method(&frame[7..frame.len() - 1], Sender::Client).unwrap(),
        Login { password: "swordfish".into(), ..Login::guest() }
    );
    assert!(!shown.contains("swordfish") && !shown.contains("115, 119, 111"), "{shown}");
}

#[test]
fn a_failure_before_the_login_is_no_step() {
    let cases: [(&[u8], _); 3] = [
        (b"GET / HTTP/1.1", Rejection::Http),
        (b"AMQP\x03\x01\0\0", Rejection::OtherVersion),
        (
            &[GREETING, &start_ok(&[], "EXTERNAL", b"")].concat(),
            Rejection::UnknownMechanism("EXTERNAL".into()),
        ),
    ];
    for (bytes, why) in cases {
        let mut harness = Harness::new();
        harness.send(bytes).wait(3000);
        assert_eq!(
            (harness.rejections, harness.log.len(), harness.closed_at.is_some()),
            (vec![why], 0, true)
        );
    }
    assert_eq!(Harness::new().send(b"AMQP\x03\x01\0\0").received, GREETING);
}

#[test]
fn a_failure_after_the_login_is_told_with_its_reason() {
    let told = |harness: &Harness, language| {
        narrate(harness.ending().unwrap().0, harness.run.registry()).plain(language)
    };
    let mut harness = connected(FRAME_MAX, 0);
    harness.send(&[publish(1, "", "key"), qos(1)].concat());
    assert!(told(&harness, Language::English).contains("505 UNEXPECTED_FRAME"));
    assert!(told(&harness, Language::English).contains("two threads"));
    assert!(told(&harness, Language::Chinese).contains("两个线程"));

    let mut small = Harness::new();
    small.send(&[GREETING, &log_in(), &tune_ok(1, 4096, 0)].concat());
    assert!(
        told(&small, Language::English)
            .contains("frame_max = 4096 is lower than the minimum allowed value (8192)")
    );

    let mut slow = Harness::new();
    slow.send(&[GREETING, &log_in()].concat()).wait(20_000);
    assert_eq!((slow.cause(), slow.closed_at), (Some(WireCause::SlowHandshake), Some(10_000)));
    assert!(told(&slow, Language::English).contains("10 seconds"));
}

#[test]
fn heartbeats_go_both_ways_and_stay_out_of_the_log() {
    let mut harness = connected(FRAME_MAX, 10);
    let logged = harness.log.len();
    for _ in 0..10 {
        harness.wait(19_000).send(HEARTBEAT);
    }
    // There is one each 5 s but for the first, when the handshake had just been sent.
    assert_eq!((harness.log.len(), harness.heartbeats(), harness.closed_at), (logged, 37, None));
    harness.wait(1000).send(&qos(1)[..3]).wait(60_000);
    assert_eq!(harness.closed_at, Some(220_000));
    assert_eq!(harness.ending().unwrap().1, &Ending::MissedHeartbeats { seconds: 10, silent_for: 29_000 });
}

#[test]
fn a_blocked_connection_is_neither_read_nor_expected_to_speak() {
    let mut harness = connected(FRAME_MAX, 1);
    let logged = harness.log.len();
    harness.wire.set_blocked(0, true);
    harness.send(&qos(1)).wait(60_000);
    assert_eq!((harness.wire.wants_bytes(), harness.log.len(), harness.closed_at), (false, logged, None));
    assert!(harness.heartbeats() > 100);
    harness.wire.set_blocked(60_000, false);
    assert_eq!((harness.wait(0).log.len(), harness.wait(9000).closed_at), (logged + 1, Some(63_000)));
}

#[test]
fn close_ok_is_awaited_for_a_heartbeat_interval_or_half_a_minute() {
    for (heartbeat, waited) in [(5, 5000), (60, 30_000), (0, 30_000)] {
        assert_eq!(connected(FRAME_MAX, heartbeat).send(&open("/")).wait(100_000).closed_at, Some(waited));
    }
}

#[test]
fn unfinished_messages_take_bounded_memory() {
    let (mut harness, part) = (connected(FRAME_MAX, 0), vec![0; 131_000]);
    let mut most = 0;
    for channel in 2..8 {
        harness.send(
            &[open_channel(channel), publish(channel, "", ""), header(channel, 16 << 20, NO_PROPERTIES)]
                .concat(),
        );
        for _ in 0..128 {
            most = most.max(harness.send(&body(channel, &part)).wire.bytes_held());
        }
    }
    assert!((MOST_ASSEMBLY_BYTES - part.len() - 8..=MOST_ASSEMBLY_BYTES).contains(&most), "{most}");
    assert_eq!((harness.cause(), harness.wire.bytes_held()), (Some(WireCause::LabLimit), 0));

    let mut too_large = connected(FRAME_MAX, 0);
    too_large.send(&[publish(1, "", ""), header(1, 1 << 40, NO_PROPERTIES), body(1, &part)].concat());
    assert!(too_large.wire.bytes_held() < 100);
}

#[test]
fn tables_may_be_nested_up_to_the_limit() {
    let nested = |depth| (1..depth).fold(Vec::new(), |inner, _| [b"\x01aF".into(), long(inner)].concat());
    for send in [|table: &[u8]| declare(1, "q", table), |table: &[u8]| message("q", &headers(table), b"")] {
        let causes = [MAX_NESTING, MAX_NESTING + 1]
            .map(|depth| connected(FRAME_MAX, 0).send(&send(&nested(depth))).cause());
        assert_eq!(causes, [None, Some(WireCause::LabLimit)]);
    }
}

#[test]
fn a_backlog_is_encoded_only_as_the_socket_takes_it() {
    let (mut harness, body) = (connected(8192, 0), vec![7; 8000]);
    harness.send(&[declare(1, "q", &[]), consume(1, "q")].concat()).reads = false;
    let large = [
        publish(1, "", "q"),
        header(1, 8000 * 600, NO_PROPERTIES),
        super::raw_frames::body(1, &body).repeat(600),
    ];
    harness.send(&large.concat()).received.clear();
    assert!(harness.wire.backlog() > 8000 * 600);
    assert!(harness.wire.output().len() < 100_000);
    harness.reads = true;
    harness.settle();
    let parts = || split_frames(&harness.received).filter(|frame| frame.frame_type() == 3);
    assert_eq!(parts().map(|part| part.payload().len()).sum::<usize>(), 8000 * 600);
    assert_eq!((parts().map(|part| part.bytes().len()).max(), harness.wire.backlog()), (Some(8192), 0));
}

#[test]
fn a_client_that_reads_no_answers_is_not_read_either() {
    let (mut harness, returned) = (connected(FRAME_MAX, 0), message("nowhere", NO_PROPERTIES, &[0; 100_000]));
    harness.reads = false;
    let logged = harness.log.len();
    harness.send(&returned.repeat(100));
    assert!(
        !harness.wire.wants_bytes() && harness.wire.backlog() < MOST_ANSWER_BYTES + returned.len() + 1000
    );
    harness.reads = true;
    assert_eq!(harness.wait(0).log.len(), logged + 100);
}
