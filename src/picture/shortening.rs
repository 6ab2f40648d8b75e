//! Shortening names and keys so that they can still be told apart: what a text shares with the others goes first.

use std::{collections::HashMap, ops::Range};

use super::columns;

/// No name or key is longer, and of another text no more could be shown.
const LONGEST: usize = 255;
/// So many characters are kept from a difference on, for as long as anything else can go.
const TELLING: usize = 4;

/// The characters at which a text parts from others that begin as it does, counted from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Differences {
    /// Here it parts from the text with which it shares most.
    last: usize,
    /// Here it parts from texts that end as it does.
    earlier: Vec<usize>,
}

impl Differences {
    /// Gives those of each text.
    pub fn among(texts: &[&str]) -> Vec<Self> {
        let mut all = vec![Self::default(); texts.len()];
        let mut order: Vec<_> = (0..texts.len()).collect();
        order.sort_by_cached_key(|index| texts[*index].to_owned());
        // The first of equal texts stands for them all.
        let equals: Vec<_> = order.chunk_by(|one, next| texts[*one] == texts[*next]).collect();
        let shared = |one: usize, other: usize| {
            texts[one].chars().zip(texts[other].chars()).take_while(|(a, b)| a == b).count()
        };
        for [one, next] in equals.array_windows().map(|[one, next]| [one[0], next[0]]) {
            all[next].last = shared(one, next);
            all[one].last = all[one].last.max(all[next].last);
        }
        let mut by_ending = HashMap::new();
        for index in equals.iter().map(|group| group[0]) {
            let characters = characters(texts[index]);
            let start = word_at(&characters, all[index].last).start;
            if let Some(other) = by_ending.insert(String::from_iter(&characters[start..]), index) {
                [index, other].into_iter().for_each(|it| all[it].earlier.push(shared(index, other)));
            }
        }
        for group in equals {
            group[1..].iter().for_each(|index| all[*index] = all[group[0]].clone());
        }
        all
    }

    /// Puts an ellipsis for each part of the text that has to go before it `fits`.
    pub fn shorten(&self, text: &str, fits: &dyn Fn(&str) -> bool) -> String {
        let characters = characters(text);
        let whole = String::from_iter(&characters);
        if fits(&whole) {
            return whole;
        }
        let (end, last) = (characters.len(), self.last.min(characters.len()));
        let telling_word = word_at(&characters, last);
        let from_the_end = |range: Range<usize>| range.rev().map(|at| at..at + 1);
        let is_telling = |at: &usize| self.earlier.iter().any(|it| (*it..it + TELLING).contains(at));
        let shared_words = (0..telling_word.start)
            .map(|at| word_at(&characters, at))
            .filter(|word| !self.earlier.iter().any(|at| word.contains(at)));
        let cuts = shared_words
            .chain(from_the_end((last + TELLING).min(end)..end))
            .chain((0..last).filter(|at| !is_telling(at)).map(|at| at..at + 1))
            .chain(
                from_the_end(0..end).filter(|cut| cut.start != last && !self.earlier.contains(&cut.start)),
            );
        // A text is known best by its beginning, so that stays if the differences do too.
        cut_until(&characters, &mut from_the_end(telling_word.end..end), fits)
            .or_else(|| cut_until(&characters, &mut { cuts }, fits))
            .unwrap_or_else(|| "…".into())
    }
}

/// Shortens each text to so many columns.
pub fn fitted_apart(texts: &[&str], room: usize) -> impl Iterator<Item = String> {
    let all = Differences::among(texts).into_iter().zip(texts);
    all.map(move |(differences, text)| differences.shorten(text, &|shown| columns(shown) <= room))
}

fn characters(text: &str) -> Vec<char> {
    text.chars().take(LONGEST).collect()
}

/// The word around this character, with the separator after it. Past the end it is the last word.
fn word_at(characters: &[char], at: usize) -> Range<usize> {
    let starts_a_word = |at: &usize| {
        let (before, here) = (characters[at - 1], characters[*at]);
        before.is_ascii_punctuation()
            || before == ' '
            || (before.is_ascii_lowercase() && here.is_ascii_uppercase())
    };
    let next = (at + 1).min(characters.len());
    (1..next).rfind(starts_a_word).unwrap_or(0)
        ..(next..characters.len()).find(starts_a_word).unwrap_or(characters.len())
}

/// Makes one cut after another, and gives the first result that fits.
fn cut_until(
    characters: &[char],
    cuts: &mut dyn Iterator<Item = Range<usize>>,
    fits: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let mut left = characters.to_vec();
    for cut in cuts {
        left[cut].fill('…');
        let mut shown = left.clone();
        shown.dedup_by(|next, one| *one == '…' && *next == '…');
        let shown = String::from_iter(&shown);
        if fits(&shown) {
            return Some(shown);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Differences;

    fn shortened(texts: &[&str], room: usize) -> Vec<String> {
        let fits = |text: &str| text.chars().count() <= room;
        Differences::among(texts).iter().zip(texts).map(|(it, text)| it.shorten(text, &fits)).collect()
    }

    #[test]
    fn what_texts_share_goes_first() {
        let names = ["billing.events.invoice-created", "billing.events.invoice-deleted", "jobs"];
        assert_eq!(shortened(&names, 18), ["…invoice-created", "…invoice-deleted", "jobs"]);
        assert_eq!(shortened(&names, 9), ["…created", "…deleted", "jobs"]);
        assert_eq!(
            shortened(&["订单服务的发票已创建", "订单服务的发票已删除"], 6),
            ["…发票已创建", "…发票已删除"]
        );
    }

    #[test]
    fn a_text_keeps_its_beginning_if_that_tells_it_apart() {
        let names = ["eu-orders-waiting-for-payment", "us-orders-waiting-for-payment", "", "administrations"];
        assert_eq!(shortened(&names, 12), ["eu-orders-w…", "us-orders-w…", "", "administrat…"]);
    }

    #[test]
    fn texts_that_differ_in_two_places_keep_both() {
        let names = [
            "eu.shop.invoice-created",
            "eu.shop.invoice-deleted",
            "us.shop.invoice-created",
            "us.shop.invoice-deleted",
        ];
        assert_eq!(shortened(&names, 12), ["eu.…created", "eu.…deleted", "us.…created", "us.…deleted"]);
    }

    #[test]
    fn equal_texts_are_shortened_alike_and_apart_from_a_longer_one() {
        let names = ["orders.europe.paid", "orders.europe.paid.dlq", "orders.europe.paid"];
        assert_eq!(shortened(&names, 12), ["…europe.paid", "…paid.dlq", "…europe.paid"]);
    }
}
