//! The picture as SVG.

mod links;
mod moving;
mod nodes;
pub mod shapes;

use std::collections::HashSet;

use web_sys::{Element, MediaQueryList};
use yew::prelude::*;

use super::{dom, node_card, widgets::hue, workbench::View};
use crate::{
    amqp::{Address, MessageId, Name},
    editor::{Command, Snapshot, Workbench, sandbox::Selection},
    picture::{Layout, Link, LinkId, Loss, NARROW, Picture, Rect, Token, fitted, point},
    sim::NodeId,
    text::picture,
};
use links::LinkView;
pub use moving::{Layers, MovingLayer};
use nodes::NodeView;

/// Room around the layout for outlines, focus rings and what falls.
const MARGIN: i32 = 12;
/// Below this scale, in per cent, the words could not be read, so a taller picture scrolls.
const LEAST_SCALE: i32 = 72;

pub fn narrow_screen() -> MediaQueryList {
    let query = gloo::utils::window().match_media(&format!("(width < {NARROW}px)"));
    query.ok().flatten().expect("the query is valid")
}

/// Takes the snapshot in the layout that suits the screen.
pub fn snapshot(workbench: &Workbench) -> Snapshot {
    workbench.snapshot_with(if narrow_screen().matches() { Layout::narrow } else { Layout::wide })
}

pub fn view(view: &View, moving: &Layers) -> Html {
    let picture = &view.snapshot.picture;
    let (width, height) = (picture.bounds.width + 2 * MARGIN, picture.bounds.height + 2 * MARGIN);
    let (vhost, broker) = &picture.vhosts[0];
    // An upright broker has room only for its caption.
    let legend =
        if broker.x == 0 { point(picture.bounds.right(), 48) } else { point(broker.right() - 18, 24) };
    // On the press rather than the click, since a message may have moved on by then.
    let pick =
        view.command.filter_reform(|event: PointerEvent| Some(Command::Pick(Some(message_under(&event)?))));
    let drawn = picture.clone();
    let examine = view.command.reform(move |event: Event| Command::Examine(node_under(&drawn, &event)));
    let (onclick, is_open) = (examine.clone(), view.workbench.examined().is_some());
    let onclick = move |event: MouseEvent| {
        if message_under(&event).is_none() && (is_open || dom::is_within(&event, ".node")) {
            onclick.emit(Event::clone(&event));
        }
    };
    let onkeydown =
        move |event: KeyboardEvent| _ = dom::is_enter(&event).then(|| examine.emit(Event::clone(&event)));
    html! {
        <>
        <div class="frame" ~style={format!("--least-height: {}px", height * LEAST_SCALE / 100)}>
            <svg
                class="picture"
                role="group"
                aria-label={view.text(picture::diagram())}
                viewBox={format!("{} {} {width} {height}", picture.bounds.x - MARGIN, picture.bounds.y - MARGIN)}
                onpointerdown={move |event| { pick.emit(event); }}
                {onclick}
                {onkeydown}
            >
                { vhost_box(view, vhost, *broker) }
                if picture.nodes.iter().any(|node| node.face.shows_a_redelivery()) {
                    { shapes::rect("again", Rect { x: broker.right() - 27, y: broker.bottom() - 16, width: 9, height: 9 }, 5) }
                    { shapes::text("note end", broker.right() - 33, broker.bottom() - 12, view.text(picture::redelivered())) }
                }
                if view.workbench.design().has_callers() {
                    { shapes::text("note end", legend.x, legend.y, view.text(picture::tag_legend())) }
                }
                { links_and_nodes(view, moving, None) }
                <g aria-hidden="true">{ losses(view) }</g>
                <g class="moving" aria-hidden="true" ref={&moving.tokens} />
            </svg>
        </div>
        <>{ node_card::view(view) }</>
        </>
    }
}

fn node_under(picture: &Picture, event: &Event) -> Option<NodeId> {
    let key = dom::closest(event, ".node")?.get_attribute("data-node")?;
    picture.nodes.iter().map(|node| &node.id).find(|id| node_key(id) == key).cloned()
}

/// The `selection` is `None` on a screen where nothing can be selected.
pub fn links_and_nodes(view: &View, moving: &Layers, selection: Option<&Selection>) -> Html {
    let (picture, language) = (&view.snapshot.picture, view.language);
    let selected_nodes = selection.map(|selection| HashSet::<_>::from_iter(selection.nodes()));
    let is_selected = |link: &Link| selection.map(|it| matches!(it, Selection::Link(id) if *id == link.id));
    let mut links: Vec<_> = picture.links.iter().collect();
    if selection.is_some() {
        // On the canvas links may share a trunk, and those that are lit have to lie on top.
        links.sort_by_cached_key(|link| (is_selected(link), link.matched == Some(true)));
    }
    html! {
        <>
            <g class="streams" aria-hidden="true" ref={&moving.streams} />
            <g aria-hidden="true">
                for link in links {
                    <LinkView key={link_key(&link.id)} link={link.clone()} selected={is_selected(link)} {language} />
                }
            </g>
            <g>
                for node in &picture.nodes {
                    <NodeView key={node_key(&node.id)} node={node.clone()} selected={selected_nodes.as_ref().map(|nodes| nodes.contains(&node.id))} {language} />
                }
            </g>
        </>
    }
}

/// A picture that is too tall to fit opens at its middle, where the producer and the exchange are.
/// An upright one has them at its top.
pub fn centre(part: &NodeRef) -> Option<()> {
    let frame = part.cast::<Element>()?.closest(".frame").ok()?.filter(|_| !narrow_screen().matches())?;
    frame.set_scroll_top((frame.scroll_height() - frame.client_height()) / 2);
    Some(())
}

pub fn vhost_box(view: &View, vhost: &Name, rect: Rect) -> Html {
    let caption = fitted(&view.text(picture::broker(vhost)), (rect.width as usize - 24) / 7);
    Html::from_iter([
        shapes::rect("broker", rect, 16),
        shapes::text("note start", rect.x + 18, rect.y + 24, caption.into()),
    ])
}

pub fn message_under(event: &Event) -> Option<MessageId> {
    let token = dom::closest(event, "[data-message]")?;
    Some(MessageId(token.get_attribute("data-message")?.parse().ok()?))
}

pub fn node_key(id: &NodeId) -> String {
    let key =
        |kind: &str, Address { vhost, name }: &Address| format!("{kind} {} {vhost} {name}", vhost.len());
    match id {
        NodeId::Client(name) => format!("client {name}"),
        NodeId::Exchange(address) => key("exchange", address),
        NodeId::Queue(address) => key("queue", address),
    }
}

pub fn link_key(id: &LinkId) -> String {
    format!("{id:?}")
}

pub fn losses(view: &View) -> Html {
    view.snapshot.picture.losses.iter().map(|loss| fallen(view, loss)).collect()
}

fn fallen(view: &View, loss: &Loss) -> Html {
    let more = if loss.more > 0 { format!("+{} ", loss.more) } else { String::new() };
    let reason = format!("{more}{}", view.text(picture::loss(loss.cause)));
    let plate = shapes::plate_for(&reason, loss.at.x, loss.at.y + 13, 22);
    let token = Token { message: loss.message, unacked: false, redelivered: false, withheld: false };
    html! {
        <g key={loss.step} class={classes!("loss", hue(loss.message))}>
            { shapes::rect("plate", plate, 11) }
            { shapes::text("start", plate.x + 32, plate.centre().y, reason.into()) }
            <g class="falling">{ shapes::token(token, plate.x + 15, plate.centre().y, 22) }</g>
        </g>
    }
}
