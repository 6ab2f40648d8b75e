//! What a scenario's program does: it declares the topology, starts the clients, sends, waits and ends.

mod consumer;
mod excerpts;
mod identifiers;
mod producer;
mod statement;
mod timetable;
mod topology;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

pub use statement::{Actor, Branch, Condition, Publish, Section, Statement};

use super::{CodeComment, Target};
use crate::{
    amqp::{Address, Name, wire::USUAL_HEARTBEAT},
    broker::{ExchangeKind, Profile, QueueKind},
    shared_map::SharedSet,
    sim::{
        Answer, BindingSpec, LAB_USER, LoginSpec, Presence, Scenario, Simulation, Transactions, default_vhost,
    },
};
pub use excerpts::{MOST_CLIENTS, MOST_DECLARATIONS};
use identifiers::Identifiers;
use timetable::Timetable;

pub struct Plan<'a> {
    /// The notes say what the program needs, and where it differs from the scenario.
    pub notes: Vec<CodeComment>,
    pub sections: Vec<Section<'a>>,
    pub profile: &'static Profile,
    /// Excerpts have come to one of their limits.
    pub is_cut_short: bool,
}

/// Returns the scenario as its program plays it: where the user would answer or commit, the client does.
pub fn unattended(scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    for consumer in &mut scenario.consumers {
        let answers = consumer.rules.iter_mut().map(|rule| &mut rule.answer).chain([&mut consumer.answer]);
        answers.filter(|answer| **answer == Answer::Ask).for_each(|answer| *answer = Answer::Ack);
    }
    for producer in scenario.producers.iter_mut().filter(|it| it.transactions == Transactions::ByHand) {
        producer.transactions = Transactions::EachBatch;
    }
    scenario
}

struct Planner<'a> {
    scenario: &'a Scenario,
    target: Target,
    /// This is the scenario once it is set up. What the broker has refused by then is left out.
    start: Simulation,
    timetable: Timetable,
    identifiers: Identifiers,
    /// These variables hold the names that the broker makes up for queues.
    variables: HashMap<Address, String>,
    /// These variables hold the shared connections that are open.
    connections: HashMap<Name, String>,
    /// These bindings wait for their queue to be declared.
    bindings: HashMap<Address, Vec<&'a BindingSpec>>,
    declared: HashSet<Address>,
    plan: Plan<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(scenario: &'a Scenario, target: Target) -> Self {
        let played = unattended(scenario);
        let timetable = Timetable::new(&played);
        let mut planner = Planner::new(scenario, target, Simulation::new(Rc::new(played)), timetable);
        planner.note_administration();
        planner.topology();
        planner.clients();
        planner.plan
    }
}

impl<'a> Planner<'a> {
    fn new(scenario: &'a Scenario, target: Target, start: Simulation, timetable: Timetable) -> Self {
        Self {
            scenario,
            target,
            timetable,
            start,
            identifiers: Identifiers::new(target),
            variables: HashMap::new(),
            connections: HashMap::new(),
            bindings: HashMap::new(),
            declared: HashSet::new(),
            plan: Plan {
                notes: Vec::new(),
                sections: Vec::new(),
                profile: scenario.rabbitmq.profile(),
                is_cut_short: false,
            },
        }
    }

    fn note_administration(&mut self) {
        let Scenario { vhosts, users, policies, exchanges, import_report, .. } = self.scenario;
        let is_classic = |kind: &Name| QueueKind::named(kind) == Some(QueueKind::Classic);
        let vhosts = vhosts.iter().filter(|it| {
            it.name != default_vhost() || !it.default_queue_type.as_ref().is_none_or(is_classic)
        });
        let is_plain = *users == Scenario::default().users;
        let users = users.iter().filter(|it| !is_plain && it.name.as_str() != LAB_USER);
        let declared = exchanges.iter().filter(|it| !it.is_typeless());
        let types: SharedSet<_> = declared.flat_map(|it| it.plugin_types()).collect();
        let mut note = |comment: fn(Vec<Name>) -> CodeComment, names: Vec<Name>| {
            self.plan.notes.extend((!names.is_empty()).then(|| comment(names)));
        };
        note(CodeComment::NeedsVhosts, vhosts.map(|it| it.name.clone()).collect());
        note(CodeComment::NeedsPolicies, policies.iter().map(|it| it.name.clone()).collect());
        note(CodeComment::NeedsPlugins, types.iter().cloned().collect());
        let unknown =
            exchanges.iter().filter(|it| it.routing_kind() == ExchangeKind::Unknown && !it.is_typeless());
        note(CodeComment::UnknownRoutes, unknown.map(|it| it.name.clone()).collect());
        note(CodeComment::Users, users.map(|it| it.name.clone()).collect());
        if exchanges.iter().any(|it| it.kind == ExchangeKind::Delayed) {
            self.plan.notes.push(CodeComment::DelayedPlugin);
        }
        if import_report.iter().any(|it| it.kind.is_unsimulated()) {
            self.plan.notes.push(CodeComment::Unsimulated);
        }
        if self.scenario.memory_limit_messages != Scenario::default().memory_limit_messages {
            self.plan.notes.push(CodeComment::MemoryLimit);
        }
    }

    fn clients(&mut self) {
        let Scenario { consumers, producers, .. } = self.scenario;
        for consumer in consumers {
            if self.includes_client(&consumer.name) {
                self.consumer(consumer);
            }
        }
        let mut senders = Vec::new();
        for producer in producers {
            if self.includes_client(&producer.name) {
                senders.extend(self.producer(producer));
            }
        }
        let sends = !senders.is_empty();
        self.send(senders);
        if sends || consumers.iter().any(|it| self.is_up(&it.name)) {
            let Timetable { is_endless, has_chance, .. } = self.timetable;
            let wait = self.timetable.end();
            let heading = if is_endless { CodeComment::Endless } else { CodeComment::AtRest };
            self.plan.notes.extend(has_chance.then_some(CodeComment::Chance));
            self.section(Some(heading(wait)), Actor::default(), vec![Statement::End(wait)]);
        }
    }

    /// A lone producer needs no thread, and so no function.
    fn send(&mut self, senders: Vec<(Actor, Vec<Statement<'a>>)>) {
        let functions: Vec<_> = senders.iter().map(|(who, _)| who.function.clone()).collect();
        for (who, body) in senders {
            let statements = if functions.len() == 1 { body } else { vec![Statement::Function(body)] };
            self.section(None, who, statements);
        }
        if functions.len() > 1 {
            self.section(Some(CodeComment::Sending), Actor::default(), vec![Statement::Together(functions)]);
        }
    }

    fn is_up(&self, client: &Name) -> bool {
        self.start.client(client).is_some_and(|it| it.channel().is_some())
    }

    /// Tells whether the client is in the program, and notes why not, or that the broker will close its channel.
    fn includes_client(&mut self, client: &Name) -> bool {
        let name = client.clone();
        self.plan.notes.extend(match self.start.client(client).map(|it| it.presence) {
            Some(Presence::Up(_)) if !self.timetable.failing.contains(client) => None,
            Some(Presence::Up(_)) => Some(CodeComment::WillFail(name)),
            Some(Presence::Down) => Some(CodeComment::Refused(name)),
            _ => Some(CodeComment::Away(name)),
        });
        self.is_up(client)
    }

    /// Connects, unless the client's connection is shared and already open.
    fn connect(&mut self, who: &mut Actor, login: &'a LoginSpec, confirms: bool) -> Vec<Statement<'a>> {
        let mut statements = vec![Statement::OpenChannel { confirms }];
        statements.extend(self.timetable.failing.contains(&who.name).then_some(Statement::ReportErrors));
        if let Some(shared) = &login.connection {
            if self.target == Target::Python {
                self.note_once(CodeComment::OwnConnections(shared.clone()));
            } else if let Some(connection) = self.connections.get(shared) {
                who.connection.clone_from(connection);
                return statements;
            } else {
                who.connection = self.identifiers.fresh(shared, "connection");
                self.connections.insert(shared.clone(), who.connection.clone());
            }
        }
        statements.insert(0, self.log_in(&who.name, login));
        statements
    }

    fn log_in(&mut self, client: &Name, login: &'a LoginSpec) -> Statement<'a> {
        let vhost = Some(&login.vhost).filter(|it| **it != default_vhost());
        // The other libraries take the lower of their own interval and the broker's, and differ over 0.
        let can_choose = self.target == Target::Python || (1..USUAL_HEARTBEAT).contains(&login.heartbeat_s);
        match login.heartbeat_s {
            USUAL_HEARTBEAT => Statement::Connect(vhost),
            seconds if can_choose => Statement::ConnectWithHeartbeat(seconds, vhost),
            _ => {
                self.plan.notes.push(CodeComment::UsualHeartbeat(client.clone()));
                Statement::Connect(vhost)
            }
        }
    }

    fn note_once(&mut self, comment: CodeComment) {
        if !self.plan.notes.contains(&comment) {
            self.plan.notes.push(comment);
        }
    }

    fn section(&mut self, heading: Option<CodeComment>, who: Actor, statements: Vec<Statement<'a>>) {
        self.plan.sections.push(Section { heading, who, statements });
    }
}
