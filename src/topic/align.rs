//! Lines up the words of a key with the words of a pattern, to show why they match or do not.

use std::ops::Range;

use super::{Token, tokens, words};

#[derive(Clone, Debug, PartialEq)]
pub struct Alignment<'a> {
    pub tokens: Vec<Token<'a>>,
    pub words: Vec<&'a str>,
    /// There is a piece for each token up to the miss, or for all of them on a match.
    pub pieces: Vec<Piece<'a>>,
    pub miss: Option<Miss>,
}

/// A token and the words of the key that it took.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece<'a> {
    pub token: Token<'a>,
    pub words: Range<usize>,
}

/// Where the attempt that got furthest through the pattern fails. Indexes count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Differs {
        token: usize,
        word: usize,
    },
    /// The key has no word left for this token.
    KeyEnds {
        token: usize,
    },
    /// The pattern has no token left for this word.
    PatternEnds {
        word: usize,
    },
}

impl Alignment<'_> {
    pub fn matches(&self) -> bool {
        self.miss.is_none()
    }

    /// Tells whether no key of this many words could match.
    pub fn has_wrong_length(&self) -> bool {
        let needed = self.tokens.iter().filter(|token| **token != Token::Hash).count();
        self.words.len() < needed || (self.words.len() > needed && needed == self.tokens.len())
    }
}

/// Takes time in proportion to tokens × words. Where there is a choice, the earlier `#` takes more.
pub fn align<'a>(pattern: &'a str, key: &'a str) -> Alignment<'a> {
    let (tokens, words): (Vec<_>, Vec<_>) = (tokens(pattern).collect(), words(key).collect());
    let fits = prefixes_that_fit(&tokens, &words);

    let placed = fits.len() - 1;
    let still_needed = tokens[placed..].iter().filter(|token| **token != Token::Hash).count();
    let taken = best_end(&fits[placed], words.len().saturating_sub(still_needed));

    let mut pieces = Vec::with_capacity(placed);
    let mut end = taken;
    for (index, &token) in tokens[..placed].iter().enumerate().rev() {
        let start = if token == Token::Hash { best_end(&fits[index], end) } else { end - 1 };
        pieces.push(Piece { token, words: start..end });
        end = start;
    }
    pieces.reverse();

    let miss = match (placed < tokens.len(), taken < words.len()) {
        (true, true) => Some(Miss::Differs { token: placed, word: taken }),
        (true, false) => Some(Miss::KeyEnds { token: placed }),
        (false, true) => Some(Miss::PatternEnds { word: taken }),
        (false, false) => None,
    };
    Alignment { tokens, words, pieces, miss }
}

/// Row `t` lists, in order, how many words the first `t` tokens can take. No row is empty.
fn prefixes_that_fit(tokens: &[Token], words: &[&str]) -> Vec<Vec<usize>> {
    let mut rows = vec![vec![0]];
    for &token in tokens {
        let before = &rows[rows.len() - 1];
        let takes = |at: &&usize| {
            words.get(**at).is_some_and(|word| token == Token::Star || token == Token::Word(word))
        };
        let row: Vec<_> = match token {
            Token::Hash => (before[0]..=words.len()).collect(),
            Token::Word(_) | Token::Star => before.iter().filter(takes).map(|at| at + 1).collect(),
        };
        if row.is_empty() {
            break;
        }
        rows.push(row);
    }
    rows
}

/// The last end that is within the limit or, if none is, the first.
fn best_end(ends: &[usize], limit: usize) -> usize {
    ends[ends.partition_point(|&end| end <= limit).saturating_sub(1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_gives_words_back_to_what_follows() {
        let taken: Vec<_> = align("a.#.c.#", "a.b.c.c").pieces.into_iter().map(|piece| piece.words).collect();
        assert_eq!(taken, [0..1, 1..3, 3..4, 4..4]);
    }

    #[test]
    fn a_miss_names_the_place_that_a_reader_would() {
        assert_eq!(align("*.*.rabbit", "lazy.orange.fox").miss, Some(Miss::Differs { token: 2, word: 2 }));
        assert_eq!(align("#.paid", "order.new").miss, Some(Miss::Differs { token: 1, word: 1 }));
        assert_eq!(align("order.*", "order").miss, Some(Miss::KeyEnds { token: 1 }));
        assert_eq!(align("order.*", "order.eu.paid").miss, Some(Miss::PatternEnds { word: 2 }));
        assert_eq!(align("*", "").miss, Some(Miss::KeyEnds { token: 0 }));
    }
}
