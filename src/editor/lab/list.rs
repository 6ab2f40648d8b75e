//! Reads a list as people have it: lines, commas, quotes, a JSON or YAML array, cells of a spreadsheet.

use std::str::Chars;

use crate::amqp::Name;

const BYTE_ORDER_MARK: char = '\u{feff}';
const SEPARATORS: [char; 4] = [',', '\t', '，', '、'];
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
const BRACKETS: [(char, char); 5] = [('{', '}'), ('(', ')'), ('[', ']'), ('｛', '｝'), ('（', '）')];

/// Spaces beside a separator or outside quotes are layout. Any others are kept, since they may be the
/// very bug that is being hunted. Text with nothing of a list about it is one entry, even if empty.
pub fn entries(text: &str) -> Vec<String> {
    let list = text.trim_start_matches(BYTE_ORDER_MARK);
    if !is_list(list) {
        return vec![text.into()];
    }
    let lines = array_contents(list).unwrap_or(list).split(['\r', '\n']).filter(|it| !it.trim().is_empty());
    let without_bullets: Option<Vec<_>> =
        lines.clone().map(|it| it.trim_start().strip_prefix("- ")).collect();
    let mut entries = Vec::new();
    for line in without_bullets.unwrap_or_else(|| lines.collect()) {
        if is_list(line) {
            split_line(line, &mut entries);
        } else {
            entries.push(line.into());
        }
    }
    entries
}

pub fn is_list(text: &str) -> bool {
    let items = array_contents(text).unwrap_or(text);
    text.contains(['\r', '\n']) || first_separator(items).is_some() || is_quoted(items)
}

fn is_quoted(text: &str) -> bool {
    QUOTES.iter().any(|&(open, _)| text.trim_start().starts_with(open))
}

/// `[a-z]` is not an array.
fn array_contents(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    (is_quoted(inner) || inner.contains(',')).then_some(inner)
}

/// One between brackets does not count, as in `order.{new,paid}`.
fn first_separator(text: &str) -> Option<usize> {
    let mut in_brackets_until = 0;
    for (at, character) in text.char_indices() {
        if at < in_brackets_until {
            continue;
        }
        if SEPARATORS.contains(&character) {
            return Some(at);
        }
        in_brackets_until = at + closing_bracket(&text[at..]).unwrap_or(0);
    }
    None
}

/// For the bracket that the text begins with. It is not looked for further than a pattern can reach.
fn closing_bracket(text: &str) -> Option<usize> {
    let (open, close) = BRACKETS.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let mut depth = 0;
    text.char_indices().take(Name::MAX_BYTES).find_map(|(at, character)| {
        depth += i32::from(character == open) - i32::from(character == close);
        (depth == 0).then_some(at)
    })
}

fn split_line(mut rest: &str, entries: &mut Vec<String>) {
    loop {
        rest = rest.trim_start_matches(|next: char| next.is_whitespace() || SEPARATORS.contains(&next));
        if rest.is_empty() {
            return;
        }
        let mut after_quote = rest.chars();
        if let Some(entry) = quoted(&mut after_quote) {
            entries.push(entry);
            rest = after_quote.as_str();
        } else {
            let (bare, after) = rest.split_at(first_separator(rest).unwrap_or(rest.len()));
            entries.push(bare.trim_end().into());
            rest = after;
        }
    }
}

/// A quote that never closes is an ordinary character.
fn quoted(rest: &mut Chars) -> Option<String> {
    let first = rest.next()?;
    let (_, close) = QUOTES.into_iter().find(|(open, _)| *open == first)?;
    let mut entry = String::new();
    loop {
        match rest.next()? {
            '\\' if rest.as_str().starts_with([close, '\\']) => entry.extend(rest.next()),
            next if next == close && rest.as_str().starts_with(close) => entry.extend(rest.next()),
            next if next == close => return Some(entry),
            next => entry.push(next),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::entries;

    #[test]
    fn lists_are_read_as_people_have_them() {
        for list in [
            "a.b\nc.#",
            "\r\na.b\r\n  \r\nc.#\r\n",
            "a.b, c.# ,",
            "a.b\tc.#",
            "a.b，c.#",
            "'a.b' \"c.#\"",
            "“a.b”、`c.#`",
            "[a.b, c.#]",
            "\u{feff}\"a.b\"\r\nc.#",
            "  - a.b\n\n  - 'c.#'\n",
            "[\n  \"a.b\",\n  \"c.#\"\n]\n",
        ] {
            assert_eq!(entries(list), ["a.b", "c.#"], "{list:?}");
        }
    }

    #[test]
    fn quotes_protect_what_is_in_them() {
        assert_eq!(entries(r#""", " a,b ", "say ""hi""", "\"\\\.""#), ["", " a,b ", "say \"hi\"", r#""\\."#]);
        assert_eq!(entries(r#"["a"]"#), ["a"]);
    }

    #[test]
    fn a_comma_between_brackets_is_part_of_its_entry() {
        for text in ["order.{new,paid}", "order.(new, paid).#", "a.[0,1]", "a.{b,{c,d},e}", "订单.｛新，旧｝"]
        {
            assert_eq!(entries(text), [text]);
            assert_eq!(entries(&format!("[{text}, z]")), [text, "z"]);
        }
        assert_eq!(entries("a{, b, c{d,e}"), ["a{", "b", "c{d,e}"]);
    }

    #[test]
    fn anything_else_is_taken_as_it_is() {
        for text in ["", " ", " a.b ", "it's", "'tis", "[a-z]", "- a", "\u{feff}a"] {
            assert_eq!(entries(text), [text]);
        }
        assert_eq!(entries("a \n b"), ["a ", " b"]);
        assert_eq!(entries("- a\nb"), ["- a", "b"]);
    }
}
