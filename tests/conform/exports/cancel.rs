//! Whether a Node.js program goes on when the broker cancels its subscription.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use amqp_lab::formats::code::Target;
use serde_json::Value;

use super::{PATIENCE, open, url_of, write_program};
use crate::node;

pub fn check() -> Result<(), String> {
    node::wipe();
    let case = open(Path::new("simple"));
    let mut command = Command::new("timeout");
    command.arg(PATIENCE.to_string()).arg("node").arg(write_program(&case, Target::Node));
    command.env("AMQP_URL", url_of("/")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut program = command.spawn().expect("./dev conform has installed Node.js");

    // Its first line shows that it has subscribed.
    let mut lines = BufReader::new(program.stdout.take().expect("it is piped")).lines();
    lines.next();
    let deleted = node::api("DELETE", &["queues", "/", &case.scenario.queues[0].name], Value::Null);
    let was_running = program.try_wait().is_ok_and(|status| status.is_none());
    let ended = program.wait_with_output().expect("it was started");
    if !ended.status.success() {
        return Err(format!("it ended with {}\n{}", ended.status, String::from_utf8_lossy(&ended.stderr)));
    }
    deleted.filter(|_| was_running).map(drop).ok_or("its queue could not be deleted while it ran".into())
}
