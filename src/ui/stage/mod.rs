//! The picture as SVG.

pub mod colours;
mod countdowns;
mod distance;
mod links;
mod moving;
mod nodes;
pub mod scrolling;
pub mod shapes;

use std::collections::HashSet;

use web_sys::MediaQueryList;
use yew::prelude::*;

use super::{dom, node_card, workbench::View};
use crate::{
    amqp::{Address, MessageId},
    editor::{Command, Snapshot, Workbench, sandbox::Selection},
    picture::{Layout, Link, LinkId, Loss, NARROW, Picture, Rect, Token},
    sim::NodeId,
    text::{
        lettering::{Lettering, Word},
        picture,
    },
};
pub use distance::show_at_scale;
use links::LinkView;
pub use moving::{Layers, MovingLayer};
use nodes::NodeView;

/// Room around the layout for outlines, focus rings and what falls.
const MARGIN: i32 = 12;
/// Below this scale, in per cent, the words could not be read, so a taller picture scrolls.
const LEAST_SCALE: i32 = 74;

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
                { vhost_boxes(view) }
                if view.workbench.design().has_callers() {
                    { shapes::word(&Lettering::of_tags(picture, narrow_screen().matches(), view.language)) }
                }
                { links_and_nodes(view, moving, None) }
                <g aria-hidden="true">{ losses(view) }</g>
                <g class="moving" aria-hidden="true" ref={&moving.tokens} />
            </svg>
        </div>
        <>{ colours::legend(view) }</>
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
        links.sort_by_cached_key(|link| match (is_selected(link), link.matched) {
            (Some(true), _) => 2,
            (_, Some(true)) => 1,
            _ => 0,
        });
    }
    let layer = |is_label: bool| {
        html! {
            <g aria-hidden="true">
                for link in links.iter().filter(|link| !is_label || link.label.is_some()) {
                    <LinkView key={link_key(&link.id)} link={Link::clone(link)} {is_label} selected={is_selected(link)} {language} />
                }
            </g>
        }
    };
    html! {
        <>
            <g class="streams" aria-hidden="true" ref={&moving.streams} />
            { layer(false) }
            <g class="moving" aria-hidden="true" ref={&moving.messages} />
            { layer(true) }
            <g>
                for node in &picture.nodes {
                    <NodeView key={node_key(&node.id)} node={node.clone()} selected={selected_nodes.as_ref().map(|nodes| nodes.contains(&node.id))} {language} />
                }
            </g>
            <g class="countdowns" aria-hidden="true" lang={language.tag()} ref={&moving.countdowns} />
        </>
    }
}

pub fn vhost_boxes(view: &View) -> Html {
    let vhosts = &view.snapshot.picture.vhosts;
    let boxes = vhosts.iter().map(|(_, frame)| shapes::rect("broker", *frame, 16));
    let captions = Lettering::of_vhosts(vhosts, view.language).words;
    html! { <>{ for boxes }{ for captions.iter().map(shapes::word) }{ marks_legend(view) }</> }
}

fn marks_legend(view: &View) -> Html {
    let Lettering { words, boxes, .. } = Lettering::of_marks(&view.snapshot.picture, view.language);
    let mut parts: Vec<_> = boxes.iter().map(|(class, it)| shapes::rect(class, *it, it.height / 2)).collect();
    parts.extend(words.iter().map(shapes::word));
    html! { <g class="marks" aria-hidden="true">{ Html::from_iter(parts) }</g> }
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
    let picture = &view.snapshot.picture;
    let aside = picture.aside.map(|(message, room)| {
        shapes::token(
            &Token { message, hue: picture.hue_of(message), ..Token::default() },
            room,
            view.language,
        )
    });
    html! { <><>{ for picture.losses.iter().map(|loss| fallen(view, loss)) }</><g class="aside">{ aside }</g></> }
}

fn fallen(view: &View, loss: &Loss) -> Html {
    let Word { text: reason, rect: plate, .. } = Lettering::of_loss(loss, view.language);
    let token =
        Token { message: loss.message, hue: view.snapshot.picture.hue_of(loss.message), ..Token::default() };
    html! {
        <g key={loss.step} class="loss">
            { shapes::rect("plate", plate, 11) }
            { shapes::text("start", plate.x + 32, plate.centre().y, reason.into()) }
            <g class="falling">{ shapes::token(&token, Rect::centred_on_row(plate.x + 4, plate.centre().y, (22, 22)), view.language) }</g>
        </g>
    }
}
