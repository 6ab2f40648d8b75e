//! The sandbox's part of the top bar: the work's name with its menu, Export and Share.

use by_address::ByAddress;
use yew::prelude::*;

use super::{Dialog, Handle, Message, export::Export, import, import_report, shown_name};
use crate::{
    amqp::Name,
    sim::Scenario,
    text::{Arg, files},
    ui::{dom, header::Slot, share::Share, storage::save_store},
};

pub fn view(handle: &Handle, send: &Callback<Message>) -> Html {
    let (language, store, sandbox) = (handle.language, save_store(), handle.sandbox.borrow());
    let (name, design) = (store.name(), sandbox.workbench().design());
    let shown_name = shown_name(&name, language);
    let is_saved = store.place().is_some() && store.fault().is_none();
    // The focus goes back to the menu's button first, since a dialog returns it to where it was.
    let chosen = send.reform(|message| {
        dom::focus("[popovertarget=file-menu]");
        message
    });
    let show = |dialog| chosen.reform(move |_| Message::Show(Some(dialog)));
    let new = send.reform(|_| Message::Begin(Name::default(), Scenario::for_new_work().into(), None));
    let work = html! {
        <>
            <button class="quiet menu" popovertarget="file-menu" aria-label={language.text(files::menu(Arg::plain(&shown_name)))} onclick={hang_menu}>
                <span class="work-name">{ shown_name }</span>
            </button>
            <div id="file-menu" class="hanging" popover="auto" onclick={|_| _ = dom::find("#file-menu").map(|it| it.hide_popover())}>
                { language.button("quiet", files::new(), new) }
                { language.button("quiet", files::gallery(), show(Dialog::Gallery)) }
                { language.button("quiet", files::saves(), show(Dialog::Saves)) }
                { language.button("quiet", files::import_a_file(), import::choose_file.into()) }
                if design.has_report() {
                    <import_report::Button design={ByAddress(design.clone())} {language} onclick={show(Dialog::ImportReport)} />
                }
            </div>
            <span class="hint saved">{ is_saved.then(|| language.say(files::is_saved())) }</span>
            <Export {handle} name={name.clone()} {send} />
        </>
    };
    let share = html! { <Share link={handle.link(name)} {language} /> };
    Html::from_iter([Slot::Work.fill(work), Slot::Share.fill(share)])
}

/// The menu hangs from the left of its button.
fn hang_menu(event: MouseEvent) {
    if let Some((button, menu)) = dom::closest(&event, "button").zip(dom::find("#file-menu")) {
        let place = button.get_bounding_client_rect();
        menu.style().set_css_text(&format!(
            "--top: {}px; left: {}px",
            place.bottom() as i32,
            place.left() as i32
        ));
    }
}
