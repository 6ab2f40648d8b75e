//! The program that moves messages from one queue to another, on a connection of its own.
//!
//! Like the shovel behind RabbitMQ's "Move messages", it publishes each message unchanged to the default exchange,
//! and acknowledges it only once that is confirmed. It also sets `mandatory`, and stops at the first refusal.

use super::OPERATOR;
use crate::{
    amqp::{
        Ack, Address, ChannelId, Close, ConfirmSelect, ConnectionId, Delivery, Get, Message, Nack, Name,
        NoFields, Publish, Reply, Request,
    },
    broker::{QueueId, Trust},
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
    /// The queue that the copy is for, if the broker had it.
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
                mover.in_hand = Some(self.publish_copy(&mover, &mover.to, delivery))
            }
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

    /// The copy keeps the message's number, so that its journey goes on.
    fn publish_copy(&mut self, mover: &Mover, queue: &Name, delivery: Delivery) -> InHand {
        let Message { id, properties, body, .. } = Message::clone(&delivery.message);
        let publish = Publish {
            id,
            routing_key: queue.clone(),
            mandatory: true,
            properties,
            body,
            ..Publish::default()
        };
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
            // A requeue past the delivery limit would lose it, so it goes back as a new message.
            if self.broker().queue(&mover.from).is_some_and(|it| it.is_spent_by_nack(delivery.message.id)) {
                mover.in_hand = Some(self.publish_copy(mover, &mover.from.name, delivery));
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
