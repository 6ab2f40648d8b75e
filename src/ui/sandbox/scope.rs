//! The bar under the tools that says how much of the topology is shown, and changes it.

use yew::prelude::*;

use super::SandboxView;
use crate::{
    editor::sandbox::{Gesture, Scope},
    text::sandbox,
    ui::{
        form::{Choice, named},
        widgets::icon,
    },
};

pub fn view(view: &SandboxView) -> Option<Html> {
    let (scope, graph) = (view.sandbox.scope(), view.sandbox.graph());
    let is_sketched = view.sandbox.window().is_some_and(|window| window.sketch.is_far);
    let (choice, note) = match &scope {
        _ if view.workbench.is_recording() => return None,
        Scope::Focus(node) => {
            let back = html! {
                <button class="small" title="Esc" onclick={view.make(Gesture::Focus(None))}>
                    { icon::show(icon::BACK) }{ view.say(sandbox::leave_focus()) }
                </button>
            };
            (Some(back), Some(sandbox::focused_on(node)))
        }
        _ if graph.vhosts.len() > 1 => {
            (Some(vhost_choice(view, &scope)), is_sketched.then(sandbox::from_afar))
        }
        _ if graph.is_crowded() => {
            (None, Some(if is_sketched { sandbox::from_afar() } else { sandbox::how_to_focus() }))
        }
        _ => return None,
    };
    Some(html! {
        <div class={classes!("scope", matches!(scope, Scope::Focus(_)).then_some("focused"))}>
            { choice }
            <p>{ note.map(|note| view.say(note)) }</p>
            <span class="hint">{ view.say(sandbox::nodes_shown(view.sandbox.shown().nodes.len(), graph.nodes.len())) }</span>
        </div>
    })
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
