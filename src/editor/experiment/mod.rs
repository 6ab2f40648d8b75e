//! What Show me does for each thing to try. `text` has the words, under the same names.

mod script;

use std::rc::Rc;

use script::Script;

use crate::{
    amqp::{Millis, Name, Value},
    analysis::Dispatch,
    broker::{CONSUMER_TIMEOUT, MATCH},
    sim::{Action, BindingSpec, ConsumerSpec, Edit, NodeId, QueueSpec, RequeueMethod, Scenario},
    topic,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    SimpleWait,
    SimpleAck,
    WorkDispatch,
    WorkPrefetch,
    WorkKill,
    WorkAutoAck,
    PubsubLate,
    PubsubAway,
    RoutingShared,
    RoutingLost,
    RoutingEmpty,
    TopicTwice,
    TopicZero,
    TopicInside,
    RpcOvertake,
    RpcKill,
    RpcTimeout,
    TopologyStep,
    TopologyMerge,
    OrdersFollow,
    OrdersKill,
    HeadersTypes,
    HeadersAny,
    RetryFollow,
    RetryPark,
    DelayedRetryFollow,
    DelayedRetryNack,
    DelayFixed,
    DelayHead,
    DelayedExchangePlugin,
    DelayedExchangeTtl,
    OrderingBatch,
    OrderingGrow,
    PrioritiesBatch,
    PrioritiesPrefetch,
    PoisonCount,
    PoisonNack,
    LongJobTwice,
    LongJobBlocking,
    AlternateCatch,
    AlternateUnbind,
    ReplayBatch,
    ReplayAgain,
    PipelineBatch,
    PipelineScale,
    MetricsCharts,
    MetricsPause,
    TenantsLink,
    TenantsLogin,
    AlarmWatch,
    AlarmShare,
}

impl Experiment {
    /// Lists its actions, each with its time. The `example` is the scenario that it was written for.
    pub fn plan(self, example: Rc<Scenario>) -> Vec<(Millis, Action)> {
        let mut script = Script::new(example);
        self.write(&mut script);
        script.plan
    }

    /// The ends of the link that it tries to draw. That is a gesture in the sandbox, and no part of a run.
    pub fn link(self, example: &Scenario) -> Option<(NodeId, NodeId)> {
        (self == Self::TenantsLink).then(|| {
            (NodeId::Exchange(example.exchanges[0].address()), NodeId::Queue(example.queues[1].address()))
        })
    }

    fn write(self, script: &mut Script) -> &mut Script {
        let design = script.scenario.clone();
        match self {
            Self::SimpleAck
            | Self::RetryFollow
            | Self::DelayFixed
            | Self::PoisonCount
            | Self::AlternateCatch => script.sample(0),
            Self::WorkDispatch
            | Self::RpcOvertake
            | Self::DelayedRetryFollow
            | Self::DelayedExchangePlugin
            | Self::OrderingBatch
            | Self::PrioritiesBatch
            | Self::ReplayBatch
            | Self::PipelineBatch => script.batch(),
            Self::DelayHead | Self::DelayedExchangeTtl => script.producer(1).batch(),
            // The producers of these send by themselves.
            Self::OrdersFollow | Self::MetricsCharts | Self::AlarmWatch | Self::TenantsLink => script,

            Self::SimpleWait => script.leave(0).sample(0).rest().sample(0).rest().sample(0).rest().join(0),
            Self::WorkPrefetch => script.edit(Dispatch::PrefetchOne.edits(&design)).batch(),
            Self::WorkKill => script.sample(0).wait(2000).on(0, Action::Kill),
            Self::WorkAutoAck => {
                script.change(1, |it| it.auto_ack = true).batch().wait(3500).on(1, Action::Kill)
            }
            Self::PubsubLate => script.sample(0).rest().join(2),
            Self::PubsubAway => script.leave(0).leave(1).sample(0).rest().join(0).join(1),
            Self::RoutingShared => script.sample(0).rest().sample(1),
            Self::RoutingLost => {
                let mandatory = Edit::change(&design.producers[0], |it| it.mandatory = true);
                script.sample(3).rest().edit(vec![mandatory]).sample(3)
            }
            Self::RoutingEmpty => {
                script.rebind(0, |it| it.routing_key = Name::default()).sample(3).rest().sample(4)
            }
            Self::TopicTwice => script.key("lazy.pink.rabbit"),
            Self::TopicZero => script.key("lazy"),
            Self::TopicInside => {
                script.rebind(2, |it| it.routing_key = "lazy#".into()).key("lazy.fox").rest().key("lazy#")
            }
            Self::RpcKill => script.sample(0).wait(3000).on(0, Action::Kill),
            Self::RpcTimeout => {
                let sooner = Edit::change(&design.producers[0], |it| {
                    it.calls.iter_mut().for_each(|calls| calls.timeout_ms = 3000)
                });
                script.edit(vec![sooner]).sample(0)
            }
            Self::TopologyStep => {
                let turns = 0..design.producers[0].samples.len().max(1);
                turns.fold(script, |script, turn| script.sample(turn).wait(3 * design.network_delay_ms))
            }
            Self::TopologyMerge => bind_twice(script, &design),

            Self::OrdersKill => script.wait(5000).on(1, Action::Kill).wait(8000).on(1, Action::Reconnect),
            Self::HeadersTypes => script.sample(0).rest().sample(1).rest().sample(2),
            Self::HeadersAny => {
                script.rebind(0, |it| _ = it.arguments.insert(MATCH.into(), Value::text("any"))).sample(1)
            }
            Self::RetryPark => script.change(0, |it| it.rules[0].attempts = Some(3)).sample(0),
            Self::DelayedRetryNack | Self::PoisonNack => {
                script.change(0, |it| it.requeues_with = RequeueMethod::Nack).sample(0)
            }
            Self::OrderingGrow => {
                let name = Name::from("shard-4");
                let queue = QueueSpec { name: name.clone(), ..design.queues[2].clone() };
                let binding = BindingSpec { destination: name, ..design.bindings[2].clone() };
                script.batch().rest().edit(vec![Edit::add(queue), Edit::add(binding)]).batch()
            }
            Self::PrioritiesPrefetch => script.change(0, |it| it.prefetch = 0).batch(),
            Self::LongJobTwice => {
                let longer = Edit::change(&design.queues[0], |it| {
                    it.arguments.insert(CONSUMER_TIMEOUT.into(), Value::int(3_600_000));
                });
                script.sample(0).rest().edit(vec![longer]).sample(0)
            }
            Self::LongJobBlocking => script.change(0, |it| it.blocks_connection = true).sample(0),
            Self::AlternateUnbind => script.edit(vec![Edit::remove(design.bindings[2].clone())]).sample(0),
            Self::ReplayAgain => {
                script.batch().rest().on(0, Action::Kill).on(1, Action::Kill);
                script.batch().rest().on(0, Action::Reconnect).on(1, Action::Reconnect)
            }
            Self::PipelineScale => {
                let second = ConsumerSpec { name: "tagger-1".into(), ..design.consumers[1].clone() };
                script.edit(vec![Edit::add(second)]).batch()
            }
            Self::MetricsPause => script.on(0, Action::Pause),
            Self::TenantsLogin => script.change(0, |it| it.login.user = Some("florist-app".into())),
            Self::AlarmShare => {
                let shared =
                    Edit::change(&design.producers[0], |it| it.login.connection = Some("app".into()));
                script.edit(vec![shared]).change(0, |it| it.login.connection = Some("app".into()))
            }
        }
    }
}

/// The wildcard lab's patterns and keys are the user's, so this looks for a key that one of them matches, and gives
/// that queue another pattern that matches it too. Where there is none, it makes up the patterns.
fn bind_twice<'a>(script: &'a mut Script, design: &Scenario) -> &'a mut Script {
    let matching =
        |key: &Name| design.bindings.iter().filter(|it| topic::matches(&it.routing_key, key)).collect();
    let keys = design.producers[0].samples.iter().map(|sample| &sample.routing_key);
    let best =
        keys.map(|key| (key.clone(), matching(key))).rev().max_by_key(|(_, found): &(_, Vec<_>)| found.len());
    let (key, found) = best.unwrap_or_default();
    let exchange = design.exchanges[0].address();
    let queue = found.first().map_or_else(|| "overlap".into(), |it| it.destination.clone());
    let mut patterns: Vec<_> = found.iter().map(|it| it.routing_key.clone()).collect();
    patterns.extend(["#".into(), "#.#".into()]);
    let first = patterns.remove(0);
    let second = patterns.into_iter().find(|it| *it != first).unwrap_or_default();
    script.edit(design.revise(|revision| {
        for pattern in [second, first] {
            revision.put(BindingSpec::to_queue(exchange.clone(), queue.clone(), pattern));
        }
        if found.is_empty() {
            revision.add(QueueSpec::durable(exchange.sibling(&queue)));
        }
    }));
    script.key(&key)
}
