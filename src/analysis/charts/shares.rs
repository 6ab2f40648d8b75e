//! How the messages have been shared out among consumers.

use std::cmp::Reverse;

use crate::{
    amqp::{Address, Name},
    sim::{ConsumerSpec, Simulation},
};

#[derive(Clone, Debug, PartialEq)]
pub struct ConsumerShare {
    /// One, or all those that have no row of their own.
    pub consumers: Vec<Name>,
    pub received: u64,
    pub percent: u64,
}

/// Among the readers of these queues or, with none, among all consumers. The busiest have a row each.
pub fn shares(simulation: &Simulation, queues: &[Address], rows: usize) -> Vec<ConsumerShare> {
    let counts =
        |it: &&ConsumerSpec| queues.is_empty() || it.queue_addresses().any(|it| queues.contains(&it));
    let consumers = simulation.scenario().consumers.iter().filter(counts);
    let mut all: Vec<_> =
        consumers.map(|it| (&it.name, simulation.client(&it.name).map_or(0, |it| it.received))).collect();
    for client in simulation.remote_clients().filter(|it| it.usage.role().is_a_consumer()) {
        let reads =
            |queue: &Address| queue.vhost == client.vhost && client.usage.source(&queue.name).is_some();
        if queues.is_empty() || queues.iter().any(reads) {
            all.push((&client.name, client.counts().received));
        }
    }
    let total = all.iter().map(|(_, received)| received).sum::<u64>().max(1);
    let mut rest = Vec::new();
    if all.len() > rows {
        all.sort_by_cached_key(|(_, received)| Reverse(*received));
        rest = all.split_off(rows - 1);
    }
    let share = |group: &[(&Name, u64)]| {
        let received = group.iter().map(|(_, received)| received).sum::<u64>();
        let consumers = group.iter().map(|(name, _)| Name::clone(name)).collect();
        ConsumerShare { consumers, received, percent: (received * 100 + total / 2) / total }
    };
    all.chunks(1).chain(Some(&rest[..]).filter(|it| !it.is_empty())).map(share).collect()
}
