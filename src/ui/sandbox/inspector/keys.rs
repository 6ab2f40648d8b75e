//! Two questions that need no producer: which keys reach a queue, and where a key goes from an exchange.

use std::rc::Rc;

use yew::prelude::*;

use super::{table::Purpose, why};
use crate::{
    amqp::{Address, Message, Name, Properties, Table},
    broker::{EntryExchange, EntryExchanges, IncomingRoutes},
    editor::input,
    text::{Language, keys as words},
    ui::{
        field::mistake_note,
        form::{Blocks, Form, FormContext, Hints, stack, text_box, when},
        sandbox::{
            Handle, SandboxView,
            long_list::{LongLists, use_long_lists},
        },
        words::Words,
    },
};

pub fn reaching(view: &SandboxView, queue: &Address) -> Html {
    let queue = queue.sibling(view.workbench.with_later_edits().queue_name(queue));
    view.language.fold(words::which_keys(), [html! { <KeysReaching {queue} handle={view.handle.clone()} /> }])
}

pub fn going(view: &SandboxView, exchange: &Address) -> Html {
    let (exchange, page) = (exchange.clone(), view.page(String::new()));
    when(view.workbench.with_later_edits().broker().exchange(&exchange).is_some(), || {
        view.language.fold(
            words::where_to(),
            [html! { <KeyDestinations {exchange} {page} handle={view.handle.clone()} /> }],
        )
    })
}

#[derive(Properties, PartialEq)]
struct KeysReachingProps {
    queue: Address,
    handle: Handle,
}

#[component]
fn KeysReaching(KeysReachingProps { queue, handle }: &KeysReachingProps) -> Html {
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let broker = sandbox.workbench().with_later_edits().broker();
    let lists = use_long_lists(language);
    let answer = use_memo((queue.clone(), broker.topology_version(), lists.clone()), |_| {
        let EntryExchanges { mut by_name, is_cut } = IncomingRoutes::new(broker).entry_exchanges(queue);
        let default = by_name.remove_entry(&Name::default());
        let shown =
            |(name, it): &(Name, EntryExchange)| entry_exchange(language, &lists, &queue.name, name, it);
        stack([
            lists.view("exchanges".into(), &Vec::from_iter(by_name), shown),
            stack(default.iter().map(shown)),
            when(is_cut, || language.hint(words::cut_short())),
        ])
    });
    html! { <div class="about-keys" role="group" aria-label={language.text(words::which_keys())}>{ Html::clone(&answer) }</div> }
}

fn entry_exchange(
    language: Language,
    lists: &LongLists,
    queue: &Name,
    exchange: &Name,
    entry_exchange: &EntryExchange,
) -> Html {
    let dead_letters: Vec<_> = words::dead_letters(entry_exchange).collect();
    let paragraph = |sentence| html! { <p>{ language.say(sentence) }</p> };
    html! {
        <div>
            <h4>{ language.say(words::entry(exchange, entry_exchange)) }</h4>
            { exchange.is_empty().then(|| paragraph(words::by_name(queue))) }
            { lists.view(format!("ways from {exchange}"), &entry_exchange.paths, |path| paragraph(words::path(path))) }
            { lists.view(format!("dead letters to {exchange}"), &dead_letters, |it| paragraph(it.clone())) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct KeyDestinationsProps {
    exchange: Address,
    page: Rc<FormContext>,
    handle: Handle,
}

#[component]
fn KeyDestinations(KeyDestinationsProps { exchange, page, handle }: &KeyDestinationsProps) -> Html {
    let (typed, headers, language) = (use_state(String::new), use_state(Table::new), handle.language);
    let key = input::key(&typed);
    let routing = key.clone().ok().and_then(|routing_key| {
        let properties = Properties { headers: Some(Table::clone(&headers)), ..Properties::default() };
        let message =
            Message { exchange: exchange.name.clone(), routing_key, properties, ..Message::default() };
        handle
            .sandbox
            .borrow()
            .workbench()
            .with_later_edits()
            .broker()
            .trace(&exchange.vhost, message)
            .map(Rc::new)
    });
    let outcome = routing.as_deref().map(words::outcome).or(key.is_ok().then(words::refused));
    let (text, is_internal) =
        (typed.setter(), routing.as_ref().is_some_and(|it| it.entry().exchange.internal));
    let parts = stack([
        text_box(
            language.text(words::key_to_try()),
            &typed,
            Hints::default(),
            Callback::from(move |it| text.set(it)),
            &Callback::noop(),
        ),
        mistake_note(key.as_ref().err(), language).unwrap_or_default(),
        language.fold(words::try_headers(), [Form::local(page.clone(), &headers).table(Purpose::headers())]),
        when(is_internal, || language.hint(words::internal())),
        html! { <p aria-live="polite">{ outcome.map(|it| language.say(it)) }</p> },
        when(
            routing.is_some(),
            || html! { <why::Section handle={handle.clone()} is_preview=true {routing} /> },
        ),
    ]);
    html! { <div class="about-keys" role="group" aria-label={language.text(words::where_to())}>{ parts }</div> }
}
