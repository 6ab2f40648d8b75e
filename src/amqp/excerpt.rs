//! How bodies and header values are shown: text as text, and anything else in hexadecimal.

use std::fmt::Write;

use serde_json::value::RawValue;

use super::Value;

/// No more bytes than this are spelt out, since nobody reads further in hexadecimal.
const MOST_IN_HEX: usize = 256;
const MOST_OF_A_VALUE: usize = 1024;
/// Deeper levels of JSON are indented no further.
const DEEPEST: usize = 12;

/// The beginning of some bytes. Nothing past it is read, so a huge body costs no more than a small one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// It ends with an ellipsis if it `is_cut`.
    pub shown: String,
    pub is_text: bool,
    pub is_cut: bool,
}

impl Excerpt {
    /// Text is UTF-8 with no control character but tabs and line breaks.
    pub fn of(bytes: &[u8], most: usize) -> Self {
        let beginning = &bytes[..bytes.len().min(most)];
        let is_cut = bytes.len() > most;
        let text = match str::from_utf8(beginning) {
            // The cut may go through a character.
            Err(error) if is_cut && error.error_len().is_none() => {
                str::from_utf8(&bytes[..error.valid_up_to()])
            }
            whole => whole,
        };
        let is_unprintable = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n' | '\r');
        let (mut shown, is_text, is_cut) = match text {
            Ok(text) if !text.contains(is_unprintable) => (text.to_owned(), true, is_cut),
            _ => (
                hex(&beginning[..beginning.len().min(MOST_IN_HEX)]),
                false,
                is_cut || bytes.len() > MOST_IN_HEX,
            ),
        };
        shown.extend(is_cut.then_some('…'));
        Self { shown, is_text, is_cut }
    }

    /// Lays out a JSON object or array, or the beginning of one, on lines. Only its spaces change, whereas parsing it
    /// would reorder keys and round numbers.
    pub fn indented(&self) -> Option<String> {
        let text = self.shown.strip_suffix('…').filter(|_| self.is_cut).unwrap_or(&self.shown).trim_start();
        // Half a number would count as a mistake, and not as an early end.
        let checked = if self.is_cut { text.trim_end_matches(['.', '-', '+', 'e', 'E']) } else { text };
        let is_json = text.starts_with(['{', '['])
            && serde_json::from_str::<&RawValue>(checked)
                .map_or_else(|error| self.is_cut && error.is_eof(), |_| true);
        is_json.then(|| indent(text) + if self.is_cut { "…" } else { "" })
    }
}

fn indent(json: &str) -> String {
    let mut lines = String::new();
    let (mut depth, mut previous, mut is_quoted, mut is_escaped) = (0, ' ', false, false);
    for letter in json.chars() {
        if is_quoted {
            (is_quoted, is_escaped) = (is_escaped || letter != '"', !is_escaped && letter == '\\');
        } else if letter.is_ascii_whitespace() {
            continue;
        } else {
            let (has_opened, closes) = (matches!(previous, '{' | '['), matches!(letter, '}' | ']'));
            depth = depth + usize::from(has_opened) - usize::from(closes);
            if previous == ',' || has_opened != closes {
                lines.push('\n');
                (0..depth.min(DEEPEST)).for_each(|_| lines.push_str("  "));
            } else if previous == ':' {
                lines.push(' ');
            }
            (previous, is_quoted) = (letter, letter == '"');
        }
        lines.push(letter);
    }
    lines
}

pub fn hex(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(3 * bytes.len());
    bytes.iter().for_each(|byte| _ = write!(text, "{byte:02X} "));
    text.pop();
    text
}

impl Value {
    /// Gives it as JSON, but for bytes that are no text, which are like `<FF 00, 2 B>`.
    pub fn shown(&self) -> String {
        let mut parts = Vec::new();
        match (self, self.as_bytes()) {
            (_, Some(bytes)) => match Excerpt::of(bytes, MOST_OF_A_VALUE) {
                Excerpt { shown, is_text: true, .. } => Self::text(&shown).to_string(),
                Excerpt { shown, .. } => format!("<{shown}, {} B>", bytes.len()),
            },
            (Self::Array(items), _) => {
                items.iter().for_each(|item| parts.push(item.shown()));
                format!("[{}]", parts.join(","))
            }
            (Self::Table(table), _) => {
                for (name, value) in table.iter() {
                    parts.push(format!("{}:{}", Self::text(name), value.shown()));
                }
                format!("{{{}}}", parts.join(","))
            }
            _ => self.to_string(),
        }
    }
}
