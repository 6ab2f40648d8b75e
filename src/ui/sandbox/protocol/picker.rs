//! A drop-down list whose choice is always the one that it is given.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Its accessible name.
    pub name: AttrValue,
    pub options: Vec<AttrValue>,
    pub chosen: usize,
    pub choose: Callback<usize>,
}

#[component]
pub fn Picker(Props { name, options, chosen, choose }: &Props) -> Html {
    let list = use_node_ref();
    // An option that the user has touched no longer follows its attribute, and a new list would lose the focus.
    let (shown, index) = (list.clone(), *chosen as i32);
    use_effect(move || _ = shown.cast().inspect(|it: &HtmlSelectElement| it.set_selected_index(index)));
    let onchange = choose.filter_reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().ok()
    });
    html! {
        <select class="picker" ref={list} aria-label={name} onchange={move |event| _ = onchange.emit(event)}>
            for option in options {
                <option>{ option }</option>
            }
        </select>
    }
}
