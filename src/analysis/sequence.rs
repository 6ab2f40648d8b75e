//! The part of the traffic that the sequence diagram shows.

use crate::{
    amqp::{ChannelId, Name},
    shared_map::SharedSet,
    sim::{ClientRegistry, OPERATOR, Passage, Timeline, Traffic},
};

/// How many arrows are drawn at a time.
const PAGE: usize = 120;
/// With more clients than this, they share one lifeline.
const MOST_LIFELINES: usize = 6;

/// Whose methods are shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    #[default]
    Everyone,
    /// Its channels, and what concerns their connections as a whole.
    Client(Name),
    Connection(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// Empty if there are too many.
    pub lifelines: Vec<Name>,
    pub arrows: Vec<Arrow>,
    pub earlier: Earlier,
    /// Whether the next page has more.
    pub has_later: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub passage: Passage,
    /// On channel 0, the connection.
    pub client: Name,
    pub connection: Name,
    pub is_current: bool,
}

/// Where the methods before the first arrow are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Earlier {
    Nowhere,
    OnThePageBefore,
    AtStep(u64),
    /// History starts at this step.
    Forgotten(u64),
    /// The server had them before the page was there to hear.
    BeforeSnapshot,
}

impl Party {
    /// Everyone, each client, each shared connection, and the connection that makes the user's edits.
    pub fn all(timeline: &Timeline) -> Vec<Self> {
        let clients = || timeline.simulation().scenario().clients();
        let shared: SharedSet<_> = clients().filter_map(|(_, login)| login.connection.clone()).collect();
        let operator = Name::from(OPERATOR);
        let connections = shared.iter().chain(Some(&operator).filter(|it| !shared.contains(*it)));
        let mut all = vec![Self::Everyone];
        all.extend(clients().map(|(name, _)| Self::Client(name.clone())));
        for client in timeline.simulation().remote_clients() {
            all.push(Self::Client(client.name.clone()));
        }
        all.extend(connections.cloned().map(Self::Connection));
        all
    }

    fn is_on(&self, channel: ChannelId, registry: &ClientRegistry) -> bool {
        match self {
            // A live run forgets the connections that closed long ago.
            _ if !registry.knows(channel.connection) => false,
            Self::Everyone => true,
            Self::Client(name) if channel.number == 0 => {
                registry.clients_of(channel.connection).contains(name)
            }
            Self::Client(name) => {
                !registry.has_had_no_client(channel.connection) && registry.client(channel) == name
            }
            Self::Connection(name) => registry.name(channel.connection) == name,
        }
    }
}

impl Sequence {
    /// Page 0 has the last arrow of the current step or, with none, the last of all. Page -1 is before it.
    pub fn new(traffic: &Traffic, timeline: &Timeline, party: &Party, page: isize) -> Self {
        let registry = timeline.simulation().registry();
        let passages = traffic.passages();
        let chosen: Vec<_> = passages.iter().filter(|it| party.is_on(it.channel, registry)).collect();
        let is_current = |passage: &Passage| timeline.current().is_some_and(|step| passage.belongs_to(step));
        let home = chosen.iter().rposition(|it| is_current(it)).map_or(chosen.len(), |last| last + PAGE / 2);
        let end = home.min(chosen.len()).saturating_add_signed(page * PAGE as isize);
        // A few left over at the start are not worth a page of their own.
        let first = if end < PAGE + PAGE / 2 { 0 } else { end - PAGE };
        let shown = first.min(chosen.len())..end.min(chosen.len());

        let mut lifelines = Vec::new();
        for name in chosen.iter().map(|passage| registry.client(passage.channel)) {
            if lifelines.len() <= MOST_LIFELINES && !lifelines.contains(name) {
                lifelines.push(name.clone());
            }
        }
        if lifelines.len() > MOST_LIFELINES {
            lifelines.clear();
        }
        let start = *timeline.span().start();
        let earlier = match traffic.missing_until() {
            _ if shown.start > 0 => Earlier::OnThePageBefore,
            None if traffic.began_late() => Earlier::BeforeSnapshot,
            None => Earlier::Nowhere,
            Some(step) if step > start || start == 0 => Earlier::AtStep(step),
            Some(_) => Earlier::Forgotten(start),
        };
        let arrow = |passage: &&Passage| Arrow {
            passage: Passage::clone(passage),
            client: registry.client(passage.channel).clone(),
            connection: registry.name(passage.channel.connection).clone(),
            is_current: is_current(passage),
        };
        let has_later = shown.end < chosen.len();
        Self { lifelines, arrows: chosen[shown].iter().map(arrow).collect(), earlier, has_later }
    }
}
