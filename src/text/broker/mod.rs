//! The broker's facts as sentences.

mod control;
mod delivery;
mod faults;
pub mod plugins;
mod quorum;
mod routing;
mod session;
mod streams;
mod timeouts;
mod topology;
pub mod wire;

pub use control::refusal;
pub use faults::{advice, need_not_declare};
pub use routing::{reason, surprises, uncertainty, verdict};
pub use session::error;
pub use timeouts::subscribe_again;

use super::{Arg, Phrase, alarm};
use crate::{
    amqp::ChannelId,
    broker::{Ending, Fact, RequeueCause},
    sim::ClientRegistry,
};

/// Tells what happened, and why.
pub fn narrate(fact: &Fact, registry: &ClientRegistry) -> Phrase {
    let client = |channel: &ChannelId| client(registry, *channel);
    match fact {
        Fact::ConnectionOpened { connection, user, vhost } => {
            session::connected(registry.name(*connection), Arg::code(user), Arg::code(vhost))
        }
        Fact::ConnectionClosed { connection, ending } => {
            session::connection_closed(registry.name(*connection), ending)
        }
        Fact::ChannelOpened { channel } => session::channel_opened(client(channel), channel.number),
        Fact::ChannelClosed { channel, ending } => {
            session::channel_closed(client(channel), channel.number, ending)
        }
        Fact::PrefetchSet { channel, count, scope } => session::prefetch_set(client(channel), *count, *scope),
        Fact::ConsumerStarted { channel, queue } => session::consumer_started(client(channel), &queue.name),
        Fact::ConsumerCancelled { channel, queue, by_broker: false } => {
            session::cancelled(client(channel), &queue.name)
        }
        Fact::ConsumerCancelled { channel, queue, by_broker: true } => {
            session::cancelled_by_broker(client(channel), &queue.name)
        }
        Fact::ConsumerActivated { channel, queue } => session::activated(client(channel), &queue.name),
        Fact::ConfirmsOn { channel } => session::confirms_on(client(channel)),
        Fact::Transaction { channel, step } => session::transaction(client(channel), *step),
        Fact::Confirmed { channel, message, accepted } => {
            session::confirm(client(channel), *message, *accepted)
        }

        Fact::ExchangeDeclared { exchange, created: true } => topology::exchange_created(&exchange.name),
        Fact::QueueDeclared { queue, created: true, .. } => topology::queue_created(&queue.name),
        Fact::QueueDeclared { queue, renewed: Some(true), .. } => topology::renewed(&queue.name),
        Fact::QueueDeclared { queue, renewed: Some(false), .. } => topology::not_renewed(&queue.name),
        Fact::ExchangeDeclared { exchange: it, created: false }
        | Fact::QueueDeclared { queue: it, created: false, .. } => topology::already_there(&it.name),
        Fact::ExchangeDeleted { exchange, auto_delete: false } => topology::exchange_deleted(&exchange.name),
        Fact::ExchangeDeleted { exchange, auto_delete: true } => {
            topology::exchange_auto_deleted(&exchange.name)
        }
        Fact::QueueDeleted { queue, why, lost } => topology::queue_deleted(&queue.name, *why, lost, registry),
        Fact::NothingToDelete { resource } => topology::nothing_to_delete(&resource.address().name),
        Fact::PoliciesApplied { target, policies } => control::policies_applied(target, policies),
        Fact::Purged { queue, lost } => topology::purged(&queue.name, lost.len()),
        Fact::Bound { binding, created } => topology::bound(binding, *created),
        Fact::Unbound { binding, existed } => topology::unbound(binding, *existed),

        Fact::Routed { routing } => routing::routed(routing),
        Fact::Unroutable { channel, routing, returned } => {
            routing::unroutable(routing, returned.then(|| client(channel)))
        }
        Fact::Delayed { exchange, message, delay, is_uncommitted } => {
            plugins::delayed(&exchange.name, *message, *delay, *is_uncommitted)
        }
        Fact::DelayEnded { routing, delay, exchange_is_gone } => {
            plugins::delay_ended(routing, *delay, *exchange_is_gone)
        }
        Fact::Stranded { queue, message } => delivery::stranded(*message, &queue.name),
        Fact::Enqueued { queue, message, ahead, outlook, priority } => {
            delivery::enqueued(&queue.name, *message, *ahead, *outlook).then(priority.map(delivery::priority))
        }
        Fact::Delivered(handover) => delivery::delivered(handover, registry),
        Fact::NothingToGet { channel, queue } => delivery::nothing_to_get(client(channel), &queue.name),
        Fact::ReaderPlaced { channel, queue, start } => {
            streams::reader_started(client(channel), &queue.name, start)
        }
        Fact::NotTakenBack { channel, queue, messages, requeue } => {
            streams::not_taken_back(client(channel), &queue.name, messages, *requeue)
        }
        Fact::Truncated { queue, lost, limit } => streams::truncated(&queue.name, lost, *limit),
        Fact::Acked { channel, queue, message, stays: true } => {
            streams::acked(client(channel), *message, &queue.name)
        }
        Fact::Acked { channel, queue, message, stays: false } => {
            delivery::acked(client(channel), *message, &queue.name)
        }
        Fact::Requeued { channel, queue, messages, why, precedence, uncounted } => {
            delivery::requeued(client(channel), &queue.name, messages, *why)
                .then(precedence.map(|it| delivery::precedence(it, messages)))
                .then(uncounted.then(|| quorum::uncounted(*why)))
        }
        Fact::RetryDelayed { queue, message, delay, why } => {
            quorum::retry_delayed(&queue.name, *message, *delay, *why)
        }
        Fact::RetryDue { queue, message } => quorum::retry_due(*message, &queue.name),
        Fact::DeadLetter { queue, message, step } => quorum::dead_letter(&queue.name, *message, step),
        Fact::DeadLettersDeleted { queue, lost } => quorum::letters_deleted(&queue.name, lost),
        Fact::AckOverdue { channel, messages, timeout, check } => {
            timeouts::ack_overdue(client(channel), messages, *timeout, check)
        }
        Fact::LateAnswer { channel, queue, message, resumes } => {
            timeouts::late_answer(client(channel), *message, &queue.name, *resumes)
        }
        Fact::Discarded { queue, message, why, fate } => {
            delivery::discarded(&queue.name, *message, *why, fate, registry)
        }

        Fact::AlarmRaised { used, low_mark } => alarm::raised(*used, *low_mark),
        Fact::AlarmCleared { used, unblocked } => {
            alarm::cleared(*used, unblocked.iter().map(|it| registry.name(*it).into()).collect())
        }
        Fact::Blocked { channel, message, waits, owes_acks } => {
            alarm::blocked(client(channel), *message, *waits, *owes_acks)
        }
        Fact::NeverRead { channel, messages } => alarm::never_read(client(channel), messages),
        Fact::FlowControl { connection, is_stalled: true } => alarm::stalled(registry.name(*connection)),
        Fact::FlowControl { connection, is_stalled: false } => alarm::caught_up(registry.name(*connection)),
        Fact::CopiesRefused { exchange, message, copies } => {
            alarm::copies_refused(super::common::exchange(&exchange.name), *message, *copies)
        }

        Fact::Administered(command) => control::administered(command),
        Fact::Listed(listing) => control::listed(listing),
        Fact::CommandRefused(why) => refusal(why),
        Fact::Stopping => control::stopping(),
        Fact::Survived { queue, kept, lost } => control::survived(&queue.name, *kept, lost),
        Fact::Restarted => control::restarted(),
    }
}

/// Adds to [`narrate`] the advice that only a scenario's clients can follow.
pub fn narrate_in_scenario(fact: &Fact, registry: &ClientRegistry) -> Phrase {
    if registry.has_real_programs {
        return narrate(fact, registry);
    }
    // The queue serves the consumer again, but a scenario's client has forgotten its subscription.
    if let Fact::LateAnswer { channel, queue, message, resumes: true } = fact {
        let name = registry.client(*channel);
        let late = timeouts::late_answer(name.into(), *message, &queue.name, false);
        return late.then(timeouts::will_ignore()).then(subscribe_again(name));
    }
    narrate(fact, registry).then(match fact {
        Fact::ChannelClosed { ending: Ending::Failed { method, fault }, .. } => {
            need_not_declare(method, fault)
        }
        Fact::Requeued { channel, why: RequeueCause::TimedOut, .. } => {
            Some(subscribe_again(client(registry, *channel)))
        }
        _ => None,
    })
}

fn client(registry: &ClientRegistry, channel: ChannelId) -> Arg {
    registry.client(channel).into()
}
