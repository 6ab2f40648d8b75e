//! In a live run the user has no producer, and chooses an exchange instead.

use yew::prelude::*;

use crate::{
    amqp::Address,
    editor::Command,
    text::{Arg, inspector::why, live, picture},
    ui::{
        form::{Choice, named},
        sandbox::SandboxView,
    },
};

/// A list of more would be slow to draw at each step.
const MOST_EXCHANGES: usize = 200;

pub fn exchange_choice(view: &SandboxView) -> Html {
    let (broker, current) =
        (view.workbench.with_later_edits().broker(), view.workbench.publish_form().exchange());
    let mut exchanges = Vec::new();
    for exchange in broker.exchanges() {
        let is_of_use = exchange.is_default() || !exchange.is_built_in() || exchange.binding_count() > 0;
        if is_of_use && !exchange.internal && exchanges.len() < MOST_EXCHANGES {
            exchanges.push(exchange.address.clone());
        }
    }
    let chosen = exchanges.iter().position(|it| *it == current).unwrap_or_else(|| {
        exchanges.push(current);
        exchanges.len() - 1
    });
    let has_vhosts = broker.vhost_names().nth(1).is_some();
    let label = |Address { vhost, name }: &Address| {
        let name = if name.is_empty() { view.text(picture::default_name()) } else { named(name) };
        if has_vhosts { view.text(why::with_vhost(Arg::plain(&name), vhost)) } else { name }
    };
    let options: Vec<_> = exchanges.iter().map(label).collect();
    let choose = view.command.reform(move |place: usize| Command::SetExchange(exchanges[place].clone()));
    html! { <Choice name={view.text(live::exchange())} {options} {chosen} {choose} /> }
}
