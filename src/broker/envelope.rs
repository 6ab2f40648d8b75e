//! A message together with what the broker knows about it.

use std::{cell::OnceCell, rc::Rc, slice};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    QueueId, Reach, Routing,
    deaths::{self, Deaths},
    queue::check_ttl,
    routing::Occasion,
};
use crate::{
    amqp::{ArgumentFault, ChannelId, Fault, Message, Millis, Name, Properties, Table, Value},
    encoding::{read_shared, write_shared},
};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Envelope {
    /// A dead letter lacks its `x-death` header here. See [`Envelope::full_message`].
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub message: Rc<Message>,
    /// Most messages have none, which keeps them quick to move.
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    extras: Option<Rc<Extras>>,
    /// How often it was rejected, or lost with a channel, in the queues that count this.
    pub failures: u64,
    /// This is the size of its properties as they were published. RabbitMQ keeps later changes apart.
    pub property_bytes: u64,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Annotations {
    /// The routing key and those of the `CC` and `BCC` headers, if there are any of these.
    pub several_keys: Option<Rc<[Name]>>,
    /// These are the keys of the `BCC` header, which `x-death` must not give away.
    pub bcc_keys: Option<Rc<[Name]>>,
    /// Of a header that is repeated, consumers get the first value, but exchanges go by the last. These are those.
    last_values: Option<Table>,
    pub ttl: Option<Millis>,
    pub deaths: Deaths,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Extras {
    annotations: Annotations,
    /// The message with its `x-death` header, once somebody has asked for it.
    #[borsh(skip)]
    full_message: OnceCell<Rc<Message>>,
}

/// A copy on its way from an exchange to a queue.
#[derive(Clone, Debug)]
pub struct Transit {
    pub reach: Reach,
    pub routing: Rc<Routing>,
    pub(super) envelope: Envelope,
    /// A dead letter has none, and neither has a message that was delayed.
    pub(super) origin: Option<Origin>,
    pub(super) held_by: Option<HeldBy>,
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

/// The quorum queue that holds a dead letter until its copies are confirmed.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeldBy {
    pub queue: QueueId,
    pub serial: u64,
    /// It already knew that the other queue would not take the copy.
    pub refused: bool,
}

impl Transit {
    pub fn message(&self) -> &Rc<Message> {
        self.envelope.full_message()
    }

    /// The queue that has just dead-lettered it.
    pub fn died_in(&self) -> Option<&Name> {
        let is_dead_letter = self.origin.is_none() && self.routing.occasion == Occasion::Arrival;
        self.envelope.annotations().deaths.last_queue().filter(|_| is_dead_letter)
    }

    pub fn publisher(&self) -> Option<ChannelId> {
        self.origin.map(|origin| origin.channel)
    }
}

impl Envelope {
    /// Reads the properties that steer a message, and refuses those that make no sense.
    pub fn parse(message: Rc<Message>) -> Result<Self, Fault> {
        let mut envelope = Self { message, extras: None, failures: 0, property_bytes: 0 };
        if let Some(text) = &envelope.message.properties.expiration {
            let ttl = parse_expiration(text)?;
            envelope.annotations_mut().ttl = Some(ttl);
            envelope.properties_mut().expiration = Some(Name::clipped(&ttl.to_string()));
        }
        if envelope.message.properties.headers.is_some() {
            envelope.read_routing_headers()?;
        }
        envelope.property_bytes = envelope.message.properties.wire_size() as u64;
        Ok(envelope)
    }

    fn read_routing_headers(&mut self) -> Result<(), Fault> {
        let copies = header_keys(&self.message, "CC")?;
        let blind = header_keys(&self.message, "BCC")?;
        if !blind.is_empty() {
            self.annotations_mut().bcc_keys = Some(blind.as_slice().into());
        }
        let keys = [self.keys(), &copies, &blind].concat();
        if keys.len() > 1 {
            self.annotations_mut().several_keys = Some(keys.into());
        }
        let headers = self.properties_mut().headers.get_or_insert_default();
        headers.remove("BCC");
        // RabbitMQ passes headers on in this form.
        let repeats = headers.sort_and_dedup();
        if !repeats.is_empty() {
            self.annotations_mut().last_values = Some(repeats.into_iter().collect());
        }
        Ok(())
    }

    /// Returns the message as exchanges see it.
    pub fn routed_message(&self) -> Rc<Message> {
        let mut message = self.message.clone();
        if let Some(values) = &self.annotations().last_values {
            Rc::make_mut(&mut message).properties.headers.get_or_insert_default().extend(values.clone());
        }
        message
    }

    /// The routing key, then those of the `CC` and `BCC` headers.
    pub fn keys(&self) -> &[Name] {
        self.annotations().several_keys.as_deref().unwrap_or(slice::from_ref(&self.message.routing_key))
    }

    pub fn annotations(&self) -> &Annotations {
        const BLANK: &Annotations = &Annotations {
            several_keys: None,
            bcc_keys: None,
            last_values: None,
            ttl: None,
            deaths: Deaths::new(),
        };
        self.extras.as_ref().map_or(BLANK, |extras| &extras.annotations)
    }

    pub fn annotations_mut(&mut self) -> &mut Annotations {
        let extras = Rc::make_mut(self.extras.get_or_insert_default());
        extras.full_message.take();
        &mut extras.annotations
    }

    /// The message as a client would get it.
    pub fn full_message(&self) -> &Rc<Message> {
        let Some(extras) = self.extras.as_ref().filter(|extras| !extras.annotations.deaths.is_empty()) else {
            return &self.message;
        };
        extras.full_message.get_or_init(|| {
            let mut message = Message::clone(&self.message);
            let headers = message.properties.headers.get_or_insert_default();
            headers.insert(deaths::HEADER.into(), extras.annotations.deaths.header());
            Rc::new(message)
        })
    }

    pub fn properties_mut(&mut self) -> &mut Properties {
        &mut Rc::make_mut(&mut self.message).properties
    }

    pub fn set_header(&mut self, name: &'static str, value: Value) {
        if let Some(extras) = &mut self.extras {
            let extras = Rc::make_mut(extras);
            extras.full_message.take();
            if let Some(values) = &mut extras.annotations.last_values {
                values.remove(name);
            }
        }
        self.properties_mut().headers.get_or_insert_default().insert(name.into(), value);
    }

    /// Returns what counts towards the memory alarm.
    pub fn weight(&self) -> usize {
        self.message.weight_with(self.annotations().deaths.header_size())
    }

    /// The bytes that it points to.
    pub fn footprint(&self) -> usize {
        let noted = |extras: &Rc<Extras>| {
            size_of::<Extras>() + size_of_val(self.keys()) + extras.annotations.deaths.footprint()
        };
        self.message.footprint() + self.extras.as_ref().map_or(0, noted)
    }

    pub fn body_bytes(&self) -> u64 {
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
