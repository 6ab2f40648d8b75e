//! Transactions: publishes and acknowledgements that wait for `tx.commit`.

use std::{collections::HashMap, mem};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Channel, Disposition, Mode, Unacked, publish::Routed};
use crate::{
    amqp::{ChannelId, Fault, MessageId, NoFields, Reply, Request},
    broker::{Broker, Fact, Memory, Reach, TransactionStep, Work, routing::Target},
};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Transaction {
    pub publishes: Vec<Routed>,
    answers: Vec<(Disposition, Vec<Unacked>)>,
    /// A queue has refused a copy of the commit that is under way.
    refused: bool,
}

impl Transaction {
    /// A run of equal answers takes effect as one.
    pub fn hold(&mut self, answer: Disposition, deliveries: &[Unacked]) {
        match self.answers.last_mut() {
            Some((last, run)) if *last == answer => run.extend_from_slice(deliveries),
            _ => self.answers.push((answer, deliveries.to_vec())),
        }
    }

    pub fn held_acks(&self) -> usize {
        self.answers.iter().filter(|(answer, _)| *answer == Disposition::Ack).map(|(_, run)| run.len()).sum()
    }
}

impl Channel {
    fn transaction(&mut self) -> Result<&mut Transaction, Fault> {
        match &mut self.mode {
            Mode::Transacting(transaction) => Ok(transaction),
            Mode::Plain | Mode::Confirming { .. } => Err(Fault::NotTransactional),
        }
    }

    /// Gives up the held publishes. Deliveries whose answers were held are unacknowledged again.
    pub(super) fn undo_transaction(&mut self, memory: &mut Memory) -> Vec<MessageId> {
        let Transaction { publishes, answers, .. } = self.transaction().map(mem::take).unwrap_or_default();
        for delivery in answers.into_iter().flat_map(|(_, deliveries)| deliveries) {
            self.unacked.insert(delivery.tag, delivery);
        }
        memory.free_uncommitted(publishes.iter().map(Routed::weight).sum());
        publishes.iter().map(|routed| routed.routing.message.id).collect()
    }
}

/// Lists each queue that each publish is bound for, with the index of the publish.
fn reaches(publishes: &[Routed]) -> impl Iterator<Item = (usize, &Reach)> {
    publishes
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.routing.reached.iter().map(move |reach| (index, reach)))
}

impl Broker {
    pub(super) fn select_transactions(&mut self, channel: ChannelId) -> Result<Reply, Fault> {
        let mode = &mut self.channel_mut(channel).mode;
        match mode {
            Mode::Confirming { .. } => return Err(Fault::ConfirmToTx),
            Mode::Transacting(_) => {}
            Mode::Plain => *mode = Mode::Transacting(Transaction::default()),
        }
        self.tell(Fact::Transaction { channel, step: TransactionStep::Begun });
        Ok(Reply::TxSelectOk)
    }

    pub(super) fn commit(&mut self, channel: ChannelId) -> Result<(), Fault> {
        let mut publishes = mem::take(&mut self.channel_mut(channel).transaction()?.publishes);
        self.tell(Fact::Transaction { channel, step: TransactionStep::Committed });
        // The commit gets as far as the first publish that cannot be handed to one of its queues.
        let failed = reaches(&publishes).find_map(|(index, reach)| {
            let fault = match self.queue(&reach.queue) {
                Some(queue) => queue.check_message(&publishes[index].routing.message).err()?,
                None if reach.target == Target::Reply => return None,
                None => Fault::QueueGoneAtCommit(reach.queue.clone()),
            };
            Some((index, fault))
        });
        let unsent = publishes.split_off(failed.as_ref().map_or(publishes.len(), |(index, _)| *index));
        let last_for: HashMap<_, _> =
            reaches(&publishes).map(|(index, reach)| (reach.target, index)).collect();
        for (index, routed) in publishes.into_iter().enumerate() {
            self.memory.free_uncommitted(routed.weight());
            self.send_copies(channel, routed, |target| index < last_for[&target]);
        }
        if let Some((_, fault)) = failed {
            self.channel_mut(channel).transaction()?.publishes = unsent;
            return Err(fault);
        }
        self.continue_commit(channel, false);
        Ok(())
    }

    /// The held answers take effect when the last copy has landed, even if a queue refused one.
    pub(super) fn continue_commit(&mut self, id: ChannelId, refused: bool) {
        let channel = self.channel_mut(id);
        let Mode::Transacting(transaction) = &mut channel.mode else { return };
        transaction.refused |= refused;
        if !channel.landing.is_empty() {
            return;
        }
        let Transaction { answers, refused, .. } = mem::take(transaction);
        let mut later = Vec::new();
        for (answer, mut deliveries) in answers {
            deliveries.sort_by_cached_key(|delivery| delivery.tag);
            let is_urgent = |delivery: &Unacked| {
                answer == Disposition::Ack
                    && self.queues.get(&delivery.queue).is_some_and(|queue| queue.rules().reads_acks_first)
            };
            let (urgent, rest) = deliveries.into_iter().partition(is_urgent);
            self.pass_on(id, answer, urgent);
            later.push((answer, rest));
        }
        later.into_iter().for_each(|(answer, deliveries)| self.pass_on(id, answer, deliveries));
        if refused {
            self.work.push_back(Work::FailCommit(id))
        } else {
            self.reply_after_answers(id, Reply::TxCommitOk)
        }
    }

    pub(in crate::broker) fn fail_commit(&mut self, channel: ChannelId) {
        let commit = Request::TxCommit(NoFields {});
        self.fail(channel, commit.name(), commit.ids(), Fault::PartialCommit);
    }

    pub(super) fn roll_back(&mut self, channel: ChannelId) -> Result<Reply, Fault> {
        self.channel_mut(channel).transaction()?;
        self.channels.get_mut(&channel).map(|state| state.undo_transaction(&mut self.memory));
        self.watch_oldest_delivery(channel);
        self.tell(Fact::Transaction { channel, step: TransactionStep::RolledBack });
        Ok(Reply::TxRollbackOk)
    }
}
