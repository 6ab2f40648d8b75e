//! The log of all that changes a server's run, as one stream of bytes that may be cut anywhere.
//!
//! An entry is its length, its time, its kind, and what that kind holds.

use std::{collections::VecDeque, io};

use borsh::BorshDeserialize;

use crate::{
    amqp::{
        ChannelId, Millis,
        wire::{Sender, decode_whole},
    },
    encoding::{from_bytes, malformed, read, to_bytes},
    sim::{Action, RemoteInput},
};

/// It holds the channel and the frames as they came. Only the page pays for decoding them.
const FRAMES: u8 = 0;
/// It holds any other [`RemoteInput`], as borsh writes it.
const REMOTE: u8 = 1;
/// It holds the JSON of something that the user did.
const JSON: u8 = 2;

/// The latest bytes of the stream. A position counts from the stream's beginning.
#[derive(Debug)]
pub(super) struct Log {
    bytes: VecDeque<u8>,
    start: u64,
    capacity: usize,
}

impl Log {
    pub fn new(capacity: usize) -> Self {
        Self { bytes: VecDeque::new(), start: 0, capacity }
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub fn add_action(&mut self, time: Millis, action: &Action) {
        match action {
            Action::Remote(input) => self.add_remote(time, input),
            _ => self.add(time, JSON, &[], &serde_json::to_vec(action).expect("all keys are strings")),
        }
    }

    pub fn add_remote(&mut self, time: Millis, input: &RemoteInput) {
        if let RemoteInput::Says { channel, frames, .. } = input {
            let ([a, b, c, d], [e, f]) = (channel.connection.0.to_le_bytes(), channel.number.to_le_bytes());
            self.add(time, FRAMES, &[a, b, c, d, e, f], frames);
        } else {
            self.add(time, REMOTE, &[], &to_bytes(input));
        }
    }

    /// The oldest bytes make room. An entry that is larger than the whole log leaves it empty.
    fn add(&mut self, time: Millis, kind: u8, head: &[u8], rest: &[u8]) {
        let length = size_of::<Millis>() + 1 + head.len() + rest.len();
        let size = size_of::<u32>() + length;
        let end = self.end() + size as u64;
        if size > self.capacity {
            self.bytes.clear();
            self.start = end;
            return;
        }
        if self.bytes.len() + size > self.bytes.capacity().min(self.capacity) {
            self.forget_before(end.saturating_sub(self.capacity as u64));
            let wanted = (self.bytes.len() + size).next_power_of_two().min(self.capacity);
            self.bytes.reserve_exact(wanted - self.bytes.len());
        }
        for part in [&(length as u32).to_le_bytes()[..], &time.to_le_bytes(), &[kind], head, rest] {
            self.bytes.extend(part);
        }
    }

    pub fn forget_before(&mut self, position: u64) {
        let count = position.saturating_sub(self.start);
        self.bytes.drain(..count as usize);
        self.start += count;
    }

    /// Forgets everything, and gives the memory back.
    pub fn free(&mut self) {
        self.start = self.end();
        self.bytes = VecDeque::new();
    }

    /// Returns at most `most` bytes from this position on, and at least one if there are any.
    pub fn bytes_from(&self, position: u64, most: usize) -> &[u8] {
        let (offset, (older, newer)) = ((position - self.start) as usize, self.bytes.as_slices());
        let bytes = if offset < older.len() { &older[offset..] } else { &newer[offset - older.len()..] };
        &bytes[..bytes.len().min(most)]
    }

    pub fn bytes_held(&self) -> usize {
        self.bytes.capacity()
    }
}

/// Takes the whole entries from the front of the stream, and leaves the beginning of the next.
pub(super) fn take_entries(stream: &mut Vec<u8>) -> io::Result<Vec<(Millis, Action)>> {
    let (mut entries, mut rest) = (Vec::new(), &stream[..]);
    while let Some((length, after)) = rest.split_first_chunk()
        && let Some((mut entry, after)) = after.split_at_checked(u32::from_le_bytes(*length) as usize)
    {
        entries.push((read(&mut entry)?, read_action(entry)?));
        rest = after;
    }
    if !entries.is_empty() {
        *stream = rest.to_vec();
    }
    Ok(entries)
}

fn read_action(entry: &[u8]) -> io::Result<Action> {
    let action = match entry.split_first() {
        Some((&FRAMES, mut frames)) => {
            let channel = ChannelId::deserialize(&mut frames)?;
            let said = decode_whole(frames, Sender::Client).ok();
            said.map(|(_, said)| Action::Remote(RemoteInput::Says { channel, said, frames: frames.into() }))
        }
        Some((&REMOTE, bytes)) => Some(Action::Remote(from_bytes(bytes)?)),
        Some((&JSON, bytes)) => str::from_utf8(bytes).ok().and_then(|json| serde_json::from_str(json).ok()),
        _ => None,
    };
    action.ok_or_else(malformed)
}
