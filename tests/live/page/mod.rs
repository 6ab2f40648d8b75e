//! The `#/live` screen without its DOM, against a real feed.

mod acting;
mod errors;
mod floods;
mod following;

use std::cell::Cell;

use amqp_lab::{
    amqp::{Ack, Address, Consume, Millis, Name, Request, Table},
    editor::{
        Command, FrameTime, Workbench,
        live::{Live, SocketEvent},
        sandbox::{Gesture, Sandbox},
    },
    live::{FromPage, PageId, PageRequest},
    sim::{Scenario, Simulation, Timeline},
};

use crate::run::Run;

const FRAME: Millis = 16;

struct Page {
    run: Run,
    sandbox: Sandbox,
    id: PageId,
    time_of_day: f64,
    /// A tab in the background gets no frames.
    is_hidden: bool,
    steps_per_frame: u32,
    frames: usize,
    sent: Vec<FromPage>,
    passwords: Vec<(Name, Name)>,
}

/// A broker with the queue `q`, and a consumer on it.
fn with_a_consumer() -> Run {
    let mut run = Run::new(Scenario::default());
    run.declare("q", Table::default());
    run.say("reader", Request::Consume(Consume { queue: "q".into(), ..Consume::default() }));
    run.wait(1000);
    run
}

fn queue() -> Address {
    Address::in_default_vhost("q".into())
}

fn total(simulation: &Simulation) -> usize {
    simulation.queue(&queue()).unwrap().total()
}

impl Page {
    fn open(mut run: Run) -> Self {
        let id = run.feed.open();
        let mut page = Self {
            run,
            sandbox: Sandbox::awaiting_a_server(),
            id,
            time_of_day: 1e12,
            is_hidden: false,
            steps_per_frame: 1000,
            frames: 0,
            sent: Vec::new(),
            passwords: Vec::new(),
        };
        page.hear(SocketEvent::Opened);
        page.wait(100);
        page
    }

    fn hear(&mut self, event: SocketEvent) {
        self.sandbox.apply(Gesture::Hear(event, self.time_of_day));
    }

    fn press(&mut self, command: Command) {
        self.sandbox.apply(Gesture::Run(command));
    }

    fn exchange_messages(&mut self) {
        loop {
            for message in self.sandbox.take_outbox() {
                match self.run.feed.handle_message(self.id, &message.encode()) {
                    Some(PageRequest::Act(action)) => self.run.act(action),
                    Some(PageRequest::SetPassword { user, password }) => {
                        self.passwords.push((user, password))
                    }
                    None => {}
                }
                self.sent.push(message);
            }
            let Run { feed, simulation, .. } = &mut self.run;
            let Some(message) = feed.next_message(self.id, simulation.now(), simulation) else { return };
            self.hear(SocketEvent::Message(message));
        }
    }

    /// Lets a frame's time pass. The page gets the frame only if it asks for one.
    fn frame(&mut self) {
        self.run.wait(FRAME);
        self.time_of_day += FRAME as f64;
        self.exchange_messages();
        if self.workbench().is_moving() && !self.is_hidden {
            self.tick();
        }
    }

    fn tick(&mut self) {
        let (steps, most) = (Cell::new(0), self.steps_per_frame);
        let is_overdue = Box::new(move || steps.replace(steps.get() + 1) >= most);
        self.sandbox.tick(FrameTime { now: self.time_of_day, is_overdue, ..(FRAME as f64).into() });
        self.frames += 1;
    }

    fn wait(&mut self, span: Millis) {
        (0..span / FRAME).for_each(|_| self.frame());
    }

    /// One message is published, delivered and acknowledged.
    fn pass_a_message(&mut self, bytes: usize) {
        self.run.publish("", "q", bytes);
        self.run.say("reader", Request::Ack(Ack { delivery_tag: 0, multiple: true }));
    }

    fn workbench(&self) -> &Workbench {
        self.sandbox.workbench()
    }

    fn timeline(&self) -> &Timeline {
        self.workbench().timeline()
    }

    fn live(&self) -> &Live {
        self.workbench().live().unwrap()
    }

    fn is_at_the_head(&self) -> bool {
        self.timeline().current().map(|step| &step.event)
            == self.run.outcomes.steps.last().map(|step| &step.event)
    }

    fn fresh_starts(&self) -> usize {
        self.sent.iter().filter(|message| **message == FromPage::StartAfresh).count()
    }
}
