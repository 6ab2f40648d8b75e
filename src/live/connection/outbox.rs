//! What waits to be written. Methods are encoded only as the socket takes them.

use std::collections::VecDeque;

use super::IDLE_BUFFER;
use crate::amqp::{
    Body, Reply,
    wire::{HEARTBEAT, Transmission, encode_body_frame},
};

/// Nothing more is read from a client that has left this many bytes of answers unread.
pub const MOST_ANSWER_BYTES: usize = 8 * 1024 * 1024;
/// About so many bytes are encoded at a time.
const BATCH: usize = IDLE_BUFFER;
/// An idle connection keeps room for no more methods than this.
const IDLE_METHODS: usize = 1024;

#[derive(Default)]
pub(super) struct Outbox {
    methods: VecDeque<(u16, Transmission)>,
    /// This is the body that is being encoded, with its channel and how much of it is done.
    body: Option<(u16, Body, usize)>,
    bytes: Vec<u8>,
    bytes_written: usize,
    delivery_bytes: usize,
    /// It counts all but deliveries, which come whether or not the client is read.
    answer_bytes: usize,
}

impl Outbox {
    pub fn push(&mut self, channel: u16, said: Transmission) {
        *self.count_for(&said) += estimate(&said);
        self.methods.push_back((channel, said));
    }

    /// Adds bytes that are no method, if nothing else waits.
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        if self.is_empty() {
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub fn add_heartbeat(&mut self) {
        self.add_bytes(HEARTBEAT);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.body.is_none() && self.methods.is_empty()
    }

    pub fn backlog(&self) -> usize {
        self.delivery_bytes + self.answer_bytes
    }

    pub fn has_messages(&self) -> bool {
        self.delivery_bytes > 0 || self.body.is_some()
    }

    pub fn has_too_many_answers(&self) -> bool {
        self.answer_bytes > MOST_ANSWER_BYTES
    }

    pub fn bytes(&mut self, frame_max: u32) -> &[u8] {
        while self.bytes.len() < BATCH {
            if let Some((channel, body, done)) = &mut self.body {
                *done += encode_body_frame(&body[*done..], *channel, frame_max, &mut self.bytes);
                self.body.take_if(|(_, body, done)| *done == body.len());
            } else if let Some((channel, said)) = self.methods.pop_front() {
                *self.count_for(&said) -= estimate(&said);
                said.encode_without_body(channel, &mut self.bytes);
                let content = said.content().filter(|content| !content.body.is_empty());
                self.body = content.map(|content| (channel, content.body.clone(), 0));
            } else {
                break;
            }
        }
        &self.bytes[self.bytes_written..]
    }

    pub fn advance(&mut self, count: usize) {
        self.bytes_written += count;
        debug_assert!(self.bytes_written <= self.bytes.len(), "more was written than there was");
        if self.bytes_written >= self.bytes.len() {
            self.bytes_written = 0;
            self.bytes.clear();
        }
        if self.is_empty() {
            self.bytes.shrink_to(2 * IDLE_BUFFER);
            self.methods.shrink_to(IDLE_METHODS);
        }
    }

    fn count_for(&mut self, said: &Transmission) -> &mut usize {
        let is_delivery = matches!(said, Transmission::Reply(Reply::Deliver { .. }));
        if is_delivery { &mut self.delivery_bytes } else { &mut self.answer_bytes }
    }
}

fn estimate(said: &Transmission) -> usize {
    size_of::<(u16, Transmission)>() + said.content().map_or(0, |content| content.size())
}
