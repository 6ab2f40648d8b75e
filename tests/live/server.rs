//! The server without its sockets, so with a made-up clock and made-up addresses.

#[path = "../serve/bytes.rs"]
mod bytes;

use amqp_lab::{
    amqp::{Address, Body, Millis, Publish, QueueDeclare, Reply, Request, Value, wire::HEARTBEAT},
    formats::{
        definitions::{Document, passwords},
        import,
    },
    live::{
        BUILD, FromPage, HANDSHAKE_TIME, MOST_ANSWER_BYTES,
        server::{
            Admission, Gate, GateRefusal, LoginRefusal, MOST_BYTES_HELD, MOST_CONNECTIONS, MOST_ERRORS_TOLD,
            MOST_STEPS_TOLD, Notice, Server, SocketId, Visit,
        },
    },
    sim::{Action, CtlAction, Edit, Part, QueueSpec, Simulation, UserSpec},
};

const HERE: &str = "127.0.0.1:50000";
const ELSEWHERE: &str = "203.0.113.7:50000";
const EMPTY: &str = r#"{"version": 1}"#;

struct Rig {
    server: Server,
    now: Millis,
}

impl Rig {
    fn new(file: &str) -> Self {
        let simulation = Simulation::live(import::read(file.as_bytes()).unwrap());
        let accounts = passwords(&Document::parse(file).unwrap());
        Self { server: Server::new(simulation, accounts, HERE.parse().unwrap(), false), now: 0 }
    }

    fn accept(&mut self, peer: &str) -> Option<SocketId> {
        self.server.accept(self.now, peer.parse().unwrap())
    }

    /// Gives the socket a turn, and returns all that is written to it.
    fn turn(&mut self, socket: SocketId, input: &[u8]) -> Vec<u8> {
        self.server.handle_bytes(self.now, socket, input);
        let mut written = Vec::new();
        while let output @ [_, ..] = &self.server.output(socket).to_vec()[..] {
            written.extend(output);
            self.server.written(self.now, socket, output.len());
        }
        written
    }

    fn replies(&mut self, socket: SocketId, input: &[u8]) -> Vec<Reply> {
        bytes::take_replies(&mut self.turn(socket, input))
    }

    fn connect(&mut self) -> SocketId {
        let socket = self.accept(HERE).unwrap();
        self.turn(socket, &bytes::login("app", "guest", "guest"));
        socket
    }

    fn log_in(&mut self, peer: &str, user: &str, password: &str) -> Result<(), LoginRefusal> {
        self.now += 1000;
        let socket = self.accept(peer).unwrap();
        let replies = self.replies(socket, &bytes::login("app", user, password));
        let why = self.notices().into_iter().find_map(|notice| match notice {
            Notice::LoginRefused { why, .. } => Some(why),
            _ => None,
        });
        let is_refused = matches!(&replies[..], [Reply::ConnectionClose(close)] if close.reply_code == 403);
        assert_eq!(is_refused, why.is_some(), "{replies:?}");
        why.map_or(Ok(()), Err)
    }

    fn tell_from_page(&mut self, message: FromPage) {
        let page = self.server.open_page();
        for message in [FromPage::Hello { build: BUILD.into() }, message] {
            self.server.handle_page_message(self.now, page, &message.encode());
        }
        self.server.close_page(page);
    }

    fn edit(&mut self, old: Option<Part>, new: Option<Part>) {
        self.tell_from_page(FromPage::Act(Action::Edit(vec![Edit { old, new, at: None }])));
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.server.take_notices().into_iter().map(|(_, notice)| notice).collect()
    }

    fn ready(&self) -> Option<usize> {
        self.server.simulation().queue(&queue()).map(|queue| queue.ready_count())
    }
}

fn queue() -> Address {
    Address::in_default_vhost("q".into())
}

/// Each hash is that of `test12`.
const USERS: &str = r#"{"rabbit_version": "4.2.5", "users": [
    {"name": "guest", "password": "test12", "tags": []},
    {"name": "plain", "password": "test12", "tags": []},
    {"name": "usual", "password_hash": "kI3GCqW5JLMJa4iX1lo7X4D6XbYqlLgxIs30+P6tENUV2POR", "tags": []},
    {"name": "old", "password_hash": "kI3GChNpte2FApYFXScl+0dIluk=", "hashing_algorithm": "rabbit_password_hashing_md5", "tags": []},
    {"name": "long", "hashing_algorithm": "rabbit_password_hashing_sha512", "tags": [],
     "password_hash": "kI3GChuNuIYf8lRbCCxZjgjKwsY19ns6+uFO0zcXRBGA/XGJPYD8OWMy7EB8TaOmAzjP2azv84GbINYwX2cDWb4DHnc="},
    {"name": "lazy", "password": "guest", "tags": []},
    {"name": "unknown", "password_hash": "", "tags": []}]}"#;

#[test]
fn the_passwords_and_hashes_of_definitions_are_honoured() {
    let mut rig = Rig::new(USERS);
    for user in ["guest", "plain", "usual", "old", "long"] {
        assert_eq!(rig.log_in(HERE, user, "test12"), Ok(()), "{user}");
        assert_eq!(rig.log_in(HERE, user, "guest"), Err(LoginRefusal::WrongPassword), "{user}");
    }
    assert_eq!(rig.log_in(HERE, "unknown", "guest"), Ok(()));
    assert_eq!(rig.log_in(HERE, "unknown", "test12"), Err(LoginRefusal::NotTheDefaultPassword));
    assert_eq!(rig.log_in(HERE, "nobody", "guest"), Err(LoginRefusal::UnknownUser));
}

#[test]
fn guest_as_a_user_or_as_a_password_works_only_from_loopback() {
    let mut rig = Rig::new(USERS);
    for (user, password) in [("guest", "test12"), ("lazy", "guest"), ("unknown", "guest")] {
        assert_eq!(rig.log_in(ELSEWHERE, user, password), Err(LoginRefusal::GuestFromElsewhere));
        for peer in [HERE, "[::1]:50000", "[::ffff:127.0.0.1]:50000"] {
            assert_eq!(rig.log_in(peer, user, password), Ok(()), "{peer}");
        }
    }
    assert_eq!(rig.log_in(ELSEWHERE, "usual", "test12"), Ok(()));
}

#[test]
fn the_console_sets_and_clears_passwords_and_none_outlives_its_user() {
    let mut rig = Rig::new(EMPTY);
    let ann = || Some(Part::User(UserSpec { name: "ann".into(), ..UserSpec::default() }));
    let set =
        |password: &'static str| FromPage::SetPassword { user: "ann".into(), password: password.into() };
    rig.tell_from_page(set("first"));
    rig.edit(None, ann());
    assert_eq!(rig.log_in(HERE, "ann", "first"), Ok(()));

    rig.tell_from_page(FromPage::Act(Action::Ctl(CtlAction::ClearPassword("ann".into()))));
    assert_eq!(rig.log_in(HERE, "ann", "first"), Err(LoginRefusal::PasswordCleared));
    rig.tell_from_page(FromPage::Act(Action::Ctl(CtlAction::ChangePassword("ann".into()))));
    rig.tell_from_page(set("second"));
    assert_eq!(rig.log_in(HERE, "ann", "second"), Ok(()));

    rig.edit(ann(), None);
    rig.edit(None, ann());
    assert_eq!(rig.log_in(HERE, "ann", "second"), Err(LoginRefusal::NotTheDefaultPassword));
}

#[test]
fn a_page_may_neither_edit_the_topology_nor_move_the_clock() {
    let mut rig = Rig::new(EMPTY);
    rig.edit(None, Some(QueueSpec::durable(queue()).into()));
    rig.tell_from_page(FromPage::Act(Action::Wait(5000)));
    assert!(matches!(rig.notices()[..], [Notice::ActionRefused, Notice::ActionRefused]));
    assert_eq!((rig.ready(), rig.server.deadline()), (None, None));
}

fn visit_from(peer: &str) -> Visit<'static> {
    let (peer, host) = (peer.parse().unwrap(), Some("lab.example:15672"));
    Visit { peer, path: "/", query: None, host, origin: None, cookies: None }
}

#[test]
fn the_gate_wants_our_own_host_and_origin_even_with_the_token() {
    let gate = Gate::new("lab.example", 15672, "right");
    let visit = Visit { cookies: Some("amqp-lab-15672=right"), ..visit_from("127.0.0.1") };
    let with_host = |host| gate.admit(Visit { host: Some(host), ..visit });
    for host in ["localhost:15672", "LOCALHOST", "127.0.0.1:80", "[::1]:15672", "[::1]", "lab.example:15672"]
    {
        assert_eq!(with_host(host), Ok(Admission::Granted), "{host}");
    }
    for host in
        ["other.example:15672", "localhost.other.example", "127.0.0.1.other.example", "localhost:x", ""]
    {
        assert_eq!(with_host(host), Err(GateRefusal::ForeignHost), "{host}");
    }
    let with_origin = |origin| gate.admit(Visit { origin: Some(origin), ..visit });
    assert_eq!(with_origin("http://lab.example:15672"), Ok(Admission::Granted));
    assert_eq!(with_origin("http://lab.example:8080"), Err(GateRefusal::ForeignOrigin));
}

#[test]
fn another_machine_needs_the_token_which_moves_from_the_address_to_a_cookie() {
    let (gate, visit) = (Gate::new("lab.example", 15672, "right"), visit_from("203.0.113.7"));
    assert_eq!(gate.admit(visit_from("::ffff:127.0.0.1")), Ok(Admission::Granted));
    for (query, cookies) in [
        (None, None),
        (Some("token="), Some("amqp-lab-15672=")),
        (Some("token=righ"), Some("amqp-lab-15672=rightly")),
        (Some("my-token=right"), Some("amqp-lab-80=right")),
    ] {
        assert_eq!(gate.admit(Visit { query, cookies, ..visit }), Err(GateRefusal::NoToken), "{query:?}");
    }

    let first = gate.admit(Visit { query: Some("token=right&lang=zh"), ..visit });
    let Ok(Admission::Redirected { address, cookie }) = first else { panic!("{first:?}") };
    assert_eq!(address, "/?lang=zh");
    let cookies = format!("theme=dark; {}", cookie.split(';').next().unwrap());
    assert_eq!(gate.admit(Visit { cookies: Some(&cookies), ..visit }), Ok(Admission::Granted));
    let of_a_script = Visit { path: "/live/socket", query: Some("token=right"), ..visit };
    assert_eq!(gate.admit(of_a_script), Ok(Admission::Granted));
}

#[test]
fn a_program_whose_answers_pile_up_is_not_read_until_it_has_read_them() {
    let mut rig = Rig::new(EMPTY);
    let socket = rig.connect();
    let body = Body::from(&vec![0; MOST_ANSWER_BYTES / 4][..]);
    let returned = Request::Publish(Box::new(Publish { mandatory: true, body, ..Publish::default() }));
    rig.server.handle_bytes(
        0,
        socket,
        &[bytes::request(1, returned).repeat(4), bytes::declare("q")].concat(),
    );
    assert!(rig.server.needs(0, socket).is_some_and(|needs| needs.writes && !needs.reads));
    assert_eq!(rig.ready(), None);

    while rig.server.next_changed().is_some() {}
    assert_eq!(rig.replies(socket, &[]).len(), 4);
    assert_eq!(rig.server.next_changed(), Some(socket));
    assert_eq!(rig.replies(socket, &[])[0].name(), "queue.declare-ok");
}

#[test]
fn connections_in_the_handshake_count_towards_the_limit_until_their_time_is_up() {
    let mut rig = Rig::new(EMPTY);
    let sockets: Vec<_> = (0..MOST_CONNECTIONS).map(|_| rig.accept(HERE).unwrap()).collect();
    assert_eq!(rig.accept(HERE), None);
    assert!(matches!(rig.notices()[..], [Notice::TooManyConnections(_)]));

    rig.now = rig.server.needs(0, sockets[0]).unwrap().deadline.unwrap();
    assert_eq!(rig.now, HANDSHAKE_TIME);
    rig.turn(sockets[0], &[]);
    assert_eq!(rig.server.needs(rig.now, sockets[0]), None);
    rig.server.remove(rig.now, sockets[0]);
    assert!(rig.accept(HERE).is_some());
}

#[test]
fn it_wakes_for_the_brokers_next_timer_and_otherwise_sleeps() {
    let mut rig = Rig::new(EMPTY);
    let socket = rig.connect();
    let arguments = [("x-message-ttl".into(), Value::int(500))].into_iter().collect();
    let declare = Request::QueueDeclare(QueueDeclare { queue: "q".into(), arguments, ..Default::default() });
    rig.turn(socket, &bytes::request(1, declare));
    assert_eq!(rig.server.deadline(), None);
    rig.now = 70;
    rig.turn(socket, &bytes::publish("q", b"hi"));
    assert_eq!((rig.ready(), rig.server.deadline()), (Some(1), Some(570)));
    rig.server.handle_timeout(570);
    assert_eq!((rig.ready(), rig.server.deadline()), (Some(0), None));
}

#[test]
fn a_blocked_program_is_not_read_but_is_written_to_and_goes_on_once_there_is_room() {
    let mut rig = Rig::new(r#"{"version": 1, "memory_limit_messages": 4}"#);
    let socket = rig.connect();
    let replies = rig.replies(socket, &[bytes::declare("q"), bytes::publish("q", b"hi").repeat(7)].concat());
    assert_eq!(replies.last().unwrap().name(), "connection.blocked");
    let needs = rig.server.needs(rig.now, socket).unwrap();
    assert!(!needs.reads);
    rig.now = needs.deadline.unwrap();
    assert_eq!(rig.turn(socket, &[]), HEARTBEAT);

    while rig.server.next_changed().is_some() {}
    rig.tell_from_page(FromPage::Act(Action::Purge(queue())));
    assert_eq!(rig.server.next_changed(), Some(socket));
    assert_eq!(rig.replies(socket, &[]), [Reply::ConnectionUnblocked]);
    assert_eq!(rig.ready(), Some(3));
    assert!(rig.server.needs(rig.now, socket).unwrap().reads);
}

#[test]
fn a_program_that_stops_reading_leaves_its_messages_in_the_queue_until_it_reads_again() {
    let mut rig = Rig::new(EMPTY);
    let (reader, writer) = (rig.connect(), rig.connect());
    rig.turn(reader, &[bytes::declare("q"), bytes::consume("q")].concat());
    rig.turn(writer, &bytes::publish("q", &[0; 100_000]).repeat(20));
    assert_eq!(rig.ready(), Some(17));
    assert_eq!((rig.replies(reader, &[]).len(), rig.ready()), (20, Some(0)));
}

#[test]
fn what_a_dead_program_had_sent_is_read_after_a_write_to_it_fails() {
    let mut rig = Rig::new(EMPTY);
    let socket = rig.connect();
    rig.server.handle_bytes(
        0,
        socket,
        &[bytes::declare("q"), bytes::confirm_select(), bytes::consume("q")].concat(),
    );
    rig.server.handle_write_failure(socket);
    assert!(rig.server.needs(0, socket).is_some_and(|needs| needs.reads && !needs.writes));
    rig.turn(socket, &bytes::publish("q", b"last words"));
    rig.server.handle_end(0, socket);
    assert_eq!((rig.server.needs(0, socket), rig.ready()), (None, Some(1)));
}

#[test]
fn unfinished_messages_are_limited_over_all_connections() {
    let mut rig = Rig::new(EMPTY);
    let message = bytes::publish("q", &vec![0; 16 << 20]);
    let most_of_it = &message[..message.len() - 1];
    let room = MOST_BYTES_HELD / most_of_it.len();
    for number in 0..=room {
        let socket = rig.connect();
        rig.turn(socket, most_of_it);
        assert_eq!(rig.server.needs(0, socket).is_some(), number < room);
    }
    let modest = rig.connect();
    assert_eq!(rig.replies(modest, &bytes::declare("q")).len(), 1);
}

#[test]
fn a_flood_is_summarised_once_a_second_and_its_errors_still_show() {
    let mut rig = Rig::new(EMPTY);
    let (socket, flood) = (rig.connect(), bytes::publish("q", b"hi").repeat(500));
    rig.turn(socket, &[bytes::declare("q"), flood.clone()].concat());
    assert_eq!(rig.notices().len() as u64, MOST_STEPS_TOLD);
    assert_eq!(rig.server.deadline(), Some(1000));
    rig.server.handle_timeout(1000);
    assert!(matches!(rig.notices()[..], [Notice::Flood(tally)] if tally.published == 500));

    rig.now = 1500;
    rig.turn(socket, &flood);
    for _ in 0..MOST_ERRORS_TOLD + 3 {
        let mistaken = rig.connect();
        rig.turn(mistaken, &bytes::consume("missing"));
    }
    let is_error =
        |it: &Notice| matches!(it, Notice::Step(step) if step.event.fact().unwrap().error().is_some());
    let told = rig.notices();
    assert!(told.len() as u64 == MOST_ERRORS_TOLD && told.iter().all(is_error));
    rig.server.handle_timeout(2000);
    assert!(matches!(rig.notices()[..], [Notice::Flood(tally)] if tally.errors_left_out() == 3));

    rig.now = 5000;
    rig.turn(socket, &bytes::publish("q", b"hi"));
    assert!(matches!(rig.notices()[..], [Notice::Step(_), ..]));
    assert_eq!(rig.server.deadline(), None);
}
