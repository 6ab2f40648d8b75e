//! Which keys reach a queue: each way to it from an exchange, and what a message must have to get through.

use std::{
    collections::{BTreeMap, VecDeque},
    rc::Rc,
    slice,
};

use crate::{
    amqp::{Address, Name},
    broker::{Binding, Broker, Destination, Exchange, MatchCondition},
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

/// An exchange from which messages get to a queue.
#[derive(Clone, Debug, Default)]
pub struct Entrance {
    /// Only dead letters start there.
    pub is_internal: bool,
    pub ways: Vec<Way>,
    /// The queues whose dead letters can take those ways, by the key that they give them, if any.
    pub dead_letters: BTreeMap<Option<Name>, Vec<Address>>,
}

#[derive(Clone, Debug)]
pub struct Entrances {
    /// The default exchange is among them, and has no ways.
    pub by_name: BTreeMap<Name, Entrance>,
    pub is_cut: bool,
}

/// The gates of a broker, by where they lead.
pub struct IncomingRoutes<'a> {
    broker: &'a Broker,
    gates: BTreeMap<(Name, Destination), Vec<Gate>>,
}

impl Gate {
    pub fn match_condition(&self) -> MatchCondition<'_> {
        self.exchange.match_condition(self.binding.as_deref())
    }

    /// A pattern for the keys that it lets through, or for more if it is not only keys that count.
    pub(super) fn pattern(&self) -> &str {
        match self.match_condition() {
            MatchCondition::Key(key) | MatchCondition::Pattern(key) => key,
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
        self.gates.iter().all(|gate| {
            !matches!(gate.match_condition(), MatchCondition::Key(_) | MatchCondition::Pattern(_))
        })
    }
}

pub(super) fn found_key(search: Search) -> Option<Name> {
    if let Search::Found(key) = search { Some(Name::clipped(&key)) } else { None }
}

fn only_key(gates: &[Gate]) -> Option<&Name> {
    gates
        .iter()
        .find_map(|gate| if let MatchCondition::Key(key) = gate.match_condition() { Some(key) } else { None })
}

impl<'a> IncomingRoutes<'a> {
    pub fn new(broker: &'a Broker) -> Self {
        let mut gates = BTreeMap::<_, Vec<_>>::new();
        for exchange in broker.exchanges().filter(|it| !it.is_default()) {
            for (to, binding) in exchange.exits() {
                let gate = Gate { exchange: exchange.clone(), binding: binding.cloned() };
                gates.entry((exchange.address.vhost.clone(), to)).or_default().push(gate);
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
        let mut ways = self.all_ways_to(queue);
        ways.list.retain(|way| !way.entry().internal);
        ways
    }

    /// Every exchange from which a published message or a dead letter gets to the queue.
    pub fn entrances(&self, queue: &Address) -> Entrances {
        let Ways { list, is_cut } = self.all_ways_to(queue);
        let mut by_name = BTreeMap::from([(Name::default(), Entrance::default())]);
        for way in list {
            let entrance = by_name.entry(way.entry().address.name.clone()).or_default();
            entrance.is_internal = way.entry().internal;
            entrance.ways.push(way);
        }
        let mut senders = BTreeMap::<_, Vec<_>>::new();
        for it in self.broker.queues().filter(|it| it.address.vhost == queue.vhost) {
            if let Some(exchange) = &it.settings.dead_letter_exchange {
                senders.entry((exchange, &it.settings.dead_letter_key)).or_default().push(it.address.clone());
            }
        }
        for ((exchange, key), mut queues) in senders {
            let Some(entrance) = by_name.get_mut(exchange) else { continue };
            match key {
                Some(key) if exchange.is_empty() => queues.retain(|_| *key == queue.name),
                // Their own key has to be this queue's name.
                None if exchange.is_empty() => {
                    queues.retain(|it| it == queue || self.admits(it, &queue.name))
                }
                Some(key) if !entrance.ways.iter().any(|way| self.passes(&way.gates, key)) => queues.clear(),
                None if entrance.ways.iter().all(|way| matches!(way.example, Search::Covered(_))) => {
                    queues.clear()
                }
                _ => {}
            }
            entrance.dead_letters.extend((!queues.is_empty()).then(|| (key.clone(), queues)));
        }
        by_name.retain(|_, it| !it.is_internal || !it.dead_letters.is_empty());
        Entrances { by_name, is_cut }
    }

    /// Whether one of the queue's own bindings lets the key in.
    fn admits(&self, queue: &Address, key: &Name) -> bool {
        let gates = self.gates_into(&queue.vhost, Destination::Queue(queue.name.clone()));
        gates.iter().any(|gate| self.passes(slice::from_ref(gate), key))
    }

    fn all_ways_to(&self, queue: &Address) -> Ways {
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
            ways.list.push(way);
        }
        ways
    }

    /// For a key that passes the gates and is not covered, as in [`topic::uncovered`].
    pub(super) fn search(&self, gates: &[Gate], cover: &mut dyn FnMut(&str) -> Option<String>) -> Search {
        match only_key(gates) {
            Some(key) if self.passes(gates, key) && cover(key).is_none() => Search::Found(key.to_string()),
            Some(_) => Search::Covered(Vec::new()),
            None => {
                let patterns: Vec<_> =
                    gates.iter().map(Gate::pattern).filter(|it| *it != topic::ANY_KEY).collect();
                topic::uncovered(&patterns, &mut |key| {
                    self.diverting_pattern(gates, key).or_else(|| cover(key))
                })
            }
        }
    }

    /// Whether the key gets through, if headers and plugins agree.
    fn passes(&self, gates: &[Gate], key: &Name) -> bool {
        let is_suited = |gate: &Gate| match gate.match_condition() {
            MatchCondition::Key(other) => other == key,
            _ => topic::matches(gate.pattern(), key),
        };
        gates.iter().all(is_suited) && self.diverting_pattern(gates, key).is_none()
    }

    /// That of a binding which takes the key, where the gates need it to go to an alternate exchange.
    fn diverting_pattern(&self, gates: &[Gate], key: &str) -> Option<String> {
        gates.iter().filter(|gate| gate.binding.is_none()).find_map(|Gate { exchange, .. }| {
            let routing = self.broker.route_key(&exchange.address, &Name::clipped(key))?;
            let binding = Some(routing.entry().matched.first()?.clone());
            Some(Gate { exchange: exchange.clone(), binding }.pattern().to_owned())
        })
    }
}
