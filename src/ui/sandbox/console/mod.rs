//! The Console tab: a transcript, and the prompt under it.

mod answer;

use by_address::ByAddress;
use web_sys::{HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::{Handle, HandleProps};
use crate::{
    editor::{Command, console::complete, sandbox::Gesture},
    text::{console as words, live, shortcuts},
    ui::{dom, keys::Shortcuts},
};
use answer::ResponseView;

const MOST_CHOICES: usize = 24;
/// The prompt grows to show this many pasted lines, and then scrolls.
const MOST_ROWS: usize = 4;

#[derive(Clone)]
pub enum Key {
    Enter,
    Earlier,
    Later,
    Complete,
}

pub const SHORTCUTS: Shortcuts<Key> = Shortcuts {
    title: shortcuts::in_console,
    rows: &[
        (shortcuts::run_line, &[("Enter", Key::Enter)]),
        (shortcuts::recall, &[("↑", Key::Earlier), ("↓", Key::Later)]),
        (shortcuts::complete, &[("Tab", Key::Complete)]),
    ],
};

#[derive(Default)]
pub struct Terminal {
    log: NodeRef,
    input: NodeRef,
    /// What Tab has offered.
    choices: Vec<String>,
    /// The transcript has grown.
    wants_scroll: bool,
    /// Where the caret goes, in UTF-16 units, once a completion has been drawn.
    caret: Option<u32>,
}

pub enum Message {
    Typed(String),
    Enter,
    RunNext,
    Earlier,
    Later,
    Completed { before_caret: String, after_caret: String, choices: Vec<String> },
}

impl Terminal {
    /// The prompt's text before the caret, and after it.
    fn around_caret(event: &KeyboardEvent) -> Option<(String, String)> {
        let input: HtmlTextAreaElement = event.target_unchecked_into();
        let units: Vec<_> = input.value().encode_utf16().collect();
        let (before, after) = units.split_at_checked(input.selection_start().ok()?? as usize)?;
        Some((String::from_utf16_lossy(before), String::from_utf16_lossy(after)))
    }

    /// Tab is taken only while it has something new to give, so pressing it again moves on.
    fn completion(before: &str, after: String, handle: &Handle, offered: &[String]) -> Option<Message> {
        let found = complete(before, handle.sandbox.borrow().workbench().with_later_edits().broker())?;
        (found.text != before || found.choices != offered).then_some(Message::Completed {
            before_caret: found.text,
            after_caret: after,
            choices: found.choices,
        })
    }

    fn on_key(&self, context: &Context<Self>) -> Callback<KeyboardEvent> {
        let (handle, offered) = (context.props().handle.clone(), self.choices.clone());
        context.link().batch_callback(move |event: KeyboardEvent| {
            let key = SHORTCUTS.action(&event)?;
            let (before, after) = Self::around_caret(&event)?;
            let message = match key {
                Key::Enter => Message::Enter,
                // Among several lines, the arrows move the caret.
                Key::Earlier => (!before.contains('\n')).then_some(Message::Earlier)?,
                Key::Later => (!after.contains('\n')).then_some(Message::Later)?,
                Key::Complete => Self::completion(&before, after, &handle, &offered)?,
            };
            event.prevent_default();
            Some(message)
        })
    }
}

impl Component for Terminal {
    type Message = Message;
    type Properties = HandleProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let handle = &context.props().handle;
        let mut console = handle.tab_state.console.borrow_mut();
        self.choices.clear();
        match message {
            Message::Typed(line) => console.line = line,
            Message::Earlier => console.recall_earlier(),
            Message::Later => console.recall_later(),
            Message::Completed { before_caret, after_caret, choices } => {
                self.caret = Some(before_caret.encode_utf16().count() as u32);
                console.line = before_caret + &after_caret;
                self.choices = choices;
            }
            Message::Enter => console.enter(),
            Message::RunNext if !console.can_run_next(handle.sandbox.borrow().workbench()) => return false,
            Message::RunNext => {
                let action = console.run_next(handle.sandbox.borrow().workbench());
                if let Some((user, password)) = console.take_password() {
                    handle.gesture.emit(Gesture::Run(Command::SetPassword(user, password)));
                }
                action.into_iter().for_each(|action| handle.gesture.emit(Gesture::Run(Command::Act(action))));
                self.wants_scroll = true;
            }
        }
        // Yew delivers messages in order, so the sandbox makes each change before the next command runs.
        if console.has_waiting() {
            context.link().send_message(Message::RunNext);
        }
        true
    }

    /// A server may have done what the next command was waiting for.
    fn changed(&mut self, context: &Context<Self>, _: &HandleProps) -> bool {
        if context.props().handle.tab_state.console.borrow().has_waiting() {
            context.link().send_message(Message::RunNext);
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Handle { sandbox, tab_state, language, .. } = &context.props().handle;
        let welcome = if sandbox.borrow().workbench().is_live() { live::console() } else { words::welcome() };
        let (console, input) = (tab_state.console.borrow(), self.input.clone());
        // Typing on the transcript is meant for the prompt, not for the transport's shortcuts.
        let redirect = move |event: KeyboardEvent| {
            if event.key().chars().count() == 1 && !event.ctrl_key() && !event.meta_key() {
                event.stop_propagation();
                input.cast::<HtmlElement>().map(|input| input.focus());
            }
        };
        let hidden = self.choices.len().saturating_sub(MOST_CHOICES);
        html! {
            <div class="console">
                <div class="transcript" role="log" tabindex="0" aria-label={language.text(words::transcript())} ref={&self.log} onkeydown={redirect}>
                    <div>
                        { language.paragraph("aside", welcome) }
                        for entry in console.transcript() {
                            <ResponseView key={entry.number} entry={ByAddress(entry.clone())} language={*language} />
                        }
                    </div>
                </div>
                <p class="choices" aria-live="polite">
                    { for self.choices.iter().take(MOST_CHOICES).map(|choice| html! { <><span>{ choice }</span>{ " " }</> }) }
                    if hidden > 0 { <span class="aside">{ language.say(words::more_choices(hidden)) }</span> }
                </p>
                <label class="entry">
                    <span aria-hidden="true">{ "rabbitmqctl" }</span>
                    <textarea
                        ref={&self.input}
                        rows={console.line.split('\n').take(MOST_ROWS).count().to_string()}
                        wrap="off"
                        enterkeyhint="go"
                        aria-label={language.text(words::line())}
                        placeholder={language.text(words::keys())}
                        autocomplete="off"
                        autocapitalize="off"
                        autocorrect="off"
                        spellcheck="false"
                        value={console.line.clone()}
                        oninput={context.link().callback(|event: InputEvent| Message::Typed(event.target_unchecked_into::<HtmlTextAreaElement>().value()))}
                        onkeydown={self.on_key(context)}
                    />
                </label>
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, first: bool) {
        let Some((log, input)) = self.log.cast::<HtmlElement>().zip(self.input.cast::<HtmlTextAreaElement>())
        else {
            return;
        };
        if std::mem::take(&mut self.wants_scroll) {
            // Help is read from its top, and anything else at its end, as in a terminal.
            let help = dom::find_in(&self.log, ".help:last-child");
            log.set_scroll_top(help.map_or(0, |help| help.offset_top()));
        }
        if let Some(caret) = self.caret.take() {
            _ = input.set_selection_range(caret, caret);
        }
        // Someone who is arrowing through the tabs keeps the focus there.
        if first && dom::find("[role=tab]:focus-visible").is_none() {
            _ = input.focus();
        }
    }
}
