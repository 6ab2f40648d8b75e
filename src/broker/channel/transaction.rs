//! Transactions: publishes and acknowledgements that wait for `tx.commit`.

use std::mem;

use super::{Answer, Channel, Mode, Unacked, publish::Routed};
use crate::{
    amqp::{ChannelId, Fault, NoFields, Reply, Request},
    broker::{Broker, Fact, TransactionStep},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Transaction {
    pub publishes: Vec<Routed>,
    pub answers: Vec<(Answer, Vec<Unacked>)>,
    /// A queue has refused a copy of the commit that is under way.
    refused: bool,
}

impl Channel {
    fn take_transaction(&mut self) -> Result<Transaction, Fault> {
        match &mut self.mode {
            Mode::Transacting(transaction) => Ok(mem::take(transaction)),
            _ => Err(Fault::NotTransactional),
        }
    }

    /// Forgets held publishes. Deliveries whose answers were held are unacknowledged again.
    pub(super) fn undo_transaction(&mut self) {
        let held = self.take_transaction().unwrap_or_default().answers;
        self.unacked.extend(held.into_iter().flat_map(|(_, deliveries)| deliveries).map(|it| (it.tag, it)));
    }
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

    /// Answers at once if there are no copies to wait for.
    pub(super) fn commit(&mut self, channel: ChannelId) -> Result<Option<Reply>, Fault> {
        let transaction = self.channel_mut(channel).take_transaction()?;
        self.tell(Fact::Transaction { channel, step: TransactionStep::Committed });
        for routed in transaction.publishes {
            self.send_copies(channel, routed);
        }
        for (answer, deliveries) in transaction.answers {
            self.settle(channel, answer, deliveries);
        }
        Ok((!self.channels[&channel].is_landing()).then_some(Reply::TxCommitOk))
    }

    /// Called when all copies of one publish have landed.
    pub(super) fn continue_commit(&mut self, id: ChannelId, refused: bool) {
        let channel = self.channel_mut(id);
        let Mode::Transacting(transaction) = &mut channel.mode else { return };
        transaction.refused |= refused;
        if !channel.landing.is_empty() {
            return;
        }
        if transaction.refused {
            let commit = Request::TxCommit(NoFields {});
            self.fail(id, commit.name(), commit.ids(), Fault::PartialCommit);
        } else {
            self.send(id, Reply::TxCommitOk);
        }
    }

    pub(super) fn roll_back(&mut self, channel: ChannelId) -> Result<Reply, Fault> {
        let state = self.channel_mut(channel);
        if !matches!(state.mode, Mode::Transacting(_)) {
            return Err(Fault::NotTransactional);
        }
        state.undo_transaction();
        self.tell(Fact::Transaction { channel, step: TransactionStep::RolledBack });
        Ok(Reply::TxRollbackOk)
    }
}
