//! The declarations.

use std::collections::HashMap;

use super::{Actor, Planner, Statement};
use crate::{
    amqp::{Address, Name},
    broker::{Binding, Destination, is_reserved, tidy_address},
    formats::code::{CodeComment, Target, syntax::Code},
    shared_map::SharedSet,
    sim::{BindingSpec, Part, QueueSpec, default_vhost},
};

/// A Java method may compile to 64 KB. This many declarations stay well below that.
const CHUNK_SIZE: usize = 200;

impl<'a> Planner<'a> {
    /// Declares all but the exclusive queues, in a section for each virtual host.
    pub(super) fn topology(&mut self) {
        let scenario = self.scenario;
        let mut by_vhost = HashMap::<&Name, Vec<Statement>>::new();
        let mut add = |vhost, statement| by_vhost.entry(vhost).or_default().push(statement);
        for spec in &scenario.exchanges {
            if self.start.broker().exchange(&tidy_address(&spec.vhost, &spec.name)).is_none() {
                self.plan.notes.push(CodeComment::Refused(spec.name.clone()));
            } else if !is_reserved(&spec.name) && self.is_known_in_full(spec.clone().into()) {
                add(&spec.vhost, Statement::Exchange(spec));
            }
        }
        for spec in &scenario.queues {
            if spec.exclusive_to.as_ref().is_some_and(|owner| !self.is_up(owner)) {
                continue;
            }
            if self.start.queue(&spec.address()).is_none() {
                self.plan.notes.push(CodeComment::Refused(spec.name.clone()));
            } else if spec.exclusive_to.is_some() {
                continue;
            } else if self.is_known_in_full(spec.clone().into()) {
                add(&spec.vhost, self.declare(spec, false));
            } else {
                self.declared.insert(spec.address());
            }
        }
        for spec in &scenario.bindings {
            if !self.is_known_in_full(spec.clone().into()) {
                continue;
            }
            match spec.queue() {
                Some(queue) if self.start.queue(&queue).is_none() => {}
                _ if !self.is_bound(spec) => {
                    self.plan.notes.push(CodeComment::RefusedBinding(spec.clone().into()))
                }
                Some(queue) if !self.declared.contains(&queue) => {
                    self.bindings.entry(queue).or_default().push(spec)
                }
                _ => add(&spec.vhost, self.bind(spec)),
            }
        }
        for vhost in SharedSet::from_iter(by_vhost.keys().copied()) {
            let declarations = by_vhost.remove(vhost).unwrap_or_default();
            let vhost = Some(vhost).filter(|it| **it != default_vhost());
            let name = Name::clipped(&format!("setup {}", vhost.map_or("", |it| it)));
            let who = Actor { is_client: false, ..self.identifiers.actor(&name, "declares") };
            let mut statements = vec![Statement::Connect(vhost), Statement::OpenChannel { confirms: false }];
            statements.extend(self.in_chunks(declarations));
            statements.push(Statement::Disconnect);
            self.section(Some(CodeComment::Topology(vhost.cloned())), who, statements);
        }
    }

    /// If a part is not known in full, the program leaves it to the broker, and says so.
    pub(super) fn is_known_in_full(&mut self, part: Part) -> bool {
        let is_typeless = matches!(&part, Part::Exchange(it) if it.is_typeless());
        let is_known = !is_typeless && !self.scenario.lacks_a_secret(&part);
        self.plan.notes.extend((!is_known).then(|| CodeComment::NotDeclared(part.id().into())));
        is_known
    }

    fn is_bound(&self, spec: &BindingSpec) -> bool {
        let mut binding = self.start.binding(spec);
        if let Destination::Exchange(name) = &mut binding.destination {
            *name = tidy_address(&spec.vhost, name).name;
        }
        let binding = Binding { source: tidy_address(&spec.vhost, &spec.source), ..binding };
        self.start.broker().exchange(&binding.source).is_some_and(|source| source.has_binding(&binding))
    }

    fn in_chunks(&self, declarations: Vec<Statement<'a>>) -> Vec<Statement<'a>> {
        if self.target != Target::Java || declarations.len() <= CHUNK_SIZE {
            return declarations;
        }
        // A variable has to stay where the clients can see it.
        let (mut statements, rest): (Vec<_>, Vec<_>) =
            declarations.into_iter().partition(|it| matches!(it, Statement::Queue { variable: Some(_), .. }));
        let mut rest = rest.into_iter().peekable();
        while rest.peek().is_some() {
            statements.push(Statement::Chunk(rest.by_ref().take(CHUNK_SIZE).collect()));
        }
        statements
    }

    pub(super) fn owns_a_queue(&self, client: &Name) -> bool {
        self.scenario.queues.iter().any(|queue| queue.exclusive_to.as_ref() == Some(client))
    }

    /// Declares the exclusive queues that a client owns or reads, unless another on its connection has done so.
    pub(super) fn exclusive_queues(&mut self, client: &Name) -> Vec<Statement<'a>> {
        let (scenario, mut statements) = (self.scenario, Vec::new());
        let read = scenario.queues_read_by(client);
        for spec in &scenario.queues {
            let (Some(owner), queue) = (&spec.exclusive_to, spec.address()) else { continue };
            let is_read_by = |it: &Name| self.is_up(it) && scenario.queues_read_by(it).contains(&queue);
            let readers = || scenario.clients().filter(|(name, _)| is_read_by(name)).count();
            let is_due = read.contains(&queue) || (owner == client && readers() == 0);
            if is_due && !self.declared.contains(&queue) && self.start.queue(&queue).is_some() {
                let exclusive = self.target != Target::Python || readers() < 2;
                self.plan.notes.extend((!exclusive).then(|| CodeComment::NotExclusive(spec.name.clone())));
                statements.push(self.declare(spec, exclusive));
                statements.extend(self.bindings.remove(&queue).into_iter().flatten().map(|it| self.bind(it)));
            }
        }
        statements
    }

    pub(super) fn declare(&mut self, spec: &'a QueueSpec, exclusive: bool) -> Statement<'a> {
        let variable = spec.server_named.then(|| self.identifiers.fresh(&spec.name, "queue"));
        self.variables.extend(variable.clone().map(|variable| (spec.address(), variable)));
        self.declared.insert(spec.address());
        // The broker drops line breaks from a name, and pika would wait for ever for the one that it sent.
        let name = if spec.server_named { Code::text("") } else { self.queue(&spec.address()) };
        Statement::Queue { spec, name, exclusive, variable }
    }

    pub(super) fn bind(&self, spec: &'a BindingSpec) -> Statement<'a> {
        let queue = spec.queue().map(|queue| self.queue(&queue));
        Statement::Bind(spec, queue.unwrap_or_else(|| Code::text(&spec.destination)))
    }

    /// Returns an expression for what the broker calls the queue.
    pub(super) fn queue(&self, queue: &Address) -> Code {
        let variable = self.variables.get(queue).cloned();
        variable.map_or_else(|| Code::text(self.start.queue_name(queue)), Code::from)
    }
}
