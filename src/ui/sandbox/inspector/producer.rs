//! A producer.

use yew::prelude::*;

use super::{client, draft, node, settings::flags};
use crate::{
    editor::{
        amount,
        inspector::{give_a_message, queue_names},
    },
    picture::Kind,
    sim::{CallSpec, Draft, Limit, ProducerSpec, Rate, Transactions},
    text::{
        inspector::{self, clients, settings as words},
        panel,
    },
    ui::{
        form::{Form, stack, when},
        sandbox::SandboxView,
    },
};

const USUAL_CALLS: CallSpec = CallSpec { reply_queue: None, timeout_ms: 10_000 };

pub fn view(view: &SandboxView, spec: &ProducerSpec) -> Html {
    let (form, language) = (view.form(spec), view.language);
    let draft = view.workbench.publish_form().draft().unwrap_or_default();
    let sending = form.with(spec.clone(), move |producer, new| {
        *producer = new;
        give_a_message(producer, &draft);
    });
    let modes = [Transactions::Off, Transactions::EachBatch, Transactions::ByHand];
    stack([
        client::head(view, Kind::Producer, part!(form, name)),
        node::settings(
            view,
            part!(form, login.vhost),
            [settings(view, &view.form_of_all(vec![spec.clone()]))],
        ),
        node::folds([
            samples(view, part!(form, samples), part!(sending, batch)),
            language.more_options([
                part!(form, transactions).choice(clients::transactions(), modes, |mode| {
                    view.text(clients::transactions_name(*mode))
                }),
                calls(&form),
            ]),
            client::rest(view, &spec.name, part!(form, login)),
        ]),
    ])
}

/// Draws the common settings of one producer, or of several at once.
pub fn settings(view: &SandboxView, specs: &Form<Vec<ProducerSpec>>) -> Html {
    let (draft, vhost) =
        (view.workbench.publish_form().draft().unwrap_or_default(), &specs.value[0].login.vhost);
    let gap = specs.shared(
        |spec| spec.rate.map(|rate| rate.every_ms),
        move |spec, gap| {
            let usual = Rate { every_ms: 0, random: false, batches: None };
            spec.rate = gap.map(|every_ms| Rate { every_ms, ..spec.rate.unwrap_or(usual) });
            give_a_message(spec, &draft);
        },
    );
    let read = |text: &str| (!amount::is_none(text)).then(|| amount::interval(text)).transpose();
    let rates: Vec<_> = specs.value.iter().filter_map(|spec| spec.rate).collect();
    stack([
        when(specs.value.iter().all(|spec| spec.login.vhost == *vhost), || {
            shared!(specs, exchange).exchange(clients::exchange(), vhost)
        }),
        gap.amount(clients::every(), gap.value.map(words::exact_span), Some(words::never()), read),
        when(rates.len() == specs.value.len(), || {
            let rates = specs.with(rates, |specs, new| {
                specs.iter_mut().zip(new).for_each(|(it, rate)| it.rate = Some(rate))
            });
            stack([
                shared!(rates, batches).field(clients::batches()),
                shared!(rates, random).flag(clients::random()),
            ])
        }),
        flags([
            shared!(specs, mandatory).flag(clients::mandatory()),
            shared!(specs, confirms).flag(clients::confirms()),
        ]),
    ])
}

fn samples(view: &SandboxView, samples: Form<Vec<Draft>>, batch: Form<u16>) -> Html {
    let language = view.language;
    language.fold(
        inspector::counted(clients::samples(), samples.value.len()),
        [
            language.hint(clients::samples_help()),
            samples.cards(clients::sample, |sample| {
                let contents =
                    [part!(sample, body).field(panel::body()), draft::properties(&part!(sample, properties))];
                stack([
                    part!(sample, routing_key).field(clients::sample_key()),
                    language.fold(clients::sample_contents(), contents),
                ])
            }),
            samples
                .add_button(clients::add_sample(), view.workbench.publish_form().draft().unwrap_or_default()),
            language.hint(clients::add_sample_help()),
            batch.field(clients::batch()),
        ],
    )
}

pub fn calls(form: &Form<ProducerSpec>) -> Html {
    part!(form, calls).optional(clients::calls(), USUAL_CALLS, |calls| {
        let queues = queue_names(&form.context.scenario, &form.value.login.vhost);
        stack([
            part!(calls, reply_queue).name_or(clients::reply_queue(), clients::direct_reply(), queues),
            part!(calls, timeout_ms).span(clients::timeout(), Limit::Timeout),
        ])
    })
}
