//! A workbench that runs on the page outside the sandbox: on a pattern page, or on the front door.

use gloo::events::EventListener;
use yew::prelude::*;

use super::RunLoop;
use crate::{
    editor::{Command, Workbench},
    ui::stage,
};

pub enum Message {
    Command(Command),
    Frame(f64),
    /// The screen has become narrow, or wide.
    Resized,
}

/// Starts the loop, and a listener that has to be kept as long.
pub fn start(workbench: &Workbench, send: Callback<Message>) -> (RunLoop, EventListener) {
    let run =
        RunLoop::new(stage::snapshot(workbench), send.reform(Message::Command), send.reform(Message::Frame));
    (run, EventListener::new(&stage::narrow_screen(), "change", move |_| send.emit(Message::Resized)))
}

/// Tells whether the screen is to be drawn anew.
pub fn update(run: &mut RunLoop, workbench: &mut Workbench, message: Message) -> bool {
    let changed = match message {
        Message::Command(command) => {
            workbench.apply(command);
            true
        }
        Message::Resized => true,
        Message::Frame(time) => workbench.tick(run.frame(time)),
    };
    if changed {
        run.snapshot = stage::snapshot(workbench);
    } else {
        run.animate(workbench);
    }
    changed
}
