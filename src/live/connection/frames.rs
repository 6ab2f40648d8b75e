//! Taking frames off the input, and sending each to channel 0 or to its own channel.

use super::{REFUSAL_DELAY, State, WireConnection, WireEvent, login::quotable};
use crate::{
    amqp::{
        WireCause, WireFault,
        wire::{DecodeError, FRAME_OVERHEAD, FrameKind, RawFrame, Sender, Transmission, decode_method},
    },
    sim::RemoteInput,
};

/// RabbitMQ knows these methods, and has no use for them: `connection.secure`, `basic.credit` and their answers.
const UNUSED_METHODS: [(u16, u16); 5] = [(10, 20), (10, 21), (60, 200), (60, 201), (60, 202)];

/// What the start of a frame says that it is.
pub(super) enum Part {
    Method((u16, u16)),
    Header { class_id: u16, weight: u16, body_size: u64 },
    Body,
    Heartbeat,
}

impl Part {
    fn of(frame: RawFrame) -> Option<Self> {
        let short = |at: usize| Some(u16::from_be_bytes(*frame.payload().get(at..)?.first_chunk()?));
        Some(match frame.kind() {
            Some(FrameKind::Method) => Self::Method((short(0)?, short(2)?)),
            Some(FrameKind::Header) => {
                let body_size = u64::from_be_bytes(*frame.payload().get(4..)?.first_chunk()?);
                Self::Header { class_id: short(0)?, weight: short(2)?, body_size }
            }
            Some(FrameKind::Body) => Self::Body,
            _ if frame.frame_type() == 8 && frame.payload().is_empty() => Self::Heartbeat,
            _ => return None,
        })
    }
}

/// A method frame, once it has been read.
pub(super) enum Method {
    /// It may be one that only a broker sends.
    Read(Transmission),
    Unused,
    Faulty(WireFault),
    Unknown,
}

impl Method {
    pub fn of(frame: RawFrame, ids: (u16, u16)) -> Self {
        let read = match decode_method(frame.payload(), Sender::Client) {
            Err(DecodeError::UnknownMethod { .. }) => decode_method(frame.payload(), Sender::Broker),
            read => read,
        };
        match read {
            Ok(said) => Self::Read(said),
            Err(DecodeError::UnknownMethod { .. }) if UNUSED_METHODS.contains(&ids) => Self::Unused,
            Err(DecodeError::UnknownMethod { .. }) => Self::Unknown,
            Err(DecodeError::CutShort | DecodeError::TrailingBytes(_)) => {
                Self::Faulty(WireFault::cannot_decode(&quotable(frame.payload())[4..]).blaming(ids))
            }
            Err(DecodeError::NotUtf8) => {
                Self::Faulty(WireFault::new(WireCause::NotUtf8, "Malformed UTF-8 in shortstr"))
            }
            Err(error) => Self::Faulty(unreadable(error)),
        }
    }
}

pub(super) fn unreadable(error: DecodeError) -> WireFault {
    if error == DecodeError::NestedTooDeep {
        WireFault::nested_too_deep()
    } else {
        WireFault::new(WireCause::Unreadable, "")
    }
}

impl WireConnection {
    /// Deals with the frame that the bytes begin with, and returns its size, unless more bytes are needed.
    pub(super) fn read_next(&mut self, bytes: &[u8]) -> Option<usize> {
        if self.state == State::AwaitingHeader {
            let header = bytes.first_chunk()?;
            self.on_protocol_header(header);
            return Some(header.len());
        }
        // RabbitMQ lets the payload alone be as large as the whole frame may be, since some clients count so.
        let (size, frame_max) = (RawFrame::announced_size(bytes)?, self.tuning.frame_max);
        if size > frame_max {
            let why = format!("{{frame_too_large,{size},{}}}", frame_max - FRAME_OVERHEAD as u32);
            self.lose_track(WireFault::about_frame(WireCause::FrameTooLarge, bytes[0], &[], &why));
            return None;
        }
        let frame = RawFrame::first(bytes)?;
        match frame.wrong_end() {
            Some(end) => {
                let why = format!("{{invalid_frame_end_marker,{end}}}");
                self.lose_track(about(frame, WireCause::MalformedFrame, &why));
            }
            None => self.on_frame(frame),
        }
        Some(frame.bytes().len())
    }

    /// Nobody can tell where the next frame begins, so no `connection.close-ok` is awaited.
    fn lose_track(&mut self, fault: WireFault) {
        self.fail(0, fault);
        self.end(State::Deaf, REFUSAL_DELAY);
    }

    fn on_frame(&mut self, frame: RawFrame) {
        let is_running = self.state == State::Running;
        match (frame.channel(), Part::of(frame)) {
            (0, Some(Part::Heartbeat)) => {}
            (0, Some(Part::Method(ids))) => match Method::of(frame, ids) {
                Method::Read(said) => self.on_connection_method(said, frame.bytes()),
                Method::Unused => self.refuse_on_connection(ids),
                // On this channel RabbitMQ takes fields that do not fit for a crash of its own.
                Method::Faulty(fault) if fault.cause == WireCause::MalformedFrame => {
                    self.fail(0, WireFault::new(WireCause::Unreadable, ""))
                }
                Method::Faulty(fault) => self.fail(0, fault.blaming(ids)),
                Method::Unknown => self.crash(unknown_method(ids)),
            },
            (0, None) => self.fail(0, about(frame, WireCause::MalformedFrame, "unknown_frame")),
            (_, None) if is_running => self.fail(0, about(frame, WireCause::MalformedFrame, "unknown_frame")),
            (1.., Some(part)) if is_running && !matches!(part, Part::Heartbeat) => {
                self.on_channel_frame(frame, part)
            }
            _ => self.fail(0, about(frame, WireCause::UnexpectedFrame, "")),
        }
    }

    /// RabbitMQ's reader crashes on this, which closes the socket at once.
    pub(super) fn crash(&mut self, fault: WireFault) {
        self.fail(0, fault.silent());
        self.end(State::Flushing, REFUSAL_DELAY);
    }

    /// Hands a whole method to the run.
    pub(super) fn pass_on(&mut self, channel: u16, said: Transmission, frames: &[u8]) {
        if let Some(answer) = said.standing_answer() {
            self.say(channel, answer);
        }
        if let Some(channel) = self.id.map(|id| id.channel(channel)) {
            self.events.push_back(WireEvent::Input(RemoteInput::Says {
                channel,
                said,
                frames: frames.into(),
            }));
        }
    }
}

pub(super) fn unknown_method((class_id, method_id): (u16, u16)) -> WireFault {
    WireFault::new(WireCause::UnknownMethod, format!("{{unknown_method_id,{{{class_id},{method_id}}}}}"))
}

fn about(frame: RawFrame, cause: WireCause, why: &str) -> WireFault {
    WireFault::about_frame(cause, frame.frame_type(), quotable(frame.payload()), why)
}
