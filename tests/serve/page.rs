//! The WebSocket, with this file in the page's place.

use std::net::TcpStream;

use amqp_lab::{
    amqp::{Address, Reply},
    live::{BUILD, Decoder, FromPage, FromServer},
    sim::{Action, Draft},
};
use nix::sys::signal::Signal;
use tungstenite::{Message, WebSocket};

use crate::{
    bytes,
    program::Program,
    server::{PATIENCE, Server},
};

pub struct Page {
    socket: WebSocket<TcpStream>,
    decoder: Decoder,
    /// It has all that the server has sent.
    received: Vec<u8>,
}

impl Page {
    pub fn open(server: &Server, build: &str) -> Self {
        let stream = TcpStream::connect(server.http).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{}/live/socket", server.http), stream).unwrap();
        let mut page = Self { socket, decoder: Decoder::default(), received: Vec::new() };
        page.send(FromPage::Hello { build: build.into() });
        assert!(matches!(page.next(), Some(FromServer::Hello { build, .. }) if build == BUILD));
        page
    }

    pub fn send(&mut self, message: FromPage) {
        self.socket.send(Message::binary(message.encode())).unwrap();
    }

    pub fn next(&mut self) -> Option<FromServer> {
        let Message::Binary(bytes) = self.socket.read().unwrap() else { return None };
        self.received.extend(&bytes);
        Some(self.decoder.decode(&bytes).unwrap())
    }

    /// Reads on until the log has this action.
    fn follow_until(&mut self, action: &Action) {
        loop {
            let message = self.next().unwrap();
            self.send(FromPage::More);
            if matches!(message, FromServer::Log { entries, .. } if entries.iter().any(|it| it.1 == *action))
            {
                return;
            }
        }
    }

    fn act(&mut self, action: Action) {
        self.send(FromPage::Act(action.clone()));
        self.follow_until(&action);
    }
}

#[test]
fn a_page_publishes_to_a_program_and_drops_its_connection() {
    let server = Server::start(&[]);
    let mut program = Program::connect(server.amqp, "worker");
    program.count("q");
    program.send(&bytes::consume("q"));
    program.expect("basic.consume-ok");
    let mut page = Page::open(&server, BUILD);
    let draft = Box::new(Draft { routing_key: "q".into(), ..Draft::default() });
    page.act(Action::Publish { exchange: Address::in_default_vhost("".into()), draft });
    program.expect("basic.deliver");
    page.act(Action::Drop("worker".into()));
    assert_eq!(program.next_reply(), None);
}

#[test]
fn a_page_of_another_build_is_greeted_and_no_more() {
    let server = Server::start(&[]);
    assert!(Page::open(&server, "another").next().is_none());
}

#[test]
fn a_page_that_stops_reading_holds_nobody_up() {
    let server = Server::start(&["--quiet"]);
    let mut stuck = Page::open(&server, BUILD);
    let mut program = Program::connect(server.amqp, "sender");
    let message = bytes::publish("nowhere", &[7; 200_000]);
    for _ in 0..250 {
        stuck.send(FromPage::More);
        program.send(&message);
    }
    assert_eq!(program.count("q"), 0);
    let Some(FromServer::Snapshot(run)) = Page::open(&server, BUILD).next() else { panic!("no snapshot") };
    assert_eq!(run.remote_client(&"sender".into()).unwrap().sent, 250);
}

#[test]
fn no_password_reaches_the_page_or_the_terminal() {
    let definitions = r#"{"users": [{"name": "ann", "password": "swordfish-1", "tags": []}],
        "permissions": [{"user": "ann", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}]}"#;
    let mut server = Server::with_file(definitions, &[]);
    let mut page = Page::open(&server, BUILD);
    let log_in = |password| Program::logging_in(server.amqp, "app", "ann", password).next_reply().unwrap();
    assert_eq!(log_in("swordfish-1"), Reply::ConnectionOpenOk);
    assert_eq!(log_in("swordfish-2").name(), "connection.close");
    page.send(FromPage::SetPassword { user: "ann".into(), password: "swordfish-3".into() });
    page.act(Action::Restart);
    assert_eq!(log_in("swordfish-3"), Reply::ConnectionOpenOk);
    page.send(FromPage::StartAfresh);
    while !matches!(page.next().unwrap(), FromServer::Snapshot(_)) {}

    server.signal(Signal::SIGINT);
    let (printed, received) = (server.printed_until("has stopped"), String::from_utf8_lossy(&page.received));
    assert!(printed.contains("The password is wrong") && received.contains("ann"), "{printed}");
    assert!(!printed.contains("swordfish") && !received.contains("swordfish"));
}
