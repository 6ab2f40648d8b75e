//! Producers, exchanges, queues and consumers.

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::shapes::{self, rect};
use crate::{
    picture::{Face, Kind, Node, Point, Rect, footprint},
    sim::{Presence, RemoteRole},
    text::{Language, lettering::Lettering, picture},
};

/// `selected` is `None` where nothing can be selected or linked.
#[autoprops]
#[component]
pub fn NodeView(node: &Node, selected: &Option<bool>, language: Language) -> Html {
    let (kind, state) = match &node.face {
        Face::Producer(face) => ("producer", presence(face.presence)),
        Face::Exchange(_) => ("exchange", None),
        Face::Queue(face) => ("queue", face.lit.then_some("lit")),
        Face::Consumer(face) => ("consumer", presence(face.presence)),
        Face::Absent { .. } => ("absent", None),
    };
    let has_no_role = node.program.is_some_and(|it| it.role == RemoteRole::Unknown);
    let kind = if has_no_role { "client" } else { kind };
    html! {
        <g
            class={classes!("node", kind, state, node.is_later.then_some("later"))}
            role="img"
            tabindex="0"
            aria-label={language.text(picture::label(node))}
            aria-current={(*selected == Some(true)).then_some("true")}
            data-node={super::node_key(&node.id)}
        >
            { shapes::tooltip(language.text(picture::tooltip(node))) }
            { (*selected == Some(true)).then(|| halo(node)) }
            { node.is_marked.then(|| ring(node)) }
            { outline(node, "body", 0) }
            { contents(&Lettering::of_node(node, language), language) }
            { selected.map(|_| port(node.rect)) }
        </g>
    }
}

/// The body is kept apart from what changes inside it, or Yew would remake it and cut off a touch.
fn outline(node: &Node, class: &'static str, margin: i32) -> Html {
    let frame = node.rect.grown(margin, margin);
    match node.face {
        Face::Producer(_) => rect(class, frame, frame.height / 2),
        Face::Exchange(_) => shapes::hexagon(class, frame),
        Face::Consumer(_) => rect(class, frame, 12 + margin),
        Face::Queue(_) | Face::Absent { .. } => rect(class, frame, 8 + margin),
    }
}

fn contents(lettering: &Lettering, language: Language) -> Html {
    let Lettering { words, tokens, boxes, pointers, .. } = lettering;
    let pointer = |[Point { x, y }, name]: &[Point; 2]| {
        shapes::path("pointer", format!("M{x} {}l5 8h-10zm0 8L{} {}", y - 4, name.x, name.y - 1))
    };
    let mut parts: Vec<_> = boxes.iter().map(|(class, it)| rect(class, *it, 6.min(it.height / 2))).collect();
    parts.extend(pointers.iter().map(pointer));
    parts.extend(tokens.iter().map(|(token, face)| shapes::token(token, *face, language)));
    html! { <>{ Html::from_iter(parts) }{ for words.iter().map(shapes::word) }</> }
}

/// That of a queue goes around its name and its settings too.
fn ring(node: &Node) -> Html {
    match node.face {
        Face::Queue(_) => rect("mark", footprint(Kind::Queue, node.rect).grown(6, 0), 12),
        _ => outline(node, "mark", 6),
    }
}

fn halo(node: &Node) -> Html {
    let is_a_queue = matches!(node.face, Face::Queue(_));
    rect(
        "halo",
        if is_a_queue { footprint(Kind::Queue, node.rect).grown(8, 2) } else { node.rect.grown(7, 7) },
        14,
    )
}

/// The handle from which links are drawn.
fn port(frame: Rect) -> Html {
    let around = |size| Rect::around(frame.right_port(0), (size, size));
    html! { <g class="port" data-port="">{ rect("reach", around(26), 13) }{ rect("dot", around(10), 5) }</g> }
}

fn presence(presence: Presence) -> Option<&'static str> {
    match presence {
        Presence::Up(_) => None,
        Presence::Away => Some("away"),
        Presence::Down => Some("down"),
    }
}
