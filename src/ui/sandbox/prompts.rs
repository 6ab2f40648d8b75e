//! What the canvas says and asks: what a link would do, why not, and what to do with a selection.

use web_sys::HtmlDialogElement;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{Handle, SandboxView, touch};
use crate::{
    course::links,
    editor::sandbox::{Gesture, GestureRefusal, NoLink, Proposal, Scope, Selection},
    picture::Kind,
    sim::NodeId,
    text::{Phrase, common, inspector::topology, sandbox, shortcuts},
};

/// With no more nodes than this, there is nothing that a focus would spare the eye.
const FEW: usize = 4;

pub fn view(view: &SandboxView) -> Html {
    html! {
        <>
            if !view.workbench.is_recording() {
                // It lies over the tools, so that it takes no room from the picture while a link is in hand.
                <div class={classes!("linking-prompt", view.sandbox.linking().map(|_| "shown"))}>
                    <div aria-live="polite">{ guidance(view) }{ selected_link(view) }</div>
                    if view.sandbox.linking().is_some() {
                        <button class="small" title="Esc" onclick={view.make(Gesture::Cancel)}>{ view.say(sandbox::cancel()) }</button>
                    }
                </div>
                <div class="prompts">
                    <div role="alert">{ refusal(view) }</div>
                    <div aria-live="polite">{ how_to_link(view) }</div>
                </div>
            }
            if let Some(proposal) = view.sandbox.proposal() {
                <Consent proposal={proposal.clone()} handle={view.handle} />
            }
        </>
    }
}

fn refusal(view: &SandboxView) -> Option<Html> {
    let refusal = view.sandbox.refusal()?;
    let lesson = match refusal {
        GestureRefusal::BrokerRefuses(step) => links::about_event(&step.event),
        GestureRefusal::NoLink(NoLink::AcrossVhosts(_)) => Some("virtual-hosts"),
        GestureRefusal::NoLink(NoLink::DefaultExchange) => Some("default-exchange"),
        _ => None,
    };
    Some(html! {
        <div class="prompt refusal">
            <p>{ view.say(sandbox::refusal(refusal)) }{ " " }{ lesson.map(|id| view.language.lesson_link(id)) }</p>
            { view.language.cross_button(sandbox::dismiss(), view.make(Gesture::Cancel)) }
        </div>
    })
}

fn how_to_link(view: &SandboxView) -> Option<Html> {
    let graph = view.sandbox.graph();
    let is_stuck = !view.workbench.is_live()
        && graph.nodes.len() > 1
        && graph.edges.is_empty()
        && view.sandbox.refusal().is_none();
    is_stuck.then(|| view.language.paragraph("prompt hint", sandbox::how_to_link()))
}

fn guidance(view: &SandboxView) -> Option<Html> {
    let linking = view.sandbox.linking()?;
    let from = &linking.from;
    let (class, words) = match linking.to.as_ref().and_then(|to| Some((to, view.sandbox.wire(from, to)?))) {
        None => ("", sandbox::choose_target(from)),
        Some((to, Ok(wire))) => ("allowed", sandbox::meaning(wire.meaning, from, to)),
        Some((_, Err(why))) => ("refusal", sandbox::no_link(&why)),
    };
    Some(html! { <p {class}>{ view.say(words) }</p> })
}

/// A link takes no focus, so a screen reader has to be told of it.
fn selected_link(view: &SandboxView) -> Option<Html> {
    let Selection::Link(link) = view.sandbox.selection() else { return None };
    let [from, to] = view.sandbox.graph().ends(link)?.map(|end| common::exchange(end.id.name()));
    let sentence = view.text(shortcuts::link_selected(topology::link(link, from, to)));
    Some(html! { <p class="spoken">{ sentence }</p> })
}

/// They stand at the foot of the inspector.
pub fn actions(view: &SandboxView) -> Option<Html> {
    let button = |name: Phrase, keys: &'static str, gesture| {
        // Keyed, or the Focus that has just been pressed would turn into another.
        html! { <button key={keys} class="quiet small" title={keys} onclick={view.make(gesture)}>{ view.say(name) }</button> }
    };
    let delete = button(sandbox::delete(), "Delete", Gesture::Delete);
    let duplicate = button(sandbox::duplicate(), "Ctrl+D", Gesture::Duplicate);
    let buttons = match (view.sandbox.selection(), view.sandbox.selection().nodes()) {
        _ if view.workbench.is_live() || view.sandbox.why_selection_is_not_editable().is_some() => {
            return None;
        }
        (Selection::Link(_), _) => vec![delete],
        (_, []) => return None,
        (_, [node]) => {
            // The default exchange cannot be bound, and has no key to offer a producer.
            let takes_clients = !matches!(node, NodeId::Client(_)) && !node.name().is_empty();
            let attach = |kind| {
                let label = view.text(sandbox::attach(kind));
                let onclick = view.make(Gesture::Attach(kind, node.clone()));
                html! { <button key={kind as u8} class="quiet small" title={view.text(sandbox::about_attach(kind, node))} {onclick}>{ label }</button> }
            };
            let is_focused = view.sandbox.scope() == Scope::Focus(node.clone());
            let offers_focus = !is_focused && view.sandbox.graph().nodes.len() > FEW;
            let mut buttons = Vec::from_iter(
                offers_focus.then(|| button(sandbox::focus(), "F", Gesture::Focus(Some(node.clone())))),
            );
            buttons.push(button(sandbox::connect(), "C", Gesture::StartLink(node.clone())));
            buttons
                .extend([Kind::Producer, Kind::Consumer].into_iter().filter(|_| takes_clients).map(attach));
            buttons.extend([duplicate, delete]);
            buttons
        }
        _ => vec![duplicate, delete],
    };
    Some(html! {
        <div class="selection-actions" role="group" aria-label={view.text(sandbox::selection())}>
            <>{ for buttons }</>{ touch::select_several(view) }
        </div>
    })
}

#[autoprops]
#[component]
fn Consent(proposal: &Proposal, handle: &Handle) -> Html {
    let (dialog, language) = (use_node_ref(), handle.language);
    // A moment later, or the Enter that made the edit would also press the dialog's first button.
    use_effect_with(dialog.clone(), |dialog| {
        let dialog = dialog.cast::<HtmlDialogElement>();
        let opening = gloo::timers::callback::Timeout::new(0, move || _ = dialog.map(|it| it.show_modal()));
        move || drop(opening)
    });
    // It is closed rather than just removed, so that the browser gives the focus back.
    let answer = |gesture: Gesture| {
        let dialog = dialog.clone();
        handle.gesture.reform(move |_: MouseEvent| {
            dialog.cast().inspect(|it: &HtmlDialogElement| it.close());
            gesture.clone()
        })
    };
    let [question, consequence, yes] = sandbox::consent(proposal);
    html! {
        <dialog class="consent" ref={&dialog} aria-labelledby="consent-title" oncancel={handle.gesture.reform(|_| Gesture::Cancel)}>
            <h2 id="consent-title">{ language.say(question) }</h2>
            <p>{ language.say(consequence) }</p>
            <div class="buttons">
                { language.button("primary", yes, answer(Gesture::Confirm)) }
                { language.button("", sandbox::cancel(), answer(Gesture::Cancel)) }
            </div>
        </dialog>
    }
}
