//! The Export menu. A new format is a variant of [`Format`].

use web_sys::{Blob, HtmlElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{Handle, Message, import_report};
use crate::{
    amqp::Name,
    formats::{
        code::Target,
        definitions::{self, Users},
        import::{MAX_MEGABYTES, is_too_large},
        scenario,
    },
    text::{Arg, Language, Phrase, code, export as words, files, import},
    ui::{download, picture_export, share::hang_below},
};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Scenario,
    Definitions,
    Program(Target),
}

impl Format {
    const ALL: [Self; 5] = [
        Self::Scenario,
        Self::Definitions,
        Self::Program(Target::Python),
        Self::Program(Target::Java),
        Self::Program(Target::Node),
    ];

    /// Its name, what it is for, and how its file's name ends.
    fn about(self) -> (Phrase, Phrase, &'static str) {
        match self {
            Self::Scenario => (files::scenario_file(), files::about_scenario_file(), "json"),
            Self::Definitions => (import::definitions(), import::about_definitions(), "definitions.json"),
            Self::Program(target) => {
                let (language, library) =
                    (Arg::plain(target.dialect().title), Arg::plain(target.dialect().library));
                (code::program_in(language), code::about_program(library), target.dialect().file_name)
            }
        }
    }

    /// The file, and what the user should know of it.
    fn make(self, handle: &Handle, users: Users) -> Result<(Blob, Vec<Phrase>), Phrase> {
        let file = match self {
            Self::Scenario => json_file(&scenario::write(&handle.sandbox.borrow().scenario()))?,
            Self::Definitions => {
                let export = definitions::Export::new(handle.sandbox.borrow().workbench().design(), users);
                let file = json_file(&words::definitions(&export, handle.language))?;
                return Ok((file, export.notes.iter().map(words::note).collect()));
            }
            Self::Program(target) => {
                let scenario = handle.sandbox.borrow().workbench().as_played();
                let program = code::program(&scenario, target, handle.language);
                download::blob(&program.to_string(), "text/plain")
            }
        };
        Ok((file, Vec::new()))
    }
}

fn json_file(text: &str) -> Result<Blob, Phrase> {
    if is_too_large(text.as_bytes()) {
        return Err(words::too_large(MAX_MEGABYTES));
    }
    Ok(download::blob(text, "application/json"))
}

/// What an export of definitions has left out. It takes the menu's place, and so no room from the picture.
#[derive(Clone)]
struct Notes {
    popover: NodeRef,
    sentences: UseStateHandle<Vec<Phrase>>,
}

impl Notes {
    /// With no sentences, the popover closes.
    fn show(&self, sentences: Vec<Phrase>) {
        if let Some(popover) = self.popover.cast::<HtmlElement>() {
            _ = if sentences.is_empty() {
                popover.hide_popover()
            } else {
                popover.show_popover().and_then(|()| popover.focus())
            };
        }
        self.sentences.set(sentences);
    }

    fn view(&self, language: Language) -> Html {
        html! {
            <div id="export-notes" class="hanging import-report" popover="auto" ref={&self.popover}
                tabindex="0" role="group" aria-labelledby="export-notes-title">
                <p id="export-notes-title">{ language.say(words::exported()) }</p>
                { import_report::list(self.sentences.len(), &|index| language.say(self.sentences[index].clone()), language) }
                <button popovertarget="export-notes" popovertargetaction="hide">{ language.say(files::close()) }</button>
            </div>
        }
    }
}

#[autoprops]
#[component]
pub fn Export(handle: &Handle, name: &Name, send: &Callback<Message>) -> Html {
    let (menu, language) = (use_node_ref(), handle.language);
    let users = use_state(|| Users::LeftOut);
    let notes = Notes { popover: use_node_ref(), sentences: use_state(Vec::new) };
    // Neither the choice nor the notes were meant for other work.
    use_effect_with(name.clone(), {
        let (users, notes) = (users.setter(), notes.clone());
        move |_| {
            users.set(Users::LeftOut);
            notes.show(Vec::new());
        }
    });
    let users_box = {
        let (checked, users) = (*users == Users::Included, users.setter());
        let onchange = move |_| users.set(if checked { Users::LeftOut } else { Users::Included });
        html! {
            <div class="export-option">
                <label class="check">
                    <input type="checkbox" aria-describedby="about-users" {checked} {onchange} />{ language.say(words::with_users()) }
                </label>
                <p id="about-users" class="hint">{ language.say(words::about_users()) }</p>
            </div>
        }
    };
    let item = |format: Format| {
        let (label, purpose, ending) = format.about();
        let file_name = match format {
            // Its first lines say to run it by this name.
            Format::Program(_) => ending.to_owned(),
            _ => format!("{}.{ending}", if name.is_empty() { "scenario" } else { name }),
        };
        let (handle, send, notes, users) = (handle.clone(), send.clone(), notes.clone(), *users);
        let onclick = move |_| {
            let save = |(file, notes)| {
                download::save(&file_name, &file).map(|()| notes).map_err(|_| files::not_exported())
            };
            match format.make(&handle, users).and_then(save) {
                Ok(sentences) => notes.show(sentences),
                Err(why) => send.emit(Message::Failed(why)),
            }
        };
        html! {
            <>
                <button class="quiet" popovertarget="export" popovertargetaction="hide" {onclick}>
                    { language.say(label) }<span class="hint">{ language.say(purpose) }</span>
                </button>
                { (format == Format::Definitions).then(|| users_box.clone()) }
            </>
        }
    };
    let popovers = [menu.clone(), notes.popover.clone()];
    let onclick = move |event| popovers.iter().for_each(|popover| _ = hang_below(&event, popover.cast()));
    html! {
        <>
            <button class="quiet" popovertarget="export" {onclick}>{ language.say(files::export()) }</button>
            <div id="export" class="hanging" popover="auto" ref={menu}>
                { for Format::ALL.map(item) }
                { picture_export::of_sandbox(name, handle) }
            </div>
            { notes.view(language) }
        </>
    }
}
