//! Starting and stopping either broker.

use std::{
    env, fs,
    io::{self, BufRead, BufReader},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::program::Program;

pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Server {
    pub amqp: SocketAddr,
    /// It runs from before the process began until a client had logged in and opened a channel.
    pub start_time: Duration,
    process: Child,
}

impl Server {
    /// It narrates, as it does by default. The address is that of its page.
    pub fn ours(arguments: &[&str]) -> (Self, SocketAddr) {
        let began = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_amqp-lab"));
        command.args(["serve", "--port", "0", "--http-port", "0"]).args(arguments);
        let mut process = command.stdout(Stdio::piped()).spawn().expect("Cargo has built it");
        let mut output = BufReader::new(process.stdout.take().expect("it is piped"));
        let [amqp, http] = ["amqp://", "http://"].map(|scheme| {
            let line = (&mut output).lines().next().expect("it has started").unwrap();
            line.split_once(scheme).unwrap().1.split('/').next().unwrap().parse().unwrap()
        });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        (Self::once_open(process, amqp, began), http)
    }

    pub fn rabbitmq() -> Self {
        let setting = |name| env::var(name).expect("this is run by ./dev bench");
        let amqp = ([127, 0, 0, 1], setting("CONFORM_AMQP_PORT").parse().unwrap()).into();
        assert!(TcpStream::connect(amqp).is_err(), "something else is listening on {amqp}");
        let began = Instant::now();
        let mut command = Command::new("rabbitmq-server");
        command.env("HOME", setting("CONFORM_HOME")).stdin(Stdio::null()).stdout(Stdio::null());
        Self::once_open(command.spawn().expect("it is on PATH"), amqp, began)
    }

    fn once_open(process: Child, amqp: SocketAddr, began: Instant) -> Self {
        let mut server = Self { amqp, start_time: Duration::ZERO, process };
        while TcpStream::connect(amqp).is_err() {
            let has_ended = server.process.try_wait().unwrap().is_some();
            assert!(!has_ended && began.elapsed() < PATIENCE, "the broker did not start");
            thread::sleep(Duration::from_millis(5));
        }
        Program::connect(amqp, "first");
        server.start_time = began.elapsed();
        server
    }

    /// Returns the most that it has had resident, which only Linux tells.
    pub fn peak_megabytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).expect("it is Linux");
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak.unwrap().trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.try_wait().is_ok_and(|status| status.is_none()) {
            _ = kill(Pid::from_raw(self.process.id().cast_signed()), Signal::SIGTERM);
            _ = self.process.wait();
        }
    }
}
