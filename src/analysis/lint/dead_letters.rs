//! Dead-letter exchanges that are missing, or cannot route what they will get.

use std::rc::Rc;

use super::{Finding, Issue, LostKeys, Place, RoutingProbes, dead_ends::leading_to_a_queue};
use crate::{
    amqp::{Address, Name},
    broker::{Destination, Exchange, Exit, Routing, RoutingPath},
    shared_map::SharedMap,
    topic::{self, Search},
};

/// A path with wildcards is tried against this many of the dead-letter exchange's bindings.
const MOST_BINDINGS: usize = 8;

/// A dead-letter exchange, and a key that it can get.
pub(super) type DeadLetter = (Address, Name);

/// Queues with the same fault share one finding, as a policy may give it to a thousand.
pub(super) fn check(probes: &mut RoutingProbes) -> (Vec<Finding>, Vec<DeadLetter>) {
    let leading_on = leading_to_a_queue(probes);
    let mut letters = Vec::new();
    let mut missing = SharedMap::<(Address, bool), Vec<Name>>::new();
    // By the exchange, the loss, the key that the queues give, and whether they hold dead letters.
    // Each has one key that is lost.
    let mut losing = SharedMap::<(Address, LostKeys, Option<Name>, bool), (Name, Vec<Name>)>::new();
    for (scenario_name, queue) in probes.topology.declared_queues() {
        let Some(name) = &queue.settings.dead_letter_exchange else { continue };
        let address = queue.address.sibling(name);
        let (given_key, are_held) = (&queue.settings.dead_letter_key, queue.settings.holds_dead_letters());
        let Some(exchange) = probes.topology.broker().exchange(&address) else {
            missing.get_or_default((address, are_held)).push(scenario_name.name.clone());
            continue;
        };
        let (keys, loss) = match given_key {
            Some(key) => {
                (vec![key.clone()], probes.is_lost(&address, key).then(|| (LostKeys::GivenKey, key.clone())))
            }
            None => own_keys(&queue.address, exchange, probes),
        };
        letters.extend(keys.into_iter().map(|key| (address.clone(), key)));
        let (loss, given_key) = if exchange.is_default() || leading_on.contains(&address) {
            (loss, given_key.clone())
        } else {
            (Some((LostKeys::EveryKey, queue.address.name.clone())), None)
        };
        if let Some((loss, key)) = loss {
            let (_, queues) =
                losing.get_or_insert_with((address, loss, given_key, are_held), || (key, Vec::new()));
            queues.push(scenario_name.name.clone());
        }
    }
    let place = |exchange: &Address, queues: &[Name]| Place::DeadLetters(exchange.sibling(&queues[0]));
    let missing = missing.into_iter().map(|((exchange, are_held), queues)| Finding {
        place: place(&exchange, &queues),
        issue: Issue::DeadLetterExchangeMissing { queues, exchange: exchange.name, are_held },
    });
    let losing = losing.into_iter().map(|((exchange, loss, _, are_held), (key, queues))| Finding {
        place: place(&exchange, &queues),
        issue: Issue::DeadLettersLost { queues, exchange: exchange.name, key, loss, are_held },
    });
    (missing.chain(losing).collect(), letters)
}

/// Dead letters may keep the key that they came with. Gives some of those keys, and one that is lost.
fn own_keys(
    queue: &Address,
    exchange: &Rc<Exchange>,
    probes: &mut RoutingProbes,
) -> (Vec<Name>, Option<(LostKeys, Name)>) {
    if probes.is_spent() {
        return (Vec::new(), None);
    }
    let incoming = probes.incoming;
    let mut paths = incoming.paths_to(queue);
    probes.spend(paths.list.len());
    paths.list.retain(|path| !matches!(path.example, Search::Covered(_)));
    if paths.list.is_empty() {
        // Then messages come through the default exchange, with the queue's name as their key.
        let is_lost = probes.is_lost(&exchange.address, &queue.name);
        return (vec![queue.name.clone()], is_lost.then(|| (LostKeys::OwnKeys, queue.name.clone())));
    }
    let keys: Vec<_> = paths.list.iter().flat_map(|path| likely_keys(path, exchange, probes)).collect();
    let mut lost = |takes_any_key: bool| {
        let mut paths = paths.list.iter().filter(|path| path.takes_any_key() == takes_any_key);
        paths.find_map(|path| {
            let search = incoming.search(&path.exits, &mut |key| routed_like(key, exchange, probes));
            if let Search::Found(key) = search { Some(Name::clipped(&key)) } else { None }
        })
    };
    let loss =
        lost(false).map(|key| (LostKeys::SomeKeys, key)).or_else(|| Some((LostKeys::StrayKeys, lost(true)?)));

    // The likely keys speak for all only if each binding has been tried, and each ends in a queue.
    let is_plain = exchange.binding_count() <= MOST_BINDINGS
        && !exchange.is_default()
        && exchange.alternate().is_none()
        && exchange.bindings().all(|binding| matches!(binding.destination, Destination::Queue(_)));
    let is_tried =
        |path: &RoutingPath| path.only_key().is_some() || (is_plain && path.example != Search::TooLarge);
    let loses_all = !paths.is_cut
        && paths.list.iter().all(is_tried)
        && keys.iter().all(|key| probes.is_lost(&exchange.address, key));
    (keys, loss.map(|(loss, key)| (if loses_all { LostKeys::OwnKeys } else { loss }, key)))
}

/// Gives a key that takes the path, and those that take it and then each of the exchange's first bindings.
pub(super) fn likely_keys(
    path: &RoutingPath,
    exchange: &Rc<Exchange>,
    probes: &mut RoutingProbes,
) -> Vec<Name> {
    let mut keys = Vec::from_iter(path.key());
    for binding in exchange.bindings().take(if path.only_key().is_some() { 0 } else { MOST_BINDINGS }) {
        let exit = Exit { exchange: exchange.clone(), binding: Some(binding.clone()) };
        if exit.pattern() != topic::ANY_KEY || exchange.kind.reads_routing_key() {
            probes.spend(1);
            keys.extend(probes.incoming.path([&path.exits[..], &[exit]].concat()).key());
        }
    }
    keys
}

/// Unless the key is lost, a pattern for those that go as it does. It errs towards too many, so that it
/// may miss a loss but never makes one up.
fn routed_like(key: &str, exchange: &Exchange, probes: &mut RoutingProbes) -> Option<String> {
    let name = Name::clipped(key);
    if probes.is_lost(&exchange.address, &name) {
        return None;
    }
    if exchange.is_default() {
        return Some(key.to_owned());
    }
    let pattern = probes.route(&exchange.address, &name).and_then(|routing| last_pattern(&routing));
    Some(pattern.unwrap_or_else(|| topic::ANY_KEY.into()))
}

/// Gives the pattern of the last binding that chose the message by its key.
fn last_pattern(routing: &Routing) -> Option<String> {
    let mut choosing = routing.hops.iter().rev().filter(|hop| hop.exchange.kind.reads_routing_key());
    choosing.find_map(|hop| Some(hop.matched.first()?.key.to_string()))
}
