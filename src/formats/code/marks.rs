//! Which part of a program a step of a run belongs to.

use std::rc::Rc;

use super::plan::{Actor, Statement};
use crate::{
    amqp::{Address, ChannelId, Name},
    broker::{Binding, Destination, DiscardCause, Fact, Fate, RequeueCause, Routing, TransactionStep},
    sim::{BindingSpec, DestinationType, Edit, Event, Part, Simulation, Step},
};

/// Queues go by the scenario's names for them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Exchange(Address),
    Queue(Address),
    Binding(BindingSpec),
    Client(Name, Deed),
    /// In the helper that all RPC clients share.
    Answered,
    TimedOut,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Connects,
    Publishes,
    /// By its key and its body.
    PublishesSample(Name, Rc<str>),
    HearsConfirm,
    HearsReturn,
    Commits,
    SetsPrefetch,
    Consumes(Name),
    AwaitsReplies,
    Receives,
    Works,
    /// By the rule with this index or, with none, by default.
    Concludes(Option<usize>),
    Acks,
    Requeues,
    Rejects,
}

pub fn of_statement(statement: &Statement, who: &Actor) -> Vec<Mark> {
    let deeds = match statement {
        Statement::Exchange(spec) => return vec![Mark::Exchange(spec.address())],
        Statement::Queue { spec, .. } => return vec![Mark::Queue(spec.address())],
        Statement::Bind(spec, _) => return vec![Mark::Binding((*spec).clone())],
        Statement::OpenChannel { .. } if who.is_client => vec![Deed::Connects],
        Statement::Publish(it) => {
            let sample = Deed::PublishesSample(it.draft.routing_key.clone(), it.draft.body.clone());
            [sample, Deed::Publishes].into_iter().chain(it.confirmed.then_some(Deed::HearsConfirm)).collect()
        }
        Statement::ReportReturns => vec![Deed::HearsReturn],
        Statement::Commit => vec![Deed::Commits],
        Statement::Prefetch { .. } => vec![Deed::SetsPrefetch],
        Statement::Consume { name, .. } => vec![Deed::Consumes((*name).clone())],
        Statement::TrackCalls { .. } => vec![Deed::AwaitsReplies],
        Statement::Report => vec![Deed::Receives],
        Statement::Work(_) => vec![Deed::Works],
        Statement::Conclusion(rule, _) => vec![Deed::Concludes(*rule)],
        Statement::Ack => vec![Deed::Acks],
        Statement::Requeue => vec![Deed::Requeues],
        Statement::Reject => vec![Deed::Rejects],
        _ => Vec::new(),
    };
    deeds.into_iter().map(|deed| Mark::Client(who.name.clone(), deed)).collect()
}

/// Sets of marks, the most fitting first. A program may lack any, such as a message that was typed in.
pub fn of_step(step: &Step, simulation: &Simulation) -> Vec<Vec<Mark>> {
    match &step.event {
        Event::Broker(fact) => of_fact(fact, step, simulation),
        Event::Sent { client, messages, .. } => {
            let samples =
                messages.iter().map(|it| Deed::PublishesSample(it.routing_key.clone(), it.body.clone()));
            let samples = samples.map(|deed| Mark::Client(client.clone(), deed)).collect();
            [vec![samples], by(client, [Deed::Publishes, Deed::Connects])].concat()
        }
        Event::Returned { client, .. } => by(client, [Deed::HearsReturn, Deed::Publishes]),
        Event::Unheard { client, .. } | Event::Unconfirmed { client, .. } => by(client, [Deed::Publishes]),
        Event::Received { client, .. } => by(client, [Deed::Receives]),
        Event::Started { client, .. } | Event::Asks { client, .. } => by(client, [Deed::Works]),
        Event::Finished { client, rule, .. } => {
            let rules = simulation.scenario().consumer(client).map_or(&[][..], |it| &it.rules);
            by(client, [Deed::Concludes(rules.iter().position(|it| Some(it) == rule.as_ref())), Deed::Works])
        }
        Event::Answered { .. } => vec![vec![Mark::Answered]],
        Event::TimedOut { .. } => vec![vec![Mark::TimedOut]],
        Event::Unexpected { client, .. } => by(client, [Deed::AwaitsReplies]),
        Event::Connected { client, .. } | Event::Knocks { client } => by(client, [Deed::Connects]),
        Event::Said { client, method: "tx.commit" } => by(client, [Deed::Commits]),
        Event::Edited(edits) => of_edit(&edits[0]),
        _ => Vec::new(),
    }
}

fn by(client: &Name, deeds: impl IntoIterator<Item = Deed>) -> Vec<Vec<Mark>> {
    deeds.into_iter().map(|deed| vec![Mark::Client(client.clone(), deed)]).collect()
}

fn of_fact(fact: &Fact, step: &Step, simulation: &Simulation) -> Vec<Vec<Mark>> {
    let on = |channel: &ChannelId, deeds: &[Deed]| by(step.cast.client(*channel), deeds.iter().cloned());
    let consumes = |queue| Deed::Consumes(simulation.scenario_name(queue).name.clone());
    match fact {
        Fact::Routed { routing } | Fact::Unroutable { routing, .. } => of_routing(routing, simulation),
        Fact::Confirmed { channel, .. } => on(channel, &[Deed::HearsConfirm]),
        Fact::Blocked { channel, .. }
        | Fact::Transaction { channel, step: TransactionStep::PublishHeld(_) } => {
            on(channel, &[Deed::Publishes])
        }
        Fact::Transaction { channel, .. } => on(channel, &[Deed::Commits]),
        Fact::Delivered(it) => on(&it.channel, &[consumes(&it.queue), Deed::AwaitsReplies]),
        Fact::ConsumerActivated { channel, queue } => on(channel, &[consumes(queue)]),
        Fact::Acked { channel, .. } => on(channel, &[Deed::Acks]),
        Fact::Requeued { channel, why: RequeueCause::Rejected | RequeueCause::ToTheBack, .. } => {
            on(channel, &[Deed::Requeues])
        }
        Fact::Discarded { why: DiscardCause::Rejected(channel), fate: Fate::Dropped, .. } => {
            on(channel, &[Deed::Rejects])
        }
        Fact::Enqueued { queue, .. }
        | Fact::Requeued { queue, .. }
        | Fact::Discarded { queue, .. }
        | Fact::Survived { queue, .. }
        | Fact::QueueDeleted { queue, .. } => {
            vec![vec![Mark::Queue(simulation.scenario_name(queue).clone())]]
        }
        Fact::ExchangeDeleted { exchange, .. } => vec![vec![Mark::Exchange(exchange.clone())]],
        _ => Vec::new(),
    }
}

/// The bindings that matched. With none, the exchange or, for the default one, the queue.
fn of_routing(routing: &Routing, simulation: &Simulation) -> Vec<Vec<Mark>> {
    let matched = routing.hops.iter().flat_map(|hop| &hop.matched);
    let reached = routing.reached.iter().map(|it| Mark::Queue(simulation.scenario_name(&it.queue).clone()));
    vec![
        matched.map(|binding| Mark::Binding(spec_of(binding, simulation))).collect(),
        vec![Mark::Exchange(routing.entry().exchange.address.clone())],
        reached.collect(),
    ]
}

fn spec_of(
    Binding { source, destination, key, arguments }: &Binding,
    simulation: &Simulation,
) -> BindingSpec {
    let (destination, destination_type) = match destination {
        Destination::Queue(name) => {
            (simulation.scenario_name(&source.sibling(name)).name.clone(), DestinationType::Queue)
        }
        Destination::Exchange(name) => (name.clone(), DestinationType::Exchange),
    };
    let plain = BindingSpec::to_queue(source.clone(), destination, key.clone());
    BindingSpec { destination_type, arguments: arguments.clone(), ..plain }
}

fn of_edit(Edit { old, new, .. }: &Edit) -> Vec<Vec<Mark>> {
    match (old, new) {
        (_, Some(Part::Exchange(spec))) => vec![vec![Mark::Exchange(spec.address())]],
        (_, Some(Part::Queue(spec))) => vec![vec![Mark::Queue(spec.address())]],
        (_, Some(Part::Binding(spec))) => vec![vec![Mark::Binding(spec.clone())]],
        (Some(Part::Consumer(old)), Some(Part::Consumer(new))) => {
            let added = new.queues.iter().filter(|queue| !old.queues.contains(queue));
            let changes = [
                (old.prefetch != new.prefetch, Deed::SetsPrefetch),
                (old.work_ms != new.work_ms, Deed::Works),
            ];
            let changes = changes.into_iter().filter_map(|(changed, deed)| changed.then_some(deed));
            by(&new.name, added.cloned().map(Deed::Consumes).chain(changes).chain([Deed::Connects]))
        }
        (_, Some(Part::Consumer(spec))) => by(&spec.name, [Deed::Connects]),
        (_, Some(Part::Producer(spec))) => by(&spec.name, [Deed::Publishes, Deed::Connects]),
        _ => Vec::new(),
    }
}
