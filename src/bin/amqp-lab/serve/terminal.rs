//! The server's standard output. A thread of its own writes it, so a reader that stops cannot stall the broker.

use std::{
    cell::Cell,
    io::{self, Write},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::Duration,
};

use amqp_lab::{
    amqp::Millis,
    text::{self, Language, Phrase},
};

use crate::io::harmless;

/// Past this many lines that wait to be written, more are left out.
const MOST_WAITING: usize = 1000;
const TIME_TO_FINISH: Duration = Duration::from_millis(500);

pub struct Terminal {
    pub language: Language,
    lines: SyncSender<String>,
    left_out: Cell<u64>,
}

/// The thread that writes.
pub struct Writer {
    /// Nothing is sent on it. It disconnects as the thread ends.
    ended: Receiver<()>,
}

impl Terminal {
    pub fn open(language: Language) -> (Self, Writer) {
        let (lines, waiting) = mpsc::sync_channel::<String>(MOST_WAITING);
        let (running, ended) = mpsc::channel();
        thread::spawn(move || {
            // With nobody left to read, the broker goes on all the same.
            _ = waiting.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"));
            drop(running);
        });
        (Self { language, lines, left_out: Cell::new(0) }, Writer { ended })
    }

    pub fn say(&self, sentence: &Phrase) {
        self.send(self.line(sentence));
    }

    pub fn say_at(&self, time: Millis, sentence: &Phrase) {
        self.send(format!("{:>7}  {}", self.line(&text::common::clock(time)), self.line(sentence)));
    }

    fn line(&self, sentence: &Phrase) -> String {
        harmless(&sentence.plain(self.language))
    }

    fn send(&self, mut line: String) {
        let left_out = self.left_out.take();
        if left_out > 0 {
            line = format!("{}\n{line}", self.line(&text::serve::lines_left_out(left_out)));
        }
        if self.lines.try_send(line).is_err() {
            self.left_out.set(left_out + 1);
        }
    }
}

impl Writer {
    /// Waits briefly for the last lines, once the [`Terminal`] has been dropped.
    pub fn finish(self) {
        _ = self.ended.recv_timeout(TIME_TO_FINISH);
    }
}
