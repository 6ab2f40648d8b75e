//! The animation-frame loop. It asks for no frame at rest, so the page sleeps.

use gloo::render::{AnimationFrame, request_animation_frame};
use yew::prelude::*;

use crate::{
    editor::{Snapshot, Workbench},
    ui::stage::MovingLayer,
};

pub struct Animator {
    moving: MovingLayer,
    on_frame: Callback<f64>,
    next_frame: Option<AnimationFrame>,
    last_frame: Option<f64>,
}

impl Animator {
    pub fn new(on_frame: Callback<f64>) -> Self {
        Self { moving: MovingLayer::default(), on_frame, next_frame: None, last_frame: None }
    }

    /// The group that moving things are drawn into.
    pub fn layer(&self) -> NodeRef {
        self.moving.node()
    }

    /// Takes the frame that came at `time`, and gives the real time since the one before.
    pub fn elapsed(&mut self, time: f64) -> f64 {
        self.next_frame = None;
        time - self.last_frame.replace(time).unwrap_or(time)
    }

    /// Puts what moves where it is now, and asks for another frame if time is passing.
    pub fn animate(&mut self, workbench: &Workbench, snapshot: &Snapshot) {
        self.moving.draw(&snapshot.picture, workbench.clock());
        if !workbench.is_moving() {
            (self.next_frame, self.last_frame) = (None, None);
        } else if self.next_frame.is_none() {
            let on_frame = self.on_frame.clone();
            self.next_frame = Some(request_animation_frame(move |time| on_frame.emit(time)));
        }
    }
}
