//! The latest error. By the time that the user looks, their program has crashed and the narration has moved on.

use yew::prelude::*;

use crate::{
    course::links,
    editor::Command,
    sim::Step,
    text::{live as words, run, sandbox},
    ui::sandbox::SandboxView,
};

pub fn view(view: &SandboxView) -> Html {
    let error = view.workbench.live().and_then(|live| live.error());
    html! { <div class="banners" role="alert">{ error.map(|step| banner(view, &step)) }</div> }
}

fn banner(view: &SandboxView, step: &Step) -> Html {
    let (language, is_in_history) = (view.language, step.number > *view.workbench.timeline().span().start());
    html! {
        <div class="banner problem">
            <div>
                { language.paragraph("", run::narrate(step)) }
                { is_in_history.then(|| language.button("link", words::show_error(), view.on(Command::Seek(step.number)))) }
                { links::about_event(&step.event).map(|id| language.lesson_link(id)) }
            </div>
            { language.cross_button(sandbox::dismiss(), view.on(Command::DismissError)) }
        </div>
    }
}
