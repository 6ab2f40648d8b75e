//! A link, with its arrowhead and its binding key.

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::shapes;
use crate::{
    picture::{Label, Link, LinkId},
    text::{Language, lettering::Lettering, picture},
};

/// Draws either the line or the label, since messages pass between the two. `selected` is `None` where nothing can be
/// selected.
#[autoprops]
#[component]
pub fn LinkView(link: &Link, is_label: bool, selected: &Option<bool>, language: Language) -> Html {
    let verdict = link.matched.map(|matched| if matched { "matched" } else { "missed" });
    let label = link.label.as_ref().filter(|_| is_label).map(|(label, _)| {
        html! {
            <g class={classes!("label", (*label == Label::Key("".into())).then_some("empty"))}>
                { shapes::tooltip(language.text(picture::caption(label, &label.users_text().unwrap_or_default()))) }
                { for Lettering::of_link(link, language).words.iter().map(shapes::word) }
            </g>
        }
    });
    let fallback = matches!(link.id, LinkId::DeadLetter(_) | LinkId::Alternate(_)).then_some("fallback");
    html! {
        <g
            class={classes!("link", verdict, fallback, link.broken.then_some("broken"), link.is_later.then_some("later"), (*selected == Some(true)).then_some("selected"))}
            data-link={selected.map(|_| super::link_key(&link.id))}
        >
            if !is_label {
                { selected.map(|_| shapes::path("reach", link.path.svg_data())) }
                { shapes::path("line", link.path.svg_data()) }
                { link.path.arrowhead().map(|outline| shapes::path("head", outline)) }
            }
            { label }
        </g>
    }
}
