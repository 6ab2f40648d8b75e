//! Dead letters that come back to a queue that they have died in.
//!
//! They are followed with their keys, so a retry chain that changes the key until it parks the message is
//! no cycle, though its picture has one.

use std::collections::HashMap;

use super::{
    CycleKind, Finding, Issue, Place, RoutingProbes, dead_letters::DeadLetter, retries::RetryReturn,
};
use crate::{
    amqp::{Address, Name},
    broker::Queue,
    shared_map::{SharedMap, SharedSet},
};

/// A letter reaches the queue, and on dying there becomes another letter.
struct Death<'a> {
    /// The letters' numbers.
    from: usize,
    to: usize,
    queue: &'a Queue,
}

impl Death<'_> {
    fn can_expire(&self) -> bool {
        self.queue.settings.message_ttl.is_some()
    }
}

/// Gives the findings, and how messages come back on the retry loops among them.
pub(super) fn check(
    first: Vec<DeadLetter>,
    probes: &mut RoutingProbes,
) -> (Vec<Finding>, SharedSet<RetryReturn>) {
    let (letters, deaths) = follow(first, probes);
    let mut retry_returns = SharedSet::new();
    // Loops that share their first waiting queue are one arrangement, and get one finding.
    let mut cycles = SharedMap::<(CycleKind, &Address), (SharedSet<&Address>, &Name)>::new();
    for kind in [CycleKind::Immediate, CycleKind::Expiring, CycleKind::Retry] {
        let counts = |death: &&Death| match kind {
            CycleKind::Immediate => !death.can_expire(),
            CycleKind::Expiring => death.can_expire(),
            CycleKind::Retry => true,
        };
        let mut on_loops: Vec<_> = deaths.iter().filter(counts).collect();
        let leaders = strong_components(letters.len(), on_loops.iter().map(|death| [death.from, death.to]));
        on_loops.retain(|death| leaders[death.from] == leaders[death.to]);
        // Loops that touch are taken together.
        on_loops.sort_by_cached_key(|death| leaders[death.from]);
        for round in on_loops.chunk_by(|one, next| leaders[one.from] == leaders[next.from]) {
            let waiting = round.iter().filter(|it| it.can_expire()).min_by_key(|it| &it.queue.address);
            if kind == CycleKind::Retry && (waiting.is_none() || round.iter().all(|it| it.can_expire())) {
                continue;
            }
            let Some(anchor) = waiting.or(round.iter().min_by_key(|it| &it.queue.address)) else { continue };
            let rejected = round.iter().filter(|it| kind == CycleKind::Retry && !it.can_expire());
            retry_returns.extend(rejected.map(|it| (it.queue.address.clone(), letters[it.from].clone())));
            let (_, key) = &letters[anchor.to];
            let (queues, _) =
                cycles.get_or_insert_with((kind, &anchor.queue.address), || (SharedSet::new(), key));
            queues.extend(round.iter().map(|death| &death.queue.address));
        }
    }
    let mut findings = Vec::new();
    for ((kind, anchor), (queues, key)) in cycles {
        let holds =
            |queue| probes.topology.broker().queue(queue).is_some_and(|it| it.settings.holds_dead_letters());
        let some_are_held = queues.iter().copied().any(holds);
        let queues = queues.iter().map(|queue| probes.topology.scenario_name(queue).name.clone()).collect();
        let place = Place::DeadLetters(probes.topology.scenario_name(anchor).clone());
        findings
            .push(Finding { place, issue: Issue::Cycle { queues, key: key.clone(), kind, some_are_held } });
    }
    (findings, retry_returns)
}

/// All the letters that these can become, and how.
fn follow<'a>(first: Vec<DeadLetter>, probes: &mut RoutingProbes<'a>) -> (Vec<DeadLetter>, Vec<Death<'a>>) {
    let mut letters = Vec::new();
    let mut numbers = HashMap::new();
    let mut deaths = Vec::new();
    let mut number = |letter: DeadLetter, letters: &mut Vec<DeadLetter>| {
        *numbers.entry(letter.clone()).or_insert_with(|| {
            letters.push(letter);
            letters.len() - 1
        })
    };
    for letter in first {
        number(letter, &mut letters);
    }
    let mut done = 0;
    while let Some((exchange, key)) = letters.get(done).cloned() {
        let routing = probes.route(&exchange, &key);
        for reach in routing.iter().flat_map(|routing| &routing.reached) {
            let Some(queue) = probes.topology.broker().queue(&reach.queue) else { continue };
            let Some((onward, key)) = queue.settings.dead_letter_route(&key) else { continue };
            let to = number((exchange.sibling(onward), key.clone()), &mut letters);
            deaths.push(Death { from: done, to, queue });
        }
        done += 1;
    }
    (letters, deaths)
}

/// For each node, one that stands for all that it can reach and be reached from. Kosaraju's algorithm.
fn strong_components(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let (mut onward, mut back) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for [from, to] in links {
        onward[from].push(to);
        back[to].push(from);
    }
    let (mut finished, mut seen, mut path) = (Vec::new(), vec![false; count], Vec::new());
    let mut unless_seen = |node: usize| (!std::mem::replace(&mut seen[node], true)).then_some(node);
    for start in 0..count {
        path.extend(unless_seen(start));
        while let Some(&node) = path.last() {
            match onward[node].pop() {
                Some(next) => path.extend(unless_seen(next)),
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut leaders = vec![None; count];
    for leader in finished.into_iter().rev() {
        path.push(leader);
        while let Some(node) = path.pop() {
            leaders[node].get_or_insert(leader);
            path.append(&mut back[node]);
        }
    }
    leaders.into_iter().flatten().collect()
}
