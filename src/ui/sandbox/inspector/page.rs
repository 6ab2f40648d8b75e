//! What all the controls of a form share, and how each is drawn with its label and its help.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    editor::{Command, input::BadInput},
    sim::Scenario,
    text::{Language, Phrase, inspector::Caption},
    ui::{
        field::{Change, Content, Field},
        sandbox::Desk,
        words::Words,
    },
};

#[derive(Clone, PartialEq)]
pub struct Page {
    pub language: Language,
    pub command: Callback<Command>,
    pub scenario: Rc<Scenario>,
    /// Tells what is being edited from other things of its kind.
    pub subject: AttrValue,
}

/// What sets a text box apart from the usual one.
#[derive(Default)]
pub struct Look {
    pub first: bool,
    pub content: Option<Content>,
    pub placeholder: Option<Phrase>,
    pub suggestions: Option<AttrValue>,
}

impl Desk<'_> {
    pub(super) fn page(&self, subject: String) -> Rc<Page> {
        let (command, scenario) = (self.command.clone(), self.workbench.scenario().clone());
        Rc::new(Page { language: self.language, command, scenario, subject: subject.into() })
    }
}

impl Page {
    /// The control, with its label before it and its help below.
    pub fn option(&self, Caption { label, help }: Caption, control: Html) -> Html {
        html! {
            <div class="option">
                <span aria-hidden="true">{ self.language.say(label) }</span>
                { control }
                { self.help(help) }
            </div>
        }
    }

    /// A screen reader gets it as the control's description.
    pub fn help(&self, help: Option<Phrase>) -> Html {
        help.map(|it| html! { <p class="help" aria-hidden="true">{ self.language.say(it) }</p> })
            .unwrap_or_default()
    }

    pub fn text_box(
        &self,
        caption: Caption,
        value: String,
        look: Look,
        read: Callback<String, Result<Change, BadInput>>,
    ) -> Html {
        let (Look { first, content, placeholder, suggestions }, language) = (look, self.language);
        let scenario = self.scenario.clone();
        let read = move |text| {
            let change: Change = read.emit(text)?;
            change.edits().map(|edits| scenario.edited(edits)).transpose().map_err(BadInput::Scenario)?;
            Ok(change)
        };
        html! {
            <Field
                {value}
                name={language.text(caption.label)}
                description={caption.help.map(|it| language.text(it))}
                placeholder={placeholder.map(|it| language.text(it))}
                subject={self.subject.clone()}
                content={content.unwrap_or(Content::Text)}
                read={Callback::from(read)}
                command={&self.command}
                {suggestions}
                {first}
                {language}
            />
        }
    }

    pub fn checkbox(
        &self,
        Caption { label, help }: Caption,
        checked: bool,
        onchange: Callback<Event>,
    ) -> Html {
        let description = help.clone().map(|it| self.language.text(it));
        html! {
            <div class="option flag">
                <label class="check">
                    <input type="checkbox" aria-description={description} {checked} {onchange} />
                    <span>{ self.language.say(label) }</span>
                </label>
                { self.help(help) }
            </div>
        }
    }
}
