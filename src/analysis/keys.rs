//! Which keys reach a queue: each way to it from an exchange, and what a message must have to get through.

use std::{collections::VecDeque, rc::Rc, slice};

use crate::{
    amqp::{Address, Name},
    broker::{Binding, Broker, Demand, Destination, Exchange},
    ordered::SortedMap,
    topic::{self, Search},
};

/// How many ways through several exchanges are tried. Exchanges that are bound to one another can have
/// millions.
pub const MOST_CHAINS: usize = 500;

/// One step of a way, out of an exchange.
#[derive(Clone, Debug)]
pub struct Gate {
    pub exchange: Rc<Exchange>,
    /// With none, it is the step to the alternate exchange.
    pub binding: Option<Rc<Binding>>,
}

#[derive(Clone, Debug)]
pub struct Way {
    /// From the exchange that is published to. There is at least one.
    pub gates: Vec<Gate>,
    /// A key that passes every gate that looks at keys.
    pub example: Search,
}

#[derive(Clone, Debug, Default)]
pub struct Ways {
    /// The shortest first. The default exchange, which takes the queue's name, is not among them.
    pub list: Vec<Way>,
    /// There are more than [`MOST_CHAINS`].
    pub is_cut: bool,
}

/// The gates of a broker, by where they lead.
pub struct Inroads<'a> {
    broker: &'a Broker,
    gates: SortedMap<(Name, Destination), Vec<Gate>>,
}

impl Gate {
    pub fn demand(&self) -> Demand<'_> {
        self.exchange.demand(self.binding.as_deref())
    }

    /// A pattern for the keys that it lets through, or for more if it is not only keys that count.
    pub(super) fn pattern(&self) -> &str {
        match self.demand() {
            Demand::Key(key) | Demand::Pattern(key) => key,
            _ => topic::ANY_KEY,
        }
    }
}

impl Way {
    pub fn entry(&self) -> &Exchange {
        &self.gates[0].exchange
    }

    /// Its example, if it has one.
    pub fn key(&self) -> Option<Name> {
        found_key(self.example.clone())
    }

    /// The one key that can take it, if it passes a direct exchange.
    pub fn only_key(&self) -> Option<&Name> {
        only_key(&self.gates)
    }

    pub fn takes_any_key(&self) -> bool {
        self.gates.iter().all(|gate| !matches!(gate.demand(), Demand::Key(_) | Demand::Pattern(_)))
    }
}

pub(super) fn found_key(search: Search) -> Option<Name> {
    if let Search::Found(key) = search { Some(Name::clipped(&key)) } else { None }
}

fn only_key(gates: &[Gate]) -> Option<&Name> {
    gates.iter().find_map(|gate| if let Demand::Key(key) = gate.demand() { Some(key) } else { None })
}

impl<'a> Inroads<'a> {
    pub fn new(broker: &'a Broker) -> Self {
        let mut gates = SortedMap::<_, Vec<_>>::new();
        for exchange in broker.exchanges().filter(|it| !it.is_default()) {
            for (to, binding) in exchange.exits() {
                let gate = Gate { exchange: exchange.clone(), binding: binding.cloned() };
                gates.get_or_default((exchange.address.vhost.clone(), to)).push(gate);
            }
        }
        Self { broker, gates }
    }

    pub(super) fn gates_into(&self, vhost: &Name, destination: Destination) -> &[Gate] {
        self.gates.get(&(vhost.clone(), destination)).map_or(&[], Vec::as_slice)
    }

    pub fn way(&self, gates: Vec<Gate>) -> Way {
        Way { example: self.search(&gates, &mut |_| None), gates }
    }

    /// From every exchange that a client may publish to.
    pub fn ways_to(&self, queue: &Address) -> Ways {
        let last = self.gates_into(&queue.vhost, Destination::Queue(queue.name.clone()));
        let mut pending: VecDeque<_> = last.iter().map(|gate| vec![gate.clone()]).collect();
        let (mut ways, mut room) = (Ways::default(), MOST_CHAINS);
        while let Some(gates) = pending.pop_front() {
            let way = self.way(gates);
            let (entry, is_blocked) = (way.entry(), matches!(way.example, Search::Covered(_)));
            if !is_blocked && !ways.is_cut {
                let is_new =
                    |it: &&Gate| way.gates.iter().all(|gate| gate.exchange.address != it.exchange.address);
                let earlier =
                    self.gates_into(&queue.vhost, Destination::Exchange(entry.address.name.clone()));
                let mut earlier = earlier.iter().filter(is_new);
                let before = pending.len();
                pending
                    .extend(earlier.by_ref().take(room).map(|it| [slice::from_ref(it), &way.gates].concat()));
                room -= pending.len() - before;
                ways.is_cut = earlier.next().is_some();
            }
            if !entry.internal {
                ways.list.push(way);
            }
        }
        ways
    }

    /// For a key that passes the gates and is not covered, as in [`topic::uncovered`].
    pub(super) fn search(&self, gates: &[Gate], cover: &mut dyn FnMut(&str) -> Option<String>) -> Search {
        let mut cover = |key: &str| {
            let mut alternates = gates.iter().filter(|gate| gate.binding.is_none());
            let taken = alternates.find_map(|Gate { exchange, .. }| {
                let routing = self.broker.route_key(&exchange.address, &Name::clipped(key))?;
                let binding = Some(routing.entry().matched.first()?.clone());
                Some(Gate { exchange: exchange.clone(), binding }.pattern().to_owned())
            });
            taken.or_else(|| cover(key))
        };
        let Some(key) = only_key(gates) else {
            let patterns: Vec<_> =
                gates.iter().map(Gate::pattern).filter(|it| *it != topic::ANY_KEY).collect();
            return topic::uncovered(&patterns, &mut cover);
        };
        let passes = |gate: &Gate| match gate.demand() {
            Demand::Key(other) => other == key,
            _ => topic::matches(gate.pattern(), key),
        };
        if gates.iter().all(passes) && cover(key).is_none() {
            Search::Found(key.to_string())
        } else {
            Search::Covered(Vec::new())
        }
    }
}
