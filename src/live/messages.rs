//! What a server and a page say to each other, each in one binary WebSocket message.
//!
//! Both begin with `Hello`. From then on the page pulls: its `Hello`, each `More` and each `StartAfresh` allow the
//! server one message. So a page answers `Snapshot`, `Part` and `Log` with `More`, and `Behind` with `StartAfresh`.

use std::{io, mem};

use borsh::{BorshDeserialize, BorshSerialize};

use super::log;
use crate::{
    amqp::{Millis, Name},
    encoding::{from_bytes, malformed, read, read_json, to_bytes, write_json},
    sim::{Action, Simulation},
};

/// The longest body that the page can publish fits, even if JSON has to escape all of it.
pub const MOST_BYTES_FROM_PAGE: usize = 8 << 20;
/// No message to a page holds more of a snapshot or of the log.
pub const MOST_BYTES_TO_PAGE: usize = 1 << 20;

#[derive(Clone, Debug)]
pub enum FromServer {
    /// It comes first, unasked. If the page's build is another, nothing follows.
    Hello { build: String, amqp_address: String },
    /// The page starts again from this run, which is between two inputs.
    Snapshot(Box<Simulation>),
    /// A large snapshot is on its way, and this was not the last of it.
    Part,
    /// These follow what the page has, and the run is known up to `now`. There may be no entries.
    Log { entries: Vec<(Millis, Action)>, now: Millis },
    /// The server no longer has what the page needs next.
    Behind,
    /// The server has [all the pages](super::MOST_PAGES) that it takes. Nothing follows.
    TooManyPages,
}

/// `Hello` stays first and as it is, so that any build can read it.
#[derive(Clone, derive_more::Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum FromPage {
    Hello {
        build: String,
    },
    More,
    /// The page wants a snapshot of now. Until that begins, it may still get the log that it had asked for.
    StartAfresh,
    Act(#[borsh(serialize_with = "write_json", deserialize_with = "read_json")] Action),
    /// Only the server keeps the password. It is in no action, and so never comes back.
    SetPassword {
        #[borsh(deserialize_with = "read_name")]
        user: Name,
        #[debug(skip)]
        #[borsh(deserialize_with = "read_name")]
        password: Name,
    },
}

/// Unlike a name in a snapshot, one from a page may be too long.
fn read_name(reader: &mut impl io::Read) -> io::Result<Name> {
    Name::new(&read::<String>(reader)?).map_err(|_| malformed())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMessage {
    #[error("the message is larger than {MOST_BYTES_FROM_PAGE} bytes")]
    TooLarge,
    #[error("the message is malformed")]
    Malformed,
}

impl From<io::Error> for BadMessage {
    fn from(_: io::Error) -> Self {
        Self::Malformed
    }
}

impl FromPage {
    pub fn encode(&self) -> Vec<u8> {
        to_bytes(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, BadMessage> {
        if bytes.len() > MOST_BYTES_FROM_PAGE { Err(BadMessage::TooLarge) } else { Ok(from_bytes(bytes)?) }
    }
}

/// A [`FromServer`] as it travels, with the snapshot and the log cut wherever a message is full.
///
/// `Hello` stays first and as it is, so that any build can read it.
#[derive(BorshSerialize, BorshDeserialize)]
pub(super) enum Packet {
    Hello {
        build: String,
        amqp_address: String,
    },
    Snapshot {
        sent_at: Millis,
        is_first: bool,
        is_last: bool,
        bytes: Vec<u8>,
    },
    /// The run is known up to `now` only if no bytes are left after these.
    Log {
        sent_at: Millis,
        now: Millis,
        bytes_left: u64,
        bytes: Vec<u8>,
    },
    Behind,
    TooManyPages,
}

/// Reads what a [`Feed`](super::Feed) sends. A page needs one for each WebSocket.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    /// This is the beginning of a snapshot, or of an entry of the log.
    unfinished: Vec<u8>,
    server_time: Millis,
    bytes_left: u64,
}

impl Decoder {
    /// Returns the server's time when it sent the last snapshot or piece of the log, which may be of long before.
    pub fn server_time(&self) -> Millis {
        self.server_time
    }

    /// Returns how much of the log followed its last piece, when that was sent.
    pub fn bytes_left(&self) -> u64 {
        self.bytes_left
    }

    pub fn decode(&mut self, message: &[u8]) -> Result<FromServer, BadMessage> {
        Ok(match from_bytes(message)? {
            Packet::Hello { build, amqp_address } => FromServer::Hello { build, amqp_address },
            Packet::Snapshot { sent_at, is_first, is_last, bytes } => {
                self.server_time = sent_at;
                if is_first {
                    self.unfinished.clear();
                }
                self.unfinished.extend_from_slice(&bytes);
                if !is_last {
                    return Ok(FromServer::Part);
                }
                FromServer::Snapshot(Box::new(from_bytes(&mem::take(&mut self.unfinished))?))
            }
            Packet::Log { sent_at, now, bytes_left, bytes } => {
                (self.server_time, self.bytes_left) = (sent_at, bytes_left);
                let now = if bytes_left == 0 { now } else { 0 };
                self.unfinished.extend_from_slice(&bytes);
                let entries = log::take_entries(&mut self.unfinished)?;
                FromServer::Log { now: entries.last().map_or(now, |(time, _)| now.max(*time)), entries }
            }
            Packet::Behind => FromServer::Behind,
            Packet::TooManyPages => FromServer::TooManyPages,
        })
    }
}
