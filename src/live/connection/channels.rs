//! The frames on channels other than 0: which channels are open, and the assembly of a message from its frames.

use std::{collections::BTreeMap, mem};

use super::{
    IDLE_BUFFER, WireConnection,
    frames::{Method, Part, unknown_method, unreadable},
};
use crate::{
    amqp::{
        Fault, Reply, Request, WireCause, WireFault,
        wire::{BASIC_CLASS, RawFrame, Transmission},
    },
    broker::MAX_BODY_BYTES,
};

/// The messages that one connection has begun and not finished may take this many bytes, frames included.
pub const MOST_ASSEMBLY_BYTES: usize = 64 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Channels {
    states: BTreeMap<u16, ChannelState>,
    /// There is seldom more than one, and a map would move each several times.
    assemblies: Vec<Assembly>,
    assembly_bytes: usize,
    /// The next assembly uses the buffer of the last.
    spare: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ChannelState {
    Open,
    /// The broker has sent `channel.close`, and the client has yet to answer.
    Closing,
}

/// A method that waits for its content. Properties are read last, since they take far more room once they are.
struct Assembly {
    channel: u16,
    said: Transmission,
    frames: Vec<u8>,
    method_size: usize,
    /// It is known once the header has come.
    body_size: Option<u64>,
    received: u64,
}

impl Assembly {
    /// Such a body is counted and not kept. RabbitMQ refuses it only when all of it has come.
    fn is_too_large(&self) -> bool {
        self.body_size.is_some_and(|size| size.max(self.received) > MAX_BODY_BYTES as u64)
    }

    /// Takes the next frame, and tells whether it was the last. A body that runs over its size never ends.
    fn add(&mut self, frame: RawFrame, part: Part) -> Result<bool, WireFault> {
        let unexpected =
            |detail: &str| Err(WireFault::new(WireCause::UnexpectedFrame, detail).blaming(self.said.ids()));
        let expected = "expected content header for class 60";
        match (self.body_size, part) {
            (None, Part::Header { class_id: BASIC_CLASS, weight: 0, body_size }) => {
                self.body_size = Some(body_size)
            }
            (None, Part::Header { class_id, weight: 0, .. }) => {
                return unexpected(&format!("{expected}, got one for class {class_id} instead"));
            }
            (None, _) => return unexpected(&format!("{expected}, got non content header frame instead")),
            (Some(_), Part::Body) => self.received += frame.payload().len() as u64,
            (Some(_), _) => return unexpected("expected content body, got non content body frame instead"),
        }
        if !self.is_too_large() {
            self.frames.extend_from_slice(frame.bytes());
        }
        Ok(self.body_size == Some(self.received))
    }
}

impl Channels {
    pub fn assembly_bytes(&self) -> usize {
        self.assembly_bytes
    }

    pub fn note_closing(&mut self, channel: u16) {
        self.states.entry(channel).and_modify(|state| *state = ChannelState::Closing);
    }

    pub fn remove(&mut self, channel: u16) {
        self.states.remove(&channel);
    }

    /// A channel counts from its first frame, even if that is not `channel.open`.
    fn count(&self) -> usize {
        self.states.len() + self.assemblies.iter().filter(|it| !self.states.contains_key(&it.channel)).count()
    }

    fn begin(&mut self, said: Transmission, frame: RawFrame) {
        let mut frames = mem::take(&mut self.spare);
        frames.extend_from_slice(frame.bytes());
        self.assembly_bytes += frames.len();
        let (channel, method_size) = (frame.channel(), frames.len());
        self.assemblies.push(Assembly { channel, said, method_size, frames, body_size: None, received: 0 });
    }

    fn recycle(&mut self, mut frames: Vec<u8>) {
        if frames.capacity() <= IDLE_BUFFER / 4 {
            frames.clear();
            self.spare = frames;
        }
    }
}

impl WireConnection {
    pub(super) fn on_channel_frame(&mut self, frame: RawFrame, part: Part) {
        let (channel, most) = (frame.channel(), self.tuning.channel_max);
        if let Some(index) = self.channels.assemblies.iter().rposition(|it| it.channel == channel) {
            return self.on_content_frame(index, frame, part);
        }
        // The limit is on how many there are, and not on their numbers.
        if !self.channels.states.contains_key(&channel) && self.channels.count() >= most.into() {
            let detail =
                format!("number of channels opened ({most}) has reached the negotiated channel_max ({most})");
            return self.fail(0, WireFault::new(WireCause::TooManyChannels, detail));
        }
        let Part::Method(ids) = part else {
            let detail = "expected method frame, got non method frame instead";
            return self.fail(0, WireFault::new(WireCause::UnexpectedFrame, detail));
        };
        match Method::of(frame, ids) {
            Method::Read(said) if said.content().is_some() => self.channels.begin(said, frame),
            Method::Read(said) => self.on_channel_method(channel, said, frame.bytes()),
            Method::Unused => self.refuse_on_channel(channel, ids),
            Method::Faulty(fault) if fault.cause == WireCause::Unreadable => self.crash(fault),
            Method::Faulty(fault) => self.fail(0, fault),
            Method::Unknown => self.crash(unknown_method(ids)),
        }
    }

    fn on_content_frame(&mut self, index: usize, frame: RawFrame, part: Part) {
        let channels = &mut self.channels;
        let assembly = &mut channels.assemblies[index];
        let size_before = assembly.frames.len();
        let added = assembly.add(frame, part);
        channels.assembly_bytes += assembly.frames.len() - size_before;
        match added {
            Err(fault) => self.fail(0, fault),
            Ok(true) => self.complete(index),
            Ok(false) if channels.assembly_bytes > MOST_ASSEMBLY_BYTES => {
                let detail = format!(
                    "AMQP Lab holds at most {MOST_ASSEMBLY_BYTES} bytes of a connection's unfinished messages"
                );
                self.fail(0, WireFault::new(WireCause::LabLimit, detail));
            }
            Ok(false) => {}
        }
    }

    fn complete(&mut self, index: usize) {
        let assembly = self.channels.assemblies.swap_remove(index);
        let is_too_large = assembly.is_too_large();
        let Assembly { channel, mut said, frames, method_size, received, .. } = assembly;
        self.channels.assembly_bytes -= frames.len();
        let read = if is_too_large {
            let fault = Fault::MessageTooLarge { size: received as usize, limit: MAX_BODY_BYTES };
            Err(WireFault::like(WireCause::MessageTooLarge, &fault).blaming(said.ids()))
        } else {
            said.decode_content(&frames[method_size..]).map_err(unreadable)
        };
        match read {
            Ok(()) => self.on_channel_method(channel, said, &frames),
            Err(fault)
                if said.is_from_client()
                    && self.channels.states.get(&channel) == Some(&ChannelState::Open) =>
            {
                self.fail(channel, fault)
            }
            Err(_) => self.refuse_on_channel(channel, said.ids()),
        }
        self.channels.recycle(frames);
    }

    fn on_channel_method(&mut self, channel: u16, said: Transmission, frames: &[u8]) {
        use {ChannelState::*, Transmission::Request as Asks};
        match (self.channels.states.get(&channel), &said) {
            (None, Asks(Request::ChannelOpen(_))) => _ = self.channels.states.insert(channel, Open),
            (Some(_), Asks(Request::ChannelOpen(_))) => {
                return self.fail(
                    0,
                    WireFault::like(WireCause::ChannelState, &Fault::ChannelAlreadyOpen).blaming(said.ids()),
                );
            }
            (_, Asks(Request::ConnectionOpen(_) | Request::ConnectionClose(_))) => {
                return self.refuse_on_channel(channel, said.ids());
            }
            (Some(Closing), Transmission::ChannelCloseOk) => self.channels.remove(channel),
            // Both sides have closed at once. The client still owes its own answer.
            (Some(Closing), Asks(Request::ChannelClose(_))) => {
                self.say(channel, Transmission::Reply(Reply::ChannelCloseOk))
            }
            // The broker ignores those on a closing channel, but the run tells of a message that is lost so.
            (Some(_), Asks(_)) | (Some(Open), Transmission::AccessRequest { .. }) => {}
            _ => return self.refuse_on_channel(channel, said.ids()),
        }
        self.pass_on(channel, said, frames);
    }

    fn refuse_on_channel(&mut self, channel: u16, ids: (u16, u16)) {
        let fault = match self.channels.states.get(&channel) {
            None => WireFault::like(WireCause::ChannelState, &Fault::ChannelNotOpen),
            Some(ChannelState::Open) => WireFault::new(WireCause::UnknownMethod, "unimplemented method"),
            Some(ChannelState::Closing) => return,
        };
        self.fail(0, fault.blaming(ids));
    }
}
