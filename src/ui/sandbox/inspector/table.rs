//! The typed editor for headers, arguments and the definitions of policies.

use std::{cell::Cell, rc::Rc};

use strum::IntoEnumIterator;
use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::{Name, Table, Value},
    broker::{ArgumentType, DELAY},
    editor::{
        input,
        inspector::{ValueKind, exchange_names, put_argument},
    },
    text::{
        Arg, Phrase,
        inspector::{self, Caption, arguments},
        panel,
    },
    ui::{
        dom,
        field::FieldOptions,
        form::{Choice, Form, Hints, named, stack, text_box, when},
        sandbox::SandboxView,
    },
};

/// What a table is for.
#[derive(Clone, PartialEq)]
pub struct Purpose {
    /// Its title, the name of the box for a new entry, and that of the button.
    words: [Phrase; 3],
    /// The entries that RabbitMQ acts on.
    known: Vec<(&'static str, ValueKind, Option<ArgumentType>)>,
    vhost: Name,
}

impl Purpose {
    pub fn arguments(vhost: &Name, known: impl IntoIterator<Item = (&'static str, ArgumentType)>) -> Self {
        Self {
            words: [arguments::arguments(), arguments::argument_name(), arguments::add_argument()],
            known: known.into_iter().map(|(name, takes)| (name, takes.into(), Some(takes))).collect(),
            vhost: vhost.clone(),
        }
    }

    pub fn definition(vhost: &Name, known: impl IntoIterator<Item = (&'static str, ArgumentType)>) -> Self {
        let words = [arguments::definition(), arguments::key_name(), arguments::add_key()];
        Self { words, ..Self::arguments(vhost, known) }
    }

    pub fn headers() -> Self {
        Self {
            words: [arguments::headers(), arguments::header_name(), arguments::add_header()],
            known: vec![
                ("CC", ValueKind::Array, None),
                ("BCC", ValueKind::Array, None),
                (DELAY, ValueKind::Integer, None),
            ],
            vhost: Name::default(),
        }
    }

    fn about(&self, name: &str) -> (Option<ValueKind>, Option<ArgumentType>, Option<Phrase>) {
        let known = self.known.iter().find(|(it, ..)| *it == name);
        known.map_or((None, None, None), |(_, kind, takes)| (Some(*kind), *takes, arguments::help(name)))
    }
}

/// The names that a field for an exchange suggests, for each virtual host.
pub fn exchange_lists(view: &SandboxView) -> Html {
    let scenario = view.workbench.design();
    stack(scenario.vhost_names().map(|vhost| {
        let names = exchange_names(scenario, &vhost);
        html! { <datalist id={exchange_list(&vhost)}>for name in &names { <option value={named(name)} /> }</datalist> }
    }))
}

pub fn exchange_list(vhost: &Name) -> AttrValue {
    format!("exchanges-{}", js_sys::encode_uri_component(vhost)).into()
}

/// The few texts that a value of this kind may have here, if it is so.
fn words(kind: ValueKind, takes: Option<ArgumentType>) -> Option<&'static [&'static str]> {
    match (kind, takes) {
        (ValueKind::Flag, _) => Some(&["true", "false"]),
        (ValueKind::Text, Some(ArgumentType::Word(words))) => Some(words),
        _ => None,
    }
}

fn kind_choice(form: &Form<ValueKind>, name: Phrase) -> Html {
    let label = |kind: &ValueKind| form.context.language.text(inspector::value_kind(*kind));
    html! { <span class="kind">{ form.bare_choice(name.into(), ValueKind::iter(), label) }</span> }
}

impl Form<Table> {
    pub fn table(&self, purpose: Purpose) -> Html {
        let (language, purpose) = (self.context.language, Rc::new(purpose));
        let entries = language.rows(self.value.iter(), |(name, value)| self.entry(&purpose, name, value));
        let new = html! { <NewEntry key={self.context.subject.as_str()} table={self.clone()} purpose={&purpose} /> };
        language.subsection(purpose.words[0].clone(), [entries, new])
    }

    /// The form of one entry, which is left out while it is `None`.
    pub fn text_entry(&self, name: &'static str) -> Form<Option<Name>> {
        self.with(self.value.get(name).and_then(Value::as_text).map(Name::clipped), move |table, text| {
            put_argument(table, name, text.as_deref().map(Value::text))
        })
    }

    fn entry(&self, purpose: &Purpose, name: &Name, value: &Value) -> Html {
        let (language, kind) = (self.context.language, ValueKind::of(value));
        let (_, takes, help) = purpose.about(name);
        let help = help.or_else(|| inspector::value_help(kind));
        let (own, removed) = (name.clone(), name.clone());
        let form = self.with(value.clone(), move |table, new| _ = table.insert(own.clone(), new));
        let caption = Caption { label: inspector::value_of(Arg::plain(name)), help: help.clone() };
        let control = match words(kind, takes) {
            Some(words) => {
                let options = words.iter().filter_map(|word| kind.read(word).ok());
                form.bare_choice(caption, options, |it| ValueKind::show(it).into())
            }
            None => when(kind != ValueKind::Void, || {
                let suggestions =
                    (takes == Some(ArgumentType::Exchange)).then(|| exchange_list(&purpose.vhost));
                let options = FieldOptions { suggestions, ..FieldOptions::default() };
                form.bare_field(caption, ValueKind::show(value), options, move |text| kind.read(text))
            }),
        };
        let kinds = form.with(kind, |value, kind| *value = kind.convert(value));
        let remove = self.on(move |table, _| _ = table.remove(&removed));
        html! {
            <div class="entry">
                <code>{ name.as_str() }</code>
                <div class="line">
                    { control }
                    { kind_choice(&kinds, inspector::type_of(Arg::plain(name))) }
                    { language.cross_button(panel::remove(name), remove) }
                </div>
                { self.context.help(help) }
            </div>
        }
    }
}

#[derive(Clone, Default)]
struct Unfinished {
    name: String,
    /// Until a kind is chosen, it is that of a known name, or else text.
    kind: Option<ValueKind>,
    text: String,
    was_submitted: bool,
}

thread_local!(static LISTS: Cell<u32> = const { Cell::new(0) });

/// What is typed stays until the table has it, since the edit may be refused.
#[autoprops]
#[component]
fn NewEntry(table: &Form<Table>, purpose: &Rc<Purpose>) -> Html {
    let list = use_memo((), |()| AttrValue::from(format!("names-{}", LISTS.replace(LISTS.get() + 1))));
    let (state, frame, language) = (use_state(Unfinished::default), use_node_ref(), table.context.language);
    let form = Form::local(table.context.clone(), &state);
    let (usual, takes, help) = purpose.about(&state.name);
    let kind = state.kind.or(usual).unwrap_or_default();
    let (words, help) = (words(kind, takes), help.or_else(|| inspector::value_help(kind)));
    let word = words.and_then(|words| words.iter().position(|word| *word == state.text)).unwrap_or_default();
    let text = words.map_or(state.text.as_str(), |words| words[word]);
    let entry = input::key(&state.name).and_then(|name| Ok((name, kind.read(text)?)));

    let has_arrived =
        state.was_submitted && entry.as_ref().is_ok_and(|(name, value)| table.value.get(name) == Some(value));
    let (setter, area) = (state.setter(), frame.clone());
    use_effect_with(has_arrived, move |has_arrived| {
        if *has_arrived {
            setter.set(Unfinished::default());
            dom::find_in(&area, "input").map(|name_box| name_box.focus());
        }
    });

    let mistake = entry.clone().err().filter(|_| state.was_submitted || !text.is_empty());
    let entry = entry.ok().filter(|(name, _)| !name.is_empty());
    let insert = entry.map(|entry| table.on(move |table, ()| table.extend([entry.clone()])));
    let submit = form.on(|it, ()| it.was_submitted = true);
    let add = Callback::from(move |()| {
        submit.emit(());
        insert.iter().for_each(|insert| insert.emit(()));
    });
    let value_name = language.text(inspector::new_value());
    let value = match words {
        Some(words) => {
            let options: Vec<AttrValue> = words.iter().map(|word| (*word).into()).collect();
            let choose =
                form.on(|it, place: usize| (it.text, it.was_submitted) = (words[place].into(), false));
            html! { <Choice name={value_name} {options} chosen={word} {choose} /> }
        }
        None => when(kind != ValueKind::Void, || {
            let list = (takes == Some(ArgumentType::Exchange)).then(|| exchange_list(&purpose.vhost));
            let change = form.on(|it, text| (it.text, it.was_submitted) = (text, false));
            text_box(value_name, text, Hints { list, placeholder: None }, change, &add)
        }),
    };
    let kinds = form.with(kind, |it, kind| (it.kind, it.was_submitted) = (Some(kind), false));
    let [_, name, action] = purpose.words.clone();
    let hints = Hints {
        placeholder: Some(language.text(arguments::invitation(action.clone()))),
        list: Some(AttrValue::clone(&list)),
    };
    let rename = form.on(|it, name| (it.name, it.was_submitted) = (name, false));
    let area = frame.clone();
    let go_to_value = Callback::from(move |()| {
        dom::find_in(&area, ".line :is(input, select)").map(|value| value.focus());
    });
    let unused = purpose.known.iter().map(|(name, ..)| *name).filter(|name| !table.value.contains_key(name));
    html! {
        <div class="entry" ref={frame}>
            { text_box(language.text(name), &state.name, hints, rename, &go_to_value) }
            <datalist id={AttrValue::clone(&list)}>
                for name in unused {
                    <option value={name} label={arguments::help(name).map(|it| language.text(it))} />
                }
            </datalist>
            if !state.name.is_empty() {
                <div class="line">
                    { value }
                    { kind_choice(&kinds, inspector::new_type()) }
                    { language.named_button(inspector::add(), action, add.reform(drop)) }
                </div>
                { language.mistake(mistake.as_ref()) }
                { help.map(|it| language.hint(it)).unwrap_or_default() }
            }
        </div>
    }
}
