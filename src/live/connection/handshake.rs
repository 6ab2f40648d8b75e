//! The protocol header, and the methods on channel 0: opening the connection and closing it.

use super::{
    Heartbeats, REFUSAL_DELAY, SMALLEST_FRAME_MAX, State, WireConnection, WireEvent, login::Credentials,
};
use crate::amqp::{
    ConnectionId, Millis, Name, Reply, Request, Table, WireCause, WireFault,
    secret::{Keep, hide_in_text},
    wire::{
        Capabilities, FRAME_MAX, OFFERED, PASSWORD_PLACEHOLDER, PROTOCOL_HEADER, Transmission, Tuning,
        start_of_live_server,
    },
};

/// RabbitMQ answers a header that it does not know with that of AMQP 1.0, its newest protocol.
const HEADER_OF_1_0: &[u8] = b"AMQP\x03\x01\0\0";

/// Why a client did not get as far as a login.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    Http,
    Tls,
    /// It speaks another version of AMQP.
    OtherVersion,
    NotAmqp,
    UnknownMechanism(Name),
    /// The response does not have the form of this mechanism.
    UnreadableLogin(Name),
    Fault(WireFault),
}

impl WireConnection {
    pub(super) fn on_protocol_header(&mut self, header: &[u8; 8]) {
        let (why, answer) = match header {
            // The second is that of AMQP 0-9, which differs in nothing that is used.
            b"AMQP\0\0\x09\x01" | b"AMQP\x01\x01\0\x09" => {
                self.state = State::Starting;
                return self.say(0, start_of_live_server(self.release));
            }
            // RabbitMQ would go on in 1.0. A server that cannot has to name what it speaks.
            [b'A', b'M', b'Q', b'P', _, 1, 0, 0] => (Rejection::OtherVersion, PROTOCOL_HEADER),
            [b'A', b'M', b'Q', b'P', 0, 0, 9..=255, _] => (Rejection::OtherVersion, PROTOCOL_HEADER),
            [b'A', b'M', b'Q', b'P', ..] => (Rejection::OtherVersion, HEADER_OF_1_0),
            [b'G', b'E', b'T', b' ', ..] => (Rejection::Http, HEADER_OF_1_0),
            [0x16, 0x03, _, _, _, 0x01, ..] => (Rejection::Tls, HEADER_OF_1_0),
            _ => (Rejection::NotAmqp, HEADER_OF_1_0),
        };
        self.outbox.add_bytes(answer);
        self.end(State::Flushing, REFUSAL_DELAY);
        self.events.push_back(WireEvent::Rejected(why));
    }

    pub(super) fn on_connection_method(&mut self, said: Transmission, frame: &[u8]) {
        match (self.state, &said) {
            (State::Starting, Transmission::StartOk { properties, mechanism, response, locale }) => {
                self.on_start_ok(properties, mechanism, response, locale)
            }
            (State::Tuning, &Transmission::TuneOk(tuning)) => {
                self.pass_on(0, said, frame);
                self.on_tune_ok(tuning);
            }
            (State::Opening, Transmission::Request(Request::ConnectionOpen(_)))
            | (State::Running, Transmission::Request(Request::ConnectionClose(_))) => {
                self.pass_on(0, said, frame)
            }
            (State::Running, Transmission::UpdateSecret { reason, .. }) => {
                let reason = Name::clipped(&hide_in_text(reason, Keep::Nothing));
                let said =
                    Transmission::UpdateSecret { secret: PASSWORD_PLACEHOLDER.as_bytes().into(), reason };
                let mut frame = Vec::new();
                said.encode(0, FRAME_MAX, &mut frame);
                self.pass_on(0, said, &frame);
            }
            // Both sides have closed at once.
            (State::Closed, Transmission::Request(Request::ConnectionClose(_))) => {
                self.say(0, Transmission::Reply(Reply::ConnectionCloseOk));
                self.pass_on(0, said, frame);
            }
            (State::Closed, Transmission::ConnectionCloseOk) => {
                self.pass_on(0, said, frame);
                self.end(State::Flushing, REFUSAL_DELAY);
            }
            _ => self.refuse_on_connection(said.ids()),
        }
    }

    pub(super) fn refuse_on_connection(&mut self, ids: (u16, u16)) {
        let detail = format!("unexpected method in connection state {:?}", self.state).to_lowercase();
        self.fail(0, WireFault::new(WireCause::UnexpectedMethod, detail).blaming(ids));
    }

    fn on_start_ok(&mut self, properties: &Table, mechanism: &Name, response: &[u8], locale: &Name) {
        let event = match Credentials::read(mechanism, response) {
            Ok(credentials) => {
                (self.state, self.capabilities) = (State::Securing, Capabilities::of(properties));
                let introduction = credentials.introduce(properties, mechanism.clone(), locale.clone());
                WireEvent::LogsIn { introduction, password: credentials.password }
            }
            Err(why) => {
                self.end(State::Deaf, REFUSAL_DELAY);
                WireEvent::Rejected(why)
            }
        };
        self.events.push_back(event);
    }

    /// Answers [`WireEvent::LogsIn`] with the connection that the run gives it. The run refuses a wrong password.
    pub fn logged_in(&mut self, now: Millis, connection: ConnectionId, has_right_password: bool) {
        (self.now, self.id) = (now, Some(connection));
        if has_right_password && self.state == State::Securing {
            self.state = State::Tuning;
            self.say(0, Transmission::Tune(OFFERED));
        }
    }

    fn on_tune_ok(&mut self, tuning: Tuning) {
        let checked = check_choice("frame_max", tuning.frame_max, SMALLEST_FRAME_MAX, OFFERED.frame_max)
            .and_then(|()| {
                check_choice("channel_max", tuning.channel_max.into(), 1, OFFERED.channel_max.into())
            });
        match checked {
            Ok(()) => {
                (self.state, self.tuning) = (State::Opening, tuning);
                self.heartbeats = Heartbeats::new(tuning.heartbeat, self.now);
            }
            Err(detail) => self.fail(0, WireFault::new(WireCause::Tuning, detail)),
        }
    }
}

fn check_choice(field: &str, chosen: u32, least: u32, most: u32) -> Result<(), String> {
    let (note, side, bound, limit) = match chosen {
        0 => (" (no limit)", "higher", "maximum", most),
        _ if chosen > most => ("", "higher", "maximum", most),
        _ if chosen < least => ("", "lower", "minimum", least),
        _ => return Ok(()),
    };
    let note = if field == "channel_max" { note } else { "" };
    Err(format!("negotiated {field} = {chosen}{note} is {side} than the {bound} allowed value ({limit})"))
}
