//! The routing key and Send, which stand by the narration. The rest of the message opens in the inspector.

use yew::prelude::*;

use super::SandboxView;
use crate::{
    amqp::{NoFields, Request},
    editor::{Command, sandbox::Gesture},
    sim::{Action, Transactions},
    text::{
        inspector::{clients, message},
        panel,
    },
    ui::{
        form::{Choice, named},
        live::send_bar::exchange_choice,
        panel::publish,
        widgets::icon,
    },
};

const ENVELOPE: &str = "M1.5 3.5h13v9h-13zM2 4l6 5 6-5";

pub fn view(view: &SandboxView) -> Html {
    let (more, is_open) = (view.text(message::contents()), view.sandbox.shows_publish_form());
    html! {
        <div class="send-bar">
            { if view.workbench.is_live() { exchange_choice(view) } else { sender(view) } }
            { publish::key_box(view) }
            { view.language.button("", panel::send(), view.on(Command::Send)) }
            <>{ other_ways_to_send(view) }</>
            <button class="quiet square" aria-label={&more} title={more} aria-expanded={is_open.to_string()} onclick={view.make(Gesture::ShowPublishForm(!is_open))}>
                { icon::show(ENVELOPE) }
            </button>
            { view.language.mistake(view.workbench.publish_form().draft().err().as_ref()) }
        </div>
    }
}

/// A producer may send in batches, or in transactions that the user ends.
fn other_ways_to_send(view: &SandboxView) -> Option<Html> {
    let producer = view.workbench.design().producer(&view.workbench.publish_form().producer)?;
    let button = |label, command| view.language.button("", label, view.on(command));
    let say = |method| Command::Act(Action::Say { client: producer.name.clone(), method: Box::new(method) });
    Some(html! {
        <>
            if producer.batch > 1 { { button(clients::send_batch(producer.batch), Command::SendBatch) } }
            if producer.transactions == Transactions::ByHand {
                { button(message::commit(), say(Request::TxCommit(NoFields {}))) }
                { button(message::rollback(), say(Request::TxRollback(NoFields {}))) }
            }
        </>
    })
}

fn sender(view: &SandboxView) -> Html {
    let producers = &view.workbench.design().producers;
    let chosen = producers.iter().position(|it| it.name == view.workbench.publish_form().producer);
    let (Some(chosen), true) = (chosen, producers.len() > 1) else { return Html::default() };
    let options: Vec<_> = producers.iter().map(|producer| named(&producer.name)).collect();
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
