//! The Publish form: all of the next message but its routing key.

use std::rc::Rc;

use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{client, draft, why};
use crate::{
    amqp::{Address, Name},
    editor::{Command, input, sandbox::Gesture},
    sim::{Action, Draft, ProducerSpec},
    text::{
        inspector::{self, message},
        panel,
    },
    ui::{
        field::Change,
        form::{Form, FormContext, stack, state_box, when},
        panel::publish,
        sandbox::SandboxView,
    },
};

pub fn view(view: &SandboxView) -> Html {
    let producer = view.workbench.design().producer(&view.workbench.publish_form().producer);
    html! {
        <section class="publish">
            <div class="card-head">
                <h2>{ view.say(panel::publish()) }</h2>
                { view.language.cross_button(panel::close(), view.make(Gesture::ShowPublishForm(false))) }
            </div>
            { if producer.is_some() || view.workbench.is_live() { form(view, producer) } else { view.language.hint(message::no_producer()) } }
        </section>
    }
}

/// A live run has no producer.
fn form(view: &SandboxView, producer: Option<&ProducerSpec>) -> Html {
    let (publish_form, language) = (view.workbench.publish_form(), view.language);
    let name = &publish_form.producer;
    let context = view.form_context(String::new());
    let properties = Form::new(context.clone(), publish_form.properties.clone(), |new| {
        Change::Command(Command::SetProperties(Box::new(new)))
    });
    let outlook = match &view.snapshot.preview {
        _ if producer.is_some() && !client::is_up(view, name) => message::is_down(name),
        Some(routing) => panel::preview(routing),
        None => message::would_be_refused(),
    };
    let has_outlook = publish_form.draft().is_ok() && view.workbench.may_preview();
    let why = html! { <why::Section handle={view.handle} is_preview=true /> };
    stack([
        when(
            meets_delayed_exchange(
                view,
                &producer.map_or_else(|| publish_form.exchange(), ProducerSpec::target),
            ),
            || draft::delay(&properties),
        ),
        when(has_outlook, || language.paragraph("hint preview", outlook)),
        producer.filter(|it| it.samples.len() > 1).map(|it| publish::samples(view, it)).unwrap_or_default(),
        context.option(panel::body().into(), publish::body_box(view)),
        draft::properties(&properties),
        when(
            producer.is_some(),
            || html! { <Burst producer={name.clone()} draft={publish_form.draft().ok()} context={&context} /> },
        ),
        language.fold(inspector::why::title(), [why]),
    ])
}

fn meets_delayed_exchange(view: &SandboxView, target: &Address) -> bool {
    let target = view.workbench.with_later_edits().broker().exchange(target);
    let hops = view.snapshot.preview.iter().flat_map(|routing| &routing.hops);
    hops.map(|hop| &hop.exchange).chain(target).any(|exchange| exchange.is_delayed)
}

#[autoprops]
#[component]
fn Burst(producer: &Name, draft: &Option<Draft>, context: &Rc<FormContext>) -> Html {
    let (typed, language) = (use_state(|| "10".to_owned()), context.language);
    let count = input::count(&typed);
    let ready = draft.clone().zip(count.clone().ok());
    let (producer, command) = (producer.clone(), context.command.clone());
    let send = Callback::from(move |()| {
        let Some((draft, count)) = ready.clone() else { return };
        let drafts = vec![draft; count.into()];
        command.emit(Command::Act(Action::Send { producer: producer.clone(), drafts }));
    });
    html! {
        <div class="line counted">
            { language.button("small", message::burst(), send.reform(|_| ())) }
            { state_box(language.text(message::burst_size()), &typed, &send) }
            <span class="hint">{ language.say(message::burst_help()) }</span>
            { language.mistake(count.err().as_ref()) }
        </div>
    }
}
