//! `x-delayed-message`: it holds a message for its `x-delay`, and then routes it as its `x-delayed-type`.

use std::{collections::HashMap, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Exchange, ExchangeKind};
use crate::{
    amqp::{Address, ExchangeFault, Fault, Integer, Message, Millis, Name, Properties, Table, Value, erlang},
    broker::{Broker, Countdown, Fact, Routing, Timer, envelope::Envelope, next, routing::Occasion},
    encoding::{read_shared, read_word, write_shared},
    shared_map::SharedMap,
};

pub const DELAYED_TYPE: &str = "x-delayed-type";
/// These are the values of `x-delayed-type` that every version takes.
pub const DELAYED_TYPES: &[&str] =
    &["direct", "fanout", "topic", "headers", ExchangeKind::ConsistentHash.name()];
pub const DELAY: &str = "x-delay";
/// It is the longest time that an Erlang timer takes, about 49 days.
pub const MOST_DELAY: Millis = u32::MAX as Millis;

/// What a delayed exchange makes of a message's `x-delay`. Unless it is [`Delay::For`], it routes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Delay {
    For(Millis),
    Missing,
    /// That of a message which has been delayed already is negative.
    NotPositive,
    TooLong,
    /// It holds RabbitMQ's name for the type.
    WrongType(#[borsh(deserialize_with = "read_word")] &'static str),
}

impl Delay {
    pub(super) fn of(properties: &Properties) -> Result<Self, Fault> {
        let Some(value) = properties.header(DELAY) else { return Ok(Self::Missing) };
        let millis = match value {
            // The plugin's list of integer types lacks the signed byte.
            Value::Int(Integer::I8(_))
            | Value::Bool(_)
            | Value::Timestamp(_)
            | Value::Array(_)
            | Value::Table(_) => {
                return Ok(Self::WrongType(value.type_name()));
            }
            Value::Int(number) => Some(number.get()),
            Value::Float(bits) => Some(f32::from_bits(*bits) as i64),
            Value::Double(bits) => Some(f64::from_bits(*bits) as i64),
            Value::Text(_) | Value::NonUtf8Text(_) | Value::Bytes(_) => {
                value.as_bytes().and_then(|bytes| erlang::parse_integer(str::from_utf8(bytes).ok()?))
            }
            Value::Void | Value::Decimal { .. } => None,
        };
        Ok(match Millis::try_from(millis.ok_or(Fault::Exchange(ExchangeFault::UnreadableDelay))?) {
            Ok(0) | Err(_) => Self::NotPositive,
            Ok(millis @ ..=MOST_DELAY) => Self::For(millis),
            Ok(_) => Self::TooLong,
        })
    }

    pub fn millis(self) -> Option<Millis> {
        if let Self::For(millis) = self { Some(millis) } else { None }
    }
}

/// Reads the type that a delayed exchange with these arguments routes as.
pub fn delayed_type(arguments: &Table) -> Result<Name, Fault> {
    match arguments.get(DELAYED_TYPE).and_then(Value::as_bytes).map(String::from_utf8_lossy) {
        None => Err(Fault::Exchange(ExchangeFault::NoDelayedType)),
        Some(name) if name == ExchangeKind::Delayed.name() => {
            Err(Fault::Exchange(ExchangeFault::DelayedTwice))
        }
        Some(name) => Ok(Name::clipped(&name)),
    }
}

/// The plugin has one store for all exchanges, which outlasts both a restart and the exchange.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
#[borsh(init = count_again)]
pub(in crate::broker) struct DelayedMessages {
    /// They are sorted by when they are due, and then by arrival.
    waiting: SharedMap<(Millis, u64), Rc<Waiting>>,
    #[borsh(skip)]
    counts: Rc<HashMap<Address, usize>>,
    last_serial: u64,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Waiting {
    /// It is the exchange as it was when the message came.
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    exchange: Rc<Exchange>,
    envelope: Envelope,
    delay: Millis,
}

/// A message that a delayed exchange holds.
#[derive(Clone, Copy, Debug)]
pub struct DelayedMessage<'a> {
    pub exchange: &'a Address,
    pub message: &'a Rc<Message>,
    pub delay: Countdown,
}

impl DelayedMessages {
    pub fn fresh_bytes(&self) -> usize {
        self.waiting.fresh_bytes(&|it| {
            if Rc::strong_count(it) == 1 { size_of::<Waiting>() + it.envelope.footprint() } else { 0 }
        })
    }

    fn count_again(&mut self) {
        for waiting in self.waiting.clone().values() {
            *self.count_mut(&waiting.exchange.address) += 1;
        }
    }

    fn next_due(&self) -> Option<Millis> {
        self.waiting.first().map(|((due, _), _)| *due)
    }

    fn count_mut(&mut self, exchange: &Address) -> &mut usize {
        Rc::make_mut(&mut self.counts).entry(exchange.clone()).or_default()
    }
}

impl Broker {
    /// Lists what all delayed exchanges hold, the first that is due first.
    pub fn delayed_messages(&self) -> impl Iterator<Item = DelayedMessage<'_>> {
        self.delayed.waiting.iter().map(|((due, _), it)| DelayedMessage {
            exchange: &it.exchange.address,
            message: it.envelope.full_message(),
            delay: Countdown { since: due - it.delay, until: *due },
        })
    }

    pub fn delayed_count(&self, exchange: &Address) -> usize {
        self.delayed.counts.get(exchange).copied().unwrap_or(0)
    }

    /// Stores the message for each exchange that the routing says holds it.
    pub(in crate::broker) fn start_delays(
        &mut self,
        routing: &Routing,
        envelope: &Envelope,
        is_uncommitted: bool,
    ) {
        for (exchange, delay) in routing.delays() {
            let waiting = Waiting { exchange: exchange.clone(), envelope: envelope.clone(), delay };
            let place = (self.now + delay, next(&mut self.delayed.last_serial));
            self.delayed.waiting.insert(place, Rc::new(waiting));
            *self.delayed.count_mut(&exchange.address) += 1;
            self.memory.take(envelope.weight());
            self.set_timer(Timer::DelayEnds, self.delayed.next_due());
            let (exchange, message) = (exchange.address.clone(), envelope.message.id);
            self.tell(Fact::Delayed { exchange, message, delay, is_uncommitted });
        }
    }

    /// Routes the first message that is due, by the bindings that its exchange has now. There is no second try.
    pub(in crate::broker) fn end_delay(&mut self) {
        let Some((_, waiting)) = self.delayed.waiting.pop_first() else { return };
        self.set_timer(Timer::DelayEnds, self.delayed.next_due());
        let Waiting { exchange, mut envelope, delay } = Rc::unwrap_or_clone(waiting);
        *self.delayed.count_mut(&exchange.address) -= 1;
        if self.delayed_count(&exchange.address) == 0 {
            Rc::make_mut(&mut self.delayed.counts).remove(&exchange.address);
        }
        self.memory.free(envelope.weight());
        envelope.set_header(DELAY, Value::long(-(delay as i64)));

        let current = self.exchange(&exchange.address).cloned();
        let exchange_is_gone = current.is_none();
        let exchange = current.unwrap_or_else(|| Rc::new(exchange.without_bindings()));
        let routing = Rc::new(self.route_on(Occasion::DelayEnded, &exchange, &envelope));
        if let Some(refusal) = self.refusal_to_copy(&routing, &envelope) {
            return self.tell(refusal);
        }
        self.send_without_publisher(&routing, &envelope);
        self.tell(Fact::DelayEnded { routing, delay, exchange_is_gone });
    }
}
