//! The list of parts that takes the place of a picture that is too large to read.

use yew::prelude::*;

use super::SandboxView;
use crate::{
    amqp::Name,
    editor::sandbox::Gesture,
    picture::GraphPart,
    text::{common::visible, overview},
    ui::widgets::span,
};

/// No more virtual hosts than this are listed, and no more parts than this between them.
const MOST_LISTED: (usize, usize) = (100, 300);

pub fn view(view: &SandboxView) -> Option<Html> {
    let (parts, vhosts) = (view.sandbox.overview()?, &view.sandbox.layout().vhosts);
    let each = MOST_LISTED.1 / vhosts.len().clamp(1, MOST_LISTED.0);
    let mut unlisted = parts.len();
    let mut sections = Vec::new();
    for (vhost, _) in vhosts.iter().take(MOST_LISTED.0) {
        let own: Vec<_> = parts.iter().filter(|part| part.vhost == *vhost).collect();
        unlisted -= own.len().min(each);
        sections.push(heading(view, vhost, &own, vhosts.len() > 1));
        sections.extend(own.iter().take(each).map(|part| card(view, part)));
    }
    Some(html! {
        <section class="overview" aria-label={view.text(overview::title())}>
            { Html::from_iter(sections) }
            { (unlisted > 0).then(|| view.language.hint(overview::more_parts(unlisted))) }
        </section>
    })
}

fn heading(view: &SandboxView, vhost: &Name, parts: &[&GraphPart], is_one_of_many: bool) -> Html {
    let counts = std::array::from_fn(|kind| parts.iter().map(|part| part.counts[kind]).sum());
    let name = overview::vhost(vhost);
    let name = if is_one_of_many {
        view.language.button("quiet", name, view.make(Gesture::ShowVhost(Some(vhost.clone()))))
    } else {
        view.say(name)
    };
    html! { <h2>{ name }{ " " }{ span("hint", overview::counts(counts, view.language).into()) }</h2> }
}

fn card(view: &SandboxView, part: &GraphPart) -> Html {
    let has_more = part.counts.iter().sum::<usize>() > part.examples.len() + usize::from(!part.is_the_rest);
    let examples = part.examples.iter().map(|name| visible(name)).chain(has_more.then(|| "…".into()));
    let is_last = view.sandbox.last_part() == Some(&part.hub);
    html! {
        <button
            class={classes!("part", part.is_the_rest.then_some("rest"), is_last.then_some("last"))}
            onclick={view.make(Gesture::ShowPart(part.hub.clone()))}
        >
            { span("name", overview::name(part, view.language).into()) }
            { span("", overview::counts(part.counts, view.language).into()) }
            { span("hint", Vec::from_iter(examples).join(", ").into()) }
        </button>
    }
}
