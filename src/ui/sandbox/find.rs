//! Finding a node by its name.

use yew::prelude::*;

use super::HandleProps;
use crate::{editor::sandbox::Gesture, sim::NodeId, text::sandbox, ui::dom};

const LISTED: usize = 8;

#[component]
pub fn Find(HandleProps { handle }: &HandleProps) -> Html {
    let (text, active) = (use_state(String::new), use_state(|| 0));
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let is_open = !text.trim().is_empty();
    let found = if is_open { sandbox.find(&text) } else { Vec::new() };
    let listed: Vec<_> = found.iter().take(LISTED).map(|node| node.id.clone()).collect();

    let choose = Callback::from({
        let (text, gesture) = (text.clone(), handle.gesture.clone());
        move |node: NodeId| {
            text.set(String::new());
            gesture.emit(Gesture::Reveal(node));
        }
    });
    let onkeydown = {
        let (text, active, choose) = (text.clone(), active.clone(), choose.clone());
        move |event: KeyboardEvent| {
            let count = listed.len().max(1);
            match event.key().as_str() {
                _ if dom::is_composing(&event) => return,
                "ArrowDown" => active.set((*active + 1) % count),
                "ArrowUp" => active.set((*active + count - 1) % count),
                "Enter" => listed.get(*active).cloned().into_iter().for_each(|node| choose.emit(node)),
                "Escape" => text.set(String::new()),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let oninput = {
        let (text, active) = (text.clone(), active.clone());
        move |event| {
            text.set(dom::typed_text(&event));
            active.set(0);
        }
    };
    let setter = text.setter();
    html! {
        <div class="find">
            <input
                type="text"
                role="combobox"
                aria-label={language.text(sandbox::find())}
                aria-controls="found"
                aria-expanded={is_open.to_string()}
                aria-activedescendant={(!found.is_empty()).then(|| format!("found-{}", *active))}
                placeholder={language.text(sandbox::find_in_short())}
                spellcheck="false"
                autocapitalize="off"
                value={(*text).clone()}
                {oninput}
                {onkeydown}
                onblur={move |_| setter.set(String::new())}
            />
            // A press here must not take the focus, or the list would close before the click.
            <div class="found" hidden={!is_open} onmousedown={|event: MouseEvent| event.prevent_default()}>
                <ul id="found" role="listbox" aria-label={language.text(sandbox::found())}>
                    for (index, node) in found.iter().take(LISTED).enumerate() {
                        <li
                            id={format!("found-{index}")}
                            role="option"
                            aria-selected={(index == *active).to_string()}
                            onclick={choose.reform({ let id = node.id.clone(); move |_| id.clone() })}
                        >
                            <b class={node.kind.name()}>{ node.id.name().as_str() }</b>
                            <span class="hint">{ language.text(sandbox::kind_in(node, sandbox.graph().vhosts.len() > 1, sandbox.shown().node(&node.id).is_some())) }</span>
                        </li>
                    }
                </ul>
                if found.is_empty() || found.len() > LISTED {
                    { language.hint(sandbox::rest_found(found.len().saturating_sub(LISTED))) }
                }
            </div>
        </div>
    }
}
