//! What lies over the picture during a gesture: a link in hand with its targets lit, a rubber band, or
//! the outline of what is being carried.

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{Handle, SandboxView};
use crate::{
    editor::sandbox::{Linking, Menu, MenuKind},
    picture::{Kind, Path, Point, Rect, point},
    sim::NodeId,
    text::editing,
    ui::stage::shapes,
};

/// Of a larger selection, the rest has no outline.
const MOST_OUTLINES: usize = 400;

pub fn view(view: &SandboxView) -> Html {
    html! {
        <>
            { outlines(view) }
            { carried(view) }
            { link_to_menu(view) }
            { view.sandbox.rubber_band().map(|band| shapes::rect("band", band, 2)) }
            { view.sandbox.linking().and_then(|linking| link_in_hand(view, linking)) }
        </>
    }
}

/// Outlines selected nodes that are being carried, or that are too far away to show it themselves.
fn outlines(view: &SandboxView) -> Option<Html> {
    let (sandbox, window) = (view.sandbox, view.sandbox.window()?);
    let by = sandbox.drag_offset().or(window.sketch.is_far.then_some(point(0, 0)))?;
    let rects = sandbox.selection().nodes().iter().filter_map(|node| sandbox.layout().nodes.get(node));
    let notes = sandbox.shown_notes().filter(|(index, ..)| sandbox.selected_notes().contains(index));
    let all = rects.copied().chain(notes.map(|(.., rect)| rect));
    let moved = all.map(|rect| Rect { x: rect.x + by.x, y: rect.y + by.y, ..rect });
    let near = moved.filter(|rect| rect.overlaps(window.detail.bounds)).take(MOST_OUTLINES);
    Some(near.map(|rect| shapes::rect("outline", rect, 8)).collect())
}

/// Shows where a node from the palette would land.
fn carried(view: &SandboxView) -> Option<Html> {
    let (what, rect) = view.sandbox.carried()?;
    let (Point { x, y }, name) = (rect.centre(), view.text(editing::addition(what)));
    let outline = match what.kind() {
        Some(Kind::Exchange) => shapes::hexagon("outline", rect),
        Some(Kind::Producer) => shapes::rect("outline", rect, rect.height / 2),
        Some(Kind::Queue | Kind::Consumer) | None => shapes::rect("outline", rect, 8),
    };
    Some(Html::from_iter([outline, shapes::text("name", x, y, name)]))
}

/// A link that was dropped stays in view while the user chooses what it leads to.
fn link_to_menu(view: &SandboxView) -> Option<Html> {
    let Menu { kind: MenuKind::NewNode(Some(from)), at, is_pointed: true } = view.sandbox.menu()? else {
        return None;
    };
    Some(arrow(view.sandbox.layout().nodes.get(from)?.right_port(0), *at))
}

fn arrow(from: Point, to: Point) -> Html {
    let path = Path::level(&[from, to]);
    let head = path.arrowhead().map(|head| shapes::path("in-hand-head", head));
    [shapes::path("in-hand", path.svg_data())].into_iter().chain(head).collect()
}

fn ring(class: &'static str, id: &NodeId, rect: Rect) -> Html {
    shapes::rect(class, rect.grown(7, if matches!(id, NodeId::Queue(_)) { 26 } else { 7 }), 14)
}

fn link_in_hand(view: &SandboxView, Linking { from, loose_end, to }: &Linking) -> Option<Html> {
    let nodes = &view.sandbox.layout().nodes;
    let mut parts = vec![html! { <Targets from={from.clone()} handle={view.handle} /> }];
    let aimed = to.as_ref().and_then(|to| Some((to, *nodes.get(to)?)));
    parts.extend(aimed.map(|(to, rect)| {
        let is_allowed = matches!(view.sandbox.wire(from, to), Some(Ok(_)));
        ring(if is_allowed { "target aimed" } else { "no-target aimed" }, to, rect)
    }));
    if let Some(end) = aimed.map(|(_, rect)| rect.left_port(0)).or(*loose_end) {
        parts.push(arrow(nodes.get(from)?.right_port(0), end));
    }
    Some(Html::from_iter(parts))
}

/// This is a component so that the links are not tried again whenever the pointer moves.
#[autoprops]
#[component]
fn Targets(from: &NodeId, handle: &Handle) -> Html {
    let sandbox = handle.sandbox.borrow();
    let class = |id| if matches!(sandbox.wire(from, id), Some(Ok(_))) { "target" } else { "no-target" };
    let others = sandbox.drawn().nodes.iter().filter(|(id, _)| *id != from);
    html! { <g>{ for others.map(|(id, rect)| ring(class(id), id, *rect)) }</g> }
}
