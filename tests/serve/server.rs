//! A running `amqp-lab serve`, which is killed when it goes out of scope.

use std::{
    io::{BufRead, BufReader, Write},
    net::SocketAddr,
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_amqp-lab");
pub const ON_FREE_PORTS: [&str; 5] = ["serve", "--port", "0", "--http-port", "0"];
/// Whatever has not come by then never will.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub amqp: SocketAddr,
    pub http: SocketAddr,
    child: Child,
    /// Nobody reads it until a test asks what was printed.
    unread: Option<BufReader<ChildStdout>>,
    lines: Option<Receiver<String>>,
}

impl Server {
    /// The arguments are those after `serve`, but for the ports.
    pub fn start(arguments: &[&str]) -> Self {
        Self::spawn(Command::new(BINARY).args(ON_FREE_PORTS).args(arguments), "")
    }

    /// Starts from a file with this text.
    pub fn with_file(text: &str, arguments: &[&str]) -> Self {
        Self::spawn(Command::new(BINARY).args(ON_FREE_PORTS).arg("-").args(arguments), text)
    }

    pub fn spawn(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let [amqp, http] = ["amqp://", "http://"].map(|scheme| {
            let line = (&mut output).lines().next().expect("the server has not started").unwrap();
            line.split_once(scheme).unwrap().1.split('/').next().unwrap().parse().unwrap()
        });
        Self { amqp, http, child, unread: Some(output), lines: None }
    }

    /// Returns the lines that it prints from here on, up to the first with these words.
    #[track_caller]
    pub fn printed_until(&mut self, words: &str) -> String {
        let lines = self.lines.get_or_insert_with(|| {
            let (output, (sender, receiver)) = (self.unread.take().unwrap(), mpsc::channel());
            thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
            receiver
        });
        let mut printed = String::new();
        loop {
            let Ok(line) = lines.recv_timeout(PATIENCE) else { panic!("no {words:?} in:\n{printed}") };
            printed += &format!("{line}\n");
            if line.contains(words) {
                return printed;
            }
        }
    }

    pub fn close_output(&mut self) {
        self.unread = None;
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
