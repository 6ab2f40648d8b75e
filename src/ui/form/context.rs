//! What all the controls of a form share, and how each is drawn with its label and its help.

use std::rc::Rc;

use yew::prelude::*;

use super::Checkbox;
use crate::{
    amqp::Name,
    editor::{Command, input::BadInput},
    sim::Scenario,
    text::{
        Language, Phrase,
        inspector::{Caption, settings},
        panel,
    },
    ui::{
        field::{Change, Field, FieldOptions},
        workbench::View,
    },
};

#[derive(Clone, PartialEq)]
pub struct FormContext {
    pub language: Language,
    pub command: Callback<Command>,
    pub scenario: Rc<Scenario>,
    /// Tells what is being edited from other things of its kind.
    pub subject: AttrValue,
    /// Its controls stand side by side, with no help.
    pub is_compact: bool,
    /// A screen reader hears this name with each label, to tell whose settings these are.
    pub owner: Option<Name>,
    /// The control stands for several nodes, whose values differ.
    pub is_mixed: bool,
}

impl View<'_> {
    pub fn form_context(&self, subject: String) -> Rc<FormContext> {
        Rc::new(FormContext {
            language: self.language,
            command: self.command.clone(),
            scenario: self.workbench.design().clone(),
            subject: subject.into(),
            is_compact: false,
            owner: None,
            is_mixed: false,
        })
    }
}

impl FormContext {
    fn full_name(&self, label: Phrase) -> AttrValue {
        self.language.text(self.owner.iter().fold(label, panel::setting_of))
    }

    /// The control, with its label before it and its help below.
    pub fn option(&self, Caption { label, help }: Caption, control: Html) -> Html {
        if self.is_compact {
            return html! { <label class="setting"><span>{ self.language.say(label) }</span>{ control }</label> };
        }
        html! {
            <div class="option">
                <span aria-hidden="true" title={help.clone().map(|it| self.language.text(it))}>{ self.language.say(label) }</span>
                { control }
                { self.help(help) }
            </div>
        }
    }

    /// A screen reader gets it as the control's description.
    pub fn help(&self, help: Option<Phrase>) -> Html {
        let Some(help) = help else { return Html::default() };
        html! { <p class="help" aria-hidden="true">{ self.language.say(help) }</p> }
    }

    pub fn text_box(
        &self,
        caption: Caption,
        value: String,
        options: FieldOptions,
        read: Callback<String, Result<Change, BadInput>>,
    ) -> Html {
        let (value, options) = if self.is_mixed {
            (String::new(), FieldOptions { placeholder: Some(settings::mixed()), ..options })
        } else {
            (value, options)
        };
        let scenario = self.scenario.clone();
        let read = move |text| {
            let change: Change = read.emit(text)?;
            change.edits().map(|edits| scenario.edited(edits)).transpose().map_err(BadInput::Scenario)?;
            Ok(change)
        };
        html! {
            <Field
                {value}
                name={self.full_name(caption.label)}
                description={caption.help.map(|help| self.language.text(help))}
                subject={&self.subject}
                {options}
                read={Callback::from(read)}
                command={&self.command}
                language={self.language}
            />
        }
    }

    pub fn checkbox(&self, caption: Caption, checked: bool, onchange: Callback<Event>) -> Html {
        let Caption { label, help } = caption;
        let description = help.clone().map(|it| self.language.text(it));
        let name = self.owner.is_some().then(|| self.full_name(label.clone()));
        let checkbox = html! {
            <label class="check" title={description.clone()}>
                <Checkbox {name} {description} checked={(!self.is_mixed).then_some(checked)} {onchange} />
                <span>{ self.language.say(label) }</span>
            </label>
        };
        if self.is_compact {
            checkbox
        } else {
            html! { <div class="option flag">{ checkbox }{ self.help(help) }</div> }
        }
    }
}
