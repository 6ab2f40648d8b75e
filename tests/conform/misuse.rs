//! Malformed, unusual and out-of-order frames, and how the answers to them are written down.
//!
//! `./dev conform record-misuse` sends them to RabbitMQ, and `tests/live` holds the lab to the same answers.

use amqp_lab::amqp::wire::{FrameKind, RawFrame, Sender, Transmission, decode_method, split_frames};

use super::raw_frames::*;

pub const RECORDING: &str = "tests/fixtures/rabbitmq-misuse.txt";
/// After the last step, the socket is watched for so many milliseconds.
pub const WATCHED_FOR: u64 = 13_000;

pub struct Case {
    pub name: String,
    /// This is sent first. Its answers are awaited, and left out of the recording.
    pub setup: Bytes,
    pub setup_answers: usize,
    /// The broker has time to answer between one and the next.
    pub steps: Vec<Bytes>,
}

#[derive(Default)]
struct Cases {
    all: Vec<Case>,
    stage: (&'static str, Bytes, usize),
}

impl Cases {
    fn stage(&mut self, name: &'static str, setup: Bytes, answers: usize) {
        self.stage = (name, setup, answers);
    }

    fn add(&mut self, name: &str, steps: impl Into<Vec<Bytes>>) {
        let (stage, setup, setup_answers) = self.stage.clone();
        self.all.push(Case { name: format!("{stage}: {name}"), setup, setup_answers, steps: steps.into() });
    }
}

pub fn cases() -> Vec<Case> {
    let (mut cases, usual) = (Cases::default(), || tune_ok(2047, FRAME_MAX, 0));
    cases.stage("at first", Bytes::new(), 0);
    greetings(&mut cases);
    cases.stage("starting", GREETING.into(), 1);
    logins(&mut cases);
    at_any_stage(&mut cases);
    cases.stage("tuning", [GREETING, &log_in()].concat(), 2);
    tunings(&mut cases);
    at_any_stage(&mut cases);
    cases.stage("opening", [GREETING, &log_in(), &usual()].concat(), 2);
    cases.add("an unknown virtual host", [open("nowhere"), close_ok(0)]);
    at_any_stage(&mut cases);
    cases.stage("running", connect(log_in(), usual()), 4);
    at_any_stage(&mut cases);
    methods(&mut cases);
    contents(&mut cases);
    closings(&mut cases);
    cases.stage("closing", [connect(log_in(), usual()), open("/")].concat(), 5);
    at_any_stage(&mut cases);
    cases.stage("with small limits", connect(log_in(), tune_ok(2, 8192, 0)), 4);
    limits(&mut cases);
    cases.stage("with a heartbeat of 1 s", connect(log_in(), tune_ok(2047, FRAME_MAX, 1)), 4);
    cases.add("silence", [qos(1)]);
    cases.stage("without capabilities", connect(start_ok(&[], "PLAIN", b"\0guest\0guest"), usual()), 4);
    cases.add("a consumer's queue is deleted", deleting("incapable"));
    cases.all
}

fn greetings(cases: &mut Cases) {
    let all: [(&str, &[u8]); 7] = [
        ("AMQP 0-9", b"AMQP\x01\x01\0\x09"),
        ("AMQP 0-8", b"AMQP\x01\x01\x08\0"),
        ("AMQP 0-9-2", b"AMQP\0\0\x09\x02"),
        ("HTTP", b"GET / HTTP/1.1\r\n\r\n"),
        ("TLS", b"\x16\x03\x01\x02\0\x01\0\x01"),
        ("other bytes", b"hello, broker"),
        ("half a header", b"AMQP"),
    ];
    all.into_iter().for_each(|(name, bytes)| cases.add(name, [bytes.into()]));
}

fn logins(cases: &mut Cases) {
    let login = |mechanism, response: &[u8]| start_ok(&capabilities(), mechanism, response);
    let table = |password| [text_entry("LOGIN", "guest"), text_entry("PASSWORD", password)].concat();
    cases.add("PLAIN with a wrong password", [login("PLAIN", b"\0guest\0wrong")]);
    cases.add("a wrong password, and close-ok", [login("PLAIN", b"\0guest\0wrong"), close_ok(0)]);
    cases.add("a wrong password without the capability", [start_ok(&[], "PLAIN", b"\0guest\0wrong")]);
    cases.add("PLAIN with an identity to act as", [login("PLAIN", b"guest\0guest\0guest")]);
    cases.add("PLAIN without a password", [login("PLAIN", b"\0guest")]);
    cases.add("AMQPLAIN", [login("AMQPLAIN", &table("guest"))]);
    cases.add("AMQPLAIN with a wrong password", [login("AMQPLAIN", &table("wrong"))]);
    cases.add("AMQPLAIN without a password", [login("AMQPLAIN", &text_entry("LOGIN", "guest"))]);
    cases.add("AMQPLAIN with no table", [login("AMQPLAIN", b"guest")]);
    cases.add("ANONYMOUS", [login("ANONYMOUS", b"")]);
    cases.add("EXTERNAL", [login("EXTERNAL", b"")]);
    cases.add("an unknown mechanism", [login("MAGIC", b"")]);
    cases.add("unreadable client properties", [start_ok(b"\x01a?", "PLAIN", b"\0guest\0guest")]);
}

fn tunings(cases: &mut Cases) {
    for frame_max in [0, 4096, 8191, 8192, FRAME_MAX + 1] {
        cases.add(&format!("frame_max {frame_max}"), [tune_ok(1, frame_max, 0), open("/")]);
    }
    for channel_max in [0, 2048] {
        cases.add(&format!("channel_max {channel_max}"), [tune_ok(channel_max, FRAME_MAX, 0), close_ok(0)]);
    }
}

fn with_wrong_end(mut frame: Bytes) -> Bytes {
    frame.pop();
    [frame, vec![7]].concat()
}

fn at_any_stage(cases: &mut Cases) {
    cases.add("a heartbeat", [frame(8, 0, &[])]);
    cases.add("a heartbeat on channel 1", [frame(8, 1, &[])]);
    cases.add("a heartbeat with a payload", [frame(8, 0, b"hi")]);
    cases.add("an unknown type of frame", [frame(9, 0, &[1, 2])]);
    cases.add("an unknown type of frame on channel 1", [frame(9, 1, b"text")]);
    cases.add("a frame with a wrong end", [with_wrong_end(qos(1))]);
    cases.add("a frame that is too large", [vec![1, 0, 1, 0, 2, 0, 1]]);
    cases.add("a second protocol header", [GREETING.into()]);
    cases.add("a body on channel 0", [body(0, b"some body")]);
    cases.add("basic.qos on channel 0", [qos(0)]);
    cases.add("basic.qos on channel 1", [qos(1)]);
    cases.add("connection.close", [close(0)]);
    cases.add("connection.close-ok", [close_ok(0)]);
    cases.add("connection.close cut short", [method(0, 10, 50, &[&[0, 200]])]);
    cases.add("connection.secure-ok", [method(0, 10, 21, &[&long("answer")])]);
    cases.add("connection.update-secret", [method(0, 10, 70, &[&long("token"), &short("refresh")])]);
    cases.add("an unknown method on channel 0", [method(0, 10, 99, &[])]);
}

fn deleting(queue: &str) -> [Bytes; 4] {
    [
        declare(1, queue, &[]),
        consume(1, queue),
        method(1, 50, 40, &[&[0, 0], &short(queue), &[1 << 2]]),
        qos(1),
    ]
}

fn methods(cases: &mut Cases) {
    cases.add("a second connection.start-ok", [log_in()]);
    cases.add("a second connection.tune-ok", [tune_ok(1, FRAME_MAX, 0)]);
    cases.add("a second connection.open", [open("/")]);
    cases.add("a second channel.open", [open_channel(1)]);
    cases.add("the highest channel number", [open_channel(u16::MAX), qos(u16::MAX)]);
    cases.add("reserved fields that are filled in", [method(2, 20, 10, &[&short("out of band")])]);
    cases.add("a method on a channel that is not open", [qos(2)]);
    cases.add("connection.close on channel 1", [method(1, 10, 50, &[&[0, 200], &short(""), &[0; 4]])]);
    cases.add("an unknown method", [method(1, 60, 99, &[])]);
    cases.add("a method frame of two bytes", [frame(1, 1, &[0, 60])]);
    cases.add("a method cut short", [method(1, 60, 80, &[&[1, 2, 3]])]);
    cases.add("a method with bytes to spare", [method(1, 90, 10, &[&[200; 100]])]);
    cases.add("a long frame with a wrong end", [with_wrong_end(body(1, &[200; 40]))]);
    cases.add(
        "a long frame of text with a wrong end",
        [with_wrong_end(body(1, b"more than sixteen letters"))],
    );
    cases.add("a long frame of small numbers with a wrong end", [with_wrong_end(body(1, &[1; 40]))]);
    cases.add("a long frame of large numbers with a wrong end", [with_wrong_end(body(1, &[130; 40]))]);
    cases.add("a declaration with a wrong end", [with_wrong_end(declare(1, "wrong-end", &[]))]);
    cases.add("a name that is not UTF-8", [method(1, 60, 70, &[&[0, 0], &short(b"\xff"), &[0]])]);
    cases.add("a value of an unknown type", [declare(1, "unknown-type", b"\x01a?")]);
    cases.add("a table cut short", [declare(1, "short-table", b"\x01aI\0")]);
    cases.add("a method that only a broker sends", [method(1, 60, 11, &[])]);
    cases.add("basic.cancel-ok", [method(1, 60, 31, &[&short("c")]), qos(1)]);
    cases.add("channel.flow-ok", [method(1, 20, 21, &[&[1]]), qos(1)]);
    cases.add("basic.credit", [method(1, 60, 200, &[&short("c"), &[0; 5]])]);
    cases.add("access.request", [method(1, 30, 10, &[&short("/data"), &[0b11110]])]);
    cases.add("a consumer's queue is deleted", deleting("capable"));
    let deliver = method(1, 60, 60, &[&short("c"), &[0; 9], &short(""), &short("")]);
    cases.add("basic.deliver", [deliver, content(1, NO_PROPERTIES, b"hi")]);
}

fn contents(cases: &mut Cases) {
    let (begin, announce) =
        (|channel| publish(channel, "", "nowhere"), |channel, size| header(channel, size, NO_PROPERTIES));
    let returned = |properties: &[u8]| [message("nowhere", properties, b"hi")];
    cases.add("a header without a method", [announce(1, 2)]);
    cases.add("a body without a method", [body(1, b"hi")]);
    cases.add("a body on a channel that is not open", [body(2, b"hi")]);
    cases.add("a body without a header", [begin(1), body(1, b"hi")]);
    cases.add("a method instead of a header", [begin(1), qos(1)]);
    cases.add("a method instead of a body", [begin(1), announce(1, 2), qos(1)]);
    cases.add("a second header", [begin(1), announce(1, 2), announce(1, 2)]);
    cases.add("a header of another class", [begin(1), frame(2, 1, &[&[0, 50], &[0; 12][..]].concat())]);
    cases.add("a header with a weight", [begin(1), frame(2, 1, &[&[0, 60, 0, 1], &[0; 10][..]].concat())]);
    cases.add("a header cut short", [begin(1), frame(2, 1, &[0, 60, 0, 0])]);
    cases.add("a body that runs over", [begin(1), announce(1, 1), body(1, b"hi"), qos(1)]);
    cases.add("a body after an empty message", [begin(1), announce(1, 0), body(1, b"")]);
    cases.add(
        "empty body frames",
        [[begin(1), announce(1, 2), body(1, b""), body(1, b"h"), body(1, b"i")].concat()],
    );
    cases.add("a heartbeat inside a message", [[begin(1), frame(8, 0, &[]), announce(1, 0)].concat()]);
    cases.add("a message on a channel that is not open", [begin(2), content(2, NO_PROPERTIES, b"hi")]);
    let begun =
        [open_channel(2), begin(1), begin(2), announce(2, 2), announce(1, 3), body(1, b"o"), body(2, b"t")];
    cases.add("messages on two channels at once", [begun.concat(), body(2, b"w"), body(1, b"ne")]);
    cases.add("a header without flags", returned(&[]));
    cases.add("properties cut short", returned(&[0x80, 0]));
    cases.add("properties with bytes to spare", returned(&[0, 0, 1]));
    cases.add("a header value of an unknown type", returned(&headers(b"\x01a?")));
    cases.add(
        "a flag that stands for no property",
        [[declare(1, "flag", &[]), message("flag", &[0, 2], b""), qos(1)].concat()],
    );
    cases.add(
        "a header that is not a number",
        returned(&headers(&[b"\x01ad", &f64::NAN.to_be_bytes()[..]].concat())),
    );
    cases.add(
        "a header that is infinite",
        returned(&headers(&[b"\x01af", &f32::INFINITY.to_be_bytes()[..]].concat())),
    );

    let binary =
        [&[0x24, 0x80][..], &long(text_entry(b"\xfe", "v")), &short([0xff; 255]), &short(b"\0\x80\\x80")]
            .concat();
    cases.add(
        "properties that are not UTF-8",
        [declare(1, "binary", &[]), message("binary", &binary, b"hi"), get(1, "binary")],
    );
    cases.add("a routing key that is not UTF-8", [message(b"a\xff", NO_PROPERTIES, b"hi")]);
    for wanted in ["first", "last"] {
        let (queue, name) = (format!("repeated-{wanted}"), format!("{wanted}-wanted"));
        let bind = method(
            1,
            50,
            20,
            &[&[0, 0], &short(&queue), &short("amq.headers"), &[0, 0], &long(text_entry(&name, wanted))],
        );
        let twice = headers(&[text_entry(&name, "first"), text_entry(&name, "last")].concat());
        let steps = [
            declare(1, &queue, &[]),
            bind,
            [publish(1, "amq.headers", ""), content(1, &twice, b"")].concat(),
            get(1, &queue),
        ];
        cases.add(&format!("a repeated header, whose {wanted} value is wanted"), steps);
    }
    let too_large = message("nowhere", NO_PROPERTIES, &vec![b'x'; 16 * 1024 * 1024 + 1]);
    cases.add("a message of more than 16 MiB", [too_large, close_ok(1), open_channel(1)]);
    cases.add(
        "a body size that is never reached",
        [[begin(1), announce(1, u64::MAX), body(1, b"hi")].concat()],
    );
}

fn closings(cases: &mut Cases) {
    let fails = || get(1, "missing");
    cases.add("channel.close-ok unasked", [close_ok(1)]);
    cases.add("channel.close-ok on a channel that is not open", [close_ok(2)]);
    cases.add("a second channel.close", [close(1), close(1)]);
    cases.add("a channel is closed and opened again", [close(1), open_channel(1), qos(1)]);
    cases.add(
        "methods on a failed channel",
        [fails(), qos(1), message("nowhere", NO_PROPERTIES, b"hi"), method(1, 60, 11, &[])],
    );
    cases.add("a stray body on a failed channel", [fails(), body(1, b"hi")]);
    cases.add("a failed channel is opened before close-ok", [fails(), open_channel(1)]);
    cases.add("a failed channel is opened after close-ok", [fails(), close_ok(1), open_channel(1), qos(1)]);
    cases.add("a method after close-ok", [fails(), close_ok(1), qos(1)]);
    cases.add("closes of a channel cross", [fails(), close(1), close_ok(1), open_channel(1)]);
    cases.add("connection.close inside a message", [publish(1, "", "nowhere"), close(0)]);
    cases.add("methods after connection.close", [close(0), qos(1), close(0)]);
}

fn limits(cases: &mut Cases) {
    cases.add("a channel number above channel_max", [open_channel(7)]);
    cases.add("one channel too many", [open_channel(2), open_channel(3)]);
    cases.add("a closed channel makes room", [open_channel(2), close(2), open_channel(3)]);
    for size in [8184, 8192, 8193] {
        let frames =
            [publish(1, "", "nowhere"), header(1, size as u64, NO_PROPERTIES), body(1, &vec![b'x'; size])];
        cases.add(&format!("a payload of {size} bytes"), [frames.concat()]);
    }
    let large = headers(&text_entry("large", [b'x'; 9000]));
    cases.add("headers that are larger than a frame", [message("nowhere", &large, b"")]);
}

impl Case {
    /// Writes down what the broker sent, and how many milliseconds after the last step it closed the socket.
    pub fn transcript(&self, received: &[u8], closed_after: Option<u64>) -> String {
        let mut lines: Vec<_> = split_frames(received).skip(self.setup_answers).map(describe).collect();
        lines.dedup_by(|later, earlier| later == earlier && later == "heartbeats");
        let end = match closed_after {
            Some(..1500) => "closes at once",
            Some(..6000) => "closes after about 3 s",
            Some(_) => "closes after about 10 s",
            None => "stays open",
        };
        let lines = lines.iter().map(String::as_str).chain([end]);
        lines.fold(format!("{}\n", self.name), |text, line| format!("{text}  {line}\n"))
    }
}

fn describe(frame: RawFrame) -> String {
    let what = match frame.kind() {
        None if frame.frame_type() == 8 => return "heartbeats".into(),
        None => return frame.bytes().escape_ascii().to_string(),
        Some(FrameKind::Method) => {
            match decode_method(frame.payload(), Sender::Broker).expect("the broker is sound") {
                // The lab says who it is.
                said @ Transmission::Start { .. } => said.name().into(),
                said => {
                    let fields = said.label(frame).fields;
                    let arguments = fields[5..fields.len() - 1].iter().map(|it| match it.kind {
                        "shortstr" => format!(" {}=\"{}\"", it.name, it.bytes[1..].escape_ascii()),
                        _ => format!(" {}={}", it.name, it.value),
                    });
                    [said.name().into()].into_iter().chain(arguments).collect()
                }
            }
        }
        Some(FrameKind::Body) if frame.payload().len() > 16 => {
            format!("body of {} bytes", frame.payload().len())
        }
        Some(FrameKind::Body) => format!("body {}", frame.payload().escape_ascii()),
        Some(_) => format!("header {}", frame.payload().escape_ascii()),
    };
    format!("{} {what}", frame.channel())
}
