//! Findings that differ only in names are told once, with a list of the other places.

use std::collections::HashMap;

use super::{explain, place};
use crate::{
    analysis::lint::{Finding, Place},
    text::{Language, Phrase, Span, Style, common::key},
};

catalogue! {
    pub and_likewise(count) { "The same goes for {count} more:", "另有{count}处也是如此：" }
    with_key(binding, key) { "{binding}, with {key}", "{binding}（{key}）" }
    with_detail(place, what) { "{place}: {what}", "{place}：{what}" }
}

pub struct Group<'a> {
    pub first: &'a Finding,
    pub others: Vec<&'a Finding>,
}

/// Findings belong together if the same sentences tell of them. The groups keep their order.
pub fn group(findings: &[Finding]) -> Vec<Group<'_>> {
    let (mut groups, mut numbers) = (Vec::<Group>::new(), HashMap::new());
    for finding in findings {
        let wording = explain(&finding.issue).map(|sentence| sentence.templates());
        let number = *numbers.entry((finding.severity(), wording)).or_insert(groups.len());
        match groups.get_mut(number) {
            Some(group) => group.others.push(finding),
            None => groups.push(Group { first: finding, others: Vec::new() }),
        }
    }
    groups
}

impl Group<'_> {
    /// What is wrong with one of the others, unless its place is all that sets it apart from the first.
    pub fn difference(&self, other: &Finding) -> Option<Phrase> {
        let [what, ..] = explain(&other.issue);
        (without_own_names(other) != without_own_names(self.first)).then_some(what)
    }

    /// The place of one of the others, and its [`Group::difference`].
    pub fn line(&self, other: &Finding, with_vhost: bool) -> Phrase {
        let place = exact_place(&other.place, with_vhost);
        self.difference(other).into_iter().fold(place, with_detail)
    }
}

/// The place of one of the others. A binding has its key too, as no sentence may follow to give it.
pub fn exact_place(it: &Place, with_vhost: bool) -> Phrase {
    match it {
        Place::Binding(binding) if !binding.routing_key.is_empty() => {
            with_key(place(it, with_vhost), key(&binding.routing_key))
        }
        _ => place(it, with_vhost),
    }
}

/// What is wrong, with a blank for each name and key of its place. RabbitMQ's errors quote names.
fn without_own_names(finding: &Finding) -> Vec<String> {
    let mut names = exact_place(&finding.place, true).spans(Language::English);
    names.retain(|it| it.style != Style::Plain);
    let blanked = |span: Span| {
        let text = if names.contains(&span) { String::new() } else { span.text };
        names.iter().fold(text, |text, name| text.replace(&format!("'{}'", name.text), ""))
    };
    explain(&finding.issue)[0].spans(Language::English).into_iter().map(blanked).collect()
}
