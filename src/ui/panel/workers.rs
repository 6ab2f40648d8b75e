//! Consumers that share a queue: workers, and RPC servers.

use yew::prelude::*;

use crate::{
    editor::{input, recipes},
    sim::{ConsumerSpec, Edit, Limit},
    text::{Phrase, panel},
    ui::workbench::View,
};

const MOST_WORKERS: usize = 5;
const MOST_SERVERS: usize = 4;

pub fn workers(view: &View) -> Html {
    let settings =
        |worker: &ConsumerSpec| vec![work_time(view, worker), prefetch(view, worker), auto_ack(view, worker)];
    view.section(panel::workers(), team(view, &settings, panel::add_worker(), "worker", MOST_WORKERS))
}

pub fn servers(view: &View) -> Html {
    let settings = |server: &ConsumerSpec| vec![work_time(view, server)];
    view.section(panel::servers(), team(view, &settings, panel::add_server(), "server", MOST_SERVERS))
}

fn team(
    view: &View,
    settings: &dyn Fn(&ConsumerSpec) -> Vec<Html>,
    add: Phrase,
    stem: &str,
    most: usize,
) -> Html {
    let scenario = view.workbench.scenario();
    let card = |consumer: &ConsumerSpec| {
        let name = &consumer.name;
        // The last one stays, as the model for those that are added.
        let remove = (scenario.consumers.len() > 1)
            .then(|| view.remove_button(name, vec![Edit::RemoveClient(name.clone())]));
        let buttons = [view.kill_or_reconnect(name)].into_iter().chain(remove).collect();
        view.card(name, buttons, html! { <div class="settings">{ for settings(consumer) }</div> })
    };
    html! {
        <>
            <div class="cards">{ for scenario.consumers.iter().map(card) }</div>
            { view.add_button(add, (scenario.consumers.len(), most), recipes::add_colleague(scenario, stem)) }
        </>
    }
}

fn work_time(view: &View, consumer: &ConsumerSpec) -> Html {
    let name = consumer.name.clone();
    let edit = move |span| Edit::SetWorkTime { consumer: name.clone(), span };
    view.seconds_field(panel::work_time(), Some(&consumer.name), consumer.work_ms, Limit::WorkTime, edit)
}

fn prefetch(view: &View, consumer: &ConsumerSpec) -> Html {
    let name = consumer.name.clone();
    let read = move |text: String| {
        input::prefetch(&text).map(|count| Edit::SetPrefetch { consumers: vec![name.clone()], count })
    };
    view.number_field(panel::prefetch(), Some(&consumer.name), consumer.prefetch.to_string(), read.into())
}

fn auto_ack(view: &View, consumer: &ConsumerSpec) -> Html {
    let toggle = Edit::SetAutoAck { consumer: consumer.name.clone(), on: !consumer.auto_ack };
    view.checkbox(panel::auto_ack(), Some(&consumer.name), consumer.auto_ack, toggle)
}
