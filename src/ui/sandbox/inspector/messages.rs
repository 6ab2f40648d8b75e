//! The messages in a queue: why each waits, and getting, moving and purging them.

use std::rc::Rc;

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::stream;
use crate::{
    amqp::{Address, Message, Name},
    broker::{Queue, Slot},
    editor::{Command, input, inspector::move_targets},
    sim::{Action, Answer, Event},
    text::{
        Language, Phrase, common,
        inspector::{self, settings, topology},
        moving, picture,
    },
    ui::{
        form::{Choice, Fold, Form, FormContext, named, stack, state_box, when},
        panel::message,
        sandbox::{Handle, SandboxView},
    },
};

pub const MOST_MESSAGES: usize = 20;

pub fn view(view: &SandboxView, address: &Address, queue: &Queue) -> Html {
    let (language, simulation) = (view.language, view.sandbox.simulation());
    let mut offsets = queue.offsets().unwrap_or_default().map(inspector::stream::offset);
    let slot = |slot: Slot| {
        let why = || settings::why_it_waits(&slot, queue, simulation.now(), simulation.broker().profile());
        row(view, slot.message, offsets.next().unwrap_or_else(why))
    };
    let rest = queue.total().saturating_sub(MOST_MESSAGES);
    let counts = picture::queue_counts(queue);
    let context = view.form_context(String::new());
    language.subsection(
        inspector::counted(topology::messages(), counts),
        [
            html! { <div class="held-list">{ stack(queue.slots().take(MOST_MESSAGES).map(slot)) }</div> },
            when(rest > 0, || language.hint(inspector::not_listed(rest))),
            match queue.offsets() {
                Some(offsets) => stream::readers(view, queue, offsets.end),
                None => html! { <Actions key={format!("{address:?}")} queue={address.clone()} {context} handle={view.handle} /> },
            },
            just_got(view, queue),
        ],
    )
}

/// What the latest Get took, for as long as its step is among those listed.
fn just_got(view: &SandboxView, from: &Queue) -> Html {
    let past = view.snapshot.steps.iter().filter(|step| step.number <= view.workbench.timeline().position());
    let latest = past.rev().find_map(|step| match &step.event {
        Event::Got { queue, deliveries, .. } if *queue == from.address => Some(deliveries),
        _ => None,
    });
    let Some(deliveries) = latest else { return Html::default() };
    let shown = deliveries.iter().take(MOST_MESSAGES);
    let rows = shown.map(|got| {
        let key = inspector::verbatim(common::key(&got.message.routing_key));
        row(
            view,
            &got.message,
            if got.redelivered { common::with_detail(key, picture::redelivered()) } else { key },
        )
    });
    view.language.card(inspector::counted(topology::got(), deliveries.len()), Html::default(), rows)
}

/// It opens into this copy's own key and properties, which dead-lettering may have changed.
pub fn row(view: &SandboxView, message: &Rc<Message>, title: Phrase) -> Html {
    html! {
        <div class="held">
            { view.message_chip(message.id, topology::follow(message.id)) }
            <Fold title={view.say(title)}><Contents message={message} language={view.language} /></Fold>
        </div>
    }
}

#[autoprops]
#[component]
fn Contents(message: &Rc<Message>, language: Language) -> Html {
    message::contents(language, message)
}

/// The buttons that open a form under them.
#[derive(Clone, Copy, PartialEq)]
enum Opened {
    Get,
    Move,
}

#[autoprops]
#[component]
fn Actions(queue: &Address, context: &Rc<FormContext>, handle: &Handle) -> Html {
    let (opened, language) = (use_state(|| None), context.language);
    let (typed, answer, target) =
        (use_state(|| "1".to_owned()), use_state(|| Answer::Requeue), use_state(|| None));
    let opener = |which, label| {
        let (is_open, opened) = (*opened == Some(which), opened.setter());
        let onclick = move |_| opened.set((!is_open).then_some(which));
        html! { <button aria-expanded={is_open.to_string()} {onclick}>{ language.say(label) }</button> }
    };
    let purge = Command::Act(Action::Purge(queue.clone()));
    html! {
        <>
            <div class="buttons">
                { opener(Opened::Get, topology::get()) }
                if !handle.sandbox.borrow().workbench().is_live() { { opener(Opened::Move, moving::move_to()) } }
                <button title={language.text(topology::purge_help())} onclick={context.command.reform(move |_| purge.clone())}>
                    { language.say(topology::purge()) }
                </button>
            </div>
            { match *opened {
                Some(Opened::Get) => get_form(queue, &typed, &Form::local(context.clone(), &answer)),
                Some(Opened::Move) => move_form(queue, &target, context, handle),
                None => Html::default(),
            } }
        </>
    }
}

fn get_form(queue: &Address, typed: &UseStateHandle<String>, answer: &Form<Answer>) -> Html {
    let (language, command) = (answer.context.language, answer.context.command.clone());
    let count = input::count(typed);
    let action =
        count.clone().map(|count| Action::Get { queue: queue.clone(), count, answer: *answer.value });
    let get = Callback::from(move |()| action.iter().for_each(|it| command.emit(Command::Act(it.clone()))));
    let label = |answer: &Answer| language.text(topology::after_get(*answer));
    html! {
        <div class="line counted">
            { state_box(language.text(topology::get_count()), typed, &get) }
            { answer.bare_choice(topology::get_answer().into(), Answer::FINAL, label) }
            { language.button("small", topology::get_them(), get.reform(|_| ())) }
            { language.mistake(count.err().as_ref()) }
            { language.paragraph("help", topology::get_help()) }
        </div>
    }
}

fn move_form(
    from: &Address,
    target: &UseStateHandle<Option<Name>>,
    context: &FormContext,
    handle: &Handle,
) -> Html {
    let (sandbox, language) = (handle.sandbox.borrow(), context.language);
    let Some(queue) = sandbox.simulation().queue(from) else {
        return language.hint(moving::nothing_to_move());
    };
    let ready = queue.ready_count();
    let next = queue.slots().find(|slot| !slot.unacked).filter(|_| ready > 0);
    let Some(next) = next else { return language.hint(moving::nothing_to_move()) };
    let targets = move_targets(sandbox.simulation(), queue);
    let chosen = targets.iter().position(|(name, _)| Some(name) == target.as_ref()).unwrap_or(0);
    let Some((to, _)) = targets.get(chosen) else { return language.hint(moving::nowhere_to_move()) };
    let button = |label, count: usize| {
        let action = Command::Act(Action::Move { from: from.clone(), to: to.clone(), count: count as u32 });
        language.button("small", label, context.command.reform(move |_| action.clone()))
    };
    let buttons = stack([
        button(moving::move_one(next.message.id), 1),
        when(ready > 1, || button(moving::move_all(ready), ready)),
    ]);
    let label = |(name, is_origin): &(Name, bool)| {
        if *is_origin { language.text(moving::where_it_died(name)) } else { named(name) }
    };
    let (options, target): (Vec<_>, _) = (targets.iter().map(label).collect(), target.setter());
    let choose = move |place: usize| target.set(Some(targets[place].0.clone()));
    stack([
        html! { <Choice name={language.text(moving::target())} {options} {chosen} {choose} /> },
        html! { <div class="buttons">{ buttons }</div> },
        language.paragraph("help", moving::help()),
    ])
}
