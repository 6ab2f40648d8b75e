//! A real program of a live run.

use yew::prelude::*;

use super::node;
use crate::{
    picture::Setting,
    sim::{NodeId, RemoteClient},
    text::{
        Arg, Phrase, common, edit, inspector, node_card as card_words, node_settings::setting,
        programs as words,
    },
    ui::{
        form::{stack, when},
        node_card,
        sandbox::SandboxView,
    },
};

/// Tables lists the rest.
const MOST_CHANNELS: usize = 12;

pub fn view(view: &SandboxView, id: &NodeId, client: &RemoteClient) -> Html {
    stack([
        node::heading(view, inspector::node(words::client(), id.name())),
        node_card::about(view, id),
        view.language.paragraph("", card_words::holding(view.sandbox.simulation(), id)),
        node_card::actions(view, id),
        view.language.subsection(words::connection(), [connection(view, client)]),
        node::links(view, id),
    ])
}

fn connection(view: &SandboxView, client: &RemoteClient) -> Html {
    let (broker, introduction) = (view.sandbox.simulation().broker(), &client.introduction);
    let text = |text: &str| common::verbatim(Arg::plain(text));
    let property = |key| introduction.property(key).unwrap_or_default();
    let heartbeat = client.tuning.map_or(0, |tuning| tuning.heartbeat);
    let mut rows = vec![
        (words::library(), text(format!("{} {}", property("product"), property("version")).trim())),
        (words::platform(), text(property("platform"))),
        (words::address(), text(&introduction.peer)),
        (words::user(), text(&introduction.user)),
        (words::vhost(), text(&client.vhost)),
        (words::heartbeat(), if heartbeat == 0 { words::off() } else { common::in_seconds(heartbeat) }),
    ];
    for number in broker.open_channels(client.connection).take(MOST_CHANNELS) {
        let info = broker.channel_info(client.connection.channel(number)).unwrap_or_default();
        let mut state = words::channel_state(info.consumers, info.unacked);
        let modes = [
            (info.prefetch > 0, edit::prefetch(info.prefetch)),
            (info.confirming, setting(&Setting::Confirms)),
            (info.transactional, setting(&Setting::Transactions)),
        ];
        for (_, mode) in modes.into_iter().filter(|(is_on, _)| *is_on) {
            state = common::with_detail(state, mode);
        }
        rows.push((words::channel(number), state));
    }
    let row = |(name, value): (Phrase, Phrase)| {
        let value = view.text(value);
        when(!value.is_empty(), || html! { <><dt>{ view.say(name) }</dt><dd>{ value }</dd></> })
    };
    html! { <dl>{ stack(rows.into_iter().map(row)) }</dl> }
}
