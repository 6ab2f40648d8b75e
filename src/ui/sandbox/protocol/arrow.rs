//! One row of the sequence diagram.

use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::wire::Transmission,
    analysis::sequence::Arrow,
    sim::TransitStatus,
    text::{Language, common::clock, protocol},
    ui::widgets::{self, hue},
};

/// The `lane` is the index of its client's lifeline.
#[autoprops]
#[component]
pub fn Row(
    arrow: &Arrow,
    lane: &Option<usize>,
    is_home: bool,
    language: Language,
    open: &Callback<Arrow>,
) -> Html {
    let passage = &arrow.passage;
    let class = classes!(
        "arrow",
        if passage.is_from_client() { "outward" } else { "inward" },
        match passage.progress {
            TransitStatus::OnItsWay => Some("travelling"),
            TransitStatus::Arrived(_) => None,
            TransitStatus::Lost(_) => Some("lost"),
        },
        passage.said.as_ref().is_none_or(|said| said.acknowledgement().is_some()).then_some("trouble"),
    );
    let label = match &passage.said {
        None => html! { <span class="gist">{ language.say(protocol::socket_closes()) }</span> },
        Some(said) => html! {
            <>
                <b class="method" aria-hidden="true">{ said.name() }</b>
                if let Some(content) = said.content() {
                    <span class={classes!("chip", hue(content.id))}>{ content.id.0 }</span>
                }
                <span class="gist">{ gist(said) }</span>
            </>
        },
    };
    let progress = protocol::progress(passage.progress);
    let name = passage.said.as_ref().map(|said| {
        let words = protocol::route(arrow).then(progress.clone());
        format!("{}: {}", said.name(), language.text(words))
    });
    let opened = arrow.clone();
    html! {
        <li aria-current={arrow.is_current.then_some("step")}>
            <button
                {class}
                ~style={format!("--lane:{}", lane.unwrap_or_default())}
                tabindex={widgets::tab_stop(is_home)}
                aria-haspopup={name.is_some().then_some("dialog")}
                aria-disabled={name.is_none().then_some("true")}
                onclick={name.is_some().then(|| open.reform(move |_| opened.clone()))}
            >
                <span class="spoken">{ name.clone() }</span>
                <span class="when">{ language.text(clock(passage.sent.time)) }</span>
                <span class="number">{ language.text(protocol::short_channel(passage.channel.number)) }</span>
                <span class="track">
                    <span class="near-end" />
                    <b class="who">{ arrow.client.as_str() }</b>
                    { label }
                    { progress.map(|words| html! { <i aria-hidden="true">{ language.say(words) }</i> }) }
                    <span class="far-end" />
                </span>
            </button>
        </li>
    }
}

/// The fields that are not zero or empty, as far as a line has room.
fn gist(said: &Transmission) -> String {
    const MOST: usize = 5;
    let fields = said.arguments();
    let worth_telling = fields.iter().filter(|field| {
        let is_set = field.bytes[field.lead..].iter().any(|byte| *byte != 0);
        match said {
            Transmission::ProtocolHeader => false,
            Transmission::Start { .. } | Transmission::StartOk { .. } => {
                ["platform", "product", "version", "mechanism"].contains(&field.name.as_str())
            }
            // A delivery's tag and key say more than its consumer's tag.
            _ if said.content().is_some() && field.name == "consumer_tag" => false,
            _ => is_set && !field.value.is_empty(),
        }
    });
    let told = worth_telling.take(MOST).map(|field| match field.kind {
        "bits" => field.value.clone(),
        _ => format!("{}={}", field.name, super::frames::clipped(&field.value)),
    });
    told.collect::<Vec<_>>().join(" ")
}
