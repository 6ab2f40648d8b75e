//! For one message and any queue: how it got there, or where it was stopped.

use std::rc::Rc;

use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::Address,
    analysis::{
        Topology,
        why::{RoutingHistory, Tried},
    },
    broker::{Routing, Verdict},
    editor::{Journey, sandbox::Sandbox},
    text::{
        Language, Phrase,
        inspector::{stream, why as words},
    },
    ui::{
        form::{Choice, stack, when},
        panel::why::table,
        sandbox::Handle,
    },
};

/// Explains the picked message or, as a preview, the given `routing` or else the Publish form's message.
#[autoprops]
#[component]
pub fn Section(handle: &Handle, is_preview: bool, #[prop_or_default] routing: &Option<Rc<Routing>>) -> Html {
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let workbench = sandbox.workbench();
    let simulation = if is_preview { workbench.with_later_edits() } else { sandbox.simulation() };
    let steps = workbench.journey().filter(|_| !is_preview).map_or(&[][..], Journey::steps);
    // Its decisions are replayed, which is too much to do on every frame.
    let past = use_memo((workbench.journey().map(|it| it.id), steps.last().cloned()), |_| {
        RoutingHistory::of_steps(steps, workbench.timeline())
    });
    let history = if is_preview { Rc::new(preview(&sandbox, routing.clone())) } else { past };

    // It is about the selected queue, until another is chosen here.
    let selected = handle.selected_queues().into_iter().next();
    let choice = use_state(|| None::<(Option<Address>, Address)>);
    let wanted =
        choice.as_ref().filter(|(since, _)| *since == selected).map(|(_, queue)| queue).or(selected.as_ref());

    let queues: Vec<_> = Topology::of(simulation).queues().into_iter().map(|queue| queue.address).collect();
    let history = match history.as_ref() {
        _ if queues.is_empty() => return language.hint(words::no_queues()),
        None => return language.hint(words::not_routed(is_preview)),
        Some(history) => history,
    };
    let (reached, with_vhosts) = (history.reached(), sandbox.graph().vhosts.len() > 1);
    let at_broker = |queue: &Address| queue.sibling(simulation.queue_name(queue));
    let is_reached = |queue: &Address| reached.contains(&&at_broker(queue));
    let chosen = queues.iter().position(|queue| Some(queue) == wanted);
    let chosen = chosen.or(queues.iter().position(is_reached)).unwrap_or(0);
    let uncertain = history.uncertain();
    let label = |queue: &Address| {
        let outcome = (!uncertain.contains(&at_broker(queue))).then(|| is_reached(queue));
        let name = if with_vhosts {
            language.text(words::with_vhost(&queue.name, &queue.vhost)).to_string()
        } else {
            queue.name.to_string()
        };
        AttrValue::from(format!("{} {name}", mark(outcome).1))
    };
    let options: Vec<_> = queues.iter().map(label).collect();
    let why = history.why(&at_broker(&queues[chosen]));
    let headline = words::headline(&why, &queues[chosen].name, is_preview);
    let is_in_stream = is_reached(&queues[chosen]) && simulation.is_stream(&queues[chosen]);
    let choose = move |place: usize| choice.set(Some((selected.clone(), queues[place].clone())));
    html! {
        <div class="why" role="group" aria-label={language.text(words::title())}>
            if !is_preview {
                <h3>{ language.say(words::title()) }</h3>
            }
            <Choice name={language.text(words::queue())} {options} {chosen} {choose} />
            <p>{ language.say(headline) }</p>
            { language.rows(words::reasons(&why).into_iter().zip(why.outcomes()), |((sentence, tried), outcome)| reason(language, outcome, sentence, tried)) }
            { when(is_in_stream, || language.hint(stream::who_reads_it())) }
        </div>
    }
}

fn preview(sandbox: &Sandbox, routing: Option<Rc<Routing>>) -> Option<RoutingHistory> {
    let (publish_form, simulation) =
        (sandbox.workbench().publish_form(), sandbox.workbench().with_later_edits());
    let composed = || simulation.preview(&publish_form.producer, publish_form.draft().ok()?).map(Rc::new);
    Some(RoutingHistory::of_routing(
        routing.or_else(composed).or_else(|| sandbox.workbench().live_preview())?,
        simulation.broker(),
    ))
}

fn reason(language: Language, outcome: Option<bool>, sentence: Phrase, tried: Option<&Tried>) -> Html {
    let details = tried.map(|tried @ Tried { routing, binding }| {
        let is_topic =
            matches!(routing.verdict(binding), Some(Verdict::Topic(_))) && routing.keys().len() == 1;
        let header = |(met, it): (Option<bool>, _)| {
            finding(language, met.map_or(NOT_COMPARED, |_| mark(met)), it, Html::default())
        };
        let headers = words::headers(tried).into_iter().map(header);
        stack([when(is_topic, || table(language, routing, std::slice::from_ref(binding))), stack(headers)])
    });
    finding(language, mark(outcome), sentence, details.unwrap_or_default())
}

fn finding(language: Language, (class, mark): Mark, sentence: Phrase, details: Html) -> Html {
    html! { <div class="finding"><span {class}>{ mark }</span><div><p>{ language.say(sentence) }</p>{ details }</div></div> }
}

/// A class, and a sign.
type Mark = (&'static str, &'static str);

const NOT_COMPARED: Mark = ("hint", "–");

fn mark(outcome: Option<bool>) -> Mark {
    match outcome {
        Some(true) => ("yes", "✓"),
        Some(false) => ("no", "✕"),
        None => ("hint", "?"),
    }
}
