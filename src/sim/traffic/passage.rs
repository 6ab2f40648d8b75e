//! One method on its way between a client and the broker.

use std::rc::Rc;

use crate::{
    amqp::{Body, ChannelId, Millis, wire::Transmission},
    sim::Step,
};

/// One arrow of the sequence diagram.
#[derive(Clone, Debug)]
pub struct Passage {
    /// The numbers start wherever the listening began.
    pub serial: usize,
    pub channel: ChannelId,
    /// `None` is the socket closing with nothing said.
    pub said: Option<Rc<Transmission>>,
    pub(super) framing: Framing,
    pub sent: Stamp,
    pub progress: TransitStatus,
}

/// Where the bytes of a method come from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Framing {
    /// The lab has written them, with this `frame_max`.
    Ours(u32),
    /// A real program has sent these.
    Theirs(Body),
}

/// The diagram compares its rows at each step, and a body may have megabytes.
impl PartialEq for Passage {
    fn eq(&self, other: &Self) -> bool {
        let brief = |it: &Self| (it.serial, it.channel, it.sent, it.progress);
        let is_shared = self.said.as_ref().map(Rc::as_ptr) == other.said.as_ref().map(Rc::as_ptr);
        brief(self) == brief(other)
            && (is_shared || (self.said == other.said && self.framing == other.framing))
    }
}

/// A time, and the first step that is taken once it has happened. The set-up is step 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub time: Millis,
    pub step: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitStatus {
    OnItsWay,
    Arrived(Stamp),
    /// The other side had gone.
    Lost(Stamp),
}

impl Passage {
    pub fn is_from_client(&self) -> bool {
        self.said.as_ref().is_none_or(|said| said.is_from_client())
    }

    /// Returns its frames as they were on the wire.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        match (&self.framing, &self.said) {
            (Framing::Theirs(frames), _) => bytes.extend_from_slice(frames),
            (Framing::Ours(frame_max), Some(said)) => {
                said.encode(self.channel.number, *frame_max, &mut bytes)
            }
            (Framing::Ours(_), None) => {}
        }
        bytes
    }

    /// Tells whether it left or arrived with this step.
    pub fn belongs_to(&self, step: &Step) -> bool {
        let stamp = Stamp { time: step.time, step: step.number };
        self.sent == stamp || self.ended() == Some(stamp)
    }

    pub(super) fn ended(&self) -> Option<Stamp> {
        match self.progress {
            TransitStatus::OnItsWay => None,
            TransitStatus::Arrived(stamp) | TransitStatus::Lost(stamp) => Some(stamp),
        }
    }
}
