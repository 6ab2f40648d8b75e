//! The program that moves messages from one queue to another, on a connection of its own.
//!
//! Like the shovel behind RabbitMQ's "Move messages", it publishes each message to the default exchange, and
//! acknowledges it only once that is confirmed. It also sets `mandatory`, and stops at the first refusal.
//! Unlike the shovel, it gives a message that died in the target its first key back, since dead letters go by that.

use super::OPERATOR;
use crate::{
    amqp::{
        Ack, Address, ChannelId, Close, ConfirmSelect, ConnectionId, Delivery, Get, Message, Nack, Name,
        NoFields, Publish, Reply, Request, Value,
    },
    broker::{QueueId, Trust, first_way_into},
    sim::{Event, LoginSpec, Simulation},
};

/// Queues go by the broker's names for them.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Mover {
    channel: ChannelId,
    from: Address,
    to: Name,
    wanted: usize,
    moved: usize,
    in_hand: Option<InHand>,
    ending: Option<MoveEnding>,
}

/// A delivery whose copy has yet to be confirmed.
#[derive(Clone, Debug)]
struct InHand {
    delivery: Delivery,
    /// The queue that the copy is for, if the broker had it and has not returned the copy.
    target: Option<(Address, QueueId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveEnding {
    Done,
    TargetRefuses,
    TargetGone,
    /// The broker has closed the channel or the connection, and so takes back what was in hand.
    CutOff,
}

/// How a message is sent to the queue that it is moved to.
#[derive(Clone, Debug, PartialEq)]
pub enum WayBack {
    AsItCame {
        exchange: Name,
        key: Name,
    },
    /// It goes through the default exchange with its first key, and `BCC` names the queue.
    BlindCopy {
        key: Name,
    },
    /// Its key becomes the queue's name, as with the shovel.
    ByName {
        /// If it has, its first key would take it to another queue too.
        has_died_there: bool,
        /// This is the queue's dead-letter exchange, if that would route the new key to no other queue.
        lost_at: Option<Name>,
    },
}

impl WayBack {
    fn address(&self, message: &Message, queue: &Name) -> Message {
        let mut copy = message.clone();
        (copy.exchange, copy.routing_key) = match self {
            Self::AsItCame { exchange, key } => (exchange.clone(), key.clone()),
            Self::BlindCopy { key } => {
                let headers = copy.properties.headers.get_or_insert_default();
                headers.insert("BCC".into(), Value::Array(vec![Value::text(queue)]));
                (Name::default(), key.clone())
            }
            Self::ByName { .. } => (Name::default(), queue.clone()),
        };
        copy
    }
}

impl Simulation {
    /// It takes no more than are ready now, so it ends even if they all come back.
    pub(in crate::sim) fn start_move(&mut self, from: &Address, to: &Name, count: u32) -> Event {
        let wanted = self.queue(from).map_or(0, |queue| queue.ready_count()).min(count as usize);
        let to = self.queue_name(&from.sibling(to)).clone();
        let from = from.sibling(self.queue_name(from));
        let channel = self.registry.add_connection(&OPERATOR.into()).channel(1);
        self.log_in(channel.connection, &LoginSpec::to(from.vhost.clone()), Trust::Operator);
        self.call(channel, Request::ChannelOpen(NoFields {}));
        self.call(channel, Request::ConfirmSelect(ConfirmSelect::default()));
        let event = Event::MoveBegins { from: from.clone(), to: to.clone(), count: wanted };
        let mover = Mover { channel, from, to, wanted, moved: 0, in_hand: None, ending: None };
        self.get_next_or_close(&mover);
        self.movers.push(mover);
        event
    }

    /// Returns the queue that this connection moves messages out of, if it does.
    pub fn moves_from(&self, connection: ConnectionId) -> Option<&Address> {
        Some(&self.movers[self.mover_on(connection)?].from)
    }

    /// Hands a method from the broker to the mover at this place in the list.
    pub(super) fn on_reply_to_mover(&mut self, place: usize, reply: Reply) {
        let mut mover = self.movers.remove(place);
        match reply {
            Reply::GetOk { delivery, .. } => {
                let way = self.way_into(&mover.from.sibling(&mover.to), &delivery.message);
                mover.in_hand = Some(self.publish_copy(&mover, &mover.to, way, delivery));
            }
            Reply::Return { .. } => mover.in_hand.iter_mut().for_each(|it| it.target = None),
            Reply::Ack(_) => self.settle_move(&mut mover, true),
            Reply::Nack(_) => self.settle_move(&mut mover, false),
            Reply::GetEmpty | Reply::ChannelClose(_) => {
                mover.ending =
                    Some(if reply == Reply::GetEmpty { MoveEnding::Done } else { MoveEnding::CutOff });
                self.get_next_or_close(&mover);
            }
            Reply::ConnectionClose(_) | Reply::ConnectionCloseOk => {
                let Mover { from, to, wanted, moved, ending, .. } = mover;
                let ending =
                    ending.unwrap_or(if moved == wanted { MoveEnding::Done } else { MoveEnding::CutOff });
                return self.pending_events.push_back(Event::MoveEnds { from, to, moved, ending });
            }
            _ => {}
        }
        self.movers.push(mover);
    }

    fn get_next_or_close(&mut self, Mover { channel, from, wanted, moved, ending, .. }: &Mover) {
        if ending.is_none() && moved < wanted {
            self.network.send(*channel, Request::Get(Get { queue: from.name.clone(), no_ack: false }));
        } else {
            self.network.send(channel.connection.channel(0), Request::ConnectionClose(Close::all_is_well()));
        }
    }

    /// A message that died in the queue takes the first way that keeps its first key.
    fn way_into(&self, queue: &Address, message: &Message) -> WayBack {
        let Some((exchange, key)) = first_way_into(&queue.name, message) else {
            return self.by_name(queue, message, false);
        };
        let ways = [WayBack::AsItCame { exchange, key: key.clone() }, WayBack::BlindCopy { key }];
        let way = ways.into_iter().find(|way| self.leads_only_to(queue, way, message));
        way.unwrap_or_else(|| self.by_name(queue, message, true))
    }

    fn leads_only_to(&self, queue: &Address, way: &WayBack, message: &Message) -> bool {
        self.broker().preview(&queue.vhost, way.address(message, &queue.name)).is_some_and(|routing| {
            matches!(&routing.reached[..], [only] if only.queue == *queue)
                && routing.is_certain()
                && routing.delays().next().is_none()
        })
    }

    fn by_name(&self, queue: &Address, message: &Message, has_died_there: bool) -> WayBack {
        let settings = self.broker().queue(queue).map(|it| &it.settings);
        let exchange =
            settings.filter(|it| it.dead_letter_key.is_none()).and_then(|it| it.dead_letter_exchange.clone());
        let has_no_route = |exchange: &Name| {
            let letter =
                Message { exchange: exchange.clone(), routing_key: queue.name.clone(), ..message.clone() };
            self.broker().preview(&queue.vhost, letter).is_none_or(|routing| {
                routing.reached.iter().all(|it| it.queue == *queue) && routing.delays().next().is_none()
            })
        };
        WayBack::ByName { has_died_there, lost_at: exchange.filter(has_no_route) }
    }

    /// The copy keeps the message's number, so that its journey goes on.
    fn publish_copy(&mut self, mover: &Mover, queue: &Name, way: WayBack, delivery: Delivery) -> InHand {
        let Message { id, exchange, routing_key, properties, body, .. } =
            way.address(&delivery.message, queue);
        self.pending_events.push_back(Event::SendsBack {
            message: id,
            queue: mover.from.sibling(queue),
            way,
        });
        let publish =
            Publish { id, exchange, routing_key, mandatory: true, properties, body, ..Publish::default() };
        self.network.send(mover.channel, Request::Publish(Box::new(publish)));
        let target = self.broker().queue(&mover.from.sibling(queue));
        InHand { delivery, target: target.map(|queue| (queue.address.clone(), queue.id)) }
    }

    fn settle_move(&mut self, mover: &mut Mover, is_confirmed: bool) {
        let Some(InHand { delivery, target }) = mover.in_hand.take() else { return };
        let delivery_tag = delivery.delivery_tag;
        // RabbitMQ also confirms a message that it returns, and one whose queue is deleted on the way.
        let has_target =
            target.is_some_and(|(queue, id)| self.broker().queue(&queue).is_some_and(|it| it.id == id));
        if is_confirmed && has_target {
            mover.moved += usize::from(mover.ending.is_none());
            self.network.send(mover.channel, Request::Ack(Ack { delivery_tag, multiple: false }));
            return self.get_next_or_close(mover);
        }
        if mover.ending.is_none() {
            mover.ending = Some(if has_target { MoveEnding::TargetRefuses } else { MoveEnding::TargetGone });
            // A requeue past the delivery limit would lose it, so it goes back as a new message, with its key if it can.
            if self.broker().queue(&mover.from).is_some_and(|it| it.is_spent_by_nack(delivery.message.id)) {
                let (home, message) = (&mover.from, &delivery.message);
                let way = Some(WayBack::BlindCopy { key: message.routing_key.clone() })
                    .filter(|way| self.leads_only_to(home, way, message))
                    .unwrap_or_else(|| self.by_name(home, message, false));
                mover.in_hand = Some(self.publish_copy(mover, &home.name, way, delivery));
                return;
            }
        }
        self.network
            .send(mover.channel, Request::Nack(Nack { delivery_tag, multiple: false, requeue: true }));
        self.get_next_or_close(mover);
    }

    pub(super) fn mover_on(&self, connection: ConnectionId) -> Option<usize> {
        self.movers.iter().position(|mover| mover.channel.connection == connection)
    }
}
