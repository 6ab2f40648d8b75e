//! Wildcards that are not wildcards where they stand, and bindings that add nothing.

use std::collections::BTreeMap;

use super::{Finding, Issue, Place};
use crate::{
    amqp::{Name, Table},
    broker::ExchangeKind,
    sim::{BindingSpec, Simulation},
    topic::{self, Search, Token, Trie},
};

pub(super) fn check(simulation: &Simulation) -> Vec<Finding> {
    let (mut issues, mut parallel) = (Vec::new(), BTreeMap::new());
    for binding in simulation.scenario().bindings.iter() {
        let Some(kind) = simulation.broker().exchange(&binding.exchange()).map(|it| it.kind) else {
            continue;
        };
        issues.extend(wildcard(&binding.routing_key, kind).map(|issue| (binding, issue)));
        parallel.entry(binding.ends()).or_insert_with(|| (kind, Vec::new())).1.push(binding);
    }
    for (kind, bindings) in
        parallel.into_values().filter(|(kind, all)| *kind != ExchangeKind::Unknown && all.len() > 1)
    {
        let spare = if kind == ExchangeKind::Topic { covered(&bindings) } else { repeated(&bindings, kind) };
        let mut spare = spare.into_iter();
        issues.extend(spare.next().map(|(first, by)| {
            let (key, others) = (first.routing_key.clone(), spare.map(|(it, _)| it.clone()).collect());
            (first, Issue::Redundant { key, by, others, kind })
        }));
    }
    issues
        .into_iter()
        .map(|(binding, issue)| Finding { place: Place::Binding(binding.clone()), issue })
        .collect()
}

fn wildcard(key: &Name, kind: ExchangeKind) -> Option<Issue> {
    let is_wildcard = |token| !matches!(token, Token::Word(_));
    let hides_one = |token| matches!(token, Token::Word(word) if word.contains(['*', '#', '＊', '＃']));
    let is_ignored = match kind {
        ExchangeKind::Topic => {
            let warning = topic::tokens(key).any(hides_one).then(|| topic::check_pattern(key))??;
            return Some(Issue::WildcardInWord { key: key.clone(), warning });
        }
        ExchangeKind::Unknown => false,
        // Where keys are not read, a lone `#` says "everything", which is what it gets.
        _ if !kind.reads_routing_key() && key.as_str() == topic::ANY_KEY => false,
        _ => topic::tokens(key).any(is_wildcard),
    };
    is_ignored.then(|| Issue::WildcardIgnored { key: key.clone(), kind })
}

/// Those that differ from an earlier one only in what the exchange does not look at.
fn repeated<'a>(bindings: &[&'a BindingSpec], kind: ExchangeKind) -> Vec<(&'a BindingSpec, Vec<Name>)> {
    let mut firsts = BTreeMap::<(Option<&Name>, Option<&Table>), &BindingSpec>::new();
    let spare = |&binding: &&'a BindingSpec| {
        let key = kind.reads_routing_key().then_some(&binding.routing_key);
        let arguments = kind.reads_headers().then_some(&binding.arguments);
        let first = *firsts.entry((key, arguments)).or_insert_with(|| binding);
        (first != binding).then(|| (binding, vec![first.routing_key.clone()]))
    };
    bindings.iter().filter_map(spare).collect()
}

/// Those whose keys the others match between them. They can all go together.
fn covered<'a>(bindings: &[&'a BindingSpec]) -> Vec<(&'a BindingSpec, Vec<Name>)> {
    let mut kept = Trie::default();
    bindings.iter().enumerate().for_each(|(index, it)| kept.insert(&it.routing_key, index));
    let covers = |kept: &Trie<usize>, pattern: &str| {
        let search = topic::uncovered(&[pattern], &mut |key| {
            let mut first = None;
            kept.find(key, |index| _ = first.get_or_insert(*index));
            first.map(|index| bindings[index].routing_key.to_string())
        });
        if let Search::Covered(by) = search {
            Some(by.iter().map(|it| Name::clipped(it)).collect())
        } else {
            None
        }
    };
    let mut spare = Vec::new();
    for (index, binding) in bindings.iter().enumerate().rev() {
        kept.remove(&binding.routing_key, &index);
        match covers(&kept, &binding.routing_key) {
            Some(by) => spare.push((*binding, by)),
            None => kept.insert(&binding.routing_key, index),
        }
    }
    // Asked again, so that none is said to be covered by another that is to go.
    spare.into_iter().rev().map(|(it, by)| (it, covers(&kept, &it.routing_key).unwrap_or(by))).collect()
}
