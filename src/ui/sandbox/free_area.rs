//! Tells the viewport how large the canvas is, and how much of it nothing floats over.
//!
//! A press on a node brings the inspector, and the picture then has to make room. It waits until the press is
//! over and can no longer become a double click, so that it never moves under the pointer.

use std::{cell::Cell, rc::Rc};

use gloo::{events::EventListener, timers::callback::Timeout, utils::document};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, HtmlElement, ResizeObserver};
use yew::Callback;

use super::Handle;
use crate::{
    editor::sandbox::{Gesture, Insets, Pixel},
    ui::dom,
};

/// The longest pause between the two clicks of a double click, in milliseconds.
const DOUBLE_CLICK: u32 = 400;
/// The picture glides to its new place for this long. The style sheet has the same figure.
const GLIDE: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Pressed,
    Released,
    Gliding,
}

pub struct FreeArea {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _pointer: [EventListener; 3],
}

struct Watcher {
    svg: Element,
    free_area: Element,
    screen: Element,
    gesture: Callback<Gesture>,
    size: Cell<Pixel>,
    had_inspector: Cell<bool>,
    phase: Cell<Phase>,
    next_phase: Cell<Option<Timeout>>,
}

impl FreeArea {
    pub fn watch(svg: &Element, handle: &Handle) -> Option<Self> {
        let screen = svg.closest(".sandbox").ok()??;
        let watcher = Rc::new(Watcher {
            svg: svg.clone(),
            free_area: screen.query_selector(".free-area").ok()??,
            screen,
            gesture: handle.gesture.clone(),
            size: Cell::default(),
            had_inspector: Cell::default(),
            phase: Cell::new(Phase::Idle),
            next_phase: Cell::default(),
        });
        let listen = |target: &web_sys::EventTarget, name, phase| {
            let watcher = watcher.clone();
            dom::listen(target, name, move |_| {
                if phase == Phase::Pressed || watcher.phase.get() == Phase::Pressed {
                    watcher.enter(phase);
                }
            })
        };
        let pointer = [
            listen(svg, "pointerdown", Phase::Pressed),
            listen(&document(), "pointerup", Phase::Released),
            listen(&document(), "pointercancel", Phase::Released),
        ];
        let measuring = watcher.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || measuring.measure());
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(&watcher.free_area);
        Some(Self { observer, _on_resize: on_resize, _pointer: pointer })
    }
}

impl Drop for FreeArea {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

impl Watcher {
    /// The style sheet reads the phase, to keep an inspector that has just come out of the pointer's way.
    fn enter(self: &Rc<Self>, phase: Phase) {
        _ = self.screen.toggle_attribute_with_force("data-had-inspector", self.had_inspector.get());
        let (name, next) = match phase {
            Phase::Idle => ("idle", None),
            Phase::Pressed => ("pressed", None),
            Phase::Released => ("released", Some((DOUBLE_CLICK, Phase::Gliding))),
            Phase::Gliding => ("gliding", Some((GLIDE, Phase::Idle))),
        };
        self.phase.set(phase);
        _ = self.screen.set_attribute("data-phase", name);
        let watcher = self.clone();
        self.next_phase.set(next.map(|(delay, next)| Timeout::new(delay, move || watcher.enter(next))));
        if phase == Phase::Gliding {
            self.measure();
        }
    }

    fn measure(&self) {
        if matches!(self.phase.get(), Phase::Pressed | Phase::Released) || !self.svg.is_connected() {
            return;
        }
        let inspector = dom::find(".sandbox > .panel:not(.closed)");
        // A lesson's page scrolls on a small screen, so the inspector may have come below the window.
        if !self.had_inspector.replace(inspector.is_some()) {
            inspector.inspect(dom::reveal);
        }
        let (canvas, free) = (self.svg.get_bounding_client_rect(), self.free_area.get_bounding_client_rect());
        let (top, bottom) = (free.top() - canvas.top(), canvas.bottom() - free.bottom());
        // The style sheet ends a tall picture there, so that no hint or bar lies over a node.
        let covered = format!("--covered-above: {}px; --covered-below: {}px", top as i32, bottom as i32);
        self.screen.unchecked_ref::<HtmlElement>().style().set_css_text(&covered);
        self.gesture.emit(Gesture::Cover(Insets {
            top,
            right: canvas.right() - free.right(),
            bottom,
            left: free.left() - canvas.left(),
        }));
        let size = (canvas.width(), canvas.height());
        if self.size.replace(size) != size {
            self.gesture.emit(Gesture::Resize(size));
        }
    }
}
