//! Two questions that need no producer: which keys reach a queue, and where a key goes from an exchange.

use std::rc::Rc;

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{table::Purpose, why};
use crate::{
    amqp::{Address, Message, Name, Properties, Table},
    broker::{EntryExchange, EntryExchanges, IncomingRoutes},
    editor::input,
    text::{Language, keys as words},
    ui::{
        form::{Form, FormContext, stack, state_box, when},
        sandbox::{
            Handle, SandboxView,
            long_list::{LongLists, use_long_lists},
        },
    },
};

pub fn reaching(view: &SandboxView, queue: &Address) -> Html {
    let queue = queue.sibling(view.workbench.with_later_edits().queue_name(queue));
    view.language.fold(words::which_keys(), [html! { <KeysReaching {queue} handle={view.handle} /> }])
}

pub fn going(view: &SandboxView, exchange: &Address) -> Html {
    let (exchange, context) = (exchange.clone(), view.form_context(String::new()));
    when(view.workbench.with_later_edits().broker().exchange(&exchange).is_some(), || {
        let answer = html! { <KeyDestinations {exchange} {context} handle={view.handle} /> };
        view.language.fold(words::where_to(), [answer])
    })
}

#[autoprops]
#[component]
fn KeysReaching(queue: &Address, handle: &Handle) -> Html {
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let broker = sandbox.workbench().with_later_edits().broker();
    let lists = use_long_lists(language);
    let answer = use_memo((queue.clone(), broker.topology_version(), lists.clone()), |_| {
        let EntryExchanges { mut by_name, is_cut } = IncomingRoutes::new(broker).entry_exchanges(queue);
        let default = by_name.remove("").map(|it| (Name::default(), it));
        let shown = |entry: &_| entry_exchange(language, &lists, &queue.name, entry);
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
    (exchange, entry): &(Name, EntryExchange),
) -> Html {
    let dead_letters: Vec<_> = words::dead_letters(entry).collect();
    let paragraph = |sentence| language.paragraph("", sentence);
    html! {
        <div>
            <h4>{ language.say(words::entry(exchange, entry)) }</h4>
            { exchange.is_empty().then(|| paragraph(words::by_name(queue))) }
            { lists.view(format!("ways from {exchange}"), &entry.paths, |path| paragraph(words::path(path))) }
            { lists.view(format!("dead letters to {exchange}"), &dead_letters, |sentence| paragraph(sentence.clone())) }
        </div>
    }
}

#[autoprops]
#[component]
fn KeyDestinations(exchange: &Address, context: &Rc<FormContext>, handle: &Handle) -> Html {
    let (typed, headers) = (use_state(String::new), use_state(Table::new));
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let key = input::key(&typed);
    let routing = key.clone().ok().and_then(|routing_key| {
        let properties = Properties { headers: Some(Table::clone(&headers)), ..Properties::default() };
        let message =
            Message { exchange: exchange.name.clone(), routing_key, properties, ..Message::default() };
        sandbox.workbench().with_later_edits().broker().trace(&exchange.vhost, message).map(Rc::new)
    });
    let outcome = routing.as_deref().map(words::outcome).or(key.is_ok().then(words::refused));
    let is_internal = routing.as_ref().is_some_and(|routing| routing.entry().exchange.internal);
    let parts = stack([
        state_box(language.text(words::key_to_try()), &typed, &Callback::noop()),
        language.mistake(key.as_ref().err()),
        language
            .fold(words::try_headers(), [Form::local(context.clone(), &headers).table(Purpose::headers())]),
        when(is_internal, || language.hint(words::internal())),
        html! { <p aria-live="polite">{ outcome.map(|outcome| language.say(outcome)) }</p> },
        when(routing.is_some(), || html! { <why::Section {handle} is_preview=true {routing} /> }),
    ]);
    html! { <div class="about-keys" role="group" aria-label={language.text(words::where_to())}>{ parts }</div> }
}
