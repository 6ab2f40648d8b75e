//! Dragging a node or a note from the palette to the canvas. A press that does not move is left to be a click.

use std::{cell::Cell, rc::Rc};

use gloo::{events::EventListener, utils::document};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::Handle;
use crate::{
    editor::sandbox::{Addition, Gesture, Pixel},
    picture::Kind,
    ui::dom,
};

/// These lie over the canvas, and a drop on them adds nothing.
const COVERS: &str = ".palette, .view-tools, .panel, .bottom-panel, .send-bar, .colour-legend, .fault-report";

pub fn listen(canvas: &Element, handle: &Handle) -> [EventListener; 5] {
    let held = Rc::new(Cell::new(None));
    ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown"].map(|name| {
        let (canvas, handle, held) = (canvas.clone(), handle.clone(), held.clone());
        dom::listen(&document(), name, move |event| {
            let what = match name {
                "pointerdown" => return held.set(pressed(event)),
                "pointermove" => held.get(),
                "keydown" if !dom::is_escape(event.unchecked_ref()) => None,
                _ => held.take(),
            };
            let Some(what) = what else { return };
            let (sandbox, at) = (handle.sandbox.borrow(), over_the_canvas(event, &canvas));
            let gesture = match (name, at) {
                ("pointermove", Some(at)) => Some(Gesture::Carry(Some((what, at)))),
                ("pointerup", Some(at)) => {
                    Some(Gesture::Create { what, at: Some(sandbox.viewport().to_picture(at)), from: None })
                }
                _ => sandbox.carried().map(|_| Gesture::Carry(None)),
            };
            drop(sandbox);
            gesture.into_iter().for_each(|gesture| handle.gesture.emit(gesture));
        })
    })
}

fn pressed(event: &Event) -> Option<Addition> {
    event.dyn_ref::<MouseEvent>().filter(|it| it.button() == 0)?;
    let button = dom::closest(event, ".palette .add")?;
    let kind = Kind::ALL.into_iter().find(|kind| button.class_name().contains(kind.name()));
    Some(kind.map_or(Addition::Note, Addition::Node))
}

/// A finger's events all go to where it came down, so the event's target does not tell.
pub fn over_the_canvas(event: &Event, canvas: &Element) -> Option<Pixel> {
    let pointer = event.dyn_ref::<MouseEvent>()?;
    let under = document().element_from_point(pointer.client_x() as f32, pointer.client_y() as f32)?;
    let frame = canvas.get_bounding_client_rect();
    let (x, y) = (f64::from(pointer.client_x()) - frame.left(), f64::from(pointer.client_y()) - frame.top());
    let is_inside = (0.0..frame.width()).contains(&x) && (0.0..frame.height()).contains(&y);
    (is_inside && under.closest(COVERS).ok()?.is_none()).then_some((x, y))
}
