//! What a large picture shows in place of nodes and links that are too many or too small to draw in full.

use std::rc::Rc;

use yew::prelude::*;

use super::SandboxView;
use crate::{
    picture::{Kind, Sketch},
    ui::stage::shapes,
};

#[derive(Properties, PartialEq)]
struct Props {
    sketch: Rc<Sketch>,
}

pub fn shapes(view: &SandboxView) -> Option<Html> {
    view.sandbox.window().map(|window| html! { <Shapes sketch={&window.sketch} /> })
}

pub fn names(view: &SandboxView) -> Option<Html> {
    view.sandbox.window().map(|window| html! { <Names sketch={&window.sketch} /> })
}

#[component]
fn Shapes(Props { sketch }: &Props) -> Html {
    html! {
        <g class="sketch" aria-hidden="true">
            { shapes::path("lines", sketch.links.clone()) }
            { for Kind::ALL.map(|kind| shapes::path(kind.name(), sketch.nodes.get(&kind).cloned().unwrap_or_default())) }
        </g>
    }
}

#[component]
fn Names(Props { sketch }: &Props) -> Html {
    html! {
        <g class="sketch" aria-hidden="true" font-size={sketch.name_size.to_string()}>
            { for sketch.names.iter().map(|(name, at)| shapes::text("", at.x, at.y, name.clone().into())) }
        </g>
    }
}
