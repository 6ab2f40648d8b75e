//! Matching by trying everything, and small worlds to try it on. Shares no code with the product.

use std::sync::LazyLock;

use proptest::{collection::vec, prelude::*, sample::select};

pub fn split(text: &str) -> Vec<&str> {
    if text.is_empty() { Vec::new() } else { text.split('.').collect() }
}

pub fn matches(pattern: &str, key: &str) -> bool {
    words_match(&split(pattern), &split(key))
}

pub fn words_match(pattern: &[&str], key: &[&str]) -> bool {
    match (pattern, key) {
        ([], _) => key.is_empty(),
        (["#", rest @ ..], _) => (0..=key.len()).any(|taken| words_match(rest, &key[taken..])),
        ([token, rest @ ..], [word, tail @ ..]) => {
            (*token == "*" || token == word) && words_match(rest, tail)
        }
        (_, []) => false,
    }
}

/// Every text of up to so many of these words.
pub fn all_texts(alphabet: &[&str], longest: usize) -> Vec<String> {
    let mut texts = vec![String::new()];
    let mut layer = vec![Vec::new()];
    for _ in 0..longest {
        layer = layer
            .iter()
            .flat_map(|start| alphabet.iter().map(|word| [&start[..], &[*word]].concat()))
            .collect();
        texts.extend(layer.iter().map(|words| words.join(".")));
    }
    texts
}

pub const TOKENS: &[&str] = &["a", "b", "", "*", "#"];

/// `c` is in no pattern. Six words are enough to tell apart patterns of up to four.
static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| all_texts(&["a", "b", "", "c"], 6));

pub fn text(alphabet: &'static [&'static str], longest: usize) -> impl Strategy<Value = String> {
    vec(select(alphabet), 0..=longest).prop_map(|words| words.join("."))
}

pub fn pattern(longest: usize) -> impl Strategy<Value = String> {
    text(&["a", "b", "", "*", "*", "#", "#"], longest)
}

pub fn key(longest: usize) -> impl Strategy<Value = String> {
    text(&["a", "a", "b", "b", "c", "", "*", "#"], longest)
}

/// Which of [`KEYS`] the pattern matches.
pub fn language(pattern: &str) -> Vec<bool> {
    static SPLIT: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| KEYS.iter().map(|key| split(key)).collect());
    let pattern = split(pattern);
    SPLIT.iter().map(|key| words_match(&pattern, key)).collect()
}
