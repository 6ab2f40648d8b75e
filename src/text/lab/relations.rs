//! How patterns relate. A sentence with a proof is followed by its key.

use super::brief;
use crate::{
    editor::lab::Side,
    text::{Arg, Phrase},
    topic::{Need, Relation},
};

catalogue! {
    equal(first, second) {
        "{^first} and {second} match exactly the same keys",
        "{first}和{second}匹配的路由键完全相同"
    }
    covers(wide, narrow) {
        "{^wide} covers all of {narrow}, and more, such as",
        "{wide}完全覆盖{narrow}，而且匹配得更多，例如"
    }
    overlap(first, second) {
        "{^first} and {second} overlap, for example on",
        "{first}和{second}部分重叠，例如都匹配"
    }
    disjoint(first, second) {
        "{^first} and {second} never match the same key",
        "{first}和{second}永远不会匹配同一个路由键"
    }
    too_large(first, second) {
        "{^first} and {second} are too large to compare: the search was stopped",
        "{first}和{second}太复杂，比较已中止，无法判定"
    }
    redundant(pattern, others) {
        "On one queue {pattern} would be redundant: {others} already {others|matches|match, between them,} all its keys.",
        "如果绑定到同一个队列，{pattern}是多余的：它匹配的路由键已经被{others}全部覆盖。"
    }
    undecided(pattern) {
        "Whether {pattern} is redundant is too large to decide.",
        "{pattern}是否多余太复杂，无法判定。"
    }
}

pub fn relation<'a>(first: &str, second: &str, relation: &'a Relation) -> (Phrase, Option<&'a str>) {
    let (first, second) = (brief(Side::Pattern, first), brief(Side::Pattern, second));
    match relation {
        Relation::Equal => (equal(first, second), None),
        Relation::Covers { extra } => (covers(first, second), Some(extra)),
        Relation::CoveredBy { extra } => (covers(second, first), Some(extra)),
        Relation::Overlap { shared } => (overlap(first, second), Some(shared)),
        Relation::Disjoint => (disjoint(first, second), None),
        Relation::TooLarge => (too_large(first, second), None),
    }
}

/// A pattern that is needed calls for no remark.
pub fn need(patterns: &[&str], index: usize, need: &Need) -> Option<Phrase> {
    let name = |index: usize| brief(Side::Pattern, patterns[index]);
    match need {
        Need::Needed { .. } => None,
        Need::Redundant { by } => Some(redundant(name(index), Arg::list(by.iter().copied().map(name)))),
        Need::TooLarge => Some(undecided(name(index))),
    }
}
