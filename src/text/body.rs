//! A message's body in a few words, where there is room for no more than a line.

use super::{Arg, Phrase};
use crate::{amqp::Excerpt, picture::fitted};

/// A line has no more columns of a body, and so many bytes are enough to fill them.
const LONGEST: usize = 200;
const BYTES_READ: usize = 4 * LONGEST;
const LONGEST_IN_HEX: usize = 48;

catalogue! {
    quoted(text) { "“{text}”", "“{text}”" }
    in_hex(size, bytes) { "{size} {size|byte|bytes}: {bytes}", "{size}字节：{bytes}" }
    pub not_text(size) { "{size} {size|byte|bytes}, not text", "{size}字节，不是文本" }
    pub beginning(size) { "The beginning of {size} bytes", "共{size}字节，这里是开头部分" }
}

pub struct Line {
    /// It is the text, or the hexadecimal.
    pub shown: String,
    is_text: bool,
    size: usize,
}

impl Line {
    pub fn of(body: &[u8]) -> Self {
        let Excerpt { shown, is_text, .. } = Excerpt::of(body, BYTES_READ);
        let longest = if is_text { LONGEST } else { LONGEST_IN_HEX };
        Self { shown: fitted(&shown.replace(char::is_control, " "), longest), is_text, size: body.len() }
    }

    /// Puts text in quotes, and hexadecimal after the size. The caller may have shortened what is `shown`.
    pub fn phrase(&self, shown: &str) -> Phrase {
        if self.is_text { quoted(Arg::plain(shown)) } else { in_hex(self.size, Arg::plain(shown)) }
    }
}

pub fn line(body: &[u8]) -> Phrase {
    let line = Line::of(body);
    line.phrase(&line.shown)
}
