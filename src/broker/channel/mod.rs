//! Channels: their state, and which rule each method goes to.

mod consume;
mod direct_reply;
mod lookup;
mod publish;
mod settle;
mod timeout;
mod transaction;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Broker, Ending, Fact, QueueId, TransactionStep, access::GrantCache, queue::GateMoment};
use crate::{
    amqp::{Address, Capacity, ChannelId, Fault, Flow, Name, Reply, Request, Table, WireFault},
    shared_map::{SharedMap, SharedSet},
};
use consume::SharedLimit;
pub use direct_reply::DIRECT_REPLY_TO;
use direct_reply::ReplyConsumer;
pub use publish::MAX_BODY_BYTES;
use publish::{Landing, Routed};
pub(super) use settle::{Disposition, Settlement, Unacked};
use timeout::Checks;
use transaction::Transaction;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Channel {
    /// What an empty queue name stands for.
    pub last_declared_queue: Option<Name>,
    pub grants: GrantCache,
    /// The limit that consumers started from now on get. 0 is no limit.
    prefetch: u16,
    shared_limit: Option<SharedLimit>,
    /// The queues that have found it at its shared limit, and wait to hear that it has room.
    held_back: SharedSet<QueueId>,
    /// The queues that were held back, and have run out of messages since.
    held_back_empty: SharedSet<QueueId>,
    pub consumers: SharedMap<Name, QueueId>,
    reply_consumer: Option<ReplyConsumer>,
    last_delivery_tag: u64,
    unacked: SharedMap<u64, Unacked>,
    checks: Checks,
    mode: Mode,
    /// Publishes with copies on their way, by serial number.
    #[borsh(skip)]
    landing: SharedMap<u64, Landing>,
    /// The channel remembers its first publish to each queue that has a gate.
    publishing_since: SharedMap<QueueId, GateMoment>,
}

/// What `rabbitmqctl list_channels` shows.
#[derive(Default)]
pub struct ChannelInfo {
    pub transactional: bool,
    pub confirming: bool,
    pub prefetch: u16,
    pub consumers: usize,
    pub unacked: usize,
    pub unconfirmed: usize,
    pub uncommitted: usize,
    pub uncommitted_acks: usize,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
enum Mode {
    #[default]
    Plain,
    Confirming {
        published: u64,
    },
    Transacting(Transaction),
}

impl Channel {
    pub fn is_landing(&self) -> bool {
        !self.landing.is_empty()
    }

    pub fn info(&self) -> ChannelInfo {
        let prefetch = self.prefetch;
        let consumers = self.consumers.len();
        let unacked = self.unacked.len();
        let info = ChannelInfo { prefetch, consumers, unacked, ..ChannelInfo::default() };
        match &self.mode {
            Mode::Plain => info,
            Mode::Confirming { .. } => {
                ChannelInfo { confirming: true, unconfirmed: self.landing.len(), ..info }
            }
            Mode::Transacting(transaction) => ChannelInfo {
                transactional: true,
                uncommitted: transaction.publishes.len(),
                uncommitted_acks: transaction.held_acks(),
                ..info
            },
        }
    }

    pub fn fresh_bytes(&self) -> usize {
        let ChannelInfo { uncommitted, uncommitted_acks, .. } = self.info();
        self.unacked.fresh_bytes(&|_| 0)
            + self.landing.fresh_bytes(&|_| 0)
            + self.consumers.fresh_bytes(&|_| 0)
            + self.publishing_since.fresh_bytes(&|_| 0)
            + uncommitted * size_of::<Routed>()
            + uncommitted_acks * size_of::<Unacked>()
    }

    pub fn is_committing(&self) -> bool {
        self.is_landing() && matches!(self.mode, Mode::Transacting(_))
    }
}

impl Broker {
    pub(super) fn perform(&mut self, channel: ChannelId, request: Request) {
        let (method, ids) = (request.name(), request.ids());
        let state = self.channels.get_mut(&channel);
        let is_open = state.is_some();
        if let Some(state) = state {
            state.grants.note_activity(self.now);
            state.wake(self.now);
        }
        match self.dispatch(channel, is_open, request) {
            Ok(Some(reply)) => self.send(channel, reply),
            Ok(None) => {}
            Err(fault) => self.fail(channel, method, ids, fault),
        }
    }

    pub(super) fn fail_on_wire(&mut self, channel: ChannelId, fault: Box<WireFault>) {
        let (ids, is_silent) = (fault.ids, fault.is_silent);
        let (method, fault) = (Request::name_of(ids).unwrap_or("frame"), Fault::Wire(fault));
        if is_silent {
            self.close_connection(channel.connection, Ending::Failed { method, fault: Box::new(fault) });
        } else if fault.closes_connection() || self.is_open(channel) {
            self.fail(channel, method, ids, fault);
        }
    }

    fn fail(&mut self, channel: ChannelId, method: &'static str, ids: (u16, u16), fault: Fault) {
        if fault.closes_connection() {
            return self.fail_connection(channel.connection, method, ids, fault);
        }
        self.send(channel, Reply::ChannelClose(fault.close(ids)));
        self.connection_mut(channel.connection).closing.insert(channel.number);
        self.close_channel(channel, Ending::Failed { method, fault: Box::new(fault) });
    }

    fn dispatch(
        &mut self,
        channel: ChannelId,
        is_open: bool,
        request: Request,
    ) -> Result<Option<Reply>, Fault> {
        let unless = |nowait: bool, reply| (!nowait).then_some(reply);
        Ok(match request {
            Request::ConnectionClose(_) => {
                self.close_connection(channel.connection, Ending::Asked);
                Some(Reply::ConnectionCloseOk)
            }
            Request::ConnectionOpen(_) => None,
            Request::ChannelOpen(_) => Some(self.open_channel(channel)?),
            // The client sent it before it learnt of the error that closed the channel.
            _ if !is_open && self.connections[&channel.connection].closing.contains(&channel.number) => None,
            _ if !is_open => return Err(Fault::ChannelNotOpen),
            Request::ChannelClose(_) => {
                self.close_channel(channel, Ending::Asked);
                Some(Reply::ChannelCloseOk)
            }
            Request::ChannelFlow(Flow { active: true }) => Some(Reply::ChannelFlowOk(Flow { active: true })),
            Request::ChannelFlow(_) => return Err(Fault::NotImplemented("active=false".into())),

            Request::ExchangeDeclare(method) => unless(
                method.nowait,
                self.declare_exchange(channel, method).map(|()| Reply::ExchangeDeclareOk)?,
            ),
            Request::ExchangeDelete(method) => unless(
                method.nowait,
                self.delete_exchange(channel, &method).map(|()| Reply::ExchangeDeleteOk)?,
            ),
            Request::ExchangeBind(method) => {
                let nowait = method.nowait;
                self.bind(channel, self.exchange_binding(channel, method))?;
                unless(nowait, Reply::ExchangeBindOk)
            }
            Request::ExchangeUnbind(method) => {
                let nowait = method.nowait;
                self.unbind(channel, self.exchange_binding(channel, method))?;
                unless(nowait, Reply::ExchangeUnbindOk)
            }
            Request::QueueDeclare(method) => unless(method.nowait, self.declare_queue(channel, method)?),
            Request::QueuePurge(method) => unless(method.nowait, self.purge_queue(channel, &method)?),
            Request::QueueDelete(method) => unless(method.nowait, self.delete_queue(channel, &method)?),
            Request::QueueBind(method) => {
                let nowait = method.nowait;
                self.bind(channel, self.queue_binding(channel, method)?)?;
                unless(nowait, Reply::QueueBindOk)
            }
            Request::QueueUnbind(method) => {
                self.unbind(channel, self.queue_binding(channel, method)?)?;
                Some(Reply::QueueUnbindOk)
            }

            Request::Qos(method) => Some(self.set_prefetch(channel, &method)?),
            Request::Consume(method) => unless(method.nowait, self.consume(channel, method)?),
            Request::Cancel(method) => unless(method.nowait, self.cancel(channel, method.consumer_tag)),
            Request::Get(method) => Some(self.get(channel, &method)?),
            Request::Publish(method) => self.publish(channel, *method).map(|()| None)?,
            Request::Ack(ack) => {
                self.answer(channel, ack.delivery_tag, ack.multiple, Disposition::Ack).map(|()| None)?
            }
            Request::Nack(nack) => {
                self.answer(
                    channel,
                    nack.delivery_tag,
                    nack.multiple,
                    Disposition::nack(nack.requeue, self.profile),
                )?;
                None
            }
            Request::Reject(reject) => {
                self.answer(channel, reject.delivery_tag, false, Disposition::reject(reject.requeue))?;
                None
            }
            Request::Recover(method) => {
                self.recover(channel, &method)?;
                self.reply_after_answers(channel, Reply::RecoverOk);
                None
            }
            Request::RecoverAsync(method) => self.recover(channel, &method).map(|()| None)?,
            Request::ConfirmSelect(method) => unless(method.nowait, self.select_confirms(channel)?),
            Request::TxSelect(_) => Some(self.select_transactions(channel)?),
            Request::TxCommit(_) => self.commit(channel).map(|()| None)?,
            Request::TxRollback(_) => Some(self.roll_back(channel)?),
        })
    }

    fn open_channel(&mut self, channel: ChannelId) -> Result<Reply, Fault> {
        if self.is_open(channel) {
            return Err(Fault::ChannelAlreadyOpen);
        }
        self.reserve(channel.connection, Capacity::Channels, &Table::new())?;
        self.connection_mut(channel.connection).closing.remove(&channel.number);
        self.channels.insert(channel, Channel { checks: Checks::new(self.now), ..Channel::default() });
        self.tell(Fact::ChannelOpened { channel });
        Ok(Reply::ChannelOpenOk)
    }

    fn close_channel(&mut self, id: ChannelId, ending: Ending) {
        if let Some(channel) = self.channels.remove(&id) {
            self.tell(Fact::ChannelClosed { channel: id, ending });
            self.drop_unread(id);
            self.release_channel(id, channel);
            self.resume_later(id.connection);
        }
    }

    /// Ends the consumers of a closed channel, and requeues what it had not acknowledged.
    pub(super) fn release_channel(&mut self, id: ChannelId, mut channel: Channel) {
        for message in channel.undo_transaction(&mut self.memory) {
            self.tell(Fact::Transaction { channel: id, step: TransactionStep::PublishLost(message) });
        }
        self.stop_checks(id, &channel.checks);
        self.stop_listening(channel.reply_consumer);
        for (tag, queue) in channel.consumers.iter() {
            self.remove_consumer(*queue, id, tag);
        }
        self.abandon(id, channel.unacked.values().cloned());
    }

    pub(super) fn channel_mut(&mut self, id: ChannelId) -> &mut Channel {
        self.channels.get_mut(&id).expect("methods are performed only on open channels")
    }

    /// The queue that a method means. The empty name is the one that the channel declared last.
    pub(super) fn named_queue(&self, channel: ChannelId, name: &Name) -> Result<Address, Fault> {
        let name =
            if name.is_empty() { self.channels[&channel].last_declared_queue.as_ref() } else { Some(name) };
        Ok(Address::new(self.vhost_of(channel), name.ok_or(Fault::NoPreviousQueue)?))
    }
}
