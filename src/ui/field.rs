//! A text box that edits the scenario. It commits on Enter or blur, and Escape takes the typing back.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    widgets::{is_composing, is_enter, typed_text},
    words::Words,
};
use crate::{
    editor::{Command, input::BadInput},
    sim::Edit,
    text::{Language, panel},
};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub value: AttrValue,
    /// Its accessible name.
    pub name: AttrValue,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    /// A number gets a narrow box. Anything else is previewed while it is typed.
    pub numeric: bool,
    pub read: Callback<String, Result<Edit, BadInput>>,
    pub command: Callback<Command>,
    pub language: Language,
}

pub enum Message {
    Typed(String),
    Commit,
    Revert,
}

pub struct Field {
    /// What has been typed and not committed. A mistake stays here, to be corrected.
    typed: Option<String>,
    input: NodeRef,
}

impl Field {
    /// A field that its card's Add button has just made is ready to be typed over.
    fn take_focus_from_add_button(&self) -> Option<()> {
        let input: HtmlInputElement = self.input.cast()?;
        input.closest(".card").ok()??.query_selector(".add:focus").ok()??;
        input.select();
        input.focus().ok()
    }
    fn reading(&self, props: &Props) -> Option<Result<Edit, BadInput>> {
        self.typed.clone().filter(|typed| *typed != *props.value).map(|typed| props.read.emit(typed))
    }
}

impl Component for Field {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { typed: None, input: NodeRef::default() }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        if context.props().value != old.value {
            self.typed = None;
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Typed(text) => self.typed = Some(text),
            Message::Revert => self.typed = None,
            Message::Commit => {
                let Some(Ok(edit)) = self.reading(props) else { return false };
                self.typed = None;
                props.command.emit(edit.into());
                return true;
            }
        }
        if !props.numeric {
            props
                .command
                .emit(Command::Preview(self.reading(props).and_then(Result::ok).into_iter().collect()));
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, first: bool) {
        if first {
            self.take_focus_from_add_button();
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let mistake = self.reading(props).and_then(Result::err);
        let onkeydown = link.batch_callback(|event: KeyboardEvent| {
            let escapes = event.key() == "Escape" && !is_composing(&event);
            is_enter(&event).then_some(Message::Commit).or(escapes.then_some(Message::Revert))
        });
        html! {
            <>
                <input
                    ref={&self.input}
                    type="text"
                    class={if props.numeric { "number" } else { "key" }}
                    inputmode={props.numeric.then_some("decimal")}
                    aria-label={&props.name}
                    aria-invalid={mistake.is_some().then_some("true")}
                    placeholder={&props.placeholder}
                    spellcheck="false"
                    autocapitalize="off"
                    value={self.typed.clone().map_or_else(|| props.value.clone(), AttrValue::from)}
                    oninput={link.callback(|event| Message::Typed(typed_text(&event)))}
                    onblur={link.callback(|_| Message::Commit)}
                    {onkeydown}
                />
                { mistake_note(mistake.as_ref(), props.language) }
            </>
        }
    }
}

pub fn mistake_note(mistake: Option<&BadInput>, language: Language) -> Option<Html> {
    mistake.map(|why| html! { <p class="mistake" role="alert">{ language.say(panel::bad_input(why)) }</p> })
}
