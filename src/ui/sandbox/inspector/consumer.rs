//! A consumer, and the questions of those that wait for the user.

use yew::prelude::*;

use super::{client, node, stream};
use crate::{
    amqp::Name,
    editor::{Command, inspector::queue_names},
    picture::Kind,
    sim::{Action, Answer, ConsumerSpec, Forward, Limit, RequeueMethod, Rule},
    text::inspector::{
        self, Caption, clients,
        stream::{ConsumerCaptions, consumer_captions},
    },
    ui::{
        form::{Form, Pick, named, stack, when},
        sandbox::SandboxView,
    },
};

pub fn view(view: &SandboxView, spec: &ConsumerSpec) -> Html {
    let (form, language) = (view.form(spec), view.language);
    let captions = captions(view, spec);
    stack([
        client::head(view, Kind::Consumer, part!(form, name)),
        node::settings(
            view,
            part!(form, login.vhost),
            [settings(view, &view.form_of_all(vec![spec.clone()])), stream::start(view, &form)],
        ),
        queues(view, &form),
        node::folds([
            rules(&part!(form, rules)),
            language
                .fold(clients::publishing(), [part!(form, replies).flag(clients::replies()), forward(&form)]),
            language.more_options([
                part!(form, priority).field(captions.priority),
                part!(form, exclusive).flag(clients::exclusive()),
                part!(form, global_prefetch).flag(clients::global()),
                part!(form, blocks_connection).flag(clients::blocks()),
                part!(form, consumer_timeout_ms).optional(clients::own_timeout(), 60_000, |timeout| {
                    timeout.span(clients::time_to_answer(), Limit::ConsumerTimeout)
                }),
                part!(form, connected).flag(clients::connected()),
            ]),
            client::rest(view, &spec.name, part!(form, login)),
        ]),
    ])
}

/// Draws the common settings of one consumer, or of several at once.
pub fn settings(view: &SandboxView, specs: &Form<Vec<ConsumerSpec>>) -> Html {
    stack([
        shared!(specs, work_ms).span(clients::work(), Limit::WorkTime),
        answer(&shared!(specs, answer), captions(view, &specs.value[0]).answer),
        when(specs.value.iter().any(ConsumerSpec::may_requeue), || {
            shared!(specs, requeues_with)
                .choice(clients::requeues_with(), RequeueMethod::ALL, |it| it.name().into())
        }),
        subscription(view, specs),
    ])
}

fn captions(view: &SandboxView, spec: &ConsumerSpec) -> ConsumerCaptions {
    consumer_captions(view.workbench.with_later_edits().reads_a_stream(spec))
}

pub fn subscription(view: &SandboxView, specs: &Form<Vec<ConsumerSpec>>) -> Html {
    let captions = captions(view, &specs.value[0]);
    stack([
        shared!(specs, prefetch).prefetch(captions.prefetch),
        shared!(specs, auto_ack).flag(captions.auto_ack),
    ])
}

pub fn forward(form: &Form<ConsumerSpec>) -> Html {
    let vhost = &form.value.login.vhost;
    // With the default exchange and the same key, a message would often come straight back.
    let usual = Forward { exchange: "amq.topic".into(), routing_key: None };
    part!(form, forward).optional(clients::forward(), usual, |to| {
        stack([
            part!(to, exchange).exchange(clients::exchange(), vhost),
            part!(to, routing_key)
                .optional(clients::changes_key(), Name::default(), |key| key.field(clients::forward_key())),
        ])
    })
}

fn answer(form: &Form<Answer>, caption: Caption) -> Html {
    form.choice(caption, Answer::ALL, |it| form.context.language.text(clients::answer_name(*it)))
}

fn queues(view: &SandboxView, form: &Form<ConsumerSpec>) -> Html {
    let (read, language) = (part!(form, queues), view.language);
    let rows = language.rows(read.value.iter().enumerate(), |(place, queue)| {
        let remove = read.on(move |queues, _| _ = queues.remove(place));
        html! { <div class="line"><b>{ queue.as_str() }</b>{ view.language.cross_button(clients::unsubscribe(queue), remove) }</div> }
    });
    let mut others = queue_names(&form.context.scenario, &form.value.login.vhost);
    others.retain(|queue| !read.value.contains(queue));
    let options: Vec<_> = others.iter().map(named).collect();
    let act = read.on(move |queues, place: usize| queues.push(others[place].clone()));
    language.subsection(clients::queues(), [
        rows,
        when(read.value.is_empty(), || language.hint(clients::no_queue())),
        when(!options.is_empty(), || {
            html! { <Pick name={view.text(clients::queue_to_read())} {options} action={view.say(clients::subscribe())} {act} /> }
        }),
    ])
}

fn rules(rules: &Form<Vec<Rule>>) -> Html {
    let language = rules.context.language;
    let cards = rules.cards(clients::rule, |rule| {
        stack([
            answer(&part!(rule, answer), clients::rule_answer().into()),
            part!(rule, key).field(clients::rule_key()),
            part!(rule, percent).field(clients::rule_percent()),
            part!(rule, attempts).field(clients::rule_attempts()),
        ])
    });
    let add = rules.add_button(clients::add_rule(), Rule { answer: Answer::Reject, ..Rule::default() });
    let title = inspector::counted(clients::rules(), rules.value.len());
    language.fold(title, [language.hint(clients::rules_help()), cards, add])
}

/// The questions are shown whatever is selected, since the run goes no further without an answer.
pub fn questions(view: &SandboxView) -> Option<Html> {
    let asking = view.workbench.design().consumers.iter().filter_map(|spec| {
        let client = view.workbench.with_later_edits().client(&spec.name).filter(|it| it.is_asking)?;
        Some((&spec.name, client.current_job()?.message.id))
    });
    asking.clone().next()?;
    let questions = view.language.rows(asking, |(name, message)| {
        let button = |answer| {
            let action = Action::Answer { consumer: name.clone(), answer };
            view.language.button("small", clients::answer_name(answer), view.on(Command::Act(action)))
        };
        let question = clients::asks(name, message);
        html! {
            <div class="question" role="group" aria-label={view.text(question.clone())}>
                <p>{ view.say(question) }</p>
                <div class="buttons">{ for Answer::FINAL.map(button) }</div>
            </div>
        }
    });
    Some(questions)
}
