//! One real program's socket, between its bytes and the broker's methods.
//!
//! What it answers to a mistake is what RabbitMQ 4.2 answered, as `tests/fixtures/rabbitmq-misuse.txt` records.

mod channels;
mod frames;
mod handshake;
mod heartbeats;
mod login;
mod outbox;

use std::{collections::VecDeque, mem};

use channels::Channels;
pub use channels::MOST_ASSEMBLY_BYTES;
pub use handshake::Rejection;
use heartbeats::Heartbeats;
pub use outbox::MOST_ANSWER_BYTES;
use outbox::Outbox;

use crate::{
    amqp::{
        ConnectionId, Millis, Reply, WireCause, WireFault,
        wire::{Capabilities, OFFERED, Transmission, Tuning},
    },
    sim::{Introduction, RemoteInput},
};

/// A client has this long from connecting to `connection.open`.
pub const HANDSHAKE_TIME: Millis = 10_000;
/// A client that has not logged in, or cannot be understood, waits this long for its socket to close. That
/// slows down the guessing of passwords.
const REFUSAL_DELAY: Millis = 3000;
/// The last word of a close is awaited this long, or for one heartbeat interval if that is shorter.
const CLOSING_TIME: Millis = 30_000;
/// This is the smallest `frame_max`, and the one that holds until the client has chosen.
const SMALLEST_FRAME_MAX: u32 = 8192;
/// An idle connection keeps no larger buffer than this.
const IDLE_BUFFER: usize = 64 * 1024;

/// The protocol on one socket: framing, the handshake, the assembly of content, heartbeats and closing.
///
/// It has no I/O and no clock. Bytes and the time go in; bytes, events and a deadline come out.
///
/// # How to call it
///
/// 1. Give it one thing: bytes from the socket with [`handle_bytes`](Self::handle_bytes), the time with
///    [`handle_timeout`](Self::handle_timeout) once the [`deadline`](Self::deadline) has come, or a change with
///    [`set_blocked`](Self::set_blocked) or [`written`](Self::written). The time never goes back.
/// 2. Call [`poll_event`](Self::poll_event) until it returns `None`, and deal with each event before the next
///    call, since how the next frame is read depends on the answer.
///    - Answer [`WireEvent::LogsIn`] with [`logged_in`](Self::logged_in). Nothing is read until then.
///    - Give a [`WireEvent::Input`] to the run, and pass each reply for this connection to [`send`](Self::send).
///      Replies that others cause may be passed at any time.
/// 3. Write [`output`](Self::output) to the socket, and say how much went with [`written`](Self::written).
/// 4. Read from the socket only while it [`wants_bytes`](Self::wants_bytes). That bounds its memory, apart from
///    the deliveries in its [`backlog`](Self::backlog).
/// 5. Close the socket once it [`is_finished`](Self::is_finished). However the socket ends, the run is owed a
///    [`RemoteInput::HangsUp`] if there is a [`connection`](Self::connection).
///
/// How the bytes are split over calls makes no difference, and no bytes make it panic.
pub struct WireConnection {
    state: State,
    now: Millis,
    /// The state ends at this time, if nothing has ended it before.
    gives_up_at: Option<Millis>,
    release: &'static str,
    id: Option<ConnectionId>,
    capabilities: Capabilities,
    tuning: Tuning,
    is_blocked: bool,
    heartbeats: Option<Heartbeats>,
    channels: Channels,
    input: Vec<u8>,
    /// So many bytes of the input have been dealt with.
    input_used: usize,
    events: VecDeque<WireEvent>,
    outbox: Outbox,
}

#[derive(derive_more::Debug, PartialEq)]
pub enum WireEvent {
    /// The caller checks the password, and fills in the introduction's `peer` and `has_right_password`.
    LogsIn {
        introduction: Introduction,
        #[debug(skip)]
        password: Vec<u8>,
    },
    Input(RemoteInput),
    /// The client has failed before any login, so the run never hears of it.
    Rejected(Rejection),
}

/// The states from `Starting` to `Running` have RabbitMQ's names, which its errors quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    AwaitingHeader,
    Starting,
    /// The caller has yet to say whether the password is right or, if it is wrong, to send the refusal.
    Securing,
    Tuning,
    Opening,
    Running,
    /// The broker has sent `connection.close` or `connection.close-ok`, and reads only those two.
    Closed,
    /// Nothing more is read, and the socket closes when the time is up.
    Deaf,
    /// Nothing more is read, and the socket closes as soon as all is written.
    Flushing,
    Finished,
}

impl WireConnection {
    /// Starts on a socket that has just been accepted. `release` is the version that the broker claims.
    pub fn new(now: Millis, release: &'static str) -> Self {
        Self {
            state: State::AwaitingHeader,
            now,
            gives_up_at: Some(now + HANDSHAKE_TIME),
            release,
            id: None,
            capabilities: Capabilities::default(),
            tuning: Tuning { frame_max: SMALLEST_FRAME_MAX, heartbeat: 0, ..OFFERED },
            is_blocked: false,
            heartbeats: None,
            channels: Channels::default(),
            input: Vec::new(),
            input_used: 0,
            events: VecDeque::new(),
            outbox: Outbox::default(),
        }
    }

    /// Returns what [`logged_in`](Self::logged_in) was told.
    pub fn connection(&self) -> Option<ConnectionId> {
        self.id
    }

    pub fn handle_bytes(&mut self, now: Millis, bytes: &[u8]) {
        self.now = now;
        if let Some(heartbeats) = &mut self.heartbeats {
            heartbeats.note_heard(now);
        }
        if !self.has_stopped_reading() {
            self.input.drain(..mem::take(&mut self.input_used));
            self.input.extend_from_slice(bytes);
        }
    }

    /// Reads on until there is something to tell, or until more bytes are needed.
    pub fn poll_event(&mut self) -> Option<WireEvent> {
        let input = mem::take(&mut self.input);
        while self.events.is_empty()
            && !self.is_paused()
            && !self.has_stopped_reading()
            && let Some(size) = self.read_next(&input[self.input_used..])
        {
            self.input_used += size;
        }
        self.input = input;
        if self.input_used == self.input.len() || self.has_stopped_reading() {
            self.input_used = 0;
            self.input.clear();
            self.input.shrink_to(2 * IDLE_BUFFER);
        }
        self.events.pop_front()
    }

    /// Tells whether bytes would be read now. If not, they are best left in the socket, which slows the client.
    pub fn wants_bytes(&self) -> bool {
        !self.is_paused() || self.has_stopped_reading()
    }

    fn is_paused(&self) -> bool {
        self.state == State::Securing
            || (self.is_blocked && self.state == State::Running)
            || self.outbox.has_too_many_answers()
    }

    fn has_stopped_reading(&self) -> bool {
        matches!(self.state, State::Deaf | State::Flushing | State::Finished)
    }

    /// While the memory alarm blocks the connection, nothing is read, and its silence does not count.
    pub fn set_blocked(&mut self, now: Millis, is_blocked: bool) {
        self.now = now;
        if mem::replace(&mut self.is_blocked, is_blocked) != is_blocked
            && let Some(heartbeats) = &mut self.heartbeats
        {
            heartbeats.listen(now, !is_blocked);
        }
    }

    /// Queues a method of the broker. It stays a shared message until the socket has room for it.
    pub fn send(&mut self, now: Millis, channel: u16, reply: Reply) {
        self.now = now;
        match (&reply, self.state) {
            (_, State::Closed | State::Flushing | State::Finished) => return,
            // It is the answer to the frame that could not be understood.
            (Reply::ConnectionClose(_), State::Deaf) => {}
            (_, State::Deaf) => return,
            (Reply::ConnectionClose(_) | Reply::ConnectionCloseOk, _) => {
                self.end(State::Closed, self.closing_time())
            }
            (Reply::ConnectionOpenOk, _) => (self.state, self.gives_up_at) = (State::Running, None),
            (Reply::ChannelClose(_), _) => self.channels.note_closing(channel),
            (Reply::ChannelCloseOk, _) => self.channels.remove(channel),
            _ => {}
        }
        if self.capabilities.understands(&reply) {
            self.say(channel, Transmission::Reply(reply));
        }
    }

    fn say(&mut self, channel: u16, said: Transmission) {
        if let Some(heartbeats) = &mut self.heartbeats {
            heartbeats.note_sent();
        }
        self.outbox.push(channel, said);
    }

    /// Returns the next bytes to write, which are none only if nothing waits.
    pub fn output(&mut self) -> &[u8] {
        self.outbox.bytes(self.tuning.frame_max)
    }

    /// Tells whether [`output`](Self::output) would return any bytes, without the work of encoding them.
    pub fn has_output(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// Notes that the socket has taken so many bytes of the [`output`](Self::output).
    pub fn written(&mut self, now: Millis, count: usize) {
        self.now = now;
        self.outbox.advance(count);
        // A client cannot answer a close before it has read all that was sent earlier.
        if self.state == State::Closed && count > 0 && self.outbox.has_messages() {
            self.gives_up_at = Some(now + self.closing_time());
        }
    }

    /// Estimates the bytes of the methods that wait to be encoded.
    pub fn backlog(&self) -> usize {
        self.outbox.backlog()
    }

    /// Returns how many bytes it holds of what the client has sent: whole frames, and parts of frames and messages.
    pub fn bytes_held(&self) -> usize {
        self.input.len() - self.input_used + self.channels.assembly_bytes()
    }

    /// Returns when [`handle_timeout`](Self::handle_timeout) is next due. An earlier call does no harm.
    pub fn deadline(&self) -> Option<Millis> {
        self.gives_up_at.into_iter().chain(self.heartbeats.as_ref().map(Heartbeats::deadline)).min()
    }

    pub fn handle_timeout(&mut self, now: Millis) {
        self.now = now;
        if self.gives_up_at.is_some_and(|time| time <= now) {
            if self.state != State::Closed && !self.has_stopped_reading() {
                self.fail(0, WireFault::new(WireCause::SlowHandshake, "").silent());
            }
            return self.finish();
        }
        let (Some(heartbeats), Some(connection)) = (&mut self.heartbeats, self.id) else { return };
        if let Some(silent_for) = heartbeats.fatal_silence(now) {
            self.events.push_back(WireEvent::Input(RemoteInput::FallsSilent { connection, silent_for }));
            self.finish();
        } else if heartbeats.is_beat_due(now) {
            self.outbox.add_heartbeat();
        }
    }

    /// Sends a heartbeat now, if the connection is open and nothing else waits. A write shows whether the socket lives.
    pub fn send_heartbeat(&mut self) {
        if self.state == State::Running {
            self.outbox.add_heartbeat();
        }
    }

    /// Tells whether the socket is to be closed now. Any event that is left is still worth taking.
    pub fn is_finished(&self) -> bool {
        self.state == State::Finished || (self.state == State::Flushing && self.outbox.is_empty())
    }

    /// Tells the run of a fault. Unless it is silent, the broker's answer closes the channel or the connection.
    fn fail(&mut self, channel: u16, mut fault: WireFault) {
        if self.state == State::Closed {
            return;
        }
        // RabbitMQ trusts a client with a reason only once it has tuned.
        fault.is_silent |= match self.state {
            State::Running => false,
            State::Opening => fault.cause == WireCause::Unreadable,
            _ => true,
        };
        if fault.is_silent {
            self.end(State::Deaf, REFUSAL_DELAY);
        }
        self.events.push_back(match self.id {
            Some(id) => WireEvent::Input(RemoteInput::Breaks(id.channel(channel), Box::new(fault))),
            None => WireEvent::Rejected(Rejection::Fault(fault)),
        });
    }

    fn closing_time(&self) -> Millis {
        match (self.state, self.tuning.heartbeat) {
            (State::Securing, _) => REFUSAL_DELAY,
            (_, 0) => CLOSING_TIME,
            (_, seconds) => CLOSING_TIME.min(Millis::from(seconds) * 1000),
        }
    }

    /// Goes to a state in which the broker has done with the connection, and stays in it for at most `span`.
    fn end(&mut self, state: State, span: Millis) {
        (self.state, self.gives_up_at) = (state, Some(self.now + span));
        (self.heartbeats, self.channels) = Default::default();
    }

    fn finish(&mut self) {
        self.end(State::Finished, 0);
        (self.gives_up_at, self.outbox) = Default::default();
    }
}
