//! The simulated producers and consumers that stand in for a real program.

use super::{AsSeen, Omission};
use crate::{
    amqp::{
        Address, Message, Millis, Name,
        secret::{Keep, hide_in_text},
    },
    broker::DIRECT_REPLY_TO,
    sim::{
        Answer, CallSpec, ConsumerSpec, Draft, Forward, Limit, LoginSpec, ProducerSpec, QueueSpec,
        RemoteClient, RemoteRole, RequeueMethod, Rule, Sample, Simulation, Target, Terms, Transactions,
    },
};

/// A shorter job could not be seen in the picture.
const LEAST_WORK: Millis = 500;
const CALL_TIMEOUT: Millis = 30_000;
/// A client that has answered nothing so long after a delivery is taken never to answer.
const NEVER: Millis = 30_000;

impl AsSeen {
    pub(super) fn add_clients(&mut self, simulation: &Simulation) {
        for client in simulation.remote_clients() {
            if simulation.broker().vhost_names().any(|vhost| *vhost == client.vhost) {
                self.add_client(client, simulation);
            }
        }
        let room = *Limit::Clients.range().end() as usize;
        let scenario = &mut self.scenario;
        let is_over = scenario.producers.len() + scenario.consumers.len() > room;
        scenario.producers.truncate(room.saturating_sub(scenario.consumers.len()).max(room / 2));
        scenario.consumers.truncate(room - scenario.producers.len());
        let mut queues = std::mem::take(&mut scenario.queues);
        for queue in &mut queues {
            queue
                .exclusive_to
                .take_if(|owner| scenario.login(owner).is_none_or(|it| it.vhost != queue.vhost));
        }
        scenario.queues = queues;
        self.omissions.extend(is_over.then_some(Omission::Clients));
    }

    /// A simulated producer has one exchange and reads no queue, so one program may become several clients that
    /// share a connection. The first has the program's name.
    fn add_client(&mut self, client: &RemoteClient, simulation: &Simulation) {
        let (name, usage) = (&client.name, &client.usage);
        let mut login = LoginSpec::to(client.vhost.clone());
        login.user = self.scenario.user(&client.introduction.user).map(|user| user.name.clone());
        login.declares = client.declares;
        login.heartbeat_s = client.tuning.map_or(login.heartbeat_s, |tuning| tuning.heartbeat);
        let mut targets = Vec::<&Target>::new();
        for target in &usage.targets {
            if targets.iter().all(|known| known.exchange != target.exchange) {
                targets.push(target);
            }
        }

        let mut consumers = self.consumers(client, &login, simulation);
        let counts = client.counts();
        if let ([consumer], [target]) = (&mut consumers[..], &usage.targets[..])
            && !usage.publishes_unprompted
            && counts.sent + 1 >= counts.received
        {
            let routing_key =
                (!target.has_had_other_keys).then(|| self.key(client, &target.exchange, &target.key));
            consumer.forward = Some(Forward { exchange: target.exchange.clone(), routing_key });
            targets.clear();
        }
        match targets.len() + consumers.len() {
            0 => return self.omit(Omission::IdleClient(name.clone())),
            1 => {}
            _ => login.connection = Some(name.clone()),
        }
        let mut own_name = consumers.is_empty().then(|| name.clone());
        for consumer in consumers {
            self.scenario.consumers.push(ConsumerSpec { login: login.clone(), ..consumer });
        }
        for target in targets {
            let exchange = if target.exchange.is_empty() { "default" } else { &target.exchange };
            let name = own_name.take().unwrap_or_else(|| self.free_name(&format!("{name} → {exchange}")));
            let producer = self.producer(name, client, target, simulation);
            self.scenario.producers.push(ProducerSpec { login: login.clone(), ..producer });
        }
    }

    /// A simulated consumer reads all its queues on the same terms, so each set of terms needs one.
    fn consumers(
        &mut self,
        client: &RemoteClient,
        login: &LoginSpec,
        simulation: &Simulation,
    ) -> Vec<ConsumerSpec> {
        let (sources, mut consumers) = (&client.usage.sources, Vec::new());
        for (place, source) in sources.iter().enumerate().rev() {
            if !sources[place + 1..].iter().any(|later| later.terms.is_like(&source.terms))
                && let Some(mut consumer) = self.consumer(client, &source.terms, login, simulation)
            {
                if !consumers.is_empty() {
                    consumer.name = self.free_name(&format!("{} ← {}", client.name, consumer.queues[0]));
                }
                consumers.push(consumer);
            }
        }
        consumers
    }

    fn consumer(
        &mut self,
        client: &RemoteClient,
        terms: &Terms,
        login: &LoginSpec,
        simulation: &Simulation,
    ) -> Option<ConsumerSpec> {
        let (usage, broker) = (&client.usage, simulation.broker());
        let mut read = Vec::new();
        for (channel, queues) in broker.consumers_by_channel() {
            read.extend(queues.filter(|_| channel.connection == client.connection).cloned());
        }
        // A subscription that it has cancelled is no part of what it does, unless it has no other.
        let is_subscribed = !read.is_empty();
        for source in usage.sources.iter().filter(|source| source.terms.is_polling() || !is_subscribed) {
            read.push(login.address(&source.queue));
        }
        let mut consumer = ConsumerSpec::idle(client.name.clone(), client.vhost.clone());
        for queue in read.iter().filter(|queue| broker.queue(queue).is_some()) {
            let name = self.queue_name(queue);
            // A queue that is no longer among its sources is taken to be read on the latest terms.
            let is_own = match usage.source(&queue.name) {
                Some(source) => !source.is_for_replies && source.terms.is_like(terms),
                None => usage.terms() == Some(terms) && usage.role() != RemoteRole::RpcClient,
            };
            if is_own && !consumer.queues.contains(&name) {
                consumer.queues.push(name);
            }
        }
        consumer.queues.first()?;
        if terms.is_polling() {
            self.omit(Omission::Polling(client.name.clone()));
        }

        let answers = &usage.answers;
        let mut rest = answers.acks + answers.requeues + answers.rejects;
        let delivered_at = broker.unacked_message(terms.channel, 0).map(|(_, time)| time);
        if rest == 0 && delivered_at.is_some_and(|time| simulation.now() - time >= NEVER) {
            consumer.answer = Answer::Never;
        }
        // Each rule takes its share of what the rules before it leave.
        for (answer, count) in [(Answer::Reject, answers.rejects), (Answer::Requeue, answers.requeues)] {
            if count > 0 && count == rest {
                consumer.answer = answer;
            } else if count > 0 {
                let percent = Some((100 * count / rest).max(1) as u8);
                consumer.rules.push(Rule { answer, percent, ..Rule::default() });
            }
            rest -= count;
        }
        Some(ConsumerSpec {
            prefetch: terms.prefetch.unwrap_or(1),
            global_prefetch: terms.is_prefetch_shared,
            auto_ack: terms.auto_ack,
            exclusive: terms.exclusive,
            priority: terms.priority,
            stream_offset: terms.stream_offset.clone(),
            work_ms: answers.work.clamp(LEAST_WORK, *Limit::WorkTime.range().end()),
            requeues_with: if answers.requeues_with_reject {
                RequeueMethod::Reject
            } else {
                RequeueMethod::Nack
            },
            replies: usage.has_replied,
            ..consumer
        })
    }

    fn producer(
        &mut self,
        name: Name,
        client: &RemoteClient,
        to: &Target,
        simulation: &Simulation,
    ) -> ProducerSpec {
        let (usage, mut samples, mut calls) = (&client.usage, Vec::new(), None);
        let is_own = |sample: &&Sample| !sample.is_reply && sample.message.exchange == to.exchange;
        for sample in usage.samples.iter().filter(is_own) {
            let mut draft = self.draft(client, sample);
            if let Some(reply_to) = draft.properties.reply_to.take_if(|it| usage.source(it).is_some()) {
                // A simulated client fills these in for itself.
                draft.properties.correlation_id = None;
                calls = Some(reply_to);
            }
            if !samples.contains(&draft) {
                samples.push(draft);
            }
        }
        // A queue that it has not sent to lately keeps its link.
        for Target { exchange, key, .. } in usage.targets.iter().filter(|it| it.exchange == to.exchange) {
            let routing_key = self.key(client, exchange, key);
            if samples.iter().all(|sample| sample.routing_key != routing_key) {
                samples.push(Draft { routing_key, ..Draft::default() });
            }
        }
        let calls = calls.map(|reply_to| CallSpec {
            reply_queue: self.reply_queue(&name, Address::new(&client.vhost, &reply_to), simulation),
            timeout_ms: CALL_TIMEOUT,
        });
        ProducerSpec {
            mandatory: to.is_mandatory,
            confirms: client.confirms,
            transactions: if client.transacts && !client.confirms {
                Transactions::EachBatch
            } else {
                Transactions::Off
            },
            calls,
            ..ProducerSpec::new(name, Address::new(&client.vhost, &to.exchange), samples)
        }
    }

    /// A reply queue that has gone with its call, or with its client, is made again.
    fn reply_queue(&mut self, caller: &Name, queue: Address, simulation: &Simulation) -> Option<Name> {
        if queue.name.as_str() == DIRECT_REPLY_TO {
            return None;
        }
        if simulation.queue(&queue).is_some() {
            return Some(self.queue_name(&queue));
        }
        let name = self.free_name(&format!("{caller}-inbox"));
        self.scenario.queues.push(QueueSpec::temporary(queue.sibling(&name), caller));
        Some(name)
    }

    fn draft(&mut self, client: &RemoteClient, sample: &Sample) -> Draft {
        let Message { exchange, routing_key, properties, body, .. } = &*sample.message;
        if sample.is_cut {
            self.omit(Omission::LargeMessage(client.name.clone()));
        }
        let text = str::from_utf8(body).ok().filter(|text| !text.contains('\0'));
        let body = hide_in_text(text.unwrap_or_default(), Keep::Nothing);
        match text {
            None => self.omit(Omission::BinaryBody(client.name.clone())),
            Some(text) if text != body => self.omit(Omission::Secrets),
            Some(_) => {}
        }
        let mut properties = properties.clone();
        properties.headers =
            properties.headers.map(|headers| self.without_secrets(&headers, Keep::Fingerprint));
        Draft { routing_key: self.key(client, exchange, routing_key), body: body.into(), properties }
    }

    /// At the default exchange a key is the name of a queue, which the scenario may call something else.
    fn key(&self, client: &RemoteClient, exchange: &Name, key: &Name) -> Name {
        if exchange.is_empty() { self.queue_name(&Address::new(&client.vhost, key)) } else { key.clone() }
    }
}
