//! Which keys reach a queue: each path to it from an exchange, and what a message must have to get through.

use std::{
    collections::{HashMap, VecDeque},
    rc::Rc,
    slice,
};

use crate::{
    amqp::{Address, Name, Properties},
    broker::{Binding, Broker, Destination, Exchange, HashedPart, MatchCondition, Share},
    shared_map::SharedMap,
    topic::{self, Search},
};

/// How many paths through several exchanges are tried. Exchanges that are bound to one another can have
/// millions.
pub const MOST_CHAINS: usize = 500;

/// One step of a path: a binding or an alternate by which a message leaves an exchange.
#[derive(Clone, Debug)]
pub struct Exit {
    pub exchange: Rc<Exchange>,
    /// Without a binding, it is the step to the alternate exchange.
    pub binding: Option<Rc<Binding>>,
}

#[derive(Clone, Debug)]
pub struct RoutingPath {
    /// They start at the exchange that is published to. There is at least one.
    pub exits: Vec<Exit>,
    /// A key that passes every exit that compares keys. A hash may still send it elsewhere.
    pub example: Search,
}

#[derive(Clone, Debug, Default)]
pub struct RoutingPaths {
    /// The shortest come first. The default exchange, which takes the queue's name, is not among them.
    pub list: Vec<RoutingPath>,
    /// There are more than [`MOST_CHAINS`].
    pub is_cut: bool,
}

/// An exchange from which messages get to a queue.
#[derive(Clone, Debug, Default)]
pub struct EntryExchange {
    /// Only dead letters start there.
    pub is_internal: bool,
    pub paths: Vec<RoutingPath>,
    /// The queues whose dead letters can take those paths, by the key that they give them, if any.
    pub dead_letters: SharedMap<Option<Name>, Vec<Address>>,
}

#[derive(Clone, Debug)]
pub struct EntryExchanges {
    /// The default exchange is among them, and has no paths.
    pub by_name: SharedMap<Name, EntryExchange>,
    pub is_cut: bool,
}

/// The exits of a broker, by where they lead.
pub struct IncomingRoutes<'a> {
    broker: &'a Broker,
    exits: HashMap<(Name, Destination), Vec<Exit>>,
}

impl Exit {
    pub fn match_condition(&self) -> MatchCondition<'_> {
        self.exchange.match_condition(self.binding.as_deref())
    }

    /// A binding of a hashing exchange that has no buckets lets nothing through.
    fn is_closed(&self) -> bool {
        matches!(self.match_condition(), MatchCondition::Hash(_, Share { buckets: 0, .. }))
    }

    /// A pattern for the keys that it lets through, or for more if it is not only keys that count.
    pub fn pattern(&self) -> &str {
        match self.match_condition() {
            MatchCondition::Key(key) | MatchCondition::Pattern(key) => key,
            MatchCondition::Nothing
            | MatchCondition::Headers(_)
            | MatchCondition::Hash(..)
            | MatchCondition::NoMatch
            | MatchCondition::Unknown => topic::ANY_KEY,
        }
    }
}

impl RoutingPath {
    pub fn entry(&self) -> &Exchange {
        &self.exits[0].exchange
    }

    /// A key that takes the path, if one was found.
    pub fn key(&self) -> Option<Name> {
        if let Search::Found(key) = &self.example { Some(Name::clipped(key)) } else { None }
    }

    /// The one key that can take it, if it passes a direct exchange.
    pub fn only_key(&self) -> Option<&Name> {
        only_key(&self.exits)
    }

    pub fn takes_any_key(&self) -> bool {
        self.exits.iter().all(|exit| {
            !matches!(
                exit.match_condition(),
                MatchCondition::Key(_) | MatchCondition::Pattern(_) | MatchCondition::Hash(..)
            )
        })
    }
}

fn only_key(exits: &[Exit]) -> Option<&Name> {
    exits
        .iter()
        .find_map(|exit| if let MatchCondition::Key(key) = exit.match_condition() { Some(key) } else { None })
}

impl<'a> IncomingRoutes<'a> {
    pub fn new(broker: &'a Broker) -> Self {
        let mut exits = HashMap::<_, Vec<_>>::new();
        for exchange in broker.exchanges().filter(|exchange| !exchange.is_default()) {
            for (to, binding) in exchange.exits() {
                let exit = Exit { exchange: exchange.clone(), binding: binding.cloned() };
                exits.entry((exchange.address.vhost.clone(), to)).or_default().push(exit);
            }
        }
        Self { broker, exits }
    }

    pub fn exits_into(&self, vhost: &Name, destination: Destination) -> &[Exit] {
        self.exits.get(&(vhost.clone(), destination)).map_or(&[], Vec::as_slice)
    }

    pub fn path(&self, exits: Vec<Exit>) -> RoutingPath {
        RoutingPath { example: self.search(&exits, &mut |_| None), exits }
    }

    /// Finds a key that takes the path. Where a hash sends the path's example elsewhere, it tries numbered keys.
    pub fn key_for(&self, path: &RoutingPath) -> Option<Name> {
        const MOST_TRIES: usize = 1000;
        let example = path.key()?;
        let numbered = (1..=MOST_TRIES).map(|number| Name::clipped(&format!("key-{number}")));
        Some(
            [example.clone()]
                .into_iter()
                .chain(numbered)
                .find(|key| self.passes(&path.exits, key))
                .unwrap_or(example),
        )
    }

    /// The paths from every exchange that a client may publish to.
    pub fn paths_to(&self, queue: &Address) -> RoutingPaths {
        let mut paths = self.all_paths_to(queue);
        paths.list.retain(|path| !path.entry().internal);
        paths
    }

    /// Every exchange from which a published message or a dead letter gets to the queue.
    pub fn entry_exchanges(&self, queue: &Address) -> EntryExchanges {
        let RoutingPaths { list, is_cut } = self.all_paths_to(queue);
        let mut by_name = SharedMap::from_iter([(Name::default(), EntryExchange::default())]);
        for path in list {
            let entry_exchange = by_name.get_or_default(path.entry().address.name.clone());
            entry_exchange.is_internal = path.entry().internal;
            entry_exchange.paths.push(path);
        }
        let mut senders = SharedMap::<_, Vec<_>>::new();
        for sender in self.broker.queues().filter(|sender| sender.address.vhost == queue.vhost) {
            if let Some(exchange) = &sender.settings.dead_letter_exchange {
                senders
                    .get_or_default((exchange, &sender.settings.dead_letter_key))
                    .push(sender.address.clone());
            }
        }
        for ((exchange, key), mut queues) in senders {
            let Some(entry_exchange) = by_name.get_mut(exchange) else { continue };
            match key {
                Some(key) if exchange.is_empty() => queues.retain(|_| *key == queue.name),
                // Their own key has to be this queue's name.
                None if exchange.is_empty() => {
                    queues.retain(|sender| sender == queue || self.admits(sender, &queue.name))
                }
                Some(key) if !entry_exchange.paths.iter().any(|path| self.passes(&path.exits, key)) => {
                    queues.clear()
                }
                None if entry_exchange
                    .paths
                    .iter()
                    .all(|path| matches!(path.example, Search::Covered(_))) =>
                {
                    queues.clear()
                }
                _ => {}
            }
            entry_exchange.dead_letters.extend((!queues.is_empty()).then(|| (key.clone(), queues)));
        }
        by_name.retain(|_, it| !it.is_internal || !it.dead_letters.is_empty());
        EntryExchanges { by_name, is_cut }
    }

    /// Whether one of the queue's own bindings lets the key in.
    fn admits(&self, queue: &Address, key: &Name) -> bool {
        let exits = self.exits_into(&queue.vhost, Destination::Queue(queue.name.clone()));
        exits.iter().any(|exit| self.passes(slice::from_ref(exit), key))
    }

    fn all_paths_to(&self, queue: &Address) -> RoutingPaths {
        let last = self.exits_into(&queue.vhost, Destination::Queue(queue.name.clone()));
        let mut pending: VecDeque<_> = last.iter().map(|exit| vec![exit.clone()]).collect();
        let (mut paths, mut room) = (RoutingPaths::default(), MOST_CHAINS);
        while let Some(exits) = pending.pop_front() {
            let path = self.path(exits);
            let entry = path.entry();
            let is_blocked = matches!(path.example, Search::Covered(_));
            if !is_blocked && !paths.is_cut {
                let is_new =
                    |it: &&Exit| path.exits.iter().all(|exit| exit.exchange.address != it.exchange.address);
                let earlier =
                    self.exits_into(&queue.vhost, Destination::Exchange(entry.address.name.clone()));
                let mut earlier = earlier.iter().filter(is_new);
                let before = pending.len();
                pending.extend(
                    earlier.by_ref().take(room).map(|exit| [slice::from_ref(exit), &path.exits].concat()),
                );
                room -= pending.len() - before;
                paths.is_cut = earlier.next().is_some();
            }
            paths.list.push(path);
        }
        paths
    }

    /// Looks for a key that passes the exits and is not covered, as in [`topic::uncovered`].
    pub fn search(&self, exits: &[Exit], cover: &mut dyn FnMut(&str) -> Option<String>) -> Search {
        match only_key(exits) {
            Some(key) if self.passes(exits, key) && cover(key).is_none() => Search::Found(key.to_string()),
            Some(_) => Search::Covered(Vec::new()),
            None if exits.iter().any(Exit::is_closed) => Search::Covered(Vec::new()),
            None => {
                let patterns: Vec<_> =
                    exits.iter().map(Exit::pattern).filter(|pattern| *pattern != topic::ANY_KEY).collect();
                topic::uncovered(&patterns, &mut |key| {
                    self.diverting_pattern(exits, key).or_else(|| cover(key))
                })
            }
        }
    }

    /// Whether the key gets through, if headers and plugins agree.
    fn passes(&self, exits: &[Exit], key: &Name) -> bool {
        let is_suited = |exit: &Exit| match exit.match_condition() {
            MatchCondition::Key(other) => other == key,
            MatchCondition::Hash(HashedPart::Key, _) => {
                let bucket = exit.exchange.bucket_for(slice::from_ref(key), &Properties::default());
                bucket.map(|it| it.binding) == exit.binding.as_ref()
            }
            MatchCondition::Hash(_, share) => share.buckets > 0,
            MatchCondition::Nothing
            | MatchCondition::Pattern(_)
            | MatchCondition::Headers(_)
            | MatchCondition::NoMatch
            | MatchCondition::Unknown => topic::matches(exit.pattern(), key),
        };
        exits.iter().all(is_suited) && self.diverting_pattern(exits, key).is_none()
    }

    /// The pattern of a binding which takes the key, where the exits need it to go to an alternate exchange.
    fn diverting_pattern(&self, exits: &[Exit], key: &str) -> Option<String> {
        // Whatever is delayed goes to the alternate exchange too.
        let mut to_alternates =
            exits.iter().filter(|exit| exit.binding.is_none() && !exit.exchange.is_delayed);
        to_alternates.find_map(|Exit { exchange, .. }| {
            let routing = self.broker.route_key(&exchange.address, &Name::clipped(key))?;
            let binding = Some(routing.entry().matched.first()?.clone());
            Some(Exit { exchange: exchange.clone(), binding }.pattern().to_owned())
        })
    }
}
