//! Several nodes at once: the settings that those of each kind share.

use std::collections::HashSet;

use yew::prelude::*;

use super::{consumer, node, producer, settings};
use crate::{
    sim::{NodeId, Part},
    text::{
        Phrase,
        inspector::{self, settings as words},
    },
    ui::{
        form::{Form, stack},
        sandbox::SandboxView,
    },
};

/// Each keystroke tries the edit of them all.
const MOST_OF_A_KIND: usize = 500;

pub fn view(view: &SandboxView, nodes: &[NodeId]) -> Html {
    let (design, language) = (view.workbench.design(), view.language);
    let selected: HashSet<_> = nodes.iter().collect();
    let has = |node: NodeId| selected.contains(&node);
    let producers = design.producers.iter().filter(|it| has(NodeId::Client(it.name.clone())));
    let exchanges = design.exchanges.iter().filter(|it| has(NodeId::Exchange(it.address())));
    let queues = design.queues.iter().filter(|it| has(NodeId::Queue(it.address())));
    let consumers = design.consumers.iter().filter(|it| has(NodeId::Client(it.name.clone())));
    stack([
        node::heading(view, inspector::several(nodes.len())),
        of_a_kind(view, producers.collect(), words::producers, producer::settings),
        of_a_kind(view, exchanges.collect(), words::exchanges, settings::of_exchanges),
        of_a_kind(view, queues.collect(), words::queues, settings::of_queues),
        of_a_kind(view, consumers.collect(), words::consumers, consumer::settings),
        language.fold(
            inspector::selected_nodes(),
            [language.rows(nodes, |node| node::reveal_button(view, node))],
        ),
    ])
}

fn of_a_kind<T: Clone + Into<Part> + 'static>(
    view: &SandboxView,
    specs: Vec<&T>,
    title: fn(usize) -> Phrase,
    settings: fn(&SandboxView, &Form<Vec<T>>) -> Html,
) -> Html {
    let count = specs.len();
    let controls = match count {
        0 => return Html::default(),
        1..=MOST_OF_A_KIND => settings(view, &view.form_of_all(specs.into_iter().cloned().collect())),
        _ => view.language.hint(words::too_many(MOST_OF_A_KIND)),
    };
    node::explained(view, title(count), controls)
}
