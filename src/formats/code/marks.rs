//! Which part of a program a step of a run belongs to.

use super::plan::{Actor, Statement};
use crate::{
    amqp::{Address, Body, ChannelId, Name},
    broker::{
        Binding, Destination, DiscardCause, Ending, Fact, Fate, RequeueCause, Routing, TransactionStep,
    },
    sim::{BindingSpec, DestinationType, Edit, Event, Part, Simulation, Step},
};

/// Queues go by the scenario's names for them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    Exchange(Address),
    Queue(Address),
    Binding(BindingSpec),
    Client(Name, Activity),
    /// This happens in the helper that all RPC clients share.
    Answered,
    TimedOut,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Activity {
    Connects,
    Publishes,
    /// A sample is known by its key and its body.
    PublishesSample(Name, Body),
    HearsConfirm,
    HearsReturn,
    Commits,
    SetsPrefetch,
    Consumes(Name),
    AwaitsReplies,
    Receives,
    Works,
    /// The consumer settles a message by the rule with this index or, with none, by default.
    Concludes(Option<usize>),
    Acks,
    Requeues,
    Rejects,
}

pub fn of_statement(statement: &Statement, who: &Actor) -> Vec<Mark> {
    let activities = match statement {
        Statement::Exchange(spec) => return vec![Mark::Exchange(spec.address())],
        Statement::Queue { spec, .. } => return vec![Mark::Queue(spec.address())],
        Statement::Bind(spec, _) => return vec![Mark::Binding((*spec).clone())],
        Statement::OpenChannel { .. } if who.is_client => vec![Activity::Connects],
        Statement::Publish(it) => {
            let sample =
                Activity::PublishesSample(it.draft.routing_key.clone(), it.draft.body.clone().into());
            let confirm = it.confirmed.then_some(Activity::HearsConfirm);
            [sample, Activity::Publishes].into_iter().chain(confirm).collect()
        }
        Statement::ReportReturns => vec![Activity::HearsReturn],
        Statement::Commit => vec![Activity::Commits],
        Statement::Prefetch { .. } => vec![Activity::SetsPrefetch],
        Statement::Consume { name, .. } => vec![Activity::Consumes((*name).clone())],
        Statement::TrackCalls { .. } => vec![Activity::AwaitsReplies],
        Statement::Report => vec![Activity::Receives],
        Statement::Work { .. } => vec![Activity::Works],
        Statement::Conclusion(rule, _) => vec![Activity::Concludes(*rule)],
        Statement::Ack => vec![Activity::Acks],
        Statement::Nack | Statement::Reject { requeue: true } => vec![Activity::Requeues],
        Statement::Reject { requeue: false } => vec![Activity::Rejects],
        _ => Vec::new(),
    };
    activities.into_iter().map(|activity| Mark::Client(who.name.clone(), activity)).collect()
}

/// Returns sets of marks, the most fitting first. A program may lack any, such as a message that was typed in.
pub fn of_step(step: &Step, simulation: &Simulation) -> Vec<Vec<Mark>> {
    let consumes = |client| {
        simulation.scenario().queues_read_by(client).into_iter().map(|queue| Activity::Consumes(queue.name))
    };
    match &step.event {
        Event::Broker(fact) => of_fact(fact, step, simulation),
        Event::Sent { client, messages, .. } => {
            let samples =
                messages.iter().map(|it| Activity::PublishesSample(it.routing_key.clone(), it.body.clone()));
            let samples = samples.map(|activity| Mark::Client(client.clone(), activity)).collect();
            [vec![samples], by(client, [Activity::Publishes, Activity::Connects])].concat()
        }
        Event::Returned { client, .. } => by(client, [Activity::HearsReturn, Activity::Publishes]),
        Event::Unheard { client, .. } | Event::Unconfirmed { client, .. } => {
            by(client, [Activity::Publishes])
        }
        Event::Received { client, busy_with: None, paused: false, .. } => {
            by(client, [Activity::Receives, Activity::Works])
        }
        Event::Received { client, .. } => {
            by(client, [Activity::Receives].into_iter().chain(consumes(client)))
        }
        Event::Started { client, .. } | Event::Asks { client, .. } => by(client, [Activity::Works]),
        Event::Finished { client, rule, .. } => {
            let rules = simulation.scenario().consumer(client).map_or(&[][..], |it| &it.rules);
            let index = rules.iter().position(|it| Some(it) == rule.as_ref());
            by(client, [Activity::Concludes(index), Activity::Works])
        }
        Event::FindsClosed { client } | Event::AnswerLost { client, .. } => {
            by(client, [Activity::Acks, Activity::Works])
        }
        Event::Ignored { client, .. } => by(client, consumes(client)),
        Event::Answered { client, .. } => {
            [vec![vec![Mark::Answered]], by(client, [Activity::AwaitsReplies])].concat()
        }
        Event::TimedOut { client, .. } => {
            [vec![vec![Mark::TimedOut]], by(client, [Activity::AwaitsReplies])].concat()
        }
        Event::Unexpected { client, .. } => by(client, [Activity::AwaitsReplies]),
        Event::Connected { client, .. } | Event::TriesToConnect { client } => {
            by(client, [Activity::Connects])
        }
        Event::Said { client, method: "tx.commit" } => by(client, [Activity::Commits]),
        Event::Edited(edits) => of_edit(&edits[0]),
        _ => Vec::new(),
    }
}

fn by(client: &Name, activities: impl IntoIterator<Item = Activity>) -> Vec<Vec<Mark>> {
    activities.into_iter().map(|activity| vec![Mark::Client(client.clone(), activity)]).collect()
}

fn of_fact(fact: &Fact, step: &Step, simulation: &Simulation) -> Vec<Vec<Mark>> {
    let on = |channel: &ChannelId, activities: &[Activity]| {
        by(step.registry.client(*channel), activities.iter().cloned())
    };
    let consumes = |queue| Activity::Consumes(simulation.scenario_name(queue).name.clone());
    match fact {
        Fact::Routed { routing } | Fact::Unroutable { routing, .. } | Fact::DelayEnded { routing, .. } => {
            of_routing(routing, simulation)
        }
        Fact::Confirmed { channel, .. } => on(channel, &[Activity::HearsConfirm]),
        Fact::Blocked { channel, .. }
        | Fact::Transaction { channel, step: TransactionStep::PublishHeld(_) } => {
            on(channel, &[Activity::Publishes])
        }
        Fact::Transaction { channel, .. } => on(channel, &[Activity::Commits]),
        Fact::Delivered(it) => on(&it.channel, &[consumes(&it.queue), Activity::AwaitsReplies]),
        Fact::ConsumerActivated { channel, queue } | Fact::ReaderPlaced { channel, queue, .. } => {
            on(channel, &[consumes(queue)])
        }
        Fact::NotTakenBack { channel, requeue: None, .. } => on(channel, &[Activity::Rejects]),
        Fact::NotTakenBack {
            channel, requeue: Some(RequeueCause::Rejected | RequeueCause::Nacked), ..
        } => on(channel, &[Activity::Requeues]),
        Fact::AckOverdue { channel, .. } | Fact::ChannelClosed { channel, ending: Ending::TimedOut(_) } => {
            on(channel, &[Activity::Works])
        }
        Fact::ConnectionClosed { connection, ending: Ending::MissedHeartbeats { .. } } => {
            by(step.registry.name(*connection), [Activity::Works])
        }
        Fact::LateAnswer { channel, .. } => on(channel, &[Activity::Acks, Activity::Works]),
        Fact::Acked { channel, .. } => on(channel, &[Activity::Acks]),
        Fact::Requeued {
            channel,
            why: RequeueCause::Rejected | RequeueCause::Nacked | RequeueCause::ToTheBack,
            ..
        } => on(channel, &[Activity::Requeues]),
        Fact::Discarded { why: DiscardCause::Rejected(channel), fate: Fate::Dropped, .. } => {
            on(channel, &[Activity::Rejects])
        }
        Fact::Enqueued { queue, .. }
        | Fact::Requeued { queue, .. }
        | Fact::RetryDelayed { queue, .. }
        | Fact::RetryDue { queue, .. }
        | Fact::Discarded { queue, .. }
        | Fact::DeadLetter { queue, .. }
        | Fact::Truncated { queue, .. }
        | Fact::Survived { queue, .. }
        | Fact::QueueDeleted { queue, .. } => {
            vec![vec![Mark::Queue(simulation.scenario_name(queue).clone())]]
        }
        Fact::ExchangeDeleted { exchange, .. } | Fact::Delayed { exchange, .. } => {
            vec![vec![Mark::Exchange(exchange.clone())]]
        }
        _ => Vec::new(),
    }
}

/// Marks the bindings that matched. With none it marks the exchange or, for the default one, the queue.
fn of_routing(routing: &Routing, simulation: &Simulation) -> Vec<Vec<Mark>> {
    let matched = routing.hops.iter().flat_map(|hop| &hop.matched);
    let reached = routing.reached.iter().map(|it| Mark::Queue(simulation.scenario_name(&it.queue).clone()));
    vec![
        matched.map(|binding| Mark::Binding(spec_of(binding, simulation))).collect(),
        vec![Mark::Exchange(routing.entry().exchange.address.clone())],
        reached.collect(),
    ]
}

fn spec_of(binding: &Binding, simulation: &Simulation) -> BindingSpec {
    let Binding { source, destination, key, arguments } = binding;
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
                (old.prefetch != new.prefetch, Activity::SetsPrefetch),
                (old.work_ms != new.work_ms, Activity::Works),
            ];
            let changes = changes.into_iter().filter_map(|(changed, activity)| changed.then_some(activity));
            by(&new.name, added.cloned().map(Activity::Consumes).chain(changes).chain([Activity::Connects]))
        }
        (_, Some(Part::Consumer(spec))) => by(&spec.name, [Activity::Connects]),
        (_, Some(Part::Producer(spec))) => by(&spec.name, [Activity::Publishes, Activity::Connects]),
        _ => Vec::new(),
    }
}
