//! Turns the pointer, the wheel and the keys into gestures.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::{events::EventListener, timers::callback::Timeout};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::{Handle, canvas, clipboard, in_place, menu, palette_drag, shortcuts, tools::ZOOM_STEP, touch};
use crate::{
    editor::{
        Command,
        sandbox::{Gesture, Pixel, Sandbox, Target},
    },
    picture::Point,
    sim::NodeId,
    ui::{dom, stage},
};

/// A finger that stays for so many milliseconds, within so many pixels, asks for the menu.
const LONG_PRESS: (u32, f64) = (500, 10.0);

pub struct Listeners {
    _events: Vec<EventListener>,
}

struct Input {
    svg: Element,
    handle: Handle,
    /// These are the pointers that are down. Two make a pinch.
    pointers: RefCell<Vec<(i32, Pixel)>>,
    /// Where a finger came down, until it is clear that its swipe is not for the page.
    undecided: Cell<Option<Pixel>>,
    long_press: Cell<Option<Timeout>>,
    /// This is the mouse's last move, if that was on the canvas.
    hover: RefCell<Option<PointerEvent>>,
}

type GestureFromEvent = fn(&Input, &Event) -> Option<Gesture>;

impl Listeners {
    pub fn new(svg: Element, handle: &Handle) -> Self {
        let input = Rc::new(Input {
            svg: svg.clone(),
            handle: handle.clone(),
            pointers: RefCell::default(),
            undecided: Cell::default(),
            long_press: Cell::default(),
            hover: RefCell::default(),
        });
        let listen = |target: &web_sys::EventTarget, name: &'static str, read: GestureFromEvent| {
            let input = input.clone();
            dom::listen(target, name, move |event| {
                if let Some(gesture) = read(&input, event) {
                    input.handle.gesture.emit(gesture);
                }
            })
        };
        let document = gloo::utils::document();
        let mut events = vec![
            listen(&svg, "pointerdown", Input::press),
            listen(&document, "pointermove", Input::point),
            listen(&document, "pointerup", Input::release),
            listen(&document, "pointercancel", |input, event| input.lift(event).then_some(Gesture::LetGo)),
            listen(&svg, "touchstart", Input::keep_from_the_page),
            listen(&svg, "touchmove", Input::keep_from_the_page),
            listen(&svg, "wheel", Input::wheel),
            listen(&svg, "dblclick", Input::double_click),
            listen(&svg, "contextmenu", Input::ask_for_menu),
            // The press may have opened a field or a menu, which must not lose the focus to the rest of the click.
            listen(&svg, "mousedown", |_, event| keep_focus(event, &format!("{}:focus", in_place::FIELD))),
            listen(&svg, "touchend", |_, event| keep_focus(event, menu::MENU)),
            listen(&svg, "focusin", Input::visit),
            // Before the transport's shortcuts, which leave alone a key that has been used.
            listen(&gloo::utils::body(), "keydown", Input::key),
        ];
        events.extend(menu::listen(handle));
        events.extend(palette_drag::listen(&svg, handle));
        events.extend(clipboard::listen(handle, Callback::from(move |()| input.hovered_place())));
        Self { _events: events }
    }
}

fn keep_focus(event: &Event, holder: &str) -> Option<Gesture> {
    dom::find(holder).filter(|_| event.cancelable())?;
    event.prevent_default();
    None
}

fn attribute_around(event: &Event, name: &str) -> Option<String> {
    dom::closest(event, &format!("[{name}]"))?.get_attribute(name)
}

pub(super) fn node_under(sandbox: &Sandbox, event: &Event) -> Option<NodeId> {
    let key = attribute_around(event, "data-node")?;
    sandbox.drawn().nodes.keys().find(|id| stage::node_key(id) == key).cloned()
}

pub(super) fn note_under(event: &Event) -> Option<usize> {
    attribute_around(event, "data-note")?.parse().ok()
}

fn target_under(sandbox: &Sandbox, event: &Event) -> Target {
    let link = || {
        let key = attribute_around(event, "data-link")?;
        sandbox.drawn().links.keys().find(|id| stage::link_key(id) == key).cloned()
    };
    match node_under(sandbox, event) {
        Some(node) if attribute_around(event, "data-port").is_some() => Target::Port(node),
        Some(node) => Target::Node(node),
        None => note_under(event)
            .map(Target::Note)
            .or_else(|| link().map(Target::Link))
            .unwrap_or(Target::Background),
    }
}

impl Input {
    fn pixel(&self, event: &MouseEvent) -> Pixel {
        let frame = self.svg.get_bounding_client_rect();
        (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top())
    }

    fn hovered_place(&self) -> Option<Point> {
        let at = self.pixel(self.hover.borrow().as_ref()?);
        Some(self.handle.sandbox.borrow().viewport().to_picture(at))
    }

    fn press(&self, event: &Event) -> Option<Gesture> {
        let pointer = event.dyn_ref::<PointerEvent>().filter(|it| it.button() <= 1)?;
        let at = self.pixel(pointer);
        // A field commits when it loses the focus, and has to do so before the selection changes.
        gloo::utils::document().active_element().map(|it| it.unchecked_into::<web_sys::HtmlElement>().blur());
        let mut pointers = self.pointers.borrow_mut();
        pointers.retain(|_| !pointer.is_primary());
        pointers.push((pointer.pointer_id(), at));
        let is_finger = pointer.pointer_type() == "touch";
        self.undecided.set(Some(at).filter(|_| is_finger && pointers.len() == 1));
        self.long_press.set(None);
        if pointers.len() > 1 {
            return Some(Gesture::LetGo);
        }
        let sandbox = self.handle.sandbox.borrow();
        if let Some(message) = stage::message_under(event).filter(|_| sandbox.linking().is_none()) {
            return Some(Gesture::Run(Command::Pick(Some(message))));
        }
        let target = if pointer.button() == 1 { Target::Background } else { self.target(pointer) };
        if is_finger
            && sandbox.is_editable()
            && sandbox.linking().is_none()
            && !matches!(target, Target::Port(_))
        {
            let (gesture, open) =
                (self.handle.gesture.clone(), Gesture::OpenMenu(Some(target.clone()), Some(at)));
            self.long_press.set(Some(Timeout::new(LONG_PRESS.0, move || gesture.emit(open))));
        }
        let holds_a_key = pointer.shift_key() || pointer.ctrl_key() || pointer.meta_key();
        Some(Gesture::Press { target, at, extends: holds_a_key || touch::selects_several() })
    }

    /// A finger may miss a node by a little.
    fn target(&self, event: &MouseEvent) -> Target {
        let sandbox = self.handle.sandbox.borrow();
        let is_finger = event.dyn_ref().is_some_and(|it: &PointerEvent| it.pointer_type() == "touch");
        match target_under(&sandbox, event) {
            Target::Background if is_finger => {
                sandbox.node_near(self.pixel(event)).map_or(Target::Background, Target::Node)
            }
            target => target,
        }
    }

    /// Its first click has selected what it is on. What has nothing to type in place has its options.
    fn double_click(&self, event: &Event) -> Option<Gesture> {
        let (mouse, sandbox) = (event.dyn_ref::<MouseEvent>()?, self.handle.sandbox.borrow());
        match self.target(mouse) {
            _ if stage::message_under(event).is_some()
                || sandbox.typing().is_some_and(|it| it.refusal.is_none()) =>
            {
                None
            }
            Target::Port(_) => None,
            _ if sandbox.subject().is_some() => Some(Gesture::StartTyping(None)),
            Target::Background if !sandbox.has_selection() => {
                Some(Gesture::OfferNodes(None, Some(self.pixel(mouse))))
            }
            _ => canvas::focus_first_field().and(None),
        }
    }

    fn ask_for_menu(&self, event: &Event) -> Option<Gesture> {
        let mouse = event.dyn_ref::<MouseEvent>().filter(|_| self.handle.sandbox.borrow().is_editable())?;
        event.prevent_default();
        Some(Gesture::OpenMenu(Some(self.target(mouse)), Some(self.pixel(mouse))))
    }

    fn point(&self, event: &Event) -> Option<Gesture> {
        let pointer = event.dyn_ref::<PointerEvent>()?;
        let is_hovering = pointer.pointer_type() != "touch" && dom::is_within(event, ".canvas > svg");
        self.hover.replace(is_hovering.then(|| pointer.clone()));
        let mut pointers = self.pointers.borrow_mut();
        let Some(index) = pointers.iter().position(|(id, _)| *id == pointer.pointer_id()) else {
            return self.handle.sandbox.borrow().linking().map(|_| Gesture::PointAt(self.pixel(pointer)));
        };
        let now = self.pixel(pointer);
        let before = std::mem::replace(&mut pointers[index].1, now);
        if let [_, _] = pointers[..] {
            let other = pointers[1 - index].1;
            return Some(Gesture::Pinch([before, other], [now, other]));
        }
        if self.undecided.get().is_none_or(|start| (now.0 - start.0).hypot(now.1 - start.1) > LONG_PRESS.1) {
            self.long_press.set(None);
        }
        let is_ours =
            |start: Pixel| self.handle.sandbox.borrow().takes_swipe((now.0 - start.0, now.1 - start.1));
        self.undecided.get().is_none_or(is_ours).then(|| {
            self.undecided.set(None);
            self.long_press.set(None);
            Gesture::PointAt(now)
        })
    }

    /// The page scrolls with a touch that the canvas has no use for.
    fn keep_from_the_page(&self, event: &Event) -> Option<Gesture> {
        if event.cancelable() && (self.undecided.get().is_none() || self.handle.sandbox.borrow().is_holding())
        {
            event.prevent_default();
        }
        None
    }

    /// A link that is dropped on what floats over the canvas comes to nothing.
    fn release(&self, event: &Event) -> Option<Gesture> {
        self.lift(event).then(|| {
            let is_linking = self.handle.sandbox.borrow().linking().is_some();
            let is_given_up = is_linking && palette_drag::over_the_canvas(event, &self.svg).is_none();
            if is_given_up { Gesture::LetGo } else { Gesture::Release }
        })
    }

    /// Forgets the pointer, and tells whether it had been pressed on the canvas.
    fn lift(&self, event: &Event) -> bool {
        self.long_press.set(None);
        let (id, mut pointers) = (event.dyn_ref().map(PointerEvent::pointer_id), self.pointers.borrow_mut());
        pointers.extract_if(.., |(it, _)| Some(*it) == id).count() > 0
    }

    /// A touchpad's pinch comes as the wheel with Ctrl, and its sideways swipe pans.
    fn wheel(&self, event: &Event) -> Option<Gesture> {
        let wheel = event.dyn_ref::<WheelEvent>()?;
        event.prevent_default();
        let (across, down) = (wheel.delta_x(), wheel.delta_y());
        if across.abs() > down.abs() {
            return Some(Gesture::Pan((-across, 0.0)));
        }
        let per_notch = if wheel.ctrl_key() { 20.0 } else { 120.0 };
        Some(Gesture::Zoom(ZOOM_STEP.powf((-down / per_notch).clamp(-1.0, 1.0)), Some(self.pixel(wheel))))
    }

    fn visit(&self, event: &Event) -> Option<Gesture> {
        let by_keyboard = self.pointers.borrow().is_empty()
            && event.target_dyn_into::<Element>()?.matches(":focus-visible").ok()?;
        let sandbox = self.handle.sandbox.try_borrow().ok()?;
        let visit = node_under(&sandbox, event).map(Gesture::Visit);
        visit.or(note_under(event).map(Gesture::VisitNote)).filter(|_| by_keyboard)
    }

    fn key(&self, event: &Event) -> Option<Gesture> {
        shortcuts::gesture(event.dyn_ref()?, &self.handle.sandbox.borrow())
    }
}
