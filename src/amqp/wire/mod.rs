//! Frames: writing methods as bytes, each run of them labelled with its field, and reading them back.

mod decode;
mod handshake;
mod methods;
mod reader;
mod size;
mod snapshot;
mod writer;

use std::rc::Rc;

pub use decode::{DecodeError, DecodedFrame, Payload, Sender, decode};
pub use handshake::{FRAME_MAX, Tuning, USUAL_HEARTBEAT, handshake};
pub use reader::MAX_NESTING;
use writer::Writer;

use super::{Body, MessageId, Name, Properties, Reply, Request, Table};

const BASIC_CLASS: u16 = 60;
const FRAME_END: u8 = 0xCE;
/// A frame has its type, channel and size before its payload, and `frame_end` after it.
const FRAME_OVERHEAD: usize = 8;
const LONGEST_PAYLOAD: usize = FRAME_MAX as usize - FRAME_OVERHEAD;

/// One thing that a side says: a method, with its content if it has any.
#[derive(Clone, Debug, PartialEq)]
pub enum Transmission {
    Request(Request),
    Reply(Reply),
    // The broker has no use for the rest, which only accompany a login or a close.
    ProtocolHeader,
    Start { properties: Table, mechanisms: Rc<[u8]>, locales: Rc<[u8]> },
    StartOk { properties: Table, mechanism: Name, response: Rc<[u8]>, locale: Name },
    Tune(Tuning),
    TuneOk(Tuning),
    ChannelCloseOk,
    ConnectionCloseOk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// The eight bytes that come before any frame.
    ProtocolHeader = 0,
    Method = 1,
    Header = 2,
    Body = 3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub kind: FrameKind,
    pub fields: Vec<Field>,
}

/// A run of bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// This is the specification's name for the field's type.
    pub kind: &'static str,
    /// The field is inside this many tables and arrays.
    pub depth: usize,
    pub bytes: Vec<u8>,
    /// This many of the bytes come before the value: a length, and in a table the name and the type.
    pub lead: usize,
    /// It is empty for a table or an array, whose entries follow as fields of their own.
    pub value: String,
}

/// The message that follows a method.
#[derive(Clone, Copy, Debug)]
pub struct Content<'a> {
    pub id: MessageId,
    properties: &'a Properties,
    body: &'a [u8],
}

impl Frame {
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.fields.iter().flat_map(|field| field.bytes.iter().copied())
    }

    pub fn size(&self) -> usize {
        self.fields.iter().map(|field| field.bytes.len()).sum()
    }

    fn new(kind: FrameKind, channel: u16, payload: Writer) -> Self {
        let mut frame = Writer::default();
        frame.octet("type", kind as u8).short("channel", channel).long("size", payload.size() as u32);
        frame.append(payload).octet("frame_end", FRAME_END);
        Self { kind, fields: frame.finish() }
    }
}

impl Transmission {
    /// The protocol header is no method, and goes by what its bytes spell.
    pub fn name(&self) -> &'static str {
        methods::name_and_ids(self).0
    }

    pub fn is_from_client(&self) -> bool {
        !matches!(self, Self::Reply(_) | Self::Start { .. } | Self::Tune(_))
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

    /// Returns the method's own fields, without the frame around them.
    pub fn arguments(&self) -> Vec<Field> {
        let mut arguments = Writer::default();
        methods::write_arguments(self, &mut arguments);
        arguments.finish()
    }

    /// Returns the kinds of [`Transmission::frames`], without the work of writing them.
    pub fn frame_kinds(&self) -> Vec<FrameKind> {
        let first =
            if matches!(self, Self::ProtocolHeader) { FrameKind::ProtocolHeader } else { FrameKind::Method };
        let rest = self.content().into_iter().flat_map(|content| {
            [FrameKind::Header].into_iter().chain(content.parts().map(|_| FrameKind::Body))
        });
        [first].into_iter().chain(rest).collect()
    }

    pub fn frames(&self, channel: u16) -> Vec<Frame> {
        if matches!(self, Self::ProtocolHeader) {
            return vec![Frame { kind: FrameKind::ProtocolHeader, fields: self.arguments() }];
        }
        let (_, (class_id, method_id)) = methods::name_and_ids(self);
        let mut method = Writer::default();
        methods::write_arguments(self, method.short("class_id", class_id).short("method_id", method_id));
        let mut frames = vec![Frame::new(FrameKind::Method, channel, method)];
        if let Some(content) = self.content() {
            frames.push(Frame::new(FrameKind::Header, channel, content.header()));
            frames.extend(content.parts().map(|part| {
                let mut body = Writer::default();
                body.octets("payload", part);
                Frame::new(FrameKind::Body, channel, body)
            }));
        }
        frames
    }
}

impl<'a> Content<'a> {
    /// An empty body has no frame.
    fn parts(self) -> impl Iterator<Item = &'a [u8]> {
        self.body.chunks(LONGEST_PAYLOAD)
    }

    fn header(self) -> Writer {
        let mut header = Writer::default();
        header.short("class_id", BASIC_CLASS).short("weight", 0);
        header.longlong("body_size", self.body.len() as u64).properties(self.properties);
        header
    }
}
