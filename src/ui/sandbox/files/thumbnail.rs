//! A scenario in small, laid out as the sandbox will open it.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    editor::sandbox::Sandbox,
    picture::{Kind, Rect},
    sim::{Scenario, Timeline},
    ui::stage::shapes,
};

pub fn of(scenario: Scenario) -> Html {
    let sandbox = Sandbox::new(Timeline::new(Rc::new(scenario)));
    let layout = sandbox.layout();
    let links = layout.links.values().map(|link| link.path.svg_data()).collect();
    let nodes = sandbox.shown().nodes.iter().map(|node| shape(node.kind, layout.nodes[&node.id]));
    let Rect { x, y, width, height } = layout.bounds.grown(8, 8);
    html! {
        <svg class="thumbnail" viewBox={format!("{x} {y} {width} {height}")} aria-hidden="true">
            { shapes::path("", links) }
            { for nodes }
        </svg>
    }
}

fn shape(kind: Kind, frame: Rect) -> Html {
    match kind {
        Kind::Producer => shapes::rect("thumbnail-producer", frame, frame.height / 2),
        Kind::Exchange => shapes::hexagon("thumbnail-exchange", frame),
        Kind::Queue => shapes::rect("thumbnail-queue", frame, 10),
        Kind::Consumer => shapes::rect("thumbnail-consumer", frame, 14),
    }
}
