//! The bar under the tools that says how much of the topology is shown, and changes it.

use yew::prelude::*;

use super::SandboxView;
use crate::{
    editor::sandbox::{Gesture, Scope},
    text::{Phrase, overview, sandbox},
    ui::{
        form::{Choice, named},
        widgets::icon,
    },
};

pub fn view(view: &SandboxView) -> Option<Html> {
    let (scope, graph) = (view.sandbox.scope(), view.sandbox.graph());
    let is_sketched = view.sandbox.window().is_some_and(|window| window.sketch.is_far);
    let hint = if is_sketched { sandbox::from_afar() } else { sandbox::how_to_focus() };
    let to_overview = || Some(back(view, overview::title(), Gesture::ShowOverview));
    let vhosts = || (graph.vhosts.len() > 1).then(|| vhost_choice(view, &scope));
    let (choice, note) = match &scope {
        _ if view.workbench.is_recording() => return None,
        Scope::Focus(node) => {
            (Some(back(view, sandbox::leave_focus(), Gesture::Focus(None))), Some(sandbox::focused_on(node)))
        }
        Scope::Part(hub) => (to_overview(), Some(overview::part_shown(hub))),
        _ if view.sandbox.overview().is_some() => {
            let whole = view.language.button("small", overview::whole(), view.make(Gesture::Fit));
            (Some(vhosts().into_iter().chain([whole]).collect()), Some(overview::why()))
        }
        _ if view.sandbox.needs_an_overview() => {
            (Some(to_overview().into_iter().chain(vhosts()).collect()), Some(hint))
        }
        _ if graph.vhosts.len() > 1 => (vhosts(), is_sketched.then(sandbox::from_afar)),
        _ if graph.is_crowded() => (None, Some(hint)),
        _ => return None,
    };
    Some(html! {
        <div class={classes!("scope", matches!(scope, Scope::Focus(_) | Scope::Part(_)).then_some("focused"))}>
            { choice }
            <p>{ note.map(|note| view.say(note)) }</p>
            <span class="hint">{ view.say(sandbox::nodes_shown(view.sandbox.shown().nodes.len(), graph.nodes.len())) }</span>
        </div>
    })
}

fn back(view: &SandboxView, label: Phrase, gesture: Gesture) -> Html {
    let key = matches!(view.sandbox.scope(), Scope::Focus(_) | Scope::Part(_)).then_some("Esc");
    html! { <button class="small" title={key} onclick={view.make(gesture)}>{ icon::show(icon::BACK) }{ view.say(label) }</button> }
}

fn vhost_choice(view: &SandboxView, scope: &Scope) -> Html {
    let vhosts = view.sandbox.graph().vhosts.clone();
    let chosen = vhosts.iter().position(|vhost| matches!(scope, Scope::Vhost(shown) if shown == vhost));
    let mut options = vec![view.text(sandbox::all_vhosts())];
    options.extend(vhosts.iter().map(named));
    let show =
        move |place: usize| Gesture::ShowVhost(place.checked_sub(1).map(|index| vhosts[index].clone()));
    let choose = view.handle.gesture.reform(show);
    html! { <Choice name={view.text(sandbox::vhost_shown())} {options} chosen={chosen.map_or(0, |index| index + 1)} {choose} /> }
}
