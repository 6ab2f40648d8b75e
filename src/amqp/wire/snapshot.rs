//! In a snapshot, what a client has said is written as its frames, which the page can read anyway.

use std::io::{Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Payload, Sender, Transmission, decode};
use crate::{
    amqp::{MessageId, Request},
    encoding::{malformed, read},
};

impl Transmission {
    /// Reads all the frames of one method that a client has sent.
    pub fn from_frames(mut frames: &[u8]) -> Option<Self> {
        let (mut said, mut content, mut body) = (None, None, Vec::new());
        while !frames.is_empty() {
            let frame = decode(frames, Sender::Client, u32::MAX).ok()??;
            frames = &frames[frame.size..];
            match frame.payload {
                Payload::Method(method) => said = Some(method),
                Payload::Header { properties, .. } => content = Some(properties),
                Payload::Body(part) => body.extend_from_slice(part),
                Payload::Heartbeat => {}
            }
        }
        let mut said = said?;
        if let Some(properties) = content {
            said.set_content(*properties, body[..].into());
        }
        Some(said)
    }
}

impl BorshSerialize for Transmission {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        self.frames(1).iter().flat_map(|frame| frame.bytes()).collect::<Vec<_>>().serialize(writer)
    }
}

impl BorshDeserialize for Transmission {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        Self::from_frames(&read::<Vec<u8>>(reader)?).ok_or_else(malformed)
    }
}

/// A login loses its user and its password, which are not in `connection.open`.
impl BorshSerialize for Request {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        let id = if let Self::Publish(publish) = self { publish.id } else { MessageId::default() };
        (id, Transmission::Request(self.clone())).serialize(writer)
    }
}

impl BorshDeserialize for Request {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        let id = read(reader)?;
        let Transmission::Request(mut request) = read(reader)? else { return Err(malformed()) };
        if let Self::Publish(publish) = &mut request {
            publish.id = id;
        }
        Ok(request)
    }
}
