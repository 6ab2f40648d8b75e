//! Turns keys into gestures, and lists the shortcuts of each screen that has a canvas.

use yew::prelude::*;

use super::{
    bottom_panel, canvas, charts, console,
    input::{node_under, note_under},
    menu::MENU,
    protocol,
    tools::ZOOM_STEP,
};
use crate::{
    editor::sandbox::{Gesture, Sandbox, Scope, Target},
    picture::point,
    text::{Language, editing, sandbox, shortcuts as words},
    ui::{
        dom,
        keys::{self, Row, Shortcuts},
        workbench::{events, shortcuts as run},
    },
};

/// How far an arrow key moves a node.
const NUDGE: i32 = 20;
const DIAGRAM: &str = ".canvas > svg";

#[derive(Clone)]
enum Key {
    Make(Gesture),
    Delete,
    Edit,
    Find,
    /// The browser does it.
    Browser,
    Menu,
    NewNode,
    LeaveFor(&'static str),
    Select,
    Toggle,
    NextLink,
    Connect,
    Focus,
    Move(i32, i32),
}

const EDITING: Shortcuts<Key> = Shortcuts {
    title: words::editing,
    rows: &[
        (words::edit_selection, &[("F2", Key::Edit)]),
        (editing::cut, &[("Ctrl+X", Key::Browser)]),
        (editing::copy, &[("Ctrl+C", Key::Browser)]),
        (editing::paste, &[("Ctrl+V", Key::Browser)]),
        (sandbox::duplicate, &[("Ctrl+D", Key::Make(Gesture::Duplicate))]),
        (sandbox::delete, &[("Delete", Key::Delete), ("Backspace", Key::Delete)]),
        (sandbox::undo, &[("Ctrl+Z", Key::Make(Gesture::Undo))]),
        (sandbox::redo, &[("Ctrl+Shift+Z", Key::Make(Gesture::Redo)), ("Ctrl+Y", Key::Make(Gesture::Redo))]),
        (words::cancel, &[("Esc", Key::Make(Gesture::Cancel))]),
    ],
};

const CLOSER: Key = Key::Make(Gesture::Zoom(ZOOM_STEP, None));
const ZOOM_IN: Row<Key> = (sandbox::zoom_in, &[("+", CLOSER), ("=", CLOSER)]);
const ZOOM_OUT: Row<Key> = (sandbox::zoom_out, &[("-", Key::Make(Gesture::Zoom(1.0 / ZOOM_STEP, None)))]);
const FIT: Row<Key> = (sandbox::fit, &[("0", Key::Make(Gesture::Fit))]);
const ZOOMING: Shortcuts<Key> = Shortcuts { title: words::looking, rows: &[ZOOM_IN, ZOOM_OUT, FIT] };
const LOOKING: Shortcuts<Key> = Shortcuts {
    title: words::looking,
    rows: &[ZOOM_IN, ZOOM_OUT, FIT, (sandbox::find, &[("/", Key::Find)])],
};

const TAB: Row<Key> = (words::between_nodes, &[("Tab", Key::Browser), ("Shift+Tab", Key::Browser)]);
const LEAVE: Row<Key> = (
    words::leave_diagram,
    &[("Home", Key::LeaveFor(DIAGRAM)), ("End", Key::LeaveFor(".bottom-panel .transport button"))],
);
/// The plain arrows stay with the transport.
const ARROWS: &[(&str, Key)] = &[
    ("Shift+←", Key::Move(-NUDGE, 0)),
    ("Shift+→", Key::Move(NUDGE, 0)),
    ("Shift+↑", Key::Move(0, -NUDGE)),
    ("Shift+↓", Key::Move(0, NUDGE)),
];
const SELECT: &[(&str, Key)] = &[("Enter", Key::Select)];

const DRAWING: Shortcuts<Key> = Shortcuts {
    title: words::in_diagram,
    rows: &[
        TAB,
        LEAVE,
        (words::select, SELECT),
        (words::toggle, &[("Shift+Enter", Key::Toggle)]),
        (words::select_all, &[("Ctrl+A", Key::Make(Gesture::SelectAll))]),
        (words::next_link, &[("L", Key::NextLink)]),
        (words::connect, &[("C", Key::Connect)]),
        (editing::new_node, &[("N", Key::NewNode)]),
        (editing::open_menu, &[("Shift+F10", Key::Menu), ("Menu", Key::Menu)]),
        (words::focus, &[("F", Key::Focus)]),
        (words::nudge, ARROWS),
    ],
};

/// The part of [`DRAWING`] that changes nothing.
const WATCHING: Shortcuts<Key> =
    Shortcuts { title: words::in_diagram, rows: &[TAB, LEAVE, (words::pick, SELECT), (words::pan, ARROWS)] };

fn with_a_pointer(language: Language) -> Html {
    let rows = [
        (editing::drag(), editing::from_palette()),
        (editing::drag(), editing::from_dot()),
        (editing::double_click(), editing::type_or_add()),
        (editing::right_click(), editing::menu_by_touch()),
    ];
    let row = |(how, does)| html! { <><dt>{ language.say(how) }</dt><dd>{ language.say(does) }</dd></> };
    keys::section(editing::with_a_pointer(), rows.into_iter().map(row).collect(), language)
}

fn of_the_tabs(language: Language) -> Html {
    Html::from_iter([
        bottom_panel::SHORTCUTS.list(language),
        bottom_panel::HEIGHT_SHORTCUTS.list(language),
        protocol::SHORTCUTS.list(language),
        super::tables::SHORTCUTS.list(language),
        charts::SHORTCUTS.list(language),
        console::SHORTCUTS.list(language),
    ])
}

pub fn of_the_sandbox(language: Language) -> Html {
    let own = [DRAWING, EDITING, LOOKING].map(|table| table.list(language));
    own.into_iter().chain([with_a_pointer(language), run::lists(language), of_the_tabs(language)]).collect()
}

pub fn of_a_live_run(language: Language) -> Html {
    Html::from_iter([
        run::lists(language),
        WATCHING.list(language),
        LOOKING.list(language),
        of_the_tabs(language),
    ])
}

pub fn of_a_challenge(language: Language) -> Html {
    let own = [DRAWING, EDITING, ZOOMING].map(|table| table.list(language));
    own.into_iter().chain([with_a_pointer(language), run::lists(language)]).collect()
}

pub fn of_a_recording(language: Language) -> Html {
    let run = [run::RECORDING.list(language), events::SHORTCUTS.list(language)];
    run.into_iter().chain([WATCHING.list(language), ZOOMING.list(language)]).collect()
}

pub fn of_an_embedded_run(language: Language) -> Html {
    Html::from_iter([run::EMBEDDED.list(language), WATCHING.list(language), ZOOMING.list(language)])
}

pub fn gesture(event: &KeyboardEvent, sandbox: &Sandbox) -> Option<Gesture> {
    let on_canvas = || DRAWING.action(event).filter(|_| dom::is_within(event, DIAGRAM));
    let key = match EDITING.action(event).or_else(|| LOOKING.action(event)).or_else(on_canvas)? {
        _ if dom::is_within(event, keys::SELF_CONTAINED) => return None,
        // The key may have closed the menu already.
        _ if dom::is_within(event, MENU) => return None,
        Key::Browser => return None,
        // The browser closes an open menu, unless the key is taken from it.
        Key::Make(Gesture::Cancel) if dom::find(":popover-open").is_some() => return None,
        Key::Delete if dom::is_within(event, ".panel, .bottom-panel") => return None,
        key => key,
    };
    event.prevent_default();
    let (focused, selected) = (node_under(sandbox, event), sandbox.selection().nodes());
    let node = focused.clone().or_else(|| selected.first().cloned());
    let note = note_under(event);
    // A link takes no focus, so while one is selected the focus is on one of its nodes.
    let is_on_a_link = sandbox.has_selection() && selected.is_empty() && sandbox.selected_notes().is_empty();
    let target = focused.clone().filter(|_| !is_on_a_link).map(Target::Node).or(note.map(Target::Note));
    let is_selected = focused.as_ref().is_some_and(|it| selected.contains(it));
    Some(match key {
        Key::Menu => Gesture::OpenMenu(target, None),
        Key::NewNode => Gesture::OfferNodes(sandbox.linking().map(|it| it.from.clone()).or(node), None),
        Key::Edit
            if sandbox.is_editable() && (sandbox.subject().is_some() || target.is_some() && !is_selected) =>
        {
            Gesture::StartTyping(target)
        }
        Key::Select if note.is_some_and(|it| sandbox.selected_notes() == [it]) => Gesture::StartTyping(None),
        Key::Select if note.is_some() => Gesture::SelectNote(note?),
        Key::Toggle if note.is_some() => Gesture::ToggleNote(note?),
        Key::Make(gesture) => gesture,
        Key::Delete => Gesture::Delete,
        Key::Edit => return canvas::focus_first_field().or_else(|| dom::focus(".options button")).and(None),
        Key::Find => return dom::focus(".find input").and(None),
        Key::Browser => return None,
        Key::LeaveFor(place) => return dom::focus(place).and(None),
        Key::Select | Key::Toggle if sandbox.linking().is_some() => {
            Gesture::Link(sandbox.linking()?.from.clone(), focused?)
        }
        Key::Select => {
            let node = focused?;
            (selected == [node.clone()]).then(canvas::focus_first_field);
            Gesture::Select(node.into())
        }
        Key::Toggle => Gesture::Toggle(focused?),
        Key::NextLink => Gesture::RevealLink(sandbox.next_link(&node?)?),
        Key::Connect => Gesture::StartLink(node?),
        Key::Focus => Gesture::Focus(node.filter(|it| sandbox.scope() != Scope::Focus(it.clone()))),
        Key::Move(x, y)
            if selected.is_empty() && sandbox.selected_notes().is_empty()
                || sandbox.workbench().is_recording() =>
        {
            Gesture::Pan((f64::from(-3 * x), f64::from(-3 * y)))
        }
        Key::Move(x, y) => Gesture::Nudge(point(x, y)),
    })
}
