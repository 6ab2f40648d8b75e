//! Producers, exchanges, queues and consumers.

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::shapes::{self, rect, text, token};
use crate::{
    picture::{
        ConsumerFace, EXCHANGE_SLANT, ExchangeFace, Face, Node, ProducerFace, QueueFace, Rect, and_more,
        columns, fitted, in_two_lines,
    },
    sim::Presence,
    text::{Language, common::visible, picture},
};

const TOKEN: i32 = 28;
const TOKEN_PITCH: i32 = 33;
/// How many jobs that wait at a consumer are drawn.
const WAITING_SHOWN: usize = 2;

/// `selected` is `None` where nothing can be selected or linked.
#[autoprops]
#[component]
pub fn NodeView(node: &Node, selected: &Option<bool>, language: Language) -> Html {
    let full_name =
        if node.name.is_empty() { picture::default_name().plain(language) } else { node.name.to_string() };
    let name = AttrValue::from(fitted(&full_name, (node.rect.width as usize - 16) / 8));
    let frame = node.rect;
    let (kind, state, drawing) = match &node.face {
        Face::Producer(face) => ("producer", presence(face.presence), producer(frame, name, face, language)),
        Face::Exchange(face) => ("exchange", None, exchange(frame, &full_name, face, language)),
        Face::Queue(face) => ("queue", face.lit.then_some("lit"), queue(frame, name, face, language)),
        Face::Consumer(face) => ("consumer", presence(face.presence), consumer(frame, name, face, language)),
        Face::Absent { with_owner } => ("absent", None, absent(node, name, *with_owner, language)),
    };
    let tag = node.face.is_blocked().then(picture::blocked).or(node.caveat.map(picture::caveat));
    let tag = node.is_later.then(picture::added_later).or(tag);
    html! {
        <g
            class={classes!("node", kind, state, node.is_later.then_some("later"))}
            role="img"
            tabindex="0"
            aria-label={language.text(picture::label(node))}
            aria-current={(*selected == Some(true)).then_some("true")}
            data-node={super::node_key(&node.id)}
        >
            <title>{ full_name }</title>
            { (*selected == Some(true)).then(|| halo(node)) }
            { body(node) }
            { drawing }
            { tag.map(|tag| caveat(node, language.text(tag))) }
            { selected.map(|_| port(node.rect)) }
        </g>
    }
}

/// The body is kept apart from what changes inside it, or Yew would remake it and cut off a touch.
fn body(node: &Node) -> Html {
    let (frame, half) = (node.rect, node.rect.height / 2);
    match node.face {
        Face::Producer(_) => rect("body", frame, half),
        Face::Exchange(_) => {
            let (slant, side) = (EXCHANGE_SLANT, frame.width - 2 * EXCHANGE_SLANT);
            let (x, y) = (frame.x, frame.centre().y);
            shapes::path(
                "body",
                format!("M{x} {y}l{slant} -{half}h{side}l{slant} {half}l-{slant} {half}h-{side}z"),
            )
        }
        Face::Consumer(_) => rect("body", frame, 14),
        Face::Queue(_) | Face::Absent { .. } => rect("body", frame, 8),
    }
}

/// The tag lies on the top of an exchange or a client, or a queue's lower edge, clear of names and counts.
fn caveat(node: &Node, words: AttrValue) -> Html {
    let y = match node.face {
        Face::Queue(_) => node.rect.bottom() - 4,
        Face::Consumer(_) | Face::Producer(_) => node.rect.y - 1,
        _ => node.rect.y + 4,
    };
    let (x, width) = (node.rect.centre().x, columns(&words) as i32 * 11 / 2 + 14);
    html! { <g class="caveat">{ rect("", Rect::centred_on_row(x - width / 2, y, (width, 16)), 8) }{ text("", x, y, words) }</g> }
}

fn halo(node: &Node) -> Html {
    rect("halo", node.rect.grown(8, if matches!(node.face, Face::Queue(_)) { 26 } else { 8 }), 14)
}

/// The handle from which links are drawn.
fn port(frame: Rect) -> Html {
    let around = |size| Rect::around(frame.right_port(0), (size, size));
    html! { <g class="port" data-port="">{ rect("reach", around(26), 13) }{ rect("dot", around(10), 5) }</g> }
}

/// A name that the broker made up is gone with its queue.
fn absent(node: &Node, name: AttrValue, with_owner: bool, language: Language) -> Html {
    let (centre, note) = (node.rect.centre(), language.text(picture::absent(with_owner)));
    let gap = if with_owner { 0 } else { 9 };
    html! {
        <>
            if !with_owner {
                { text("name", centre.x, centre.y - gap, name) }
            }
            { text("note", centre.x, centre.y + gap, note) }
        </>
    }
}

fn presence(presence: Presence) -> Option<&'static str> {
    match presence {
        Presence::Up(_) => None,
        Presence::Away => Some("away"),
        Presence::Down => Some("down"),
    }
}

fn producer(frame: Rect, name: AttrValue, face: &ProducerFace, language: Language) -> Html {
    let centre = frame.centre();
    Html::from_iter([
        text("name", centre.x, centre.y - 9, name),
        text("note", centre.x, centre.y + 10, language.text(picture::producer_status(face))),
    ])
}

fn exchange(frame: Rect, name: &str, face: &ExchangeFace, language: Language) -> Html {
    let (centre, mut parts) = (frame.centre(), Vec::new());
    let mut line = |class, down, words: &str, room| {
        parts.push(text(class, centre.x, centre.y + down, fitted(words, room).into()))
    };
    let type_name = &language.text(picture::short_type(face));
    match in_two_lines(name, 12) {
        _ if columns(name) <= 14 => {
            line(if columns(name) <= 12 { "name" } else { "name small" }, -8, name, 14);
            line(if columns(type_name) <= 14 { "note" } else { "note small" }, 11, type_name, 15);
        }
        (first, second) => {
            line("name small", -14, first, 14);
            line("name small", 1, second, 14);
            line("note small", 19, type_name, 15);
        }
    }
    if face.delayed > 0 {
        let count = language.text(picture::delayed_count(face.delayed));
        parts.push(rect("tag", shapes::plate_for(&count, centre.x, frame.bottom() + 2, 0), 6));
        parts.push(text("key tagged", centre.x, frame.bottom() + 2, count));
    }
    if let Some(key) = &face.key {
        let shown =
            if key.is_empty() { picture::empty_key().plain(language) } else { fitted(&visible(key), 23) };
        parts.push(rect("tag", shapes::plate_for(&shown, centre.x, frame.y - 22, 0), 6));
        parts.push(text("key tagged", centre.x, frame.y - 22, shown.into()));
    }
    Html::from_iter(parts)
}

/// The head is on the right, and what does not fit is counted on the left.
fn queue(frame: Rect, name: AttrValue, face: &QueueFace, language: Language) -> Html {
    let room = ((frame.width - 10) / TOKEN_PITCH) as usize;
    let withheld = face.delayed + face.held_letters;
    let held = face.ready + face.unacked + withheld;
    let shown = if held > room { room - 1 } else { held };
    let slot = |index: usize| frame.right() - 8 - TOKEN / 2 - index as i32 * TOKEN_PITCH;
    let row = frame.centre().y;
    let counts = language.text(picture::queue_counts(face.ready, face.unacked, withheld));
    let mut parts = vec![
        text("name start", frame.x + 2, frame.y - 13, name),
        text("note start", frame.x + 2, frame.bottom() + 14, counts),
    ];
    parts.extend(face.tokens.iter().zip(0..shown).map(|(held, index)| token(*held, slot(index), row, TOKEN)));
    parts.extend((held > shown).then(|| text("note", slot(shown), row, and_more(held - shown).into())));
    Html::from_iter(parts)
}

/// Where a consumer's job shows how far it has got.
pub fn progress_bar(consumer: Rect) -> Rect {
    Rect { x: consumer.x + 40, y: consumer.bottom() - 20, width: 44, height: 6 }
}

fn consumer(frame: Rect, name: AttrValue, face: &ConsumerFace, language: Language) -> Html {
    let (left, bar) = (frame.x + 12, progress_bar(frame));
    let row = bar.centre().y;
    let mut parts = vec![
        text("name start", left, frame.y + 16, name),
        text("note start", left, frame.y + 34, language.text(picture::consumer_setting(face))),
        text("note end", frame.right() - 10, frame.y + 34, language.text(picture::received(face.received))),
    ];
    let Some((job, waiting)) = face.tokens.split_first() else {
        let status = picture::consumer_status(face);
        parts.push(text("note start status", left, row, language.text(status)));
        return Html::from_iter(parts);
    };
    let slot = |index: usize| bar.right() + 17 + index as i32 * 21;
    let halt = if face.asking { Some("?") } else { face.paused.then_some("‖") };
    let progress =
        halt.map_or_else(|| rect("track", bar, 3), |mark| text("name", bar.centre().x, row, mark.into()));
    parts.extend([token(*job, left + 11, row, 22), progress]);
    parts.extend(waiting.iter().zip(0..WAITING_SHOWN).map(|(job, index)| token(*job, slot(index), row, 19)));
    if face.held > WAITING_SHOWN + 1 {
        parts.push(text("note end", frame.right() - 8, row, and_more(face.held - WAITING_SHOWN - 1).into()));
    }
    Html::from_iter(parts)
}
