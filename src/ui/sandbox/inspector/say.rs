//! Has a client send any method that its program does not.

use std::rc::Rc;

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::table::Purpose;
use crate::{
    amqp::{Name, Table, Value},
    broker::{ALTERNATE_EXCHANGE, ArgumentType, MATCH, MATCH_MODES, QueueKind},
    editor::{Command, inspector::method::Method},
    sim::Action,
    text::{
        Arg,
        inspector::{clients, code},
    },
    ui::form::{Form, FormContext, stack},
};

#[autoprops]
#[component]
pub fn Say(client: &Name, vhost: &Name, context: &Rc<FormContext>) -> Html {
    let (state, language) = (use_state(|| Method::blank("queue.declare")), context.language);
    let form = Form::local(context.clone(), &state);
    let names = form.with(state.name, |method, name| *method = Method::blank(name));
    let mut fields: Vec<_> = state.fields.iter().collect();
    fields.sort_by_cached_key(|(_, value)| match value {
        _ if value.as_text().is_some() => 0,
        _ if value.as_int().is_some() => 1,
        Value::Table(_) => 3,
        _ => 2,
    });
    let known = match state.name {
        "queue.declare" => QueueKind::Classic.typed_arguments(context.scenario.rabbitmq.profile()).collect(),
        "exchange.declare" => vec![(ALTERNATE_EXCHANGE, ArgumentType::Exchange)],
        _ => vec![(MATCH, ArgumentType::Word(MATCH_MODES))],
    };
    let purpose = Purpose::arguments(vhost, known);
    let table = part!(form, fields);
    let controls = stack(fields.into_iter().map(|(name, value)| field(&table, name, value, &purpose)));
    let (request, client) = (state.request(), client.clone());
    let send = request.clone().ok().map(|request| {
        context.command.reform(move |_| {
            Command::Act(Action::Say { client: client.clone(), method: Box::new(request.clone()) })
        })
    });
    stack([
        language.hint(clients::method_help()),
        names.choice(clients::method(), Method::names(), |name| (*name).into()),
        html! { <key={state.name}>{ controls }</> },
        language.mistake(request.err().as_ref()),
        html! { <button class="small" onclick={send}>{ language.say(clients::send_it(Arg::plain(state.name))) }</button> },
    ])
}

fn field(fields: &Form<Table>, name: &Name, value: &Value, purpose: &Purpose) -> Html {
    let (label, own) = (code(name), name.clone());
    let form = fields.with(value.clone(), move |table, new| _ = table.insert(own.clone(), new));
    match value {
        Value::Bool(flag) => form.with(*flag, |value, new| *value = Value::Bool(new)).flag(label),
        Value::Int(number) => {
            form.with(number.get() as u32, |value, new| *value = Value::int(new.into())).field(label)
        }
        Value::Table(table) => {
            form.with(table.clone(), |value, new| *value = Value::Table(new)).table(purpose.clone())
        }
        text => {
            let name = Name::clipped(text.as_text().unwrap_or_default());
            form.with(name, |value, new| *value = Value::text(&new)).field(label)
        }
    }
}
