//! Finding where each frame ends, without reading what is in it.

use super::{FRAME_END, FRAME_OVERHEAD, FrameKind, PROTOCOL_HEADER};

/// The type, the channel and the size come before a frame's payload.
const HEAD: usize = FRAME_OVERHEAD - 1;

/// The bytes of one whole frame, of whatever type, or those of the protocol header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawFrame<'a>(&'a [u8]);

impl<'a> RawFrame<'a> {
    /// Returns the size of the payload that the bytes announce, once they are enough to tell.
    pub fn announced_size(bytes: &[u8]) -> Option<u32> {
        let [_, _, _, size @ ..] = *bytes.first_chunk::<HEAD>()?;
        Some(u32::from_be_bytes(size))
    }

    /// Returns the frame that the bytes begin with, if all of it is there.
    pub fn first(bytes: &'a [u8]) -> Option<Self> {
        let size = usize::try_from(Self::announced_size(bytes)?).ok()?.checked_add(FRAME_OVERHEAD)?;
        bytes.get(..size).map(Self)
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn frame_type(self) -> u8 {
        self.0[0]
    }

    pub fn kind(self) -> Option<FrameKind> {
        use FrameKind::*;
        [Method, Header, Body].into_iter().find(|kind| *kind as u8 == self.frame_type())
    }

    pub fn channel(self) -> u16 {
        u16::from_be_bytes([self.0[1], self.0[2]])
    }

    pub fn payload(self) -> &'a [u8] {
        &self.0[HEAD..self.0.len() - 1]
    }

    /// Returns the last byte, if it is not the one that ends every frame.
    pub fn wrong_end(self) -> Option<u8> {
        self.0.last().copied().filter(|end| *end != FRAME_END)
    }
}

/// Lists the whole frames that the bytes begin with.
pub fn split_frames(mut bytes: &[u8]) -> impl Iterator<Item = RawFrame<'_>> {
    std::iter::from_fn(move || {
        let is_greeting = bytes.len() == PROTOCOL_HEADER.len() && bytes.starts_with(b"AMQP");
        let frame = if is_greeting { RawFrame(bytes) } else { RawFrame::first(bytes)? };
        bytes = &bytes[frame.0.len()..];
        Some(frame)
    })
}
