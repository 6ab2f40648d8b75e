//! Who is behind each connection.

use std::rc::Rc;

use crate::amqp::{ConnectionId, Name};

/// Facts speak of connections, and people of clients. A client gets a new connection each time it
/// connects, and old ones stay listed, so that old facts can still be worded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast(Rc<Vec<Name>>);

impl Cast {
    pub fn enrol(&mut self, client: &Name) -> ConnectionId {
        Rc::make_mut(&mut self.0).push(client.clone());
        ConnectionId(self.0.len() as u32 - 1)
    }

    pub fn name(&self, connection: ConnectionId) -> &Name {
        &self.0[connection.0 as usize]
    }
}
