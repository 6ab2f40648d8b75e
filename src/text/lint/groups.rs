//! Findings that differ only in names are told once, with a list of the other places.

use std::collections::HashMap;

use super::{explain, place};
use crate::{
    amqp::Name,
    analysis::lint::Finding,
    text::{Language, Phrase, Span, Style},
};

catalogue! {
    pub and_likewise(count) { "The same goes for {count} more:", "另有{count}处也是如此：" }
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
        let place = place(&other.place, with_vhost);
        self.difference(other).into_iter().fold(place, with_detail)
    }
}

/// What is wrong, with a number in place of each name of its place. RabbitMQ's errors quote names.
fn without_own_names(finding: &Finding) -> Vec<String> {
    let names = place(&finding.place, true).spans(Language::English);
    let names: Vec<_> =
        names.into_iter().filter(|it| it.style == Style::Name).map(|it| Name::clipped(&it.text)).collect();
    let masked = |Span { style, text }| {
        names.iter().enumerate().fold(text, |text: String, (number, name)| match style {
            Style::Name if text == **name => format!("\0{number}"),
            Style::Code => text.replace(&format!("'{name}'"), &format!("\0{number}")),
            _ => text,
        })
    };
    explain(&finding.issue)[0].spans(Language::English).into_iter().map(masked).collect()
}
