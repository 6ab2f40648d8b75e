//! When the autosave runs: soon after a change, and at once when the page or the screen is left.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::{
    events::{EventListener, EventListenerOptions},
    timers::callback::Timeout,
    utils::window,
};
use yew::prelude::*;

use super::{Handle, KEEPER, Message};
use crate::editor::sandbox::Sandbox;

/// In milliseconds.
const DELAY: u32 = 1000;

pub struct Watch {
    saver: Rc<Saver>,
    timer: Option<Timeout>,
    /// How many gestures had been made at the last change.
    gestures: u64,
    _listeners: [EventListener; 5],
}

struct Saver {
    sandbox: Rc<RefCell<Sandbox>>,
    send: Callback<Message>,
    is_due: Cell<bool>,
    is_timed: Cell<bool>,
}

impl Saver {
    fn save(&self) {
        // After a crash it may still be borrowed, and half changed.
        let Ok(sandbox) = self.sandbox.try_borrow() else { return };
        self.is_due.set(false);
        self.is_timed.set(false);
        KEEPER.with_borrow_mut(|keeper| keeper.autosave(&sandbox));
        drop(sandbox);
        self.send.emit(Message::Kept);
    }

    fn save_if_needed(&self) {
        if self.is_due.get() || KEEPER.with_borrow(|keeper| keeper.is_displaced()) {
            self.save();
        }
    }

    fn warn_of_loss(&self, event: &Event) {
        self.save_if_needed();
        if KEEPER.with_borrow(|keeper| keeper.shelf.has_stranded_work()) {
            event.prevent_default();
        }
    }
}

impl Watch {
    pub fn new(sandbox: Rc<RefCell<Sandbox>>, send: Callback<Message>) -> Self {
        let saver = Rc::new(Saver { sandbox, send, is_due: Cell::new(false), is_timed: Cell::new(false) });
        let on = |name: &'static str, react: fn(&Saver, &Event)| {
            let (saver, options) = (saver.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&window(), name, options, move |event| react(&saver, event))
        };
        let listeners = [
            on("hashchange", |saver, _| saver.send.emit(Message::Navigated)),
            on("storage", |saver, _| saver.save_if_needed()),
            on("visibilitychange", |saver, _| saver.save_if_needed()),
            on("pagehide", |saver, _| saver.save_if_needed()),
            on("beforeunload", Saver::warn_of_loss),
        ];
        Self { saver, timer: None, gestures: 0, _listeners: listeners }
    }

    pub fn save_now(&self) {
        self.saver.save();
    }

    /// A save of a large scenario would make Play stutter, so the mere progress of a run waits until it stops.
    pub fn note_change(&mut self, handle: &Handle) {
        let is_only_playing = std::mem::replace(&mut self.gestures, handle.gestures) == handle.gestures
            && handle.sandbox.borrow().workbench().is_playing();
        self.saver.is_due.set(true);
        if KEEPER.with_borrow(|keeper| keeper.is_fresh()) {
            self.save_now();
        } else if !is_only_playing && !self.saver.is_timed.replace(true) {
            let saver = self.saver.clone();
            self.timer = Some(Timeout::new(DELAY, move || saver.save_if_needed()));
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.saver.save_if_needed();
    }
}
