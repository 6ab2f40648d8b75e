//! The canvas: the picture, moved and scaled by the viewport.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::{
    Handle, SandboxView, free_area::FreeArea, in_place, input::Listeners, menu, notes, overlay, sketch, touch,
};
use crate::{
    editor::sandbox::{Gesture, Menu, Sandbox, Stale, Viewport},
    text::{picture, sandbox},
    ui::{
        dom,
        stage::{self, Layers},
    },
};

/// Where the focus goes once a gesture has been drawn.
#[derive(Clone, Copy)]
enum Focus {
    /// The inspector's first field, for a new binding that has no key to type in place.
    FirstField,
    Selection,
    Inspector,
    /// The part that was shown last, or else the first.
    Overview,
}

#[derive(Default)]
pub struct Canvas {
    frame: NodeRef,
    world: NodeRef,
    pub zoom_label: NodeRef,
    listeners: Option<(Listeners, FreeArea)>,
    /// It comes with the element that had the focus at the gesture.
    focus: Option<(Focus, Option<Element>)>,
    /// These are the menu and the number of the field that were on the page at the last rendering.
    menu: Option<Menu>,
    typing: Option<u32>,
}

impl Canvas {
    pub fn apply(&mut self, sandbox: &mut Sandbox, gesture: Gesture) -> Stale {
        let was_linking = sandbox.linking().is_some();
        let bindings = sandbox.workbench().design().bindings.len();
        // On a touch screen, a tap on the palette brings up no keyboard.
        let is_tapped = matches!(gesture, Gesture::Add(_)) && touch::has_only_fingers();
        let focus = match gesture {
            Gesture::Delete
            | Gesture::Cut
            | Gesture::Paste(..)
            | Gesture::CommitAndGoOn(_)
            | Gesture::CommitNote(_)
            | Gesture::StopTyping
            | Gesture::Duplicate
            | Gesture::StartLink(_)
            | Gesture::Reveal(_)
            | Gesture::Attach(..)
            | Gesture::ShowPart(_)
            | Gesture::Focus(_) => Some(Focus::Selection),
            Gesture::Confirm if sandbox.proposal().is_some_and(|it| !it.redeclares) => Some(Focus::Selection),
            Gesture::ShowBroker(true) | Gesture::ShowPublishForm(true) => Some(Focus::Inspector),
            _ => None,
        };
        // A press puts the focus where it lands.
        let is_from_a_menu = sandbox.menu().is_some() && !matches!(gesture, Gesture::Press { .. });
        let was_listed = sandbox.overview().is_some();
        let is_about_scope = matches!(gesture, Gesture::ShowOverview | Gesture::Cancel | Gesture::Fit);
        let mut stale = sandbox.apply(gesture);
        if is_tapped {
            stale = sandbox.apply(Gesture::StopTyping);
        }
        // The field has to follow the picture.
        if stale == Stale::Viewport && sandbox.typing().is_some() {
            stale = Stale::Overlay;
        }
        let focus = focus.or((is_from_a_menu && sandbox.menu().is_none()).then_some(Focus::Selection));
        // The picture and the overview take each other's places, and the focus goes with them.
        let focus = match (was_listed, sandbox.overview().is_some()) {
            (false, true) if is_about_scope => Some(Focus::Overview),
            (true, false) if is_about_scope => Some(Focus::Selection),
            _ => focus,
        };
        let has_bound = was_linking && sandbox.workbench().design().bindings.len() > bindings;
        if let Some(focus) = focus.or(has_bound.then_some(Focus::FirstField)) {
            self.focus = Some((focus, focused()));
        }
        if stale == Stale::Viewport {
            self.show(sandbox);
        }
        stale
    }

    /// Writes the viewport straight into the DOM, so that panning costs the same however much there is to draw.
    fn show(&self, sandbox: &Sandbox) -> Option<()> {
        let Viewport { origin: (x, y), scale, .. } = sandbox.viewport();
        if let Some(label) = self.zoom_label.cast::<Element>() {
            label.set_text_content(Some(&format!("{}%", (scale * 100.0).round())));
        }
        let svg: Element = self.frame.cast()?;
        stage::show_at_scale(&svg, scale);
        let (free, bounds) = (sandbox.viewport().free(), sandbox.layout().bounds);
        _ = svg.toggle_attribute_with_force(
            "data-overflows",
            bounds.y < free.y || bounds.bottom() > free.bottom(),
        );
        _ = svg.toggle_attribute_with_force("data-following", sandbox.is_following());
        let transform = format!("translate({x} {y}) scale({scale})");
        self.world.cast::<Element>()?.set_attribute("transform", &transform).ok()
    }

    pub fn rendered(&mut self, handle: &Handle) {
        self.show(&handle.sandbox.borrow());
        if let (None, Some(frame)) = (&self.listeners, self.frame.cast::<Element>()) {
            self.listeners = FreeArea::watch(&frame, handle).map(|it| (Listeners::new(frame, handle), it));
        }
        self.open_what_is_new(handle);
        // Yew may pause before it gets here, and by then the user may have moved on.
        // If what had the focus is gone, it is the page that has passed the focus on.
        let has_stayed = |before: &Option<Element>| {
            before.as_ref().is_some_and(|it| !it.is_connected())
                || focused().is_none_or(|now| Some(now) == *before)
        };
        match self.focus.take().filter(|(_, before)| has_stayed(before)).map(|(focus, _)| focus) {
            Some(Focus::FirstField) if touch::has_only_fingers() => {}
            Some(Focus::FirstField) => _ = focus_first_field(),
            Some(Focus::Selection) => focus_selection(),
            Some(Focus::Inspector) => _ = dom::focus(".sandbox > .panel"),
            Some(Focus::Overview) => {
                _ = dom::focus(".overview .last").or_else(|| dom::focus(".overview .part"))
            }
            None => {}
        }
    }

    /// A field or a menu keeps the focus for as long as it is open.
    fn open_what_is_new(&mut self, handle: &Handle) {
        let (typing, menu) = {
            let sandbox = handle.sandbox.borrow();
            (sandbox.typing().cloned(), sandbox.menu().cloned())
        };
        let number = typing.as_ref().map(|it| it.number);
        let is_new = std::mem::replace(&mut self.typing, number) != number;
        if let Some(typing) = typing.filter(|_| is_new) {
            in_place::open(&typing, handle);
        }
        if let (Some(menu), Some(frame)) = (menu.as_ref().filter(|_| self.menu != menu), self.frame.cast()) {
            menu::open(menu, &frame, handle);
        }
        self.menu = menu;
        // In Chromium, the focus in a popover does not count as `:focus-within` the elements around it.
        if dom::find(".canvas > div :focus").is_some() {
            self.focus = None;
        }
    }

    pub fn view(&self, view: &SandboxView, moving: &Layers) -> Html {
        let sketch = view.sandbox.window().map(|window| &window.sketch);
        let states = [
            view.sandbox.shown().is_crowded().then_some("crowded"),
            sketch.is_some_and(|sketch| sketch.is_far).then_some("far"),
            view.sandbox.linking().map(|_| "linking"),
            view.workbench.is_recording().then_some("recording"),
        ];
        html! {
            <div class={classes!("canvas", states.to_vec())}>
                <svg
                    class="picture"
                    role="group"
                    tabindex="0"
                    aria-label={view.text(picture::diagram())}
                    aria-description={view.text(sandbox::canvas_keys())}
                    ref={&self.frame}
                >
                    <g class="world" ref={&self.world}>
                        { stage::vhost_boxes(view) }
                        { super::pipes::view(view.sandbox, view.language) }
                        if let Some(sketch) = sketch { <sketch::Shapes {sketch} /> }
                        { stage::links_and_nodes(view, moving, Some(view.sandbox.selection())) }
                        { notes::view(view) }
                        if let Some(sketch) = sketch { <sketch::Names {sketch} /> }
                        <g aria-hidden="true">{ stage::losses(view) }</g>
                        <g class="moving" aria-hidden="true" ref={&moving.tokens} />
                        <g class="overlay" aria-hidden="true">{ overlay::view(view) }</g>
                    </g>
                </svg>
                // Each has an element of its own, or Yew would remake the others when one comes or goes.
                <div>{ in_place::view(view) }</div>
                <div>{ menu::view(view) }</div>
            </div>
        }
    }
}

fn focused() -> Option<Element> {
    gloo::utils::document().active_element().filter(|element| element.tag_name() != "BODY")
}

pub fn focus_first_field() -> Option<()> {
    let field = dom::find(".sandbox .panel [data-first]")?;
    field.dyn_ref().map(HtmlInputElement::select);
    field.focus().ok()
}

/// Puts the focus on the first selected node or note or, with none, on the canvas.
pub fn focus_selection() {
    let target =
        dom::find(".canvas :is(.node, .text-note)[aria-current]").or_else(|| dom::find(".canvas > svg"));
    target.map(|it| it.focus());
}

/// On a narrow screen a lesson's canvas may have been scrolled away.
pub fn scroll_into_view() {
    dom::find(".canvas").inspect(dom::reveal);
}
