//! Under the grid: what the last gesture did, Undo, and the warnings with their fixes.

use yew::prelude::*;

use super::{
    Message,
    view::{Target, View, div},
};
use crate::{
    course::links,
    editor::lab::{Advice, Concern, Gesture, Notice},
    text::lab::{advice, page},
    ui::widgets::span,
};

const WARNINGS_SHOWN: usize = 3;

pub fn view(view: &View) -> Html {
    let all = view.lab.grid().advice();
    // The chosen cell's warnings are shown however far down the list they are.
    let is_shown =
        |(place, it): &(usize, &Advice)| *place < WARNINGS_SHOWN || view.sheet.chosen.on(it.side) == it.index;
    let mut warnings: Vec<_> =
        all.iter().enumerate().filter(is_shown).map(|(_, it)| warning(view, it)).collect();
    if all.len() > 1 {
        let hidden = all.len() - warnings.len();
        let more = Vec::from_iter((hidden > 0).then(|| view.language.hint(page::more_warnings(hidden))));
        let fix_all = view.button("small", page::fix_all(all.len()), to_cell(Gesture::FixAll));
        warnings.push(div("actions", [more, vec![fix_all]].concat()));
    }

    let (notice, can_undo) = (view.lab.notice(), view.lab.can_undo());
    let class = if matches!(notice, Some(Notice::Refused(_))) { "mistake" } else { "hint" };
    html! {
        <>
            <div class="under-grid">
                <p {class} aria-live="polite">{ notice.map(|notice| view.say(advice::notice(notice))) }</p>
                { view.language.paragraph("hint keyboard", page::keyboard()) }
                <button class="quiet small" aria-disabled={(!can_undo).to_string()} onclick={can_undo.then(|| view.send(Gesture::Undo.into()))}>
                    { view.say(page::undo()) }
                </button>
                { view.button("quiet small", page::clear(), to_cell(Gesture::Clear)) }
            </div>
            { div("warnings", warnings) }
        </>
    }
}

fn warning(view: &View, Advice { side, index, concern, fix }: &Advice) -> Html {
    let text = advice::concern(*side, &view.sheet.entries(*side)[*index], concern).map(|it| view.say(it));
    let fix = view.button("", advice::fix(*side, fix), to_cell(Gesture::Fix(*side, *index)));
    let lesson = match concern {
        Concern::Hazards(hazards) | Concern::TooManyHashes(_, hazards) => {
            hazards.first().map(|hazard| view.language.lesson_link(links::about_hazard(*hazard)))
        }
        Concern::Case(_) => None,
    };
    let words = ["⚠ ".into(), text.unwrap_or_default(), " ".into(), lesson.unwrap_or_default()];
    div("warning", vec![span("", Html::from_iter(words)), fix])
}

fn to_cell(gesture: Gesture) -> Message {
    Message::Gesture(gesture, Some(Target::Cell))
}
