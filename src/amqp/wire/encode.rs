//! Writing methods as frames, straight into a buffer.

use std::mem;

use super::{BASIC_CLASS, Content, FRAME_OVERHEAD, FrameKind, Transmission, methods, writer::Writer};
use crate::amqp::Table;

impl Transmission {
    /// Adds its frames to `out`, with a body cut so that no frame of it is larger than `frame_max`.
    pub fn encode(&self, channel: u16, frame_max: u32, out: &mut Vec<u8>) {
        self.encode_without_body(channel, out);
        let mut body = self.content().map_or(&[][..], |content| &content.body[..]);
        while !body.is_empty() {
            body = &body[encode_body_frame(body, channel, frame_max, out)..];
        }
    }

    /// Adds the method's frame and, if it has content, the header frame.
    pub fn encode_without_body(&self, channel: u16, out: &mut Vec<u8>) {
        let mut writer = Writer::after(mem::take(out));
        self.write_method(channel, &mut writer);
        if let Some(content) = self.content() {
            content.write_header(channel, &mut writer);
        }
        *out = writer.bytes;
    }

    pub(super) fn write_method(&self, channel: u16, out: &mut Writer) {
        if matches!(self, Self::ProtocolHeader) {
            return methods::write_arguments(self, out);
        }
        let (class_id, method_id) = self.ids();
        out.frame(FrameKind::Method, channel, &|out| {
            methods::write_arguments(self, out.short("class_id", class_id).short("method_id", method_id))
        });
    }
}

impl Content<'_> {
    pub(super) fn write_header(self, channel: u16, out: &mut Writer) {
        out.frame(FrameKind::Header, channel, &|out| {
            out.short("class_id", BASIC_CLASS).short("weight", 0);
            out.longlong("body_size", self.body.len() as u64).properties(self.properties);
        });
    }
}

/// Adds a frame with as much of the body as fits, and returns how much that is.
pub fn encode_body_frame(body: &[u8], channel: u16, frame_max: u32, out: &mut Vec<u8>) -> usize {
    let part = &body[..body.len().min(frame_max as usize - FRAME_OVERHEAD)];
    let mut writer = Writer::after(mem::take(out));
    write_body(part, channel, &mut writer);
    *out = writer.bytes;
    part.len()
}

pub(super) fn write_body(part: &[u8], channel: u16, out: &mut Writer) {
    out.frame(FrameKind::Body, channel, &|out| _ = out.octets("payload", part));
}

/// Writes a table without its size, as a login with `AMQPLAIN` has it.
pub fn encode_entries(table: &Table) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.entries(table);
    writer.bytes
}
