//! The names that the broker makes up.
//!
//! A program can outlast the server, and come back with a name from before. So once the broker has a date, no name
//! is one of an earlier start, and they look like RabbitMQ's. Without a date they are numbered, to be read easily.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use rand_pcg::{Pcg32, rand_core::Rng};

use crate::{
    amqp::Name,
    broker::{Broker, DIRECT_REPLY_TO},
};

impl Broker {
    pub(in crate::broker) fn made_up_name(&self, prefix: &str, serial: u64) -> Name {
        let ending = match self.start_date() {
            0 => serial.to_string(),
            date => {
                let mut bytes = [0; 16];
                Pcg32::new(date, serial).fill_bytes(&mut bytes);
                BASE64.encode(bytes)
            }
        };
        Name::clipped(&format!("{prefix}{ending}"))
    }

    /// The numbers of this start's reply addresses are above this one.
    pub(in crate::broker) fn reply_addresses_begin(&self) -> u64 {
        self.start_date() * 1000
    }

    pub(in crate::broker) fn reply_address(&self, serial: u64) -> Name {
        let digits = if self.start_date() == 0 { 1 } else { 20 };
        Name::clipped(&format!("{DIRECT_REPLY_TO}.{serial:0digits$}"))
    }
}
