//! A link, with its arrowhead and its binding key.

use yew::prelude::*;

use super::shapes;
use crate::{
    editor::picture::{Link, LinkId, Path, fitted},
    text::{Language, common::visible, picture},
    ui::words::Words,
};

/// The most columns of a key that a label shows.
const KEY_ROOM: usize = 20;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub link: Link,
    pub language: Language,
}

#[component]
pub fn LinkView(Props { link, language }: &Props) -> Html {
    let (verdict, mark) = match link.matched {
        Some(true) => ("matched", "✓ "),
        Some(false) => ("missed", "✕ "),
        None => ("", ""),
    };
    let implicit = matches!(link.id, LinkId::Implicit(_));
    let label = link.label.as_ref().map(|(key, at)| {
        let shown = if key.is_empty() { picture::empty_key().plain(*language) } else { fitted(&visible(key), KEY_ROOM) };
        // An implicit binding has little room, and no way to miss that would need marking.
        let caption = if implicit { shown } else { format!("{mark}{shown}") };
        html! {
            <g class={classes!("label", key.is_empty().then_some("empty"))}>
                <title>{ key.as_str() }</title>
                { shapes::rect("plate", shapes::plate_for(&caption, at.x, at.y, 0), 12) }
                { shapes::text("key", at.x, at.y, caption.into()) }
                if implicit {
                    { shapes::text("note small", at.x, at.y + 22, language.text(picture::implicit_binding())) }
                }
            </g>
        }
    });
    html! {
        <g class={classes!("link", verdict, link.broken.then_some("broken"))}>
            { shapes::path("line", link.path.outline()) }
            { arrowhead(&link.path) }
            { label }
        </g>
    }
}

fn arrowhead(path: &Path) -> Option<Html> {
    let [from, tip] = path.0.last_chunk()?;
    let back = (from.x - tip.x).signum() * 8;
    Some(shapes::path("head", format!("M{} {}l{back} -4v8z", tip.x, tip.y)))
}
