//! Wildcards that are not wildcards where they stand, and bindings that add nothing.

use super::{Finding, Issue, Place};
use crate::{
    amqp::Name,
    analysis::Topology,
    broker::ExchangeKind,
    shared_map::SharedMap,
    sim::BindingSpec,
    topic::{self, Token},
};

pub(super) fn check(topology: Topology) -> Vec<Finding> {
    let bindings = topology.bindings();
    let finding = |binding: &BindingSpec, issue| Finding { place: Place::Binding(binding.clone()), issue };
    let mut findings = Vec::new();
    let mut parallel = SharedMap::new();
    for binding in bindings.iter().map(|(binding, _)| binding.as_ref()) {
        let Some(source) = topology.broker().exchange(&binding.exchange()) else { continue };
        findings.extend(wildcard(&binding.routing_key, source.kind).map(|issue| finding(binding, issue)));
        parallel.get_or_insert_with(binding.ends(), || (source.kind, Vec::new())).1.push(binding);
    }
    for (kind, bindings) in parallel.into_values().filter(|(_, bindings)| bindings.len() > 1) {
        let terms: Vec<_> = bindings.iter().map(|spec| (&spec.routing_key, &spec.arguments)).collect();
        let mut redundant = kind.redundant_bindings(&terms).into_iter();
        let Some((first, by)) = redundant.next() else { continue };
        let others = redundant.map(|(index, _)| bindings[index].clone()).collect();
        let key = bindings[first].routing_key.clone();
        findings.push(finding(bindings[first], Issue::Redundant { key, by, others, kind }));
    }
    findings
}

fn wildcard(key: &Name, kind: ExchangeKind) -> Option<Issue> {
    let is_wildcard = |token| !matches!(token, Token::Word(_));
    let hides_one = |token| matches!(token, Token::Word(word) if word.contains(['*', '#', '＊', '＃']));
    let is_ignored = match kind {
        ExchangeKind::Topic => {
            let warning = topic::tokens(key).any(hides_one).then(|| topic::check_pattern(key))??;
            return Some(Issue::WildcardInWord { key: key.clone(), warning });
        }
        ExchangeKind::ConsistentHash
        | ExchangeKind::ModulusHash
        | ExchangeKind::Delayed
        | ExchangeKind::Unknown => false,
        ExchangeKind::Direct => topic::tokens(key).any(is_wildcard),
        // Where keys are not read, a lone `#` says "everything", which is what it gets.
        ExchangeKind::Fanout | ExchangeKind::Headers => {
            key.as_str() != topic::ANY_KEY && topic::tokens(key).any(is_wildcard)
        }
    };
    is_ignored.then(|| Issue::WildcardIgnored { key: key.clone(), kind })
}
