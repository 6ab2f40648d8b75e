//! One TCP connection to a broker, RabbitMQ or ours. It acknowledges, retries and hides nothing.

use std::{
    collections::BTreeSet,
    io::{self, BufReader, ErrorKind, Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    time::Duration,
};

use amq_protocol::{
    frame::{AMQPFrame, ProtocolVersion, parse_frame},
    protocol::{AMQPClass, channel, connection},
    types::{AMQPValue, FieldTable},
};
use amqp_lab::amqp::{
    Close, Flow, Login, NoFields, Properties, Reply, Request,
    wire::{FRAME_MAX, Frame, Transmission},
};

use crate::wire;

const PATIENCE: Duration = Duration::from_secs(60);
const CHANNEL_MAX: u16 = 2047;
const CAPABILITIES: [&str; 4] =
    ["consumer_cancel_notify", "basic.nack", "publisher_confirms", "authentication_failure_close"];

pub struct Socket {
    pub stream: Option<BufReader<TcpStream>>,
    channels: BTreeSet<u16>,
    confirming: BTreeSet<u16>,
    /// What has arrived, with its channel number, and is to be shown.
    pub inbox: Vec<(u16, Reply)>,
}

impl Socket {
    /// Leaves `connection.open-ok` or the refusal in the inbox.
    pub fn open(address: SocketAddr, login: &Login) -> Self {
        let stream = TcpStream::connect(address).expect("the broker listens");
        stream.set_nodelay(true).and(stream.set_read_timeout(Some(PATIENCE))).expect("the socket is new");
        let stream = Some(BufReader::new(stream));
        let mut socket =
            Self { stream, channels: BTreeSet::new(), confirming: BTreeSet::new(), inbox: Vec::new() };

        let (mut capabilities, mut client_properties) = (FieldTable::default(), FieldTable::default());
        for name in CAPABILITIES {
            capabilities.insert(name.into(), true.into());
        }
        client_properties.insert("capabilities".into(), AMQPValue::FieldTable(capabilities));
        let response = format!("\0{}\0{}", login.user, login.password).into();
        let start = connection::StartOk {
            client_properties,
            mechanism: "PLAIN".into(),
            response,
            locale: "en_US".into(),
        };
        let tune = connection::TuneOk { channel_max: CHANNEL_MAX, frame_max: FRAME_MAX, heartbeat: 0 };

        socket.write(&wire::bytes(&AMQPFrame::ProtocolHeader(ProtocolVersion::amqp_0_9_1())));
        for answer in [connection::AMQPMethod::StartOk(start), connection::AMQPMethod::TuneOk(tune)] {
            socket.receive();
            socket.write_method(0, AMQPClass::Connection(answer));
        }
        socket.request(0, &Request::ConnectionOpen(login.clone()));
        socket
    }

    pub fn is_open(&self) -> bool {
        self.stream.is_some()
    }

    /// Ends with no closing handshake, and waits until the broker has noticed.
    pub fn hang_up(&mut self) {
        if let Some(stream) = &mut self.stream {
            stream.get_ref().shutdown(Shutdown::Write).and_then(|()| io::copy(stream, &mut io::sink())).ok();
        }
        self.kill();
    }

    pub fn kill(&mut self) {
        if let Some(stream) = self.stream.take() {
            stream.get_ref().shutdown(Shutdown::Both).ok();
        }
        self.channels.clear();
    }

    /// Opens the channel if need be, sends the request, and waits for its answer if it has one.
    pub fn request(&mut self, channel: u16, request: &Request) {
        if channel > 0 && self.channels.insert(channel) {
            self.quietly(channel, &Request::ChannelOpen(NoFields {}));
        }
        self.exchange(channel, request);
    }

    /// A round trip on every channel, which brings in whatever was sent before it.
    pub fn flush(&mut self) {
        for channel in self.channels.clone() {
            if self.channels.contains(&channel) {
                self.quietly(channel, &Request::ChannelFlow(Flow { active: true }));
            }
        }
        while self.has_input() {
            self.receive();
        }
    }

    /// One round trip, which does as much as [`Self::flush`] if the broker answers a connection in order.
    pub fn round_trip(&mut self) {
        let mut is_answered = false;
        while self.is_open() && !is_answered {
            is_answered = match self.channels.first().copied() {
                Some(channel) => self.quietly(channel, &Request::ChannelFlow(Flow { active: true })),
                None => {
                    self.channels.insert(CHANNEL_MAX);
                    self.quietly(CHANNEL_MAX, &Request::ChannelOpen(NoFields {}))
                        && self.quietly(CHANNEL_MAX, &Request::ChannelClose(Close::default()))
                }
            };
        }
    }

    /// Tells whether it was answered, and keeps the answer out of the inbox.
    fn quietly(&mut self, channel: u16, request: &Request) -> bool {
        self.exchange(channel, request) && self.inbox.pop().is_some()
    }

    /// Tells whether the last thing in the inbox is the answer to it.
    fn exchange(&mut self, channel: u16, request: &Request) -> bool {
        // The library would sort the tables.
        let frames = Transmission::Request(request.clone()).frames(channel);
        self.write(&frames.iter().flat_map(Frame::bytes).collect::<Vec<_>>());
        let fields = serde_json::to_value(request).expect("a request is JSON");
        let answers: &[&str] = match request {
            _ if fields[request.name()]["nowait"] == true => &[],
            Request::Publish(_) if self.confirming.contains(&channel) => &["basic.ack", "basic.nack"],
            Request::Publish(_)
            | Request::Ack(_)
            | Request::Nack(_)
            | Request::Reject(_)
            | Request::RecoverAsync(_) => &[],
            _ => &[&format!("{}-ok", request.name()), "basic.get-empty"],
        };
        while !answers.is_empty() && self.is_open() && (channel == 0 || self.channels.contains(&channel)) {
            let Some((number, reply)) = self.receive() else { continue };
            let fields = serde_json::to_value(reply).expect("a reply is JSON");
            if *number == channel && answers.iter().any(|name| fields["method"] == *name) {
                return true;
            }
        }
        false
    }

    fn has_input(&mut self) -> bool {
        let Some(stream) = &self.stream else { return false };
        let socket = stream.get_ref();
        let peeked = socket.set_nonblocking(true).and_then(|()| socket.peek(&mut [0]));
        socket.set_nonblocking(false).ok();
        !stream.buffer().is_empty() || !peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    /// Reads one method with its content. RabbitMQ sends those frames together.
    fn receive(&mut self) -> Option<&(u16, Reply)> {
        let AMQPFrame::Method(number, method) = parse(&self.read_frame()?) else { return None };
        let (mut properties, mut body) = (Properties::default(), Vec::new());
        if wire::has_content(&method) {
            let frame = self.read_frame()?;
            let AMQPFrame::Header(_, header) = parse(&frame) else { panic!("no content after {method:?}") };
            while (body.len() as u64) < header.body_size {
                let AMQPFrame::Body(_, part) = parse(&self.read_frame()?) else {
                    panic!("no body after {method:?}")
                };
                body.extend(part);
            }
            properties = wire::properties(&frame);
        }
        let reply = wire::decode(method, &properties, &body)?;
        match reply {
            Reply::ConfirmSelectOk => drop(self.confirming.insert(number)),
            Reply::ChannelClose(_) => self
                .write_method(number, AMQPClass::Channel(channel::AMQPMethod::CloseOk(channel::CloseOk {}))),
            Reply::ConnectionClose(_) => self.write_method(
                0,
                AMQPClass::Connection(connection::AMQPMethod::CloseOk(connection::CloseOk {})),
            ),
            _ => {}
        }
        match reply {
            Reply::ChannelClose(_) | Reply::ChannelCloseOk => {
                self.channels.remove(&number);
                self.confirming.remove(&number);
            }
            Reply::ConnectionClose(_) | Reply::ConnectionCloseOk => self.kill(),
            _ => {}
        }
        self.inbox.push((number, reply));
        self.inbox.last()
    }

    fn read_frame(&mut self) -> Option<Vec<u8>> {
        let stream = self.stream.as_mut()?;
        let mut frame = vec![0; 7];
        let read = stream.read_exact(&mut frame).and_then(|()| {
            let size = u32::from_be_bytes([frame[3], frame[4], frame[5], frame[6]]);
            frame.resize(7 + size as usize + 1, 0);
            stream.read_exact(&mut frame[7..])
        });
        if let Err(error) = read {
            assert!(
                !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut),
                "the broker is silent"
            );
            self.kill();
            return None;
        }
        Some(frame)
    }

    fn write_method(&mut self, channel: u16, method: AMQPClass) {
        self.write(&wire::bytes(&AMQPFrame::Method(channel, method)));
    }

    /// A broker that has hung up is noticed on reading, after its last words.
    fn write(&mut self, bytes: &[u8]) {
        if let Some(stream) = &mut self.stream {
            stream.get_mut().write_all(bytes).ok();
        }
    }
}

fn parse(frame: &[u8]) -> AMQPFrame {
    parse_frame(frame).expect("the broker sends whole frames").1
}
