//! In a snapshot, what a client has said is written as its frames, which the page can read anyway.

use std::io::{Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{FRAME_MAX, Sender, Transmission, decode_whole};
use crate::{
    amqp::{MessageId, Request},
    encoding::{malformed, read},
};

impl BorshSerialize for Transmission {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        let mut frames = Vec::new();
        self.encode(1, FRAME_MAX, &mut frames);
        frames.serialize(writer)
    }
}

impl BorshDeserialize for Transmission {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        decode_whole(&read::<Vec<u8>>(reader)?, Sender::Client).map(|(_, said)| said).map_err(|_| malformed())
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
