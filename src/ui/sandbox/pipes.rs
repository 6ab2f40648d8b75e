//! Connections and their channels on the canvas, and the switch that shows them.

use yew::prelude::*;

use super::Handle;
use crate::{
    analysis::connections::Status,
    editor::sandbox::{Gesture, Sandbox},
    picture::{
        Differences, Rect, columns,
        pipes::{Lane, Pipe},
    },
    text::{Language, pipes as words},
    ui::{preferences, stage::shapes},
};

/// The colours of messages serve, less those that could be taken for the red of what is closed.
const HUES: [&str; 4] = ["hue-3", "hue-7", "hue-5", "hue-4"];

pub fn switch(handle: &Handle) -> Html {
    let checked = handle.sandbox.borrow().shows_connections();
    let onchange = handle.gesture.reform(move |_| {
        preferences::draw_connections(!checked);
        Gesture::ShowConnections(!checked)
    });
    html! { <label class="check"><input type="checkbox" {checked} {onchange} />{ handle.language.say(words::switch()) }</label> }
}

/// It goes under the links and the nodes.
pub fn view(sandbox: &Sandbox, language: Language) -> Option<Html> {
    let all = sandbox.pipes()?;
    let bar = all.bar.map(|bar| {
        let caption = shapes::text("note", bar.centre().x, bar.centre().y, language.text(words::broker()));
        Html::from_iter([shapes::rect("broker", bar, 8), caption])
    });
    let left_out = all
        .left_out
        .map(|(count, at)| shapes::text("note", at.x, at.y, language.text(words::left_out(count))));
    let names: Vec<_> = all.pipes.iter().map(|it| &*it.connection.name).collect();
    let pipes = all
        .pipes
        .iter()
        .zip(Differences::among(&names))
        .map(|(it, differences)| pipe(it, &differences, language));
    Some(html! { <g>{ bar }<>{ for pipes }</>{ left_out }</g> })
}

fn pipe(
    Pipe { connection, body, label, lanes }: &Pipe,
    differences: &Differences,
    language: Language,
) -> Html {
    let hue = HUES[connection.connection.0 as usize % HUES.len()];
    let flange = |y| shapes::rect("flange", Rect { y, height: 6, ..body.grown(3, 0) }, 2);
    let name = differences.shorten(&connection.name, &|shown| columns(shown) <= label.width as usize / 9);
    let middle = label.centre();
    let parts = [
        shapes::rect("bore", *body, 0),
        flange(body.y - 3),
        flange(body.bottom() - 6),
        lanes.iter().map(|it| lane(it, language)).collect(),
        shapes::rect("band", *label, 6),
        shapes::text("kind", middle.x, middle.y - 8, language.text(words::role(connection))),
        shapes::text("title", middle.x, middle.y + 7, name.into()),
    ];
    html! {
        <g class={classes!("conduit", hue, closed(&connection.state))} role="img" aria-label={language.text(words::description(connection))}>
            { for parts }
        </g>
    }
}

fn lane(Lane { channel, path, tag }: &Lane, language: Language) -> Html {
    html! {
        <g class={classes!(closed(&channel.state))}>
            { shapes::path("lead", path.svg_data()) }
            { shapes::rect("number", *tag, 10) }
            { shapes::text("number", tag.centre().x, tag.centre().y, language.text(words::tag(channel))) }
        </g>
    }
}

fn closed(state: &Status) -> Option<&'static str> {
    (*state != Status::Open).then_some("shut")
}
