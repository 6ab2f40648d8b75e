//! Topic patterns: `*` stands for exactly one word, `#` for zero or more.

mod align;
mod trie;

pub use align::{Alignment, Miss, Piece, align};
pub use trie::Trie;

/// One word of a pattern. A wildcard is a whole word; inside a word it is a plain character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    Star,
    Hash,
}

impl<'a> Token<'a> {
    pub fn as_str(self) -> &'a str {
        match self {
            Self::Word(word) => word,
            Self::Star => "*",
            Self::Hash => "#",
        }
    }
}

/// The words of a key. The empty key has none, though any other key may have empty words.
pub fn words(key: &str) -> impl Iterator<Item = &str> {
    key.split('.').skip(usize::from(key.is_empty()))
}

pub fn tokens(pattern: &str) -> impl Iterator<Item = Token<'_>> {
    words(pattern).map(|word| match word {
        "*" => Token::Star,
        "#" => Token::Hash,
        _ => Token::Word(word),
    })
}
