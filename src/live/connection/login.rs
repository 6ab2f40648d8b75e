//! Reading a user and a password from `connection.start-ok`, and keeping the password out of all else.

use super::Rejection;
use crate::{
    amqp::{
        Login, Name, Table, Value,
        secret::{Keep, MARK, hide_in_table},
        wire::{FRAME_MAX, PASSWORD_PLACEHOLDER, Transmission, decode_entries, encode_entries},
    },
    sim::Introduction,
};

pub(super) struct Credentials {
    user: Vec<u8>,
    pub password: Vec<u8>,
    /// This is the response that the mechanism would have for the made-up password.
    harmless_response: Vec<u8>,
}

impl Credentials {
    pub fn read(mechanism: &Name, response: &[u8]) -> Result<Self, Rejection> {
        let read = match mechanism.as_str() {
            "PLAIN" => Self::plain(response),
            "AMQPLAIN" => Self::amqplain(response),
            "ANONYMOUS" => Some(Self::anonymous()),
            _ => return Err(Rejection::UnknownMechanism(mechanism.clone())),
        };
        read.ok_or_else(|| Rejection::UnreadableLogin(mechanism.clone()))
    }

    /// RabbitMQ takes no identity to act as before the first zero.
    fn plain(response: &[u8]) -> Option<Self> {
        let [[], user, password] = Vec::from_iter(response.split(|byte| *byte == 0))[..] else { return None };
        let harmless_response = [b"\0", user, b"\0", PASSWORD_PLACEHOLDER.as_bytes()].concat();
        Some(Self { user: user.into(), password: password.into(), harmless_response })
    }

    fn amqplain(response: &[u8]) -> Option<Self> {
        let table = decode_entries(response).ok()?;
        let (user, password) = (table.get("LOGIN")?, table.get("PASSWORD")?);
        let harmless =
            [("LOGIN".into(), user.clone()), ("PASSWORD".into(), Value::text(PASSWORD_PLACEHOLDER))];
        Some(Self {
            user: user.as_bytes()?.into(),
            password: password.as_bytes()?.into(),
            harmless_response: encode_entries(&harmless.into()),
        })
    }

    /// RabbitMQ as installed takes a nameless client for `guest`.
    fn anonymous() -> Self {
        let Login { user, password, .. } = Login::guest();
        Self {
            user: user.as_bytes().into(),
            password: password.as_bytes().into(),
            harmless_response: Vec::new(),
        }
    }

    pub fn introduce(&self, properties: &Table, mechanism: Name, locale: Name) -> Introduction {
        let properties = self.hide_in(properties);
        let response = self.harmless_response[..].into();
        let mut frames = Vec::new();
        Transmission::StartOk {
            properties: properties.clone(),
            mechanism: mechanism.clone(),
            response,
            locale,
        }
        .encode(0, FRAME_MAX, &mut frames);
        let user = Name::from_bytes(&self.user[..self.user.len().min(Name::MAX_BYTES)]);
        Introduction { user, mechanism, properties, frames: frames[..].into(), ..Introduction::default() }
    }

    /// Hides secrets, and keeps the order of the entries, which the Protocol view shows.
    fn hide_in(&self, table: &Table) -> Table {
        let mut entries = Vec::new();
        for (name, value) in table {
            let value = self.without_password(value);
            for (name, hidden) in hide_in_table(&Table::from([(name.clone(), value.clone())]), Keep::Nothing)
            {
                // A table that is no secret as a whole has been gone through already, and in its order.
                entries.push((name, if matches!(hidden, Value::Table(_)) { value.clone() } else { hidden }));
            }
        }
        Table::in_order(entries)
    }

    /// Programs name their connections after addresses such as `user:password@host`, with or without a scheme.
    fn without_password(&self, value: &Value) -> Value {
        match (value, value.as_bytes()) {
            (Value::Table(table), _) => Value::Table(self.hide_in(table)),
            (Value::Array(items), _) => {
                Value::Array(items.iter().map(|item| self.without_password(item)).collect())
            }
            (_, Some(bytes)) if bytes == self.password && bytes != self.user => Value::text(MARK),
            (_, Some(bytes)) => {
                let in_address = format!(":{}@", String::from_utf8_lossy(&self.password));
                Value::text(&String::from_utf8_lossy(bytes).replace(&in_address, &format!(":{MARK}@")))
            }
            (_, None) => value.clone(),
        }
    }
}

/// Returns as much of a method frame's payload as an error may quote.
pub(super) fn quotable(payload: &[u8]) -> &[u8] {
    // These are `connection.start-ok`, `connection.secure-ok` and `connection.update-secret`.
    if let [0, 10, 0, 11 | 21 | 70, ..] = payload { &payload[..4] } else { payload }
}
