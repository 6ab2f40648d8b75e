//! What the wildcard lab says.

pub mod advice;
pub mod page;
pub mod puzzles;
pub mod relations;
pub mod why;

use super::{Arg, Phrase, common};
use crate::{editor::lab::Side, topic};

catalogue! {
    empty_pattern() { "the empty pattern", "空模式" }
    empty_word() { "an empty word", "一个空词" }
}

/// The text with a mark for each space at the edge of a word, and for each character that has no shape.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for word in text.split_inclusive('.') {
        let bare = word.strip_suffix('.').unwrap_or(word);
        let inner = bare.len() - bare.trim_start_matches(topic::is_blank).len()
            ..bare.trim_end_matches(topic::is_blank).len();
        shown.extend(word.char_indices().map(|(at, character)| match character {
            ' ' if inner.contains(&at) => ' ',
            _ if topic::is_blank(character) || character.is_control() => '␣',
            _ => character,
        }));
    }
    shown
}

pub fn empty(side: Side) -> Phrase {
    match side {
        Side::Pattern => empty_pattern(),
        Side::Key => common::empty_key(),
    }
}

/// A pattern or a key, as a part of a sentence.
pub fn entry(side: Side, text: &str) -> Arg {
    if text.is_empty() { empty(side).into() } else { Arg::code(&visible(text)) }
}

pub fn brief(side: Side, text: &str) -> Arg {
    entry(side, &abridged(text))
}

/// Long text is known by its two ends.
pub fn abridged(text: &str) -> String {
    const END: usize = 20;
    if text.len() <= 3 * END {
        return text.into();
    }
    let (start, end) = (text.floor_char_boundary(END), text.floor_char_boundary(text.len() - END));
    format!("{}…{}", &text[..start], &text[end..])
}

fn word(text: &str) -> Arg {
    if text.is_empty() { empty_word().into() } else { Arg::code(&visible(&abridged(text))) }
}

/// The sentences one after another, if there are any.
fn paragraph(sentences: impl IntoIterator<Item = Phrase>) -> Option<Phrase> {
    sentences.into_iter().reduce(Phrase::then)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_spaces_that_could_hide_are_marked() {
        assert_eq!(super::visible(" new york. .a\u{200b}b "), "␣new york.␣.a␣b␣");
    }
}
