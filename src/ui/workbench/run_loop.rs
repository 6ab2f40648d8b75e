//! What every screen with a run needs: its last snapshot, its shortcuts, and the animation-frame loop.
//! The loop asks for no frame at rest, so the page sleeps.

use std::cell::Cell;

use gloo::{
    events::EventListener,
    render::{AnimationFrame, request_animation_frame},
};
use js_sys::Date;
use yew::prelude::*;

use super::{View, shortcuts};
use crate::{
    editor::{Command, FrameTime, Snapshot, Workbench, live::Live},
    text::{Language, run},
    ui::{
        node_card, preferences,
        stage::{Layers, MovingLayer},
    },
};

/// The run gets this much of a frame's 16 milliseconds. The rest is for drawing.
const TIME_FOR_THE_RUN: f64 = 7.0;

pub struct RunLoop {
    /// What the page was last drawn from.
    pub snapshot: Snapshot,
    command: Callback<Command>,
    _shortcuts: [EventListener; 4],
    moving: MovingLayer,
    on_frame: Callback<f64>,
    next_frame: Option<AnimationFrame>,
    last_frame: Option<f64>,
    /// The user wants no motion, so the picture changes only at a step.
    is_still: bool,
    /// A Step with no journey to show has nothing to wait for.
    skips_waiting: bool,
    /// The page was last drawn in this language, whose sentences set the pace.
    language: Cell<Language>,
}

impl RunLoop {
    pub fn new(snapshot: Snapshot, command: Callback<Command>, on_frame: Callback<f64>) -> Self {
        Self {
            snapshot,
            _shortcuts: shortcuts::listen(command.clone()),
            command,
            moving: MovingLayer::default(),
            on_frame,
            next_frame: None,
            last_frame: None,
            is_still: false,
            skips_waiting: false,
            language: Cell::new(Language::English),
        }
    }

    pub fn view<'a>(&'a self, workbench: &'a Workbench, language: Language) -> View<'a> {
        self.language.set(language);
        View { workbench, snapshot: &self.snapshot, language, command: &self.command }
    }

    /// The groups that moving things are drawn into.
    pub fn layers(&self) -> &Layers {
        &self.moving.layers
    }

    /// Takes the frame that came at `time`.
    pub fn frame(&mut self, time: f64) -> FrameTime {
        self.next_frame = None;
        let now = Date::now();
        let deadline = now + TIME_FOR_THE_RUN;
        let elapsed = time - self.last_frame.replace(time).unwrap_or(time);
        let elapsed = if self.skips_waiting { f64::MAX } else { elapsed };
        let language = self.language.get();
        FrameTime {
            elapsed,
            now,
            is_overdue: Box::new(move || Date::now() >= deadline),
            reading_time: Box::new(move |step| run::reading_time(step, language)),
        }
    }

    /// Puts what moves where it is now, and asks for another frame if time is passing.
    pub fn animate(&mut self, workbench: &Workbench) {
        if self.last_frame.is_none() {
            self.is_still = preferences::wants_reduced_motion();
        }
        let time =
            if self.is_still { workbench.timeline().simulation().now() as f64 } else { workbench.clock() };
        let (picture, live) = (&self.snapshot.picture, workbench.live());
        let leg_time = workbench.leg_clock().unwrap_or(time);
        self.moving.draw(picture, (time, leg_time), self.is_still, workbench.is_clock_standing());
        if workbench.examined().is_some() {
            node_card::place();
        }
        self.skips_waiting = self.is_still && !workbench.is_playing();
        // A server's time passes even when nothing happens.
        let counts_down =
            !self.is_still && live.is_some_and(Live::shows_the_present) && self.moving.has_countdowns();
        if !workbench.is_moving() && !counts_down {
            self.next_frame = None;
            self.last_frame = None;
        } else if self.next_frame.is_none() {
            let on_frame = self.on_frame.clone();
            self.next_frame = Some(request_animation_frame(move |time| on_frame.emit(time)));
        }
    }
}
