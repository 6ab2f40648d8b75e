//! What lies over the picture during a gesture: a link in hand with its targets lit, or a rubber band.

use yew::prelude::*;

use super::Desk;
use crate::{
    editor::{picture::Path, sandbox::Linking},
    sim::NodeId,
    ui::stage::shapes,
};

pub fn view(desk: &Desk) -> Html {
    let band = desk.sandbox.rubber_band().map(|band| shapes::rect("band", band, 2));
    band.or_else(|| link_in_hand(desk, desk.sandbox.linking()?)).unwrap_or_default()
}

fn link_in_hand(desk: &Desk, Linking { from, loose_end, to }: &Linking) -> Option<Html> {
    let (sandbox, nodes) = (desk.sandbox, &desk.sandbox.layout().nodes);
    let visible =
        nodes.iter().filter(|(id, rect)| *id != from && sandbox.viewport().visible().overlaps(**rect));
    let mut parts: Vec<_> = visible
        .map(|(id, rect)| {
            let class = match (sandbox.wire(from, id), Some(id) == to.as_ref()) {
                (Some(Ok(_)), true) => "target aimed",
                (Some(Ok(_)), false) => "target",
                (_, true) => "no-target aimed",
                (_, false) => "no-target",
            };
            shapes::rect(class, rect.grown(7, if matches!(id, NodeId::Queue(_)) { 26 } else { 7 }), 14)
        })
        .collect();
    let aimed = to.as_ref().and_then(|to| nodes.get(to)).map(|rect| rect.left_port(0));
    if let Some(end) = aimed.or(*loose_end) {
        let path = Path::level(&[nodes.get(from)?.right_port(0), end]);
        parts.push(shapes::path("in-hand", path.outline()));
        parts.extend(path.arrowhead().map(|head| shapes::path("in-hand-head", head)));
    }
    Some(Html::from_iter(parts))
}
