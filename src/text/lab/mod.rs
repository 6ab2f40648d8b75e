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

/// A pattern or a key, as a part of a sentence.
pub fn entry(side: Side, text: &str) -> Arg {
    match side {
        Side::Pattern if text.is_empty() => empty_pattern().into(),
        Side::Pattern => Arg::code(&visible(text)),
        Side::Key => common::key(&visible(text)),
    }
}

fn word(text: &str) -> Arg {
    if text.is_empty() { empty_word().into() } else { Arg::code(&visible(text)) }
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
