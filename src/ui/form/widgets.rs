//! The panel's building blocks that know nothing of scenarios.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::Name,
    editor::input::BadInput,
    text::{Language, Phrase, inspector},
    ui::{dom, widgets::icon},
};

/// A longer list is cut short, with a count of the rest.
const MOST_ROWS: usize = 100;

/// Yew pairs unkeyed children from the end, so a list that grows would hand each row to its neighbour.
pub fn stack(parts: impl IntoIterator<Item = Html>) -> Html {
    parts.into_iter().enumerate().map(|(place, part)| html! { <key={place}>{ part }</> }).collect()
}

pub fn when(shown: bool, content: impl FnOnce() -> Html) -> Html {
    if shown { content() } else { Html::default() }
}

impl Language {
    pub fn add_button(self, label: Phrase, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="small" {onclick}>{ icon::show(icon::PLUS) }{ self.say(label) }</button> }
    }

    pub fn subsection(self, title: Phrase, parts: impl IntoIterator<Item = Html>) -> Html {
        html! { <section aria-label={self.text(title.clone())}><h3>{ self.say(title) }</h3>{ stack(parts) }</section> }
    }

    pub fn fold(self, title: Phrase, parts: impl IntoIterator<Item = Html>) -> Html {
        html! { <Fold title={self.say(title)}>{ stack(parts) }</Fold> }
    }

    pub fn more_options(self, parts: impl IntoIterator<Item = Html>) -> Html {
        self.fold(inspector::more(), parts)
    }

    pub fn card(self, title: Phrase, button: Html, parts: impl IntoIterator<Item = Html>) -> Html {
        html! {
            <div class="card" role="group" aria-label={self.text(title.clone())}>
                <div class="card-head"><b>{ self.say(title) }</b>{ button }</div>
                { stack(parts) }
            </div>
        }
    }

    pub fn rows<T>(self, items: impl IntoIterator<Item = T>, row: impl FnMut(T) -> Html) -> Html {
        let mut items = items.into_iter();
        let shown = stack(items.by_ref().take(MOST_ROWS).map(row));
        let rest = items.count();
        stack([shown, when(rest > 0, || self.hint(inspector::not_listed(rest)))])
    }
}

/// What is folded away is not drawn, and so costs nothing while the run plays.
#[autoprops]
#[component]
pub fn Fold(title: &Html, children: &Html) -> Html {
    let is_open = use_state(|| false);
    let state = is_open.clone();
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        state.set(!*state);
    };
    html! {
        <details class="fold" open={*is_open}>
            <summary {onclick}>{ title.clone() }</summary>
            if *is_open {
                <div>{ children.clone() }</div>
            }
        </details>
    }
}

/// A select that shows `chosen`, even after the user has chosen something that was then refused.
#[autoprops]
#[component]
pub fn Choice(
    name: &AttrValue,
    #[prop_or_default] description: &Option<AttrValue>,
    options: &Vec<AttrValue>,
    chosen: usize,
    choose: &Callback<usize>,
) -> Html {
    let (select, chosen) = (use_node_ref(), chosen as i32);
    let shown = select.clone();
    use_effect(move || {
        let mismatched = shown.cast().filter(|it: &HtmlSelectElement| it.selected_index() != chosen);
        mismatched.inspect(|it| it.set_selected_index(chosen));
    });
    let onchange = choose.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().unwrap_or_default()
    });
    html! {
        <select ref={select} aria-label={name} aria-description={description} {onchange}>
            for (place, option) in options.iter().enumerate() {
                <option key={place}>{ option }</option>
            }
        </select>
    }
}

/// With `None` it is neither ticked nor clear, which only a script can make it.
#[autoprops]
#[component]
pub fn Checkbox(
    name: &Option<AttrValue>,
    description: &Option<AttrValue>,
    checked: Option<bool>,
    onchange: &Callback<Event>,
) -> Html {
    let input = use_node_ref();
    let shown = input.clone();
    use_effect(move || _ = shown.cast().map(|it: HtmlInputElement| it.set_indeterminate(checked.is_none())));
    html! { <input ref={input} type="checkbox" aria-label={name} aria-description={description} checked={checked == Some(true)} {onchange} /> }
}

/// A choice that does nothing until its button is pressed. It needs at least one option.
#[autoprops]
#[component]
pub fn Pick(name: &AttrValue, options: &Vec<AttrValue>, action: &Html, act: &Callback<usize>) -> Html {
    let state = use_state(|| 0);
    let chosen = (*state).min(options.len() - 1);
    html! {
        <div class="line">
            <Choice {name} options={options.clone()} {chosen} choose={move |place| state.set(place)} />
            <button class="small" onclick={act.reform(move |_| chosen)}>{ icon::show(icon::PLUS) }{ action.clone() }</button>
        </div>
    }
}

/// Asks for the name of something new. From the name, `read` makes the callback that adds it.
#[autoprops]
#[component]
pub fn Adder(
    name: &Phrase,
    action: &Phrase,
    read: &Callback<String, Result<Callback<()>, BadInput>>,
    language: Language,
) -> Html {
    let (typed, has_tried) = (use_state(String::new), use_state(|| false));
    let reading = read.emit(typed.to_string());
    let mistake = reading.clone().err().filter(|_| *has_tried || !typed.is_empty());
    let (text, tried) = (typed.clone(), has_tried.clone());
    let add = Callback::from(move |()| {
        tried.set(reading.is_err());
        if let Ok(add) = &reading {
            text.set(String::new());
            add.emit(());
        }
    });
    html! {
        <div class="line">
            { state_box(language.text(name.clone()), &typed, &add) }
            <button class="small" aria-label={language.text(action.clone())} onclick={add.reform(|_| ())}>
                { icon::show(icon::PLUS) }{ language.say(inspector::add()) }
            </button>
            { language.mistake(mistake.as_ref()) }
        </div>
    }
}

#[derive(Default)]
pub struct Hints {
    /// Without one, the box's name is shown.
    pub placeholder: Option<AttrValue>,
    /// The id of a `datalist`.
    pub list: Option<AttrValue>,
}

/// Draws a box for what is typed before a button is pressed. Enter stands for the button.
pub fn text_box(
    name: AttrValue,
    value: &str,
    Hints { placeholder, list }: Hints,
    change: Callback<String>,
    enter: &Callback<()>,
) -> Html {
    let enter = enter.clone();
    html! {
        <input
            type="text"
            aria-label={&name}
            placeholder={placeholder.unwrap_or_else(|| name.clone())}
            {list}
            spellcheck="false"
            autocapitalize="off"
            value={value.to_owned()}
            oninput={change.reform(|event| dom::typed_text(&event))}
            onkeydown={move |event| _ = dom::is_enter(&event).then(|| enter.emit(()))}
        />
    }
}

/// Draws a [`text_box`] whose text a component holds.
pub fn state_box(name: AttrValue, state: &UseStateHandle<String>, enter: &Callback<()>) -> Html {
    let setter = state.setter();
    text_box(name, state, Hints::default(), Callback::from(move |text| setter.set(text)), enter)
}

pub fn named(name: &Name) -> AttrValue {
    AttrValue::Rc(name.clone().into())
}
