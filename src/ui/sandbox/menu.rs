//! The canvas's menus: for what is selected, for the canvas itself, and for the node that is to be made.

use gloo::{events::EventListener, utils::document};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::{Handle, SandboxView, clipboard, tools::addition_icon};
use crate::{
    editor::sandbox::{Addition, Gesture, Menu, MenuKind, Scope, Selection, Subject},
    sim::NodeId,
    text::{Phrase, editing, sandbox, shortcuts},
    ui::{dom, node_card},
};

pub const MENU: &str = ".canvas-menu";

/// The keys are written as the list of shortcuts has them.
fn item(view: &SandboxView, label: Phrase, keys: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button role="menuitem" tabindex="-1" {onclick}>
            { view.say(label) }<span aria-hidden="true">{ keys }</span>
        </button>
    }
}

pub fn view(view: &SandboxView) -> Option<Html> {
    let menu = view.sandbox.menu()?;
    let (name, groups) = match &menu.kind {
        MenuKind::Selection => (editing::selection_menu(), of_the_selection(view, menu)),
        MenuKind::Canvas => (editing::canvas_menu(), of_the_canvas(view, menu)),
        MenuKind::NewNode(from) => {
            (editing::new_node_title(from.as_ref()), vec![additions(view, menu, from.as_ref())])
        }
    };
    let groups = groups.into_iter().filter(|items| !items.is_empty());
    let gesture = view.handle.gesture.clone();
    html! {
        // It is manual, since the release of the right button would dismiss any other popover.
        <div class="canvas-menu" popover="manual" role="menu" aria-label={view.text(name)} onkeydown={move |event| _ = key(&event, &gesture)}>
            for items in groups { <div role="group">{ for items }</div> }
        </div>
    }
    .into()
}

fn additions(view: &SandboxView, menu: &Menu, from: Option<&NodeId>) -> Vec<Html> {
    let source = from.and_then(|from| view.sandbox.graph().node(from)).map(|it| it.kind);
    let addition = |what: Addition| {
        let purpose = source.zip(what.kind()).and_then(|(from, to)| editing::purpose(from, to));
        let create = Gesture::Create { what, at: menu.is_pointed.then_some(menu.at), from: from.cloned() };
        html! {
            <button role="menuitem" tabindex="-1" class={classes!("add", what.kind().map(|kind| kind.name()))} onclick={view.make(create)}>
                { addition_icon(what) }{ view.say(editing::addition(what)) }
                <span>{ purpose.map(|it| view.say(it)) }</span>
            </button>
        }
    };
    Addition::linked_from(source).into_iter().map(addition).collect()
}

fn of_the_canvas(view: &SandboxView, menu: &Menu) -> Vec<Vec<Html>> {
    let make = |label, keys, gesture| item(view, label, keys, view.make(gesture));
    let at = menu.is_pointed.then(|| view.sandbox.viewport().to_pixel(menu.at));
    vec![
        vec![make(editing::add_node(), "N", Gesture::OfferNodes(None, at)), paste(view, menu)],
        vec![
            make(shortcuts::select_all(), "Ctrl+A", Gesture::SelectAll),
            make(sandbox::arrange(), "", Gesture::Arrange),
            make(sandbox::fit(), "0", Gesture::Fit),
        ],
    ]
}

fn paste(view: &SandboxView, menu: &Menu) -> Html {
    let (handle, at) = (view.handle.clone(), menu.is_pointed.then_some(menu.at));
    item(view, editing::paste(), "Ctrl+V", Callback::from(move |_| clipboard::paste(&handle, at)))
}

fn of_the_selection(view: &SandboxView, menu: &Menu) -> Vec<Vec<Html>> {
    let make = |label, keys, gesture| item(view, label, keys, view.make(gesture));
    let is_editable = view.sandbox.why_selection_is_not_editable().is_none();
    let [mut own, mut of_the_run, mut copying, mut last]: [Vec<Html>; 4] = Default::default();
    own.extend(view.sandbox.subject().map(|subject| {
        let label = match subject {
            Subject::Name(_) => editing::rename(),
            Subject::Key(_) => editing::change_key(),
            Subject::Note(_) => editing::edit_text(),
        };
        make(label, "F2", Gesture::StartTyping(None))
    }));
    if let ([node], []) = (view.sandbox.selection().nodes(), view.sandbox.selected_notes()) {
        if is_editable {
            own.push(make(sandbox::connect(), "C", Gesture::StartLink(node.clone())));
            own.push(make(editing::add_linked(), "N", Gesture::OfferNodes(Some(node.clone()), None)));
        }
        if view.sandbox.scope() != Scope::Focus(node.clone()) {
            own.push(make(sandbox::focus(), "F", Gesture::Focus(Some(node.clone()))));
        }
        let actions = node_card::choices(view, node).into_iter();
        of_the_run.extend(actions.map(|(label, command)| make(label, "", Gesture::Run(command))));
    }
    if view.sandbox.can_copy() {
        let copy = |label, keys, gesture: Gesture| {
            let handle = view.handle.clone();
            item(view, label, keys, Callback::from(move |_| clipboard::copy(&handle, gesture.clone())))
        };
        copying.extend([
            copy(editing::cut(), "Ctrl+X", Gesture::Cut),
            copy(editing::copy(), "Ctrl+C", Gesture::Copy),
            paste(view, menu),
            make(sandbox::duplicate(), "Ctrl+D", Gesture::Duplicate),
        ]);
    }
    // Where nothing else can be done, Delete says why.
    if is_editable || matches!(view.sandbox.selection(), Selection::Link(_)) || own.is_empty() {
        last.push(make(sandbox::delete(), "Delete", Gesture::Delete));
    }
    vec![own, of_the_run, copying, last]
}

fn key(event: &KeyboardEvent, gesture: &Callback<Gesture>) -> Option<()> {
    let menu = dom::find(MENU)?;
    let items = dom::find_all(&menu, "button");
    let now = items.iter().position(|item| Some(item) == document().active_element().as_ref()).unwrap_or(0);
    let next = match event.key().as_str() {
        "ArrowDown" => now + 1,
        "ArrowUp" => now + items.len() - 1,
        "Home" => 0,
        "End" => items.len() - 1,
        "Escape" | "Tab" => {
            event.prevent_default();
            gesture.emit(Gesture::CloseMenu);
            return None;
        }
        _ => return None,
    };
    event.prevent_default();
    items[next % items.len()].unchecked_ref::<HtmlElement>().focus().ok()
}

/// Shows a menu that has just been drawn, within the window, with the focus on its first item.
pub fn open(menu: &Menu, canvas: &Element, handle: &Handle) -> Option<()> {
    let element = dom::find(MENU)?;
    element.toggle_popover_with_force(true).ok()?;
    let (frame, (x, y)) =
        (canvas.get_bounding_client_rect(), handle.sandbox.borrow().viewport().to_pixel(menu.at));
    let (x, y) = ((frame.left() + x) as i32, (frame.top() + y) as i32);
    let (width, height) = (element.offset_width(), element.offset_height());
    element
        .style()
        .set_css_text(&format!("--x: {x}px; --y: {y}px; --width: {width}px; --height: {height}px"));
    dom::focus(".canvas-menu button")
}

pub fn listen(handle: &Handle) -> [EventListener; 2] {
    let gesture = handle.gesture.clone();
    let dismiss = dom::listen(&document(), "pointerdown", move |event| {
        if dom::find(MENU).is_some() && !dom::is_within(event, MENU) {
            gesture.emit(Gesture::CloseMenu);
        }
    });
    // The menu key asks for the browser's menu when it comes up, and by then this one has the focus.
    let keep_out = dom::listen(&document(), "contextmenu", |event| {
        dom::is_within(event, MENU).then(|| event.prevent_default());
    });
    [dismiss, keep_out]
}
