//! How a real program is drawn: its face, its links, and what moves along them.

use super::{ConsumerFace, Face, NodeSettings, ProducerFace, Setting};
use crate::{
    amqp::{Address, Name, Reply},
    picture::LinkId,
    sim::{Pending, Presence, RemoteClient, RemoteCounts, RemoteRole, Simulation},
};

/// What the node of a real program has beyond its face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Program {
    pub role: RemoteRole,
    pub counts: RemoteCounts,
    /// So many deliveries wait for its answer.
    pub unacked: usize,
}

pub(super) fn program(simulation: &Simulation, client: &RemoteClient) -> Program {
    let (broker, connection) = (simulation.broker(), client.connection);
    let mut unacked = 0;
    for number in broker.open_channels(connection) {
        unacked += broker.channel_info(connection.channel(number)).unwrap_or_default().unacked;
    }
    Program { role: client.role(), counts: client.counts(), unacked }
}

pub(super) fn face(simulation: &Simulation, client: &RemoteClient) -> (Face, NodeSettings) {
    let (broker, connection, usage) = (simulation.broker(), client.connection, &client.usage);
    let RemoteCounts { sent, received, returned, confirmed, .. } = client.counts();
    let closed = broker
        .open_channels(connection)
        .next()
        .is_none()
        .then(|| closed_channel(simulation, client))
        .flatten();
    let channel_closed = closed.is_some_and(|number| number > 0);
    let presence = match client.is_present(broker) {
        _ if closed.is_some() => Presence::Down,
        true => Presence::Up(connection.channel(0)),
        false => Presence::Away,
    };
    let (blocked, role) = (broker.is_blocked(connection), usage.role());

    let mut settings = NodeSettings::default();
    if let Some(terms) = usage.terms().filter(|_| role.is_a_consumer()) {
        settings.add_if(terms.is_polling(), Setting::Polls);
        settings.add(terms.prefetch.filter(|_| !terms.auto_ack).map(Setting::Prefetch));
        settings.shown.push(if terms.auto_ack { Setting::AutoAck } else { Setting::ManualAck });
        settings.add_if(terms.priority != 0, Setting::Priority(terms.priority));
        settings.add_if(terms.exclusive, Setting::Exclusive);
    }
    settings.add_if(client.confirms, Setting::Confirms);
    settings.add_if(client.transacts, Setting::Transactions);
    settings.add_if(usage.targets.iter().any(|target| target.is_mandatory), Setting::Mandatory);

    let face = if role.is_a_consumer() {
        Face::Consumer(ConsumerFace {
            presence,
            channel_closed,
            paused: false,
            blocked,
            asking: false,
            cancelled: false,
            received,
            held: 0,
            tokens: Vec::new(),
            body: None,
        })
    } else {
        Face::Producer(ProducerFace {
            presence,
            channel_closed,
            paused: false,
            blocked,
            sent,
            returned,
            answered: (role == RemoteRole::RpcClient).then_some(received),
            confirmed: client.confirms.then_some(confirmed),
        })
    };
    (face, settings)
}

/// Gives the channel that the broker has closed, even if the news is still on its way. The connection is 0.
fn closed_channel(simulation: &Simulation, client: &RemoteClient) -> Option<u16> {
    for flight in simulation.flights().take_while(|flight| flight.due <= simulation.now()) {
        if let Pending::ToClient(channel, Reply::ChannelClose(_) | Reply::ConnectionClose(_)) = flight.what
            && channel.connection == client.connection
        {
            return Some(channel.number);
        }
    }
    client.error.as_ref().map(|(number, _)| *number)
}

/// Tells whether messages could take the program's link now. `queue` is the one that the link comes from, if any.
pub(super) fn is_in_use(simulation: &Simulation, client: &RemoteClient, queue: Option<&Address>) -> bool {
    let is_polled =
        |queue: &Address| client.usage.source(&queue.name).is_some_and(|source| source.terms.is_polling());
    client.is_present(simulation.broker())
        && queue
            .is_none_or(|queue| is_polled(queue) || simulation.broker().consumes(client.connection, queue))
}

/// Gives the link of a message that the program publishes to this exchange.
pub(super) fn link_to(client: &RemoteClient, exchange: &Name) -> LinkId {
    if client.usage.targets.iter().any(|target| target.exchange == *exchange) {
        LinkId::PublishTo { client: client.name.clone(), exchange: exchange.clone() }
    } else {
        LinkId::Reply(client.name.clone())
    }
}
