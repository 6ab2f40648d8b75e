//! Frames: writing methods as bytes, reading them back, and labelling each run of bytes with its field.

mod capabilities;
mod decode;
mod encode;
mod framing;
mod handshake;
mod labels;
mod methods;
mod reader;
mod size;
mod snapshot;
mod writer;

use std::rc::Rc;

pub use capabilities::Capabilities;
pub use decode::{
    DecodeError, DecodedFrame, Payload, Sender, decode, decode_entries, decode_method, decode_whole,
};
pub use encode::{encode_body_frame, encode_entries};
pub use framing::{RawFrame, split_frames};
pub use handshake::{
    FRAME_MAX, OFFERED, PASSWORD_PLACEHOLDER, Tuning, USUAL_HEARTBEAT, handshake, start_of_live_server,
};
pub use labels::{Field, Frame};
pub use reader::MAX_NESTING;

use super::{Body, MessageId, Name, Properties, Reply, Request, Table};

pub const PROTOCOL_HEADER: &[u8] = b"AMQP\0\0\x09\x01";
pub const HEARTBEAT: &[u8] = &[8, 0, 0, 0, 0, 0, 0, FRAME_END];
/// It is the only class whose methods have content.
pub const BASIC_CLASS: u16 = 60;
const FRAME_END: u8 = 0xCE;
/// A frame has its type, channel and size before its payload, and `frame_end` after it.
pub const FRAME_OVERHEAD: usize = 8;
const LONGEST_PAYLOAD: usize = FRAME_MAX as usize - FRAME_OVERHEAD;

/// One thing that a side says: a method, with its content if it has any.
#[derive(Clone, derive_more::Debug, PartialEq)]
pub enum Transmission {
    Request(Request),
    Reply(Reply),
    // The broker has no use for the rest, which only accompany a login or a close.
    ProtocolHeader,
    Start {
        properties: Table,
        mechanisms: Rc<[u8]>,
        locales: Rc<[u8]>,
    },
    StartOk {
        properties: Table,
        mechanism: Name,
        #[debug(skip)]
        response: Rc<[u8]>,
        locale: Name,
    },
    Tune(Tuning),
    TuneOk(Tuning),
    ChannelCloseOk,
    ConnectionCloseOk,
    // RabbitMQ agrees to these two, and they change nothing.
    UpdateSecret {
        #[debug(skip)]
        secret: Rc<[u8]>,
        reason: Name,
    },
    UpdateSecretOk,
    AccessRequest {
        realm: Name,
        flags: u8,
    },
    AccessRequestOk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// The eight bytes that come before any frame.
    ProtocolHeader = 0,
    Method = 1,
    Header = 2,
    Body = 3,
}

/// The message that follows a method.
#[derive(Clone, Copy, Debug)]
pub struct Content<'a> {
    pub id: MessageId,
    properties: &'a Properties,
    pub body: &'a Body,
}

impl Content<'_> {
    /// Counts the bytes of the properties and the body.
    pub fn size(self) -> usize {
        self.properties.wire_size() + self.body.len()
    }
}

impl Transmission {
    /// The protocol header is no method, and goes by what its bytes spell.
    pub fn name(&self) -> &'static str {
        methods::name_and_ids(self).0
    }

    /// Returns the class and method numbers.
    pub fn ids(&self) -> (u16, u16) {
        methods::name_and_ids(self).1
    }

    pub fn is_from_client(&self) -> bool {
        !matches!(
            self,
            Self::Reply(_)
                | Self::Start { .. }
                | Self::Tune(_)
                | Self::UpdateSecretOk
                | Self::AccessRequestOk
        )
    }

    pub fn content(&self) -> Option<Content<'_>> {
        let message = match self {
            Self::Request(Request::Publish(publish)) => {
                return Some(Content {
                    id: publish.id,
                    properties: &publish.properties,
                    body: &publish.body,
                });
            }
            Self::Reply(Reply::Return { message, .. }) => message,
            Self::Reply(Reply::Deliver { delivery, .. } | Reply::GetOk { delivery, .. }) => &delivery.message,
            _ => return None,
        };
        Some(Content { id: message.id, properties: &message.properties, body: &message.body })
    }

    /// Completes a decoded method with the content that followed it. A method that takes none stays as it is.
    pub fn set_content(&mut self, properties: Properties, body: Body) {
        let message = match self {
            Self::Request(Request::Publish(publish)) => {
                publish.properties = properties;
                publish.body = body;
                return;
            }
            Self::Reply(Reply::Return { message, .. }) => message,
            Self::Reply(Reply::Deliver { delivery, .. } | Reply::GetOk { delivery, .. }) => {
                &mut delivery.message
            }
            _ => return,
        };
        let message = Rc::make_mut(message);
        message.properties = properties;
        message.body = body;
    }

    /// Returns what the client has to answer, if this closes its channel or its connection.
    pub fn acknowledgement(&self) -> Option<Self> {
        match self {
            Self::Reply(Reply::ChannelClose(_)) => Some(Self::ChannelCloseOk),
            Self::Reply(Reply::ConnectionClose(_)) => Some(Self::ConnectionCloseOk),
            _ => None,
        }
    }

    /// Returns the answer to a method that needs no broker, as it is always the same.
    pub fn standing_answer(&self) -> Option<Self> {
        match self {
            Self::UpdateSecret { .. } => Some(Self::UpdateSecretOk),
            Self::AccessRequest { .. } => Some(Self::AccessRequestOk),
            _ => None,
        }
    }

    /// Returns the kinds of [`Transmission::frames`], without the work of writing them.
    pub fn frame_kinds(&self) -> Vec<FrameKind> {
        let first =
            if matches!(self, Self::ProtocolHeader) { FrameKind::ProtocolHeader } else { FrameKind::Method };
        let rest = self.content().into_iter().flat_map(|content| {
            [FrameKind::Header]
                .into_iter()
                .chain(content.body.chunks(LONGEST_PAYLOAD).map(|_| FrameKind::Body))
        });
        [first].into_iter().chain(rest).collect()
    }
}
