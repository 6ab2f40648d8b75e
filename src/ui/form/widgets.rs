//! The panel's building blocks that know nothing of scenarios.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::{
    amqp::Name,
    editor::input::BadInput,
    text::{Language, Phrase, inspector},
    ui::{
        field::mistake_note,
        widgets::{icon, is_enter, typed_text},
        words::Words,
    },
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

pub trait Blocks: Words + Copy {
    fn hint(self, words: Phrase) -> Html {
        html! { <p class="hint">{ self.say(words) }</p> }
    }

    fn button(self, label: Phrase, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="small" {onclick}>{ self.say(label) }</button> }
    }

    fn add_button(self, label: Phrase, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="small" {onclick}>{ icon::show(icon::PLUS) }{ self.say(label) }</button> }
    }

    fn section(self, title: Phrase, parts: impl IntoIterator<Item = Html>) -> Html {
        html! { <section aria-label={self.text(title.clone())}><h3>{ self.say(title) }</h3>{ stack(parts) }</section> }
    }

    fn fold(self, title: Phrase, parts: impl IntoIterator<Item = Html>) -> Html {
        html! { <Fold title={self.say(title)}>{ stack(parts) }</Fold> }
    }

    fn card(self, title: Phrase, button: Html, parts: impl IntoIterator<Item = Html>) -> Html {
        html! {
            <div class="card" role="group" aria-label={self.text(title.clone())}>
                <div class="card-head"><b>{ self.say(title) }</b>{ button }</div>
                { stack(parts) }
            </div>
        }
    }

    fn rows<T>(self, items: impl IntoIterator<Item = T>, row: impl FnMut(T) -> Html) -> Html {
        let mut items = items.into_iter();
        let shown = stack(items.by_ref().take(MOST_ROWS).map(row));
        let rest = items.count();
        stack([shown, when(rest > 0, || self.hint(inspector::not_listed(rest)))])
    }
}

impl Blocks for Language {}

#[derive(Properties, PartialEq)]
pub struct FoldProps {
    pub title: Html,
    pub children: Html,
}

/// What is folded away is not drawn, and so costs nothing while the run plays.
#[component]
pub fn Fold(FoldProps { title, children }: &FoldProps) -> Html {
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

#[derive(Properties, PartialEq)]
pub struct ChoiceProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub description: Option<AttrValue>,
    pub options: Vec<AttrValue>,
    pub chosen: usize,
    pub choose: Callback<usize>,
}

/// A select that shows `chosen`, even after the user has chosen something that was then refused.
#[component]
pub fn Choice(ChoiceProps { name, description, options, chosen, choose }: &ChoiceProps) -> Html {
    let (select, chosen) = (use_node_ref(), *chosen as i32);
    let shown = select.clone();
    use_effect(move || {
        let astray = shown.cast().filter(|it: &HtmlSelectElement| it.selected_index() != chosen);
        astray.inspect(|it| it.set_selected_index(chosen));
    });
    let onchange = choose.filter_reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().ok()
    });
    html! {
        <select ref={select} aria-label={name} aria-description={description} onchange={move |event| _ = onchange.emit(event)}>
            for (place, option) in options.iter().enumerate() {
                <option key={place}>{ option }</option>
            }
        </select>
    }
}

#[derive(Properties, PartialEq)]
pub struct PickProps {
    pub name: AttrValue,
    /// Not empty.
    pub options: Vec<AttrValue>,
    pub action: Html,
    pub act: Callback<usize>,
}

/// A choice that does nothing until its button is pressed.
#[component]
pub fn Pick(PickProps { name, options, action, act }: &PickProps) -> Html {
    let state = use_state(|| 0);
    let chosen = (*state).min(options.len() - 1);
    html! {
        <div class="line">
            <Choice {name} options={options.clone()} {chosen} choose={move |place| state.set(place)} />
            <button class="small" onclick={act.reform(move |_| chosen)}>{ icon::show(icon::PLUS) }{ action.clone() }</button>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct AdderProps {
    pub name: Phrase,
    pub action: Phrase,
    /// Gives what adds a thing of this name.
    pub read: Callback<String, Result<Callback<()>, BadInput>>,
    pub language: Language,
}

/// Asks for the name of something new.
#[component]
pub fn Adder(AdderProps { name, action, read, language }: &AdderProps) -> Html {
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
    let text = typed.clone();
    html! {
        <div class="line">
            { text_box(language.text(name.clone()), &typed, Hints::default(), Callback::from(move |it| text.set(it)), &add) }
            <button class="small" aria-label={language.text(action.clone())} onclick={add.reform(|_| ())}>
                { icon::show(icon::PLUS) }{ language.say(inspector::add()) }
            </button>
            { mistake_note(mistake.as_ref(), *language).unwrap_or_default() }
        </div>
    }
}

#[derive(Default)]
pub struct Hints {
    /// With none, the box's name.
    pub placeholder: Option<AttrValue>,
    /// The id of a `datalist`.
    pub list: Option<AttrValue>,
}

/// For what is typed before a button is pressed. Enter stands for the button.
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
            oninput={change.reform(|event| typed_text(&event))}
            onkeydown={move |event| _ = is_enter(&event).then(|| enter.emit(()))}
        />
    }
}

pub fn named(name: &Name) -> AttrValue {
    AttrValue::Rc(name.clone().into())
}
