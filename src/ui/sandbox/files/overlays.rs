//! What lies over the sandbox on the bar's behalf: its dialog, and the banners with its news.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Dialog, Files, Message, gallery, saves};
use crate::{
    text::{self, Phrase, files, sandbox},
    ui::{
        sandbox::import_report,
        storage::save_store,
        widgets::{icon, icon_button},
        words::Words,
    },
};

impl Files {
    pub(super) fn dialog(&self, context: &Context<Self>) -> Html {
        let (handle, scope) = (&context.props().handle, context.link());
        let (language, send) = (handle.language, scope.callback(|message: Message| message));
        let contents = self.dialog.map(|dialog| {
            let (title, body) = match dialog {
                Dialog::Gallery => (files::gallery(), gallery::cards(language, &send)),
                Dialog::Saves => (files::saves(), html! { <saves::Saves handle={handle.clone()} {send} /> }),
                Dialog::ImportReport => {
                    let clear = scope.callback(|_| Message::ClearReport);
                    (text::import::report(), import_report::in_full(handle.sandbox.borrow().workbench().design(), language, &handle.gesture, clear))
                }
            };
            html! {
                <>
                    <h2 id="files-title">{ language.say(title) }</h2>
                    { body }
                    { icon_button(icon::CROSS, language.text(files::close()), scope.callback(|_| Message::Show(None))) }
                </>
            }
        });
        // The event comes late, perhaps when the dialog is open again.
        let onclose = scope.batch_callback(|event: Event| {
            (!event.target_unchecked_into::<HtmlDialogElement>().open()).then_some(Message::Show(None))
        });
        html! { <dialog class="files-dialog" aria-labelledby="files-title" ref={&self.dialog_element} {onclose}>{ contents }</dialog> }
    }

    pub(super) fn banners(&self, context: &Context<Self>) -> Html {
        let language = context.props().handle.language;
        let dismiss = icon_button(
            icon::CROSS,
            language.text(sandbox::dismiss()),
            context.link().callback(|_| Message::Dismiss),
        );
        let say = |phrase: Phrase| html! { <p>{ language.say(phrase) }</p> };
        let fault = save_store().fault().map(files::autosave_failed);
        let has_news = self.problem.is_none()
            && (self.introduction.is_some() || self.imported.is_some() || self.notice.is_some());
        let show_report = context.link().callback(|_| Message::Show(Some(Dialog::ImportReport)));
        html! {
            <>
                <div class="banners" role="alert">
                    { fault.map(|it| html! { <div class="banner warning">{ say(it) }</div> }) }
                    { self.problem.clone().map(|it| html! { <div class="banner problem">{ say(it) }{ dismiss.clone() }</div> }) }
                </div>
                <div class="banners" aria-live="polite">
                    if has_news {
                        <div class="banner">
                            <div>
                                { self.introduction.clone().map(|it| gallery::introduction(language, it)) }
                                { self.imported.as_ref().map(|it| import_report::news(it, context.props().handle.sandbox.borrow().workbench().design(), language, show_report)) }
                                { self.notice.clone().map(|it| html! { <p class="hint">{ language.say(it) }</p> }) }
                            </div>
                            { dismiss }
                        </div>
                    }
                </div>
            </>
        }
    }
}
