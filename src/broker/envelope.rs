//! A message together with what the broker knows about it.

use std::rc::Rc;

use super::{Reach, Routing, dead_letter::Death, queue::check_ttl};
use crate::amqp::{ArgumentFault, ChannelId, Fault, Message, Millis, Name, Value};

#[derive(Clone, Debug)]
pub(super) struct Envelope {
    pub message: Rc<Message>,
    /// The routing key, then those of the `CC` and `BCC` headers.
    pub keys: Rc<[Name]>,
    /// Those of the `BCC` header, which `x-death` must not give away.
    pub blind_keys: Option<Rc<[Name]>>,
    pub ttl: Option<Millis>,
    /// The latest comes first.
    pub deaths: Vec<Death>,
    /// How often a quorum queue has seen it rejected, or lost with a channel.
    pub failures: u64,
}

/// A copy on its way from an exchange to a queue.
#[derive(Clone, Debug)]
pub struct Transit {
    pub reach: Reach,
    pub routing: Rc<Routing>,
    pub(super) envelope: Envelope,
    /// A dead letter has none.
    pub(super) origin: Option<Origin>,
    /// How often the broker had restarted when it set out.
    pub(super) restarts: u64,
}

/// The publish that a copy comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub channel: ChannelId,
    pub serial: u64,
    /// The channel already knew that the queue would not take the copy.
    pub refused: bool,
    /// The same commit has a later copy for this queue.
    pub more_follow: bool,
}

impl Transit {
    pub fn message(&self) -> &Rc<Message> {
        &self.envelope.message
    }

    /// The queue that has just dead-lettered it.
    pub fn died_in(&self) -> Option<&Name> {
        self.envelope.deaths.first().filter(|_| self.origin.is_none()).map(|death| &death.queue)
    }

    pub fn publisher(&self) -> Option<ChannelId> {
        self.origin.map(|origin| origin.channel)
    }
}

impl Envelope {
    /// Reads the properties that steer a message, and refuses those that make no sense.
    pub fn seal(mut message: Message) -> Result<Self, Fault> {
        let ttl = message.properties.expiration.as_ref().map(parse_expiration).transpose()?;
        let (copies, blind) = (header_keys(&message, "CC")?, header_keys(&message, "BCC")?);
        let blind_keys = (!blind.is_empty()).then(|| blind.as_slice().into());
        let keys = [message.routing_key.clone()].into_iter().chain(copies).chain(blind).collect();
        if let Some(headers) = &mut message.properties.headers {
            headers.remove("BCC");
        }
        message.properties.expiration = ttl.map(|ttl| Name::clipped(&ttl.to_string()));
        Ok(Self { message: Rc::new(message), keys, blind_keys, ttl, deaths: Vec::new(), failures: 0 })
    }

    /// What counts towards the memory alarm.
    pub fn weight(&self) -> usize {
        self.message.weight()
    }

    /// The bytes that it points to.
    pub fn footprint(&self) -> usize {
        self.message.footprint() + size_of_val(&*self.keys) + self.deaths.capacity() * size_of::<Death>()
    }

    /// What counts towards `x-max-length-bytes`.
    pub fn bytes(&self) -> u64 {
        self.message.body.len() as u64
    }
}

fn parse_expiration(text: &Name) -> Result<Millis, Fault> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|it: char| it.is_ascii_digit());
    let span = if rest.len() == unsigned.len() {
        Err(ArgumentFault::UnknownWord("no_integer"))
    } else if !rest.is_empty() {
        Err(ArgumentFault::Leftover(rest.into()))
    } else {
        text.parse().map_err(|_| ArgumentFault::TooLarge(text.to_string())).and_then(check_ttl)
    };
    span.map_err(|why| Fault::InvalidExpiration { text: text.clone(), why })
}

fn header_keys(message: &Message, header: &'static str) -> Result<Vec<Name>, Fault> {
    match message.properties.header(header) {
        None => Ok(Vec::new()),
        Some(Value::Array(keys)) => {
            Ok(keys.iter().filter_map(|key| Name::new(key.as_text()?).ok()).collect())
        }
        Some(other) => Err(Fault::InvalidRoutingHeader { header, found: other.type_name() }),
    }
}
