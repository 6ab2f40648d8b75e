//! Through its socket, the server answers each recorded script as RabbitMQ did.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use amqp_lab::{
    broker::{Command, Fact},
    editor::{
        Workbench,
        console::{Console, Response},
    },
    formats::script::{ScriptAnswer, ScriptStep},
    live::{BUILD, FromPage, FromServer},
    sim::{Action, Simulation, Timeline},
};
use serde_json::{Value, json};

use crate::{
    page::Page,
    recording::{expected, recordings},
    server::Server,
    socket_player::{self, BrokerUnderTest},
    wire_types::without_wire_types,
};

/// A script and its server take turns, so several scripts are needed to keep the cores busy.
const AT_A_TIME: usize = 4;

/// A server whose `rabbitmqctl` is the page's console.
struct ServerWithPage {
    server: Server,
    page: Option<Page>,
}

impl ServerWithPage {
    /// Sends these, and returns the server's run as it is after them.
    fn run_after(&mut self, messages: impl IntoIterator<Item = FromPage>) -> Simulation {
        let page = self.page.get_or_insert_with(|| {
            let mut page = Page::open(&self.server, BUILD);
            snapshot(&mut page);
            page
        });
        messages.into_iter().chain([FromPage::StartAfresh]).for_each(|message| page.send(message));
        snapshot(page)
    }
}

fn snapshot(page: &mut Page) -> Simulation {
    let Some(FromServer::Snapshot(run)) = page.next() else { panic!("the server sent no snapshot") };
    *run
}

impl BrokerUnderTest for ServerWithPage {
    fn address(&self) -> SocketAddr {
        self.server.amqp
    }

    fn ctl(&mut self, args: &[String]) -> Value {
        let (workbench, mut console) =
            (Workbench::resume(Timeline::live(self.run_after([]))), Console::default());
        console.line = shlex::try_join(args.iter().map(String::as_str)).unwrap();
        console.enter();
        let action = console.run_next(&workbench);
        let Response::Done(command, printout) = console.transcript()[0].response.clone() else {
            return json!({ "method": "ctl.failed" });
        };
        let password = match command {
            Command::AddUser { user, password } | Command::SetPassword { user, password: Some(password) } => {
                Some(FromPage::SetPassword { user, password })
            }
            _ => None,
        };
        self.run_after(password.into_iter().chain(action.map(FromPage::Act)));
        printout.listing.map_or(json!({ "method": "ctl.ok" }), |listing| {
            ScriptAnswer { facts: vec![Fact::Listed(listing)], ..Default::default() }.to_json()["ctl"][0]
                .take()
        })
    }

    fn restart(&mut self) {
        self.run_after([FromPage::Act(Action::Restart)]);
    }

    fn quiet(&self) -> Option<Duration> {
        None
    }
}

/// The server's clock is the real one, and some of the waits last for hours.
fn waits(step: &ScriptStep) -> bool {
    matches!(step, ScriptStep::Wait { .. })
}

/// A page's console has no passwords to check, and keeps the default virtual host.
fn is_beyond_the_console(step: &ScriptStep) -> bool {
    let ScriptStep::Ctl { args } = step else { return false };
    match Command::parse(args) {
        Ok(Command::Authenticate { .. }) => true,
        Ok(Command::DeleteVhost { vhost }) => vhost.as_str() == "/",
        _ => false,
    }
}

fn has_step(script: &Path, test: fn(&ScriptStep) -> bool) -> bool {
    fs::read_to_string(script).unwrap().lines().any(|line| test(&ScriptStep::parse(line).unwrap()))
}

/// Plays the scripts that do not wait, each against a server of its own. `left_out` names those that it cannot.
fn check(version: &str, folder: &str, left_out: &[&str]) {
    let mut scripts = recordings(folder);
    let waiting = scripts.extract_if(.., |script| has_step(script, waits)).count();
    let beyond: Vec<_> = scripts.extract_if(.., |script| has_step(script, is_beyond_the_console)).collect();
    let (count, others) = (scripts.len(), beyond.len());
    println!("{folder}: {count} are played, {waiting} wait, {others} need a command that the console lacks");
    assert_eq!(Vec::from_iter(beyond.iter().map(|it| it.file_stem().unwrap())), left_out);
    assert!(count > 0);
    let play_each = |share: &[PathBuf]| share.iter().for_each(|script| play(version, script));
    thread::scope(|scope| {
        for share in scripts.chunks(count.div_ceil(AT_A_TIME)) {
            scope.spawn(|| play_each(share));
        }
    });
}

fn play(version: &str, script: &Path) {
    let text = fs::read_to_string(script).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let server = Server::start(&["--quiet", "--rabbitmq", version]);
    let answers = socket_player::play(&lines, &mut ServerWithPage { server, page: None });
    for ((line, answer), number) in lines.iter().zip(answers).zip(1..) {
        let recorded = expected(&serde_json::from_str(line).unwrap());
        assert_eq!(without_wire_types(&answer), recorded, "{}:{number}", script.display());
    }
}

#[test]
fn the_hand_picked_cases() {
    check("4.2", "cases", &["ctl-mistakes", "empty-lists"]);
}

#[test]
fn the_random_scripts() {
    check("4.2", "random", &[]);
}

#[test]
fn the_scripts_of_4_3() {
    check("4.3", "4.3", &["broker-ctl-mistakes"]);
}
