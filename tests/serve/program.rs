//! A client that sends whatever bytes a test gives it, and reads only when it is told to.

use std::{
    collections::VecDeque,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
};

use amqp_lab::amqp::Reply;

use crate::{bytes, server::PATIENCE};

pub struct Program {
    pub stream: TcpStream,
    input: Vec<u8>,
    replies: VecDeque<Reply>,
}

impl Program {
    /// Sends a login, and waits for nothing.
    pub fn logging_in(address: SocketAddr, name: &str, user: &str, password: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        let mut program = Self { stream, input: Vec::new(), replies: VecDeque::new() };
        program.send(&bytes::login(name, user, password));
        program
    }

    pub fn connect(address: SocketAddr, name: &str) -> Self {
        let mut program = Self::logging_in(address, name, "guest", "guest");
        program.expect("channel.open-ok");
        program
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).unwrap();
    }

    /// Returns nothing at the end of the socket.
    pub fn next_reply(&mut self) -> Option<Reply> {
        let mut buffer = vec![0; 65_536];
        while self.replies.is_empty() {
            let count = Some(self.stream.read(&mut buffer).unwrap()).filter(|count| *count > 0)?;
            self.input.extend(&buffer[..count]);
            self.replies.extend(bytes::take_replies(&mut self.input));
        }
        self.replies.pop_front()
    }

    /// Skips to the next method of this name.
    #[track_caller]
    pub fn expect(&mut self, method: &str) -> Reply {
        let mut last = None;
        while let Some(reply) = self.next_reply() {
            if reply.name() == method {
                return reply;
            }
            last = Some(reply);
        }
        panic!("the socket closed after {last:?}, with no {method}")
    }

    /// Declares the queue, and returns how many messages are ready in it.
    pub fn count(&mut self, queue: &str) -> usize {
        self.send(&bytes::declare(queue));
        let Reply::QueueDeclareOk { message_count, .. } = self.expect("queue.declare-ok") else {
            unreachable!()
        };
        message_count
    }
}
