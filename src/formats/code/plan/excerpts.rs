//! What a tutorial would print: for each client, what it declares and then what it sends or how it consumes.
//!
//! An excerpt says what the design asks for, whether or not the broker will allow it.

use std::{collections::HashSet, mem::take};

use super::{Actor, Identifiers, Plan, Planner, Statement, Timetable};
use crate::{
    amqp::{Address, Name},
    broker::is_reserved,
    formats::code::{CodeComment, Target},
    sim::{BindingSpec, Draft, LoginSpec, ProducerSpec, PublishForm, QueueSpec, Simulation, default_vhost},
};

/// Only the whole program has more clients than this, or more declarations in one place.
pub const MOST_CLIENTS: usize = 50;
pub const MOST_DECLARATIONS: usize = 40;

impl<'a> Plan<'a> {
    /// Has a section for each client, and then for each virtual host with parts that no client declares.
    /// Each producer sends one message: the one in the `form` if that is its own, or else its first sample.
    pub fn of_excerpts(start: &'a Simulation, form: Option<&PublishForm>, target: Target) -> Self {
        let scenario = &**start.scenario();
        let planner = Planner::new(scenario, target, start.clone(), Timetable::default());
        let mut excerpts = Excerpts {
            planner,
            statements: Vec::new(),
            exchanges: HashSet::new(),
            printed_exchanges: HashSet::new(),
            printed_queues: HashSet::new(),
        };
        for (name, login) in scenario.clients().take(MOST_CLIENTS) {
            excerpts.client(name, login, form.filter(|it| it.producer == *name));
        }
        for vhost in scenario.vhost_names().take(MOST_CLIENTS) {
            excerpts.remaining_topology(&vhost);
        }
        excerpts.planner.plan.is_cut_short |=
            scenario.clients().count().max(scenario.vhost_names().count()) > MOST_CLIENTS;
        excerpts.planner.plan
    }
}

struct Excerpts<'a> {
    planner: Planner<'a>,
    /// These are the statements of the excerpt in hand, and the exchanges that it has declared.
    statements: Vec<Statement<'a>>,
    exchanges: HashSet<Address>,
    /// Some excerpt has declared these. A queue's bindings are always declared with it.
    printed_exchanges: HashSet<Address>,
    printed_queues: HashSet<Address>,
}

impl<'a> Excerpts<'a> {
    fn client(&mut self, name: &'a Name, login: &'a LoginSpec, form: Option<&PublishForm>) {
        let scenario = self.planner.scenario;
        let producer = scenario.producer(name);
        self.open_channel(name, login, producer.is_some_and(|it| it.confirms));

        let written = scenario.exchange_written_by(name).filter(|_| login.declares);
        written.into_iter().for_each(|exchange| self.exchange(login.address(exchange)));
        let draft = producer.map(|it| form.map_or_else(|| it.sample(0), |form| form.message.clone()));
        let read = scenario.queues_read_by(name);
        for queue in &scenario.queues {
            let is_read = || read.contains(&queue.address());
            let is_sent_to =
                producer.zip(draft.as_ref()).is_some_and(|(it, draft)| sends_to(it, draft, queue));
            let declares = match &queue.exclusive_to {
                Some(owner) => owner == name || is_read(),
                None => (login.declares && (is_sent_to || is_read())) || (queue.server_named && is_read()),
            };
            if declares {
                self.queue(queue, login.declares);
            }
        }

        if let Some((producer, draft)) = producer.zip(draft) {
            self.statements.extend(self.planner.preparations(producer));
            self.statements.push(self.planner.publish(producer, draft));
            self.statements.extend(self.planner.commits(producer).then_some(Statement::Commit));
        } else if let Some(consumer) = scenario.consumer(name) {
            self.statements.extend(self.planner.subscriptions(consumer));
        }
        self.finish(Some(name));
    }

    /// An ordinary connection and channel go without saying.
    fn open_channel(&mut self, client: &Name, login: &'a LoginSpec, confirms: bool) {
        let connect = self.planner.log_in(client, login);
        if let Some(shared) = &login.connection {
            self.statements.push(Statement::Comment(CodeComment::SharedConnection(shared.clone())));
        }
        self.statements.extend(Some(connect).filter(|it| !matches!(it, Statement::Connect(None))));
        if confirms || !self.statements.is_empty() {
            self.statements.push(Statement::OpenChannel { confirms });
        }
    }

    fn remaining_topology(&mut self, vhost: &Name) {
        let scenario = self.planner.scenario;
        for spec in scenario.exchanges.iter().filter(|it| it.vhost == *vhost) {
            if !self.printed_exchanges.contains(&spec.address()) {
                self.exchange(spec.address());
            }
        }
        for spec in scenario.queues.iter().filter(|it| it.vhost == *vhost && it.exclusive_to.is_none()) {
            if !self.printed_queues.contains(&spec.address()) {
                self.queue(spec, true);
            }
        }
        for spec in scenario.bindings.iter().filter(|it| it.vhost == *vhost && it.queue().is_none()) {
            self.exchange(spec.exchange());
            self.exchange(spec.exchange().sibling(&spec.destination));
            self.binding(spec);
        }
        if !self.statements.is_empty() && *vhost != default_vhost() {
            self.statements.insert(0, Statement::Comment(CodeComment::Topology(Some(vhost.clone()))));
        }
        self.finish(None);
    }

    fn has_room(&mut self) -> bool {
        let is_full = self.statements.len() >= MOST_DECLARATIONS;
        if is_full {
            self.planner.plan.is_cut_short = true;
            self.planner.note_once(CodeComment::MoreDeclarations);
        }
        !is_full
    }

    fn exchange(&mut self, address: Address) {
        if self.has_room()
            && !is_reserved(&address.name)
            && let Some(spec) = self.planner.scenario.exchange(&address)
            && self.exchanges.insert(address)
            && self.planner.is_known_in_full(spec.clone().into())
        {
            self.statements.push(Statement::Exchange(spec));
        }
    }

    fn queue(&mut self, spec: &'a QueueSpec, declares_exchanges: bool) {
        if !self.has_room() {
            return;
        }
        let (address, all) = (spec.address(), &self.planner.scenario.bindings);
        let is_its = |it: &&BindingSpec| it.destination == spec.name && it.queue().as_ref() == Some(&address);
        let bindings: Vec<_> = all.iter().filter(is_its).collect();
        if declares_exchanges {
            bindings.iter().for_each(|it| self.exchange(it.exchange()));
        }
        if self.planner.is_known_in_full(spec.clone().into()) {
            self.statements.push(self.planner.declare(spec, spec.exclusive_to.is_some()));
        }
        bindings.into_iter().for_each(|it| self.binding(it));
        self.printed_queues.insert(address);
    }

    fn binding(&mut self, spec: &'a BindingSpec) {
        if self.has_room() && self.planner.is_known_in_full(spec.clone().into()) {
            self.statements.push(self.planner.bind(spec));
        }
    }

    /// Each excerpt is a program of its own, so all use the same few identifiers.
    fn finish(&mut self, client: Option<&Name>) {
        let planner = &mut self.planner;
        let mut statements = take(&mut self.statements);
        statements.extend(planner.plan.notes.drain(..).map(Statement::Comment));
        self.printed_exchanges.extend(self.exchanges.drain());
        planner.variables.clear();
        planner.identifiers = Identifiers::new(planner.target);
        let who = Actor {
            name: client.cloned().unwrap_or_default(),
            is_client: client.is_some(),
            connection: "connection".into(),
            channel: "channel".into(),
            function: match planner.target {
                Target::Python => "on_message",
                Target::Java => "handle",
                Target::Node => "onMessage",
            }
            .into(),
            calls: String::new(),
        };
        if !statements.is_empty() {
            planner.section(None, who, statements);
        }
    }
}

/// A sender to the default exchange declares its queue, as tutorials do. The lab's does not, so only a
/// lasting queue is declared here, since that changes nothing.
fn sends_to(producer: &ProducerSpec, draft: &Draft, queue: &QueueSpec) -> bool {
    let is_named = queue.name == draft.routing_key && queue.vhost == producer.login.vhost;
    let lasts = queue.durable && !queue.auto_delete && !queue.server_named && queue.arguments.is_empty();
    is_named && lasts && producer.exchange.is_empty() && producer.calls.is_none()
}
