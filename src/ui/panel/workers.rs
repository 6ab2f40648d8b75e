//! Consumers that share a queue: workers, and RPC servers.

use yew::prelude::*;

use crate::{
    editor::recipes,
    sim::{ConsumerSpec, Limit},
    text::{Phrase, panel},
    ui::{form::Form, workbench::View},
};

type Control = fn(&Form<ConsumerSpec>) -> Html;

struct Team {
    title: Phrase,
    add: Phrase,
    /// What the names of new members begin with.
    stem: &'static str,
    most: usize,
    beside_name: Option<Control>,
    settings: &'static [Control],
    hint: Option<Phrase>,
}

pub fn workers(view: &View) -> Html {
    let (title, add) = (panel::workers(), panel::add_worker());
    let has_auto_ack = view.workbench.design().consumers.iter().any(|worker| worker.auto_ack);
    team(
        view,
        Team {
            title,
            add,
            stem: "worker",
            most: 5,
            beside_name: Some(auto_ack),
            settings: &[work_time, prefetch],
            hint: Some(panel::prefetch_hint().then(has_auto_ack.then(panel::auto_ack_has_no_limit))),
        },
    )
}

pub fn servers(view: &View) -> Html {
    let (title, add) = (panel::servers(), panel::add_server());
    team(
        view,
        Team { title, add, stem: "server", most: 4, beside_name: None, settings: &[work_time], hint: None },
    )
}

fn team(view: &View, Team { title, add, stem, most, beside_name, settings, hint }: Team) -> Html {
    let scenario = view.workbench.design();
    let card = |consumer: &ConsumerSpec| {
        let name = &consumer.name;
        let form = view.compact_form(consumer, Some(name));
        // The last one stays, as the model for those that are added.
        let remove = (scenario.consumers.len() > 1)
            .then(|| view.remove_button(name, recipes::remove_client(scenario, name)));
        let buttons = [beside_name.map(|control| control(&form)), Some(view.kill_or_reconnect(name)), remove];
        let settings = settings.iter().map(|control| control(&form));
        view.card(
            name,
            buttons.into_iter().flatten().collect(),
            html! { <div class="settings">{ for settings }</div> },
        )
    };
    let content = html! {
        <>
            <div class="cards">{ for scenario.consumers.iter().map(card) }</div>
            { hint.map(|hint| html! { <p class="hint">{ view.say(hint) }</p> }) }
            { view.add_button(add, (scenario.consumers.len(), most), recipes::add_colleague(scenario, stem)) }
        </>
    };
    view.section(title, content)
}

fn work_time(consumer: &Form<ConsumerSpec>) -> Html {
    part!(consumer, work_ms).seconds(panel::work_time().into(), Limit::WorkTime)
}

fn prefetch(consumer: &Form<ConsumerSpec>) -> Html {
    part!(consumer, prefetch).prefetch(panel::prefetch().into())
}

fn auto_ack(consumer: &Form<ConsumerSpec>) -> Html {
    part!(consumer, auto_ack).flag(panel::auto_ack())
}
