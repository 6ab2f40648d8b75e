//! What a real program has been seen to do. It is bounded, and a message like the last costs a few comparisons.

use std::{collections::VecDeque, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ChannelId, Message, Millis, Name, Properties, Value},
    sim::Answer,
};

/// Beyond these numbers, the earliest is forgotten.
const MOST_TARGETS: usize = 64;
const MOST_SOURCES: usize = 16;
const MOST_SAMPLES: usize = 6;
/// A message that weighs more is kept without its body and its headers. It is about a number of kilobytes.
const HEAVIEST_SAMPLE: usize = 10;

/// How a connection begins its work. Two of one name that begin alike are taken for one program.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub(super) enum FirstUse {
    /// It has the exchange and the routing key.
    Publishes(Name, Name),
    Reads(Name),
    /// It reads a temporary queue that it has bound.
    Subscribes,
    /// It reads direct replies, or a temporary queue that it has not bound.
    AwaitsReplies,
}

/// What a client is, by what it has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemoteRole {
    /// It has neither published nor read.
    Unknown,
    Producer,
    Consumer,
    Both,
    /// It publishes, and reads only the replies.
    RpcClient,
    /// It reads, and publishes only replies.
    RpcServer,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Usage {
    pub(super) first_use: Option<FirstUse>,
    /// Where it has published anything but replies.
    pub targets: Vec<Target>,
    /// The latest is last.
    pub sources: Vec<Source>,
    /// Its latest messages, with the newest last.
    pub samples: VecDeque<Sample>,
    /// The `reply_to` of its latest request.
    pub reply_to: Option<Name>,
    /// The `reply_to` of the latest request that it has received.
    pub(super) asked_by: Option<Name>,
    pub has_replied: bool,
    /// At some point it had published more than it had received, so it does not just pass messages on.
    pub publishes_unprompted: bool,
    pub answers: Answers,
}

/// An exchange or, through the default exchange, one queue.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Target {
    pub exchange: Name,
    /// The routing key of the latest message.
    pub key: Name,
    pub has_had_other_keys: bool,
    pub is_mandatory: bool,
}

/// A queue that it has read, or direct reply-to.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Source {
    pub queue: Name,
    pub is_for_replies: bool,
    /// These are of its latest `basic.consume` or `basic.get` on the queue.
    pub terms: Terms,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Sample {
    pub message: Rc<Message>,
    /// It was too large to be kept whole.
    pub is_cut: bool,
    pub is_reply: bool,
}

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Terms {
    pub channel: ChannelId,
    pub auto_ack: bool,
    /// A `basic.get` has none.
    pub prefetch: Option<u16>,
    pub is_prefetch_shared: bool,
    pub exclusive: bool,
    pub priority: i32,
    pub stream_offset: Option<Value>,
}

/// How it has answered its deliveries.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Answers {
    pub acks: u64,
    pub requeues: u64,
    pub rejects: u64,
    pub requeues_with_reject: bool,
    /// How long the latest answer took, from the delivery or from the answer before.
    pub work: Millis,
    last_at: Millis,
}

impl Target {
    fn is(&self, exchange: &Name, key: &Name) -> bool {
        self.exchange == *exchange && (!exchange.is_empty() || self.key == *key)
    }
}

impl Terms {
    /// A client that reads with `basic.get` has no subscription that could end.
    pub fn is_polling(&self) -> bool {
        self.prefetch.is_none()
    }

    /// Tells whether they differ at most in their channels.
    pub fn is_like(&self, other: &Self) -> bool {
        Self { channel: other.channel, ..self.clone() } == *other
    }
}

impl Answers {
    pub(super) fn note(&mut self, answer: Answer, delivered_at: Millis, now: Millis) {
        *match answer {
            Answer::Requeue => &mut self.requeues,
            Answer::Reject => &mut self.rejects,
            Answer::Ack | Answer::Never | Answer::Ask => &mut self.acks,
        } += 1;
        self.work = now - delivered_at.max(self.last_at);
        self.last_at = now;
    }
}

impl RemoteRole {
    /// Tells whether it is drawn on the consumers' side.
    pub fn is_a_consumer(self) -> bool {
        matches!(self, Self::Consumer | Self::Both | Self::RpcServer)
    }
}

impl Usage {
    pub fn role(&self) -> RemoteRole {
        let has_work = self.sources.iter().any(|source| !source.is_for_replies);
        match (!self.targets.is_empty(), has_work) {
            (true, true) => RemoteRole::Both,
            (true, false) if self.sources.is_empty() => RemoteRole::Producer,
            (true, false) => RemoteRole::RpcClient,
            (false, _) if self.has_replied => RemoteRole::RpcServer,
            (false, _) if self.sources.is_empty() => RemoteRole::Unknown,
            (false, _) => RemoteRole::Consumer,
        }
    }

    /// Estimates what a clone keeps alive.
    pub(super) fn bytes(&self) -> usize {
        let samples: usize = self.samples.iter().map(|sample| sample.message.footprint()).sum();
        samples + size_of_val(&self.targets[..]) + size_of_val(&self.sources[..])
    }

    /// Tells whether a connection that begins so may be this program's. One that `is_likely` to be may publish anywhere.
    pub(super) fn may_begin_with(&self, first_use: &FirstUse, is_likely: bool) -> bool {
        match (&self.first_use, first_use) {
            (Some(FirstUse::Publishes(..)), FirstUse::Publishes(exchange, key)) => {
                is_likely || self.targets.iter().any(|target| target.is(exchange, key))
            }
            (own, _) => own.as_ref() == Some(first_use),
        }
    }

    /// Returns the terms of its latest `basic.consume` or `basic.get`.
    pub fn terms(&self) -> Option<&Terms> {
        self.sources.last().map(|source| &source.terms)
    }

    pub fn source(&self, queue: &Name) -> Option<&Source> {
        self.sources.iter().find(|source| source.queue == *queue)
    }

    /// Tells whether its links or its role may have changed.
    pub(super) fn note_publish(&mut self, message: &Rc<Message>, is_mandatory: bool) -> bool {
        let Message { exchange, routing_key: key, properties, .. } = &**message;
        let is_reply = exchange.is_empty()
            && self.asked_by.as_ref().is_some_and(|asker| {
                // A server may be working on many requests at once.
                asker == key || (properties.correlation_id.is_some() && properties.reply_to.is_none())
            });
        self.keep_sample(message, is_reply);
        if is_reply {
            return !std::mem::replace(&mut self.has_replied, true);
        }
        let asks_elsewhere = properties.reply_to.is_some() && properties.reply_to != self.reply_to;
        if asks_elsewhere {
            self.reply_to.clone_from(&properties.reply_to);
            for source in &mut self.sources {
                source.is_for_replies |= Some(&source.queue) == self.reply_to.as_ref();
            }
        }
        if let Some(target) = self.targets.iter_mut().rfind(|target| target.is(exchange, key)) {
            if target.key != *key {
                (target.key, target.has_had_other_keys) = (key.clone(), true);
            }
            target.is_mandatory = is_mandatory;
            return asks_elsewhere;
        }
        if self.targets.len() == MOST_TARGETS {
            self.targets.remove(0);
        }
        let (exchange, key) = (exchange.clone(), key.clone());
        self.targets.push(Target { exchange, key, has_had_other_keys: false, is_mandatory });
        true
    }

    fn keep_sample(&mut self, message: &Rc<Message>, is_reply: bool) {
        let is_cut = message.weight() > HEAVIEST_SAMPLE;
        let message = if is_cut {
            let properties = Properties { headers: None, ..message.properties.clone() };
            Rc::new(Message { properties, body: Default::default(), ..Message::clone(message) })
        } else {
            message.clone()
        };
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { message, is_cut, is_reply });
    }

    /// Tells whether the queue is new to it.
    pub(super) fn note_source(&mut self, queue: &Name, terms: Terms, may_be_for_replies: bool) -> bool {
        let place = self.sources.iter().position(|source| source.queue == *queue);
        let known = place.map(|place| self.sources.remove(place));
        if self.sources.len() == MOST_SOURCES {
            self.sources.remove(0);
        }
        let is_for_replies = known.as_ref().is_some_and(|source| source.is_for_replies)
            || self.reply_to.as_ref().is_some_and(|reply_to| may_be_for_replies || reply_to == queue);
        self.sources.push(Source { queue: queue.clone(), is_for_replies, terms });
        known.is_none()
    }
}
