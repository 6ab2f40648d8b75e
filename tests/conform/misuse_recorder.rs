//! Sends the cases of `misuse.rs` to the real broker, all at once, since each ends with a long wait.

use std::{
    fs,
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use amqp_lab::amqp::wire::split_frames;

use crate::{
    misuse::{Case, RECORDING, WATCHED_FOR, cases},
    node,
};

const BETWEEN_STEPS: Duration = Duration::from_millis(500);
/// Starting one after another keeps the broker quick enough to be timed.
const BETWEEN_CASES: Duration = Duration::from_millis(60);

/// Two runs must agree.
pub fn record() -> bool {
    let [first, second] = [(); 2].map(|()| play_all());
    let differing: Vec<_> = first.iter().zip(&second).filter(|(one, other)| one != other).collect();
    differing.iter().for_each(|(one, other)| eprintln!("The runs differ:\n{one}{other}"));
    if differing.is_empty() {
        fs::write(RECORDING, first.join("\n")).expect("the fixture is writable");
    }
    differing.is_empty()
}

fn play_all() -> Vec<String> {
    let start = |case| {
        thread::sleep(BETWEEN_CASES);
        thread::spawn(move || play(&case))
    };
    let players: Vec<_> = cases().into_iter().map(start).collect();
    players.into_iter().map(|player| player.join().expect("the case could be played")).collect()
}

fn play(case: &Case) -> String {
    let mut stream = TcpStream::connect(node::address("CONFORM_AMQP_PORT")).expect("the broker listens");
    let mut received = Vec::new();
    stream.write_all(&case.setup).expect("the socket is new");
    while split_frames(&received).count() < case.setup_answers {
        assert!(!read_for(&mut stream, BETWEEN_CASES, &mut received), "{}: the setup failed", case.name);
    }
    for (index, step) in case.steps.iter().enumerate() {
        if index > 0 {
            read_for(&mut stream, BETWEEN_STEPS, &mut received);
        }
        // The broker may have closed the socket by now.
        stream.write_all(step).ok();
    }
    let sent = Instant::now();
    let has_closed = read_for(&mut stream, Duration::from_millis(WATCHED_FOR), &mut received);
    case.transcript(&received, has_closed.then(|| sent.elapsed().as_millis() as u64))
}

/// Tells whether the socket has closed.
fn read_for(stream: &mut TcpStream, span: Duration, received: &mut Vec<u8>) -> bool {
    let (end, mut buffer) = (Instant::now() + span, [0; 4096]);
    while stream.set_read_timeout(Some(end.saturating_duration_since(Instant::now()))).is_ok() {
        match stream.read(&mut buffer) {
            Ok(count @ 1..) => received.extend(&buffer[..count]),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => break,
            _ => return true,
        }
    }
    false
}
