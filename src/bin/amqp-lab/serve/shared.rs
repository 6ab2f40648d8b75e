//! What all tasks share: the server, its clock, and the means to wake one another.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    future::pending,
    rc::Rc,
    time::Duration,
};

use amqp_lab::{
    amqp::Millis,
    live::server::{Server, SocketId},
    text::{self, Phrase},
};
use tokio::{
    select,
    sync::Notify,
    time::{Instant, sleep_until},
};

use super::terminal::Terminal;

pub struct Shared {
    server: RefCell<Server>,
    terminal: Terminal,
    started: Instant,
    /// Each wakes the task of one program's socket.
    pub sockets: RefCell<HashMap<SocketId, Rc<Notify>>>,
    /// It wakes the tasks of the pages that wait for the log to grow.
    pub pages: Notify,
    clock: Notify,
    /// [`Shared::keep_time`] sleeps until then.
    clock_wakes_at: Cell<Millis>,
}

impl Shared {
    pub fn new(server: Server, terminal: Terminal) -> Self {
        Self {
            server: RefCell::new(server),
            terminal,
            started: Instant::now(),
            sockets: RefCell::default(),
            pages: Notify::new(),
            clock: Notify::new(),
            clock_wakes_at: Cell::new(Millis::MAX),
        }
    }

    pub fn say(&self, sentence: &Phrase) {
        self.terminal.say(sentence);
    }

    /// Gives the job the server and the time, and then wakes whoever has something to do because of it.
    pub fn with<T>(&self, job: impl FnOnce(&mut Server, Millis) -> T) -> T {
        let mut server = self.server.borrow_mut();
        let result = job(&mut server, self.started.elapsed().as_millis() as Millis);
        while let Some(socket) = server.next_changed() {
            self.sockets.borrow().get(&socket).into_iter().for_each(|task| task.notify_one());
        }
        if server.take_news_for_pages() {
            self.pages.notify_waiters();
        }
        if server.deadline().is_some_and(|deadline| deadline < self.clock_wakes_at.get()) {
            self.clock.notify_one();
        }
        for (time, notice) in server.take_notices() {
            self.terminal.say_at(time, &text::serve::notice(&notice));
        }
        result
    }

    pub async fn sleep_until(&self, time: Option<Millis>) {
        match time.and_then(|time| self.started.checked_add(Duration::from_millis(time))) {
            Some(instant) => sleep_until(instant).await,
            None => pending().await,
        }
    }

    /// Runs the server's timers, for ever.
    pub async fn keep_time(&self) {
        loop {
            let deadline = self.with(|server, now| {
                server.handle_timeout(now);
                self.clock_wakes_at.set(server.deadline().unwrap_or(Millis::MAX));
                server.deadline()
            });
            select! {
                () = self.sleep_until(deadline) => {}
                () = self.clock.notified() => {}
            }
        }
    }
}
