//! Reads a list as people have it: lines, commas, quotes, a JSON or YAML array, cells of a spreadsheet.

use std::{iter::Peekable, str::Chars};

const BYTE_ORDER_MARK: char = '\u{feff}';
const SEPARATORS: [char; 4] = [',', '\t', '，', '、'];
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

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
    text.contains(['\r', '\n'])
        || text.contains(SEPARATORS)
        || is_quoted(array_contents(text).unwrap_or(text))
}

fn is_quoted(text: &str) -> bool {
    QUOTES.iter().any(|&(open, _)| text.trim_start().starts_with(open))
}

/// `[a-z]` is not an array.
fn array_contents(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    (is_quoted(inner) || inner.contains(',')).then_some(inner)
}

fn split_line(line: &str, entries: &mut Vec<String>) {
    let mut rest = line.chars().peekable();
    loop {
        while rest.next_if(|next| next.is_whitespace() || SEPARATORS.contains(next)).is_some() {}
        if rest.peek().is_none() {
            return;
        }
        let mut after_quote = rest.clone();
        if let Some(entry) = quoted(&mut after_quote) {
            entries.push(entry);
            rest = after_quote;
        } else {
            let bare: String = rest.by_ref().take_while(|next| !SEPARATORS.contains(next)).collect();
            entries.push(bare.trim_end().into());
        }
    }
}

/// A quote that never closes is an ordinary character.
fn quoted(rest: &mut Peekable<Chars>) -> Option<String> {
    let first = rest.next()?;
    let (_, close) = QUOTES.into_iter().find(|(open, _)| *open == first)?;
    let mut entry = String::new();
    loop {
        match rest.next()? {
            '\\' => entry.push(rest.next_if(|next| *next == close || *next == '\\').unwrap_or('\\')),
            next if next == close && rest.next_if_eq(&close).is_none() => return Some(entry),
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
    fn anything_else_is_taken_as_it_is() {
        for text in ["", " ", " a.b ", "it's", "'tis", "[a-z]", "- a", "\u{feff}a"] {
            assert_eq!(entries(text), [text]);
        }
        assert_eq!(entries("a \n b"), ["a ", " b"]);
        assert_eq!(entries("- a\nb"), ["- a", "b"]);
    }
}
