//! What lies over the sandbox on the bar's behalf: its dialog, and the banners with its news.

use by_address::ByAddress;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Dialog, Files, Message, gallery, saves};
use crate::{
    text::{self, Phrase, files, sandbox},
    ui::{sandbox::import_report, storage::save_store},
};

impl Files {
    pub(super) fn dialog(&self, context: &Context<Self>) -> Html {
        let (handle, scope) = (&context.props().handle, context.link());
        let (language, send) = (handle.language, scope.callback(|message: Message| message));
        let contents = self.dialog.map(|dialog| {
            let (title, body) = match dialog {
                Dialog::Gallery => (files::gallery(), gallery::cards(language, &send)),
                Dialog::Saves => (files::saves(), html! { <saves::Saves {handle} {send} /> }),
                Dialog::ImportReport => {
                    let clear = scope.callback(|_| Message::ClearReport);
                    (
                        text::import::report(),
                        import_report::in_full(
                            handle.sandbox.borrow().workbench().design(),
                            language,
                            &handle.gesture,
                            clear,
                        ),
                    )
                }
            };
            html! {
                <>
                    <h2 id="files-title">{ language.say(title) }</h2>
                    { body }
                    { language.cross_button(files::close(), scope.callback(|_| Message::Show(None))) }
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
        let (handle, scope) = (&context.props().handle, context.link());
        let language = handle.language;
        let dismiss = language.cross_button(sandbox::dismiss(), scope.callback(|_| Message::Dismiss));
        let say = |phrase: Phrase| language.paragraph("", phrase);
        let fault = save_store().fault().map(files::autosave_failed);
        let has_news = self.problem.is_none()
            && (self.introduction.is_some() || self.imported.is_some() || self.notice.is_some());
        let show = scope.callback(|_| Message::Show(Some(Dialog::ImportReport)));
        let design = ByAddress(handle.sandbox.borrow().workbench().design().clone());
        html! {
            <>
                <div class="banners" role="alert">
                    { fault.map(|fault| html! { <div class="banner warning">{ say(fault) }</div> }) }
                    { self.problem.clone().map(|problem| html! { <div class="banner problem">{ say(problem) }{ dismiss.clone() }</div> }) }
                </div>
                <div class="banners" aria-live="polite">
                    if has_news {
                        <div class="banner">
                            <div>
                                { self.introduction.clone().map(|introduction| gallery::introduction(handle, introduction)) }
                                { self.imported.clone().map(|imported| html! { <import_report::News imported={ByAddress(imported)} {design} {language} {show} /> }) }
                                { self.notice.clone().map(|notice| language.hint(notice)) }
                            </div>
                            { dismiss }
                        </div>
                    }
                </div>
            </>
        }
    }
}
