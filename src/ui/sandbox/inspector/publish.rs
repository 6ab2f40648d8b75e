//! The Publish form, which stays at the top whatever is selected.

use std::rc::Rc;

use yew::prelude::*;

use super::{client, draft, why};
use crate::{
    amqp::{Name, NoFields, Request},
    editor::{Command, input},
    sim::{Action, Draft, ProducerSpec, Transactions},
    text::{
        inspector::{self, clients, message},
        panel,
    },
    ui::{
        field::{Change, mistake_note},
        form::{Blocks, Choice, Form, FormContext, Hints, named, stack, text_box, when},
        panel::publish,
        sandbox::SandboxView,
        words::Words,
    },
};

pub fn view(view: &SandboxView) -> Html {
    let producer = view.workbench.design().producer(&view.workbench.publish_form().producer);
    html! {
        <section class="publish">
            <div class="card-head">
                <h2>{ view.say(panel::publish()) }</h2>
                { sender(view) }
            </div>
            { producer.map_or_else(|| view.language.hint(message::no_producer()), |it| form(view, it)) }
        </section>
    }
}

fn sender(view: &SandboxView) -> Html {
    let producers = &view.workbench.design().producers;
    let chosen = producers.iter().position(|it| it.name == view.workbench.publish_form().producer);
    let (Some(chosen), true) = (chosen, producers.len() > 1) else { return Html::default() };
    let options: Vec<_> = producers.iter().map(|it| named(&it.name)).collect();
    let (scenario, command) = (view.workbench.design().clone(), view.command.clone());
    let choose = move |place: usize| {
        let producer = &scenario.producers[place];
        command.emit(Command::SetProducer(producer.name.clone()));
        if !producer.samples.is_empty() {
            command.emit(Command::UseSample(0));
        }
    };
    html! { <Choice name={view.text(panel::sender())} {options} {chosen} {choose} /> }
}

fn form(view: &SandboxView, producer: &ProducerSpec) -> Html {
    let (publish_form, language, name) = (view.workbench.publish_form(), view.language, &producer.name);
    let page = view.page(String::new());
    let properties = Form::new(page.clone(), publish_form.properties.clone(), |new| {
        Change::Command(Command::SetProperties(Box::new(new)))
    });
    let outlook = match &view.snapshot.preview {
        _ if !client::is_up(view, name) => message::is_down(name),
        Some(routing) => panel::preview(routing),
        None => message::would_be_refused(),
    };
    let why = html! { <why::Section handle={view.handle.clone()} is_preview=true /> };
    stack([
        publish::key_row(view),
        when(
            publish_form.draft().is_ok() && view.workbench.may_preview(),
            || html! { <p class="hint preview">{ view.say(outlook) }</p> },
        ),
        when(producer.samples.len() > 1, || publish::samples(view, producer)),
        when(producer.batch > 1, || {
            html! { <div class="buttons">{ language.button(clients::send_batch(producer.batch), view.on(Command::SendBatch)) }</div> }
        }),
        when(producer.transactions == Transactions::ByHand, || transaction(view, name)),
        html! {
            <div class="folds">
                { language.fold(message::contents(), [
                    page.option(panel::body().into(), publish::body_box(view)),
                    draft::properties(&properties),
                    html! { <Burst producer={name.clone()} draft={publish_form.draft().ok()} {page} /> },
                ]) }
                { language.fold(inspector::why::title(), [why]) }
            </div>
        },
    ])
}

fn transaction(view: &SandboxView, client: &Name) -> Html {
    let say =
        |method| view.on(Command::Act(Action::Say { client: client.clone(), method: Box::new(method) }));
    html! {
        <div class="buttons">
            { view.language.button(message::commit(), say(Request::TxCommit(NoFields {}))) }
            { view.language.button(message::rollback(), say(Request::TxRollback(NoFields {}))) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct BurstProps {
    producer: Name,
    draft: Option<Draft>,
    page: Rc<FormContext>,
}

#[component]
fn Burst(BurstProps { producer, draft, page }: &BurstProps) -> Html {
    let (typed, language) = (use_state(|| "10".to_owned()), page.language);
    let count = input::count(&typed);
    let (ready, producer, command) =
        (draft.clone().zip(count.clone().ok()), producer.clone(), page.command.clone());
    let send = Callback::from(move |()| {
        if let Some((draft, count)) = ready.clone() {
            command.emit(Command::Act(Action::Send {
                producer: producer.clone(),
                drafts: vec![draft; count.into()],
            }));
        }
    });
    let text = typed.setter();
    html! {
        <div class="line counted">
            { language.button(message::burst(), send.reform(|_| ())) }
            { text_box(language.text(message::burst_size()), &typed, Hints::default(), Callback::from(move |it| text.set(it)), &send) }
            <span class="hint">{ language.say(message::burst_help()) }</span>
            { mistake_note(count.err().as_ref(), language).unwrap_or_default() }
        </div>
    }
}
