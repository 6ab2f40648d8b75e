//! The picture as SVG.

mod links;
mod moving;
mod nodes;
mod shapes;

pub use moving::MovingLayer;
use web_sys::Element;
use yew::prelude::*;

use super::{widgets::hue, workbench::View};
use crate::{
    amqp::MessageId,
    editor::{
        Command,
        picture::{Loss, Rect, Token},
    },
    sim::NodeId,
    text::picture,
};
use links::LinkView;
use nodes::NodeView;

/// Room around the layout for outlines, focus rings and what falls.
const MARGIN: i32 = 12;
/// In per cent. Any smaller and the words could not be read, so a taller picture scrolls.
const LEAST_SCALE: i32 = 72;

pub fn view(view: &View, moving: NodeRef) -> Html {
    let (picture, language) = (&view.snapshot.picture, view.language);
    let (width, height) = (picture.bounds.width + 2 * MARGIN, picture.bounds.height + 2 * MARGIN);
    let (vhost, broker) = &picture.vhosts[0];
    // On the press rather than the click, since a message may have moved on by then.
    let pick = view.command.filter_reform(|event: PointerEvent| {
        let token = event.target_dyn_into::<Element>()?.closest("[data-message]").ok()??;
        Some(Command::Pick(Some(MessageId(token.get_attribute("data-message")?.parse().ok()?))))
    });
    html! {
        <div class="frame" style={format!("--least-height: {}px", height * LEAST_SCALE / 100)}>
            <svg
                class="picture"
                role="group"
                aria-label={view.text(picture::diagram())}
                viewBox={format!("{0} {0} {width} {height}", -MARGIN)}
                onpointerdown={move |event| { pick.emit(event); }}
            >
                { shapes::rect("broker", *broker, 16) }
                { shapes::text("note start", broker.x + 18, 24, view.text(picture::broker(vhost))) }
                if picture.nodes.iter().any(|node| node.face.shows_a_redelivery()) {
                    { shapes::rect("again", Rect { x: broker.right() - 27, y: broker.bottom() - 16, width: 9, height: 9 }, 5) }
                    { shapes::text("note end", broker.right() - 33, broker.bottom() - 12, view.text(picture::redelivered())) }
                }
                if view.workbench.scenario().has_callers() {
                    { shapes::text("note end", broker.right() - 18, 24, view.text(picture::tag_legend())) }
                }
                <g aria-hidden="true">
                    for link in &picture.links {
                        <LinkView key={format!("{:?}", link.id)} link={link.clone()} {language} />
                    }
                </g>
                <g>
                    for node in &picture.nodes {
                        <NodeView key={node_key(&node.id)} node={node.clone()} {language} />
                    }
                </g>
                <g aria-hidden="true">{ for picture.losses.iter().map(|loss| fallen(view, loss)) }</g>
                <g class="moving" aria-hidden="true" ref={moving} />
            </svg>
        </div>
    }
}

/// A picture that is too tall to fit opens at its middle, where the producer and the exchange are.
pub fn centre(part: &NodeRef) -> Option<()> {
    let frame = part.cast::<Element>()?.closest(".frame").ok()??;
    frame.set_scroll_top((frame.scroll_height() - frame.client_height()) / 2);
    Some(())
}

fn node_key(id: &NodeId) -> String {
    match id {
        NodeId::Client(name) => format!("client {name}"),
        NodeId::Exchange(address) => format!("exchange {}", address.name),
        NodeId::Queue(address) => format!("queue {}", address.name),
    }
}

fn fallen(view: &View, loss: &Loss) -> Html {
    let more = if loss.more > 0 { format!("+{} ", loss.more) } else { String::new() };
    let reason = format!("{more}{}", view.text(picture::loss(loss.cause)));
    let plate = shapes::plate_for(&reason, loss.at.x, loss.at.y + 13, 22);
    let token = Token { message: loss.message, unacked: false, redelivered: false };
    html! {
        <g key={loss.step} class={classes!("loss", hue(loss.message))}>
            { shapes::rect("plate", plate, 11) }
            { shapes::text("start", plate.x + 32, plate.centre().y, reason.into()) }
            <g class="falling">{ shapes::token(token, plate.x + 15, plate.centre().y, 22) }</g>
        </g>
    }
}
