//! What the three languages spell alike: strings, and lists in brackets.

use std::fmt::Write;

/// Escapes text so that it means the same in a string or a comment of any language. Backslashes are doubled in
/// comments too, since Java reads `\u` before it knows where a comment ends.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' => escaped.push_str("\\\\"),
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            _ if is_invisible(character) => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Finds controls, line separators, and marks that have no width or that reorder the line around them.
fn is_invisible(character: char) -> bool {
    let is_mark =
        matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}');
    character.is_control() || is_mark || matches!(character, '\u{61c}' | '\u{feff}')
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text).replace('"', "\\\""))
}

/// Writes a number with a point or an exponent, so that it is not read as an integer.
pub fn float(bits: u64) -> String {
    serde_json::Value::from(f64::from_bits(bits)).to_string()
}

/// Writes milliseconds as seconds, or a percentage as a fraction.
pub fn decimal(number: u64, places: usize) -> String {
    let unit = 10_u64.pow(places as u32);
    let text = format!("{}.{:0places$}", number / unit, number % unit);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// An expression that goes on one line if it fits, and otherwise has a line for each item.
#[derive(Clone, Debug)]
pub struct Code {
    pub open: String,
    pub items: Vec<Code>,
    /// It is a comma, or nothing between the links of a chain of calls.
    pub separator: &'static str,
    pub close: String,
}

impl Code {
    pub fn list(open: impl Into<String>, items: impl IntoIterator<Item = Self>, close: &str) -> Self {
        Self { open: open.into(), items: items.into_iter().collect(), separator: ",", close: close.into() }
    }

    pub fn call(function: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::list(function.into() + "(", arguments, ")")
    }

    pub fn text(text: &str) -> Self {
        quote(text).into()
    }

    /// Adds items to the list, or arguments to the call.
    pub fn with(mut self, items: impl IntoIterator<Item = Self>) -> Self {
        self.items.extend(items);
        self
    }

    pub fn after(mut self, prefix: &str) -> Self {
        self.open.insert_str(0, prefix);
        self
    }

    pub fn then(mut self, suffix: &str) -> Self {
        self.close.push_str(suffix);
        self
    }

    pub fn flat(&self) -> String {
        [&self.open, &self.flat_items(), &*self.close].concat()
    }

    pub fn flat_items(&self) -> String {
        let items: Vec<_> = self.items.iter().map(Self::flat).collect();
        items.join(if self.separator.is_empty() { "" } else { ", " })
    }
}

impl From<String> for Code {
    fn from(text: String) -> Self {
        Self::list(text, [], "")
    }
}

impl From<&str> for Code {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
