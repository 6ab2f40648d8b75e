//! The canvas: the picture, moved and scaled by the viewport.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::{Handle, SandboxView, free_area::FreeArea, input::Listeners, overlay, sketch, touch};
use crate::{
    editor::sandbox::{Gesture, Sandbox, Stale, Viewport},
    text::{picture, sandbox},
    ui::{
        dom,
        stage::{self, Layers},
    },
};

/// Where the focus goes once a gesture has been drawn.
#[derive(Clone, Copy)]
enum Focus {
    /// The inspector's field that is most likely to be typed over: a new node's name, a new binding's key.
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
}

impl Canvas {
    pub fn apply(&mut self, sandbox: &mut Sandbox, gesture: Gesture) -> Stale {
        let was_linking = sandbox.linking().is_some();
        let bindings = sandbox.workbench().design().bindings.len();
        let focus = match gesture {
            Gesture::Add(_) => Some(Focus::FirstField),
            Gesture::Delete
            | Gesture::Duplicate
            | Gesture::StartLink(_)
            | Gesture::Reveal(_)
            | Gesture::Attach(..)
            | Gesture::ShowPart(_)
            | Gesture::Focus(_) => Some(Focus::Selection),
            Gesture::ShowBroker(true) | Gesture::ShowPublishForm(true) => Some(Focus::Inspector),
            _ => None,
        };
        let was_listed = sandbox.overview().is_some();
        let is_about_scope = matches!(gesture, Gesture::ShowOverview | Gesture::Cancel | Gesture::Fit);
        let stale = sandbox.apply(gesture);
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
        stage::show_at_scale(&self.frame.cast()?, scale);
        let transform = format!("translate({x} {y}) scale({scale})");
        self.world.cast::<Element>()?.set_attribute("transform", &transform).ok()
    }

    pub fn rendered(&mut self, handle: &Handle) {
        self.show(&handle.sandbox.borrow());
        if let (None, Some(frame)) = (&self.listeners, self.frame.cast::<Element>()) {
            self.listeners = FreeArea::watch(&frame, handle).map(|it| (Listeners::new(frame, handle), it));
        }
        // Yew may pause before it gets here, and by then the user may have moved on.
        let has_stayed = |before: &Option<Element>| focused().is_none_or(|now| Some(now) == *before);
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
                        if let Some(sketch) = sketch { <sketch::Names {sketch} /> }
                        <g aria-hidden="true">{ stage::losses(view) }</g>
                        <g class="moving" aria-hidden="true" ref={&moving.tokens} />
                        <g class="overlay" aria-hidden="true">{ overlay::view(view) }</g>
                    </g>
                </svg>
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

/// Puts the focus on the first selected node or, with none, on the canvas.
pub fn focus_selection() {
    let target = dom::find(".canvas .node[aria-current]").or_else(|| dom::find(".canvas > svg"));
    target.map(|it| it.focus());
}

/// On a narrow screen a lesson's canvas may have been scrolled away.
pub fn scroll_into_view() {
    dom::find(".canvas").inspect(dom::reveal);
}
