//! The real programs of a live run in the graph, each linked by what it has done.

use super::{Kind, LinkId, build::Builder};
use crate::{
    amqp::{Address, Name},
    analysis::Origin::Run,
    broker::DIRECT_REPLY_TO,
    sim::{RemoteClient, Source, Target, default_vhost},
};

impl Builder<'_> {
    pub(super) fn add_programs(&mut self) {
        let simulation = self.simulation;
        simulation.remote_clients().for_each(|client| self.add_program(client));
        if let Some((exchange, key)) = simulation.published_by_hand()
            && simulation.broker().exchange(exchange).is_some()
        {
            self.exchange(exchange, Run);
            self.link_by_name(exchange, key, Run);
        }
    }

    /// One that has yet to publish or read stands among the producers.
    fn add_program(&mut self, RemoteClient { name, vhost, usage, .. }: &RemoteClient) {
        let kind = if usage.role().is_a_consumer() { Kind::Consumer } else { Kind::Producer };
        if !self.graph.vhosts.contains(vhost) {
            self.client(name, kind, &default_vhost(), Run);
            return;
        }
        let (client, broker) = (self.client(name, kind, vhost, Run), self.simulation.broker());
        let default = Address::new(vhost, &Name::default());
        let latest = usage.samples.back().map(|sample| &sample.message.exchange);
        for Target { exchange: target, key, .. } in &usage.targets {
            let address = default.sibling(target);
            // An exchange that is missing is drawn only while it explains an error.
            if broker.exchange(&address).is_some() || latest == Some(target) {
                let ends = [client, self.exchange(&address, Run)];
                self.link(
                    LinkId::PublishTo { client: name.clone(), exchange: target.clone() },
                    ends,
                    false,
                    Run,
                );
                self.link_by_name(&address, key, Run);
            }
        }
        if usage.has_replied && usage.targets.iter().all(|target| !target.exchange.is_empty()) {
            let ends = [client, self.exchange(&default, Run)];
            self.link(LinkId::Reply(name.clone()), ends, false, Run);
        }
        for Source { queue, is_for_replies, .. } in &usage.sources {
            let address = default.sibling(queue);
            if queue.as_str() == DIRECT_REPLY_TO {
                let ends = [self.exchange(&default, Run), client];
                self.link(LinkId::DirectReply(name.clone()), ends, true, Run);
            } else if broker.queue(&address).is_some() {
                if *is_for_replies {
                    self.link_by_name(&default, queue, Run);
                }
                self.link_delivery(address, client, Run);
            }
        }
    }
}
