//! Which lesson is about a surprise. Each is named by its id.

use crate::{
    amqp::{Deprecated, Fault},
    analysis::lint::{Issue, QuorumIssue},
    broker::{DiscardCause, Fact, Fate, QueueEnd},
    sim::{Event, Rejection},
    topic::Hazard,
};

pub fn about_event(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Broker(fact) => return about_fact(fact),
        Event::Returned { .. } => "mandatory",
        Event::Lost { .. } => "acknowledgements",
        Event::Unheard { .. } | Event::Unconfirmed { .. } => "confirms",
        Event::TimedOut { .. } | Event::Unexpected { .. } | Event::Answered { overtook: Some(_), .. } => {
            "correlation-id"
        }
        _ => return None,
    })
}

fn about_fact(fact: &Fact) -> Option<&'static str> {
    Some(match fact {
        Fact::Unroutable { .. } => "mandatory",
        Fact::Requeued { uncounted: true, .. } => "poison-message",
        Fact::RetryDelayed { .. } => "retry",
        Fact::Requeued { .. } | Fact::AckOverdue { .. } | Fact::LateAnswer { .. } => "acknowledgements",
        Fact::DeadLetter { .. } | Fact::DeadLettersDeleted { .. } => "dead-letters",
        Fact::Confirmed { accepted: false, .. } => "overflow",
        Fact::Discarded { fate: Fate::ExchangeMissing(_), .. } => "dead-letters",
        Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. } if routing.reached.is_empty() => {
            "dead-letters"
        }
        Fact::Discarded { why, .. } => match why {
            DiscardCause::Rejected(_) => "dead-letters",
            DiscardCause::Expired(_) | DiscardCause::ExpiredInItsPriority | DiscardCause::CannotWait => "ttl",
            DiscardCause::PushedOut | DiscardCause::TurnedAway | DiscardCause::ShutOut => "overflow",
            DiscardCause::DeliveryLimit(_) => "poison-message",
        },
        Fact::Survived { .. } | Fact::QueueDeleted { why: QueueEnd::NotDurable, .. } => "durable",
        Fact::Stranded { .. }
        | Fact::QueueDeleted { why: QueueEnd::OwnerGone(_) | QueueEnd::LastConsumerGone, .. } => {
            "exclusive-auto-delete"
        }
        _ => about_fault(fact.error()?),
    })
}

pub fn about_fault(fault: &Fault) -> &'static str {
    match fault {
        Fault::LoginRefused { .. }
        | Fault::NoVhost(_)
        | Fault::VhostRefused { .. }
        | Fault::QueueLimit { .. }
        | Fault::ConnectionLimit { .. }
        | Fault::PassiveRefused { .. }
        | Fault::AccessRefused { .. } => "virtual-hosts",
        Fault::DefaultExchange => "default-exchange",
        Fault::Locked(_) | Fault::ExclusiveUse(_) => "exclusive-auto-delete",
        Fault::UnknownDeliveryTag(_) | Fault::AckTimeout { .. } => "acknowledgements",
        Fault::NoReplyConsumer | Fault::ReplyConsumerAcks | Fault::ReplyConsumerExists => "direct-reply-to",
        Fault::Deprecated(Deprecated::TransientQueues) => "durable",
        Fault::TooManyHashes { .. } => "hash",
        Fault::InvalidMatchMode(_) => "headers",
        Fault::InvalidExpiration { .. } => "ttl",
        _ => "channels",
    }
}

pub fn about_finding(issue: &Issue) -> Option<&'static str> {
    Some(match issue {
        Issue::LeadsNowhere { .. } => "mandatory",
        Issue::RefusedByLatest { rejection: Rejection::Fault(fault), .. } => about_fault(fault),
        Issue::GlobalPrefetch { .. } => "prefetch",
        Issue::AlternateMissing { .. } => "alternate-exchange",
        Issue::DeadLetterExchangeMissing { .. } | Issue::DeadLettersLost { .. } | Issue::Cycle { .. } => {
            "dead-letters"
        }
        Issue::RetriesCopied { .. } => "dead-letters",
        Issue::ExpiresBeforeTtl { .. } => "ttl",
        Issue::DroppedAtLimit { .. } => "poison-message",
        Issue::Quorum(QuorumIssue::FallsBack { .. }) => "dead-letters",
        Issue::Quorum(_) => "poison-message",
        Issue::ClientRefused { fault, .. } => about_fault(fault),
        Issue::WildcardIgnored { .. } | Issue::KeysIgnored { .. } => "exchange-types",
        Issue::WildcardInWord { warning, .. } => about_hazard(*warning.hazards.first()?),
        Issue::Redundant { .. } => "hash",
        Issue::Timeout(_) => "acknowledgements",
        Issue::PolicyHidden { .. } => "policies",
        Issue::OverQueueLimit { .. } => "virtual-hosts",
        Issue::Unfinished
        | Issue::ExchangeTrap { .. }
        | Issue::Stream(_)
        | Issue::Refused { .. }
        | Issue::RefusedByLatest { .. }
        | Issue::LeftOut(_)
        | Issue::StopsImport(_)
        | Issue::AtBoot(_) => return None,
    })
}

pub fn about_hazard(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::RepeatedHash | Hazard::Greater | Hazard::DoubleStar => "hash",
        Hazard::Plus | Hazard::Alternatives => "star",
        Hazard::TooLong => "designing-keys",
        _ => "inside-words",
    }
}
