//! What a real program can do wrong below the level of methods, with RabbitMQ's texts.

use super::{Fault, Name, erlang, wire::MAX_NESTING};

/// It is small and flat, because a live run's log holds it.
#[derive(Clone, Debug, PartialEq, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub struct WireFault {
    pub cause: WireCause,
    /// This follows the name of the code in the reply text.
    pub detail: String,
    /// These are the numbers of the class and the method that the error blames, or zeros.
    pub ids: (u16, u16),
    /// The broker closes the socket with nothing said.
    pub is_silent: bool,
}

/// It decides the reply code and the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub enum WireCause {
    FrameTooLarge,
    MalformedFrame,
    NotUtf8,
    /// RabbitMQ crashes on a table or on properties that it cannot read.
    Unreadable,
    UnexpectedFrame,
    UnexpectedMethod,
    UnknownMethod,
    ChannelState,
    TooManyChannels,
    Tuning,
    MessageTooLarge,
    SlowHandshake,
    /// RabbitMQ has no such limit. The words are the lab's own, and say so.
    LabLimit,
}

impl WireFault {
    pub fn new(cause: WireCause, detail: impl Into<String>) -> Self {
        let mut detail = detail.into();
        // No more fits in a reply, and it may quote a whole frame.
        detail.truncate(detail.floor_char_boundary(Name::MAX_BYTES));
        Self { cause, detail, ids: (0, 0), is_silent: false }
    }

    /// Makes one with the words of a fault that the broker also finds by itself.
    pub fn like(cause: WireCause, fault: &Fault) -> Self {
        Self::new(cause, fault.detail())
    }

    pub fn blaming(self, ids: (u16, u16)) -> Self {
        Self { ids, ..self }
    }

    pub fn silent(self) -> Self {
        Self { is_silent: true, ..self }
    }

    /// Quotes the start of a frame, and then what is wrong with it, if `why` is not empty.
    pub fn about_frame(cause: WireCause, frame_type: u8, payload: &[u8], why: &str) -> Self {
        const QUOTED: usize = 16;
        let (which, start) =
            if payload.len() > QUOTED { ("first 16", &payload[..QUOTED]) } else { ("all", payload) };
        let start = str::from_utf8(start).map_or_else(|_| erlang::latin1_binary(start), erlang::binary);
        let colon = if why.is_empty() { "" } else { ": " };
        Self::new(cause, format!("type {frame_type}, {which} octets = {start}{colon}{why}"))
    }

    pub fn cannot_decode(fields: &[u8]) -> Self {
        let start = &fields[..fields.len().min(Name::MAX_BYTES)];
        Self::new(WireCause::MalformedFrame, format!("cannot decode <<{}>>", erlang::numbers(start)))
    }

    pub fn nested_too_deep() -> Self {
        Self::new(
            WireCause::LabLimit,
            format!("AMQP Lab reads no tables nested more than {MAX_NESTING} deep"),
        )
    }
}
