//! The programs' sockets: what each says goes to the run, and the run's replies come back.

use std::{collections::BTreeMap, mem, net::SocketAddr, rc::Rc};

use super::{Notice, Server};
use crate::{
    amqp::{ChannelId, Closure, ConnectionId, Fault, Millis, Name, Reply},
    live::{WireConnection, WireEvent},
    sim::{Introduction, RemoteInput},
};

/// Those that are still in the handshake, or are closing, count too.
pub const MOST_CONNECTIONS: usize = 1000;
/// All connections together may be in the middle of sending so much. The memory alarm counts only whole messages.
pub const MOST_BYTES_HELD: usize = 256 << 20;
/// Only a write shows that a program which is not being read has died, so a blocked one gets a heartbeat this often.
const PROBE_INTERVAL: Millis = 1000;
/// A program that has closed its half of the socket has this long to read what is left.
const TIME_TO_READ_THE_REST: Millis = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SocketId(u64);

/// What a socket waits for before its next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub reads: bool,
    pub writes: bool,
    pub deadline: Option<Millis>,
}

#[derive(Default)]
pub(super) struct Programs {
    all: BTreeMap<SocketId, Box<Program>>,
    /// It has those that the run has been told of, until they hang up.
    by_connection: BTreeMap<ConnectionId, SocketId>,
    changed: Vec<SocketId>,
    last_socket: u64,
    bytes_held: usize,
}

struct Program {
    wire: WireConnection,
    peer: SocketAddr,
    phase: Phase,
    /// It has one for as long as the memory alarm blocks it.
    next_probe: Option<Millis>,
    /// This is its share of [`Programs::bytes_held`].
    bytes_held: usize,
    /// Its last turn stopped short, so it may hold bytes that have to be dealt with before more are read.
    is_paused: bool,
    is_changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Open,
    /// A write has failed. What the program had sent before it died is still read.
    OnlyReading,
    /// The program has hung up, and may still be reading until this time.
    OnlyWriting(Millis),
    Closed,
}

impl Program {
    fn is_heard(&self) -> bool {
        matches!(self.phase, Phase::Open | Phase::OnlyReading)
    }

    fn is_done(&self, now: Millis) -> bool {
        match self.phase {
            Phase::Open => self.wire.is_finished(),
            Phase::OnlyReading => self.wire.is_finished() || !self.wire.wants_bytes(),
            Phase::OnlyWriting(until) => until <= now || !self.wire.has_output(),
            Phase::Closed => true,
        }
    }

    fn set_blocked(&mut self, now: Millis, is_blocked: bool) {
        self.wire.set_blocked(now, is_blocked);
        self.next_probe = is_blocked.then_some(now + PROBE_INTERVAL);
    }

    fn handle_timeout(&mut self, now: Millis) {
        self.wire.handle_timeout(now);
        if self.next_probe.is_some_and(|time| time <= now) {
            self.wire.send_heartbeat();
            self.next_probe = Some(now + PROBE_INTERVAL);
        }
    }
}

impl Programs {
    fn get(&mut self, socket: SocketId) -> &mut Program {
        self.all.get_mut(&socket).expect("a socket is not used once it is removed")
    }

    /// Returns the program, and has its socket given a turn.
    fn change(&mut self, socket: SocketId) -> &mut Program {
        let program = self.all.get_mut(&socket).expect("a socket is not used once it is removed");
        if !mem::replace(&mut program.is_changed, true) {
            self.changed.push(socket);
        }
        program
    }

    pub fn send(&mut self, now: Millis, channel: ChannelId, reply: Reply) {
        let Some(&socket) = self.by_connection.get(&channel.connection) else { return };
        let program = self.change(socket);
        match reply {
            Reply::ConnectionBlocked { .. } => program.set_blocked(now, true),
            Reply::ConnectionUnblocked | Reply::ConnectionClose(_) => program.set_blocked(now, false),
            _ => {}
        }
        program.wire.send(now, channel.number, reply);
    }
}

impl Server {
    /// Returns nothing if there is no room, and the socket is then to be closed.
    pub fn accept(&mut self, now: Millis, peer: SocketAddr) -> Option<SocketId> {
        if self.socket_count() >= MOST_CONNECTIONS {
            self.journal.note_error(now, Notice::TooManyConnections(peer));
            return None;
        }
        let wire = WireConnection::new(now, self.simulation.scenario().rabbitmq.profile().release);
        let program = Program {
            wire,
            peer,
            phase: Phase::Open,
            next_probe: None,
            bytes_held: 0,
            is_paused: false,
            is_changed: false,
        };
        self.programs.last_socket += 1;
        let socket = SocketId(self.programs.last_socket);
        self.programs.all.insert(socket, Box::new(program));
        Some(socket)
    }

    pub fn remove(&mut self, now: Millis, socket: SocketId) {
        self.advance_to(now);
        self.hang_up(now, socket, Phase::Closed);
        self.programs.bytes_held -= self.programs.get(socket).bytes_held;
        self.programs.all.remove(&socket);
        self.programs.changed.retain(|other| *other != socket);
    }

    pub fn socket_count(&self) -> usize {
        self.programs.all.len()
    }

    /// Returns a socket that is due a turn because of something that the broker did.
    pub fn next_changed(&mut self) -> Option<SocketId> {
        let socket = self.programs.changed.pop()?;
        self.programs.get(socket).is_changed = false;
        Some(socket)
    }

    /// Does all that the socket has been waiting for, and then what these bytes ask.
    pub fn handle_bytes(&mut self, now: Millis, socket: SocketId, bytes: &[u8]) {
        self.advance_to(now);
        let program = self.programs.get(socket);
        if !program.is_heard() {
            return;
        }
        if !bytes.is_empty() {
            program.wire.handle_bytes(now, bytes);
        }
        self.take_events(now, socket);
        self.programs.get(socket).handle_timeout(now);
        self.take_events(now, socket);
        let program = self.programs.get(socket);
        program.is_paused = !program.wire.wants_bytes();
        self.limit_bytes_held(now, socket);
    }

    /// Notes that a read has found the end of the socket, or has failed. Half a frame is dropped.
    pub fn handle_end(&mut self, now: Millis, socket: SocketId) {
        self.handle_bytes(now, socket, &[]);
        let can_write = self.programs.get(socket).phase == Phase::Open;
        let phase = if can_write { Phase::OnlyWriting(now + TIME_TO_READ_THE_REST) } else { Phase::Closed };
        self.hang_up(now, socket, phase);
    }

    pub fn handle_write_failure(&mut self, socket: SocketId) {
        let program = self.programs.get(socket);
        program.phase = if program.is_heard() { Phase::OnlyReading } else { Phase::Closed };
    }

    /// Returns the next bytes to write. There may be more once these are [`written`](Self::written).
    pub fn output(&mut self, socket: SocketId) -> &[u8] {
        let program = self.programs.get(socket);
        if matches!(program.phase, Phase::Open | Phase::OnlyWriting(_)) { program.wire.output() } else { &[] }
    }

    pub fn written(&mut self, now: Millis, socket: SocketId, count: usize) {
        let Program { wire, is_paused, .. } = self.programs.get(socket);
        wire.written(now, count);
        let caught_up = wire.connection().filter(|_| !wire.has_output());
        if *is_paused && wire.wants_bytes() {
            self.programs.change(socket);
        }
        if let Some(connection) = caught_up.filter(|it| self.simulation.broker().awaits_catching_up(*it)) {
            self.advance_to(now);
            self.take_remote(now, RemoteInput::CatchesUp(connection));
        }
    }

    /// Returns nothing once the socket is to be closed.
    pub fn needs(&mut self, now: Millis, socket: SocketId) -> Option<Needs> {
        if self.programs.get(socket).is_done(now) {
            self.advance_to(now);
            self.hang_up(now, socket, Phase::Closed);
            return None;
        }
        let Program { wire, phase, next_probe, is_paused, .. } = self.programs.get(socket);
        Some(match *phase {
            Phase::OnlyWriting(until) => Needs { reads: false, writes: true, deadline: Some(until) },
            phase => Needs {
                reads: !*is_paused,
                writes: phase == Phase::Open && wire.has_output(),
                deadline: wire.deadline().into_iter().chain(*next_probe).min(),
            },
        })
    }

    /// Closes every connection as RabbitMQ does when it stops.
    pub fn shut_down(&mut self, now: Millis) {
        self.advance_to(now);
        // The run would tell of each as lost.
        self.journal.is_quiet = true;
        for socket in Vec::from_iter(self.programs.all.keys().copied()) {
            let connection = self.programs.get(socket).wire.connection();
            if let Some(connection) = connection.filter(|it| self.simulation.broker().is_connected(*it)) {
                let close = Fault::Forced(Closure::Shutdown).close((0, 0));
                self.programs.send(now, connection.channel(0), Reply::ConnectionClose(close));
            } else {
                self.cut_off(now, socket);
            }
        }
    }

    /// Closes the socket of a connection that the broker has dropped.
    pub(super) fn drop_connection(&mut self, now: Millis, connection: ConnectionId) {
        if let Some(&socket) = self.programs.by_connection.get(&connection) {
            self.cut_off(now, socket);
        }
    }

    fn cut_off(&mut self, now: Millis, socket: SocketId) {
        self.programs.change(socket);
        self.hang_up(now, socket, Phase::Closed);
    }

    /// Tells the run that the program has gone, unless it has been told.
    fn hang_up(&mut self, now: Millis, socket: SocketId, phase: Phase) {
        let program = self.programs.get(socket);
        program.phase = phase;
        if let Some(connection) = program.wire.connection()
            && self.programs.by_connection.remove(&connection).is_some()
        {
            self.take_remote(now, RemoteInput::HangsUp(connection));
        }
    }

    fn take_events(&mut self, now: Millis, socket: SocketId) {
        while let Some(event) = self.programs.get(socket).wire.poll_event() {
            match event {
                WireEvent::Input(input) => self.take_remote(now, input),
                WireEvent::LogsIn { introduction, password } => {
                    self.log_in(now, socket, introduction, &password)
                }
                WireEvent::Rejected(why) => {
                    self.journal.note_error(now, Notice::Rejected(self.programs.get(socket).peer, why))
                }
            }
        }
    }

    fn log_in(&mut self, now: Millis, socket: SocketId, mut introduction: Introduction, password: &[u8]) {
        let (peer, user) = (self.programs.get(socket).peer, introduction.user.clone());
        let checked = self.accounts.check(self.simulation.broker(), peer.ip(), &user, password);
        if let Err(why) = checked {
            self.journal.note_error(now, Notice::LoginRefused { peer, user, why });
        }
        introduction.peer = Name::clipped(&peer.to_string());
        introduction.has_right_password = checked.is_ok();
        let connection = self.simulation.registry().next_connection();
        self.programs.by_connection.insert(connection, socket);
        self.programs.get(socket).wire.logged_in(now, connection, checked.is_ok());
        self.take_remote(now, RemoteInput::Connects(Rc::new(introduction)));
    }

    /// Past the limit, whoever holds more than an equal share and adds to it has to go.
    fn limit_bytes_held(&mut self, now: Millis, socket: SocketId) {
        let program = self.programs.get(socket);
        let (peer, held) = (program.peer, program.wire.bytes_held());
        let before = mem::replace(&mut program.bytes_held, held);
        self.programs.bytes_held = self.programs.bytes_held - before + held;
        // Each connection that the alarm blocks has left one whole message with the broker.
        let unread = 1000 * self.simulation.broker().memory().waiting;
        if self.programs.bytes_held + unread > MOST_BYTES_HELD
            && held > before.max(MOST_BYTES_HELD / MOST_CONNECTIONS)
        {
            self.journal.note_error(now, Notice::HoldsTooMuch(peer));
            self.cut_off(now, socket);
        }
    }
}
