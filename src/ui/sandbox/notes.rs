//! The notes in the picture. Each line is a text of its own, so that a picture file has them as they are shown.

use yew::prelude::*;

use super::SandboxView;
use crate::{
    picture::{NOTE_LINE, NOTE_PADDING, Rect, note_height, note_lines},
    sim::TextNote,
    text::editing,
    ui::stage::shapes,
};

pub fn view(view: &SandboxView) -> Html {
    let is_near = |rect: Rect| view.sandbox.window().is_none_or(|window| window.detail.bounds.overlaps(rect));
    let near = view.sandbox.shown_notes().filter(|(.., rect)| is_near(*rect));
    html! { <g>{ for near.map(|(index, note, rect)| one(view, index, note, rect)) }</g> }
}

fn one(view: &SandboxView, index: usize, note: &TextNote, rect: Rect) -> Html {
    let text = view.language.choose(&note.text);
    let lines = note_lines(text, rect.width);
    let paper = Rect { height: note_height(lines.len()), ..rect };
    let first = paper.centre().y - (lines.len() as i32 - 1) * NOTE_LINE / 2;
    let line = |(row, line): (i32, &str)| {
        shapes::text("start", paper.x + NOTE_PADDING, first + row * NOTE_LINE, line.to_owned().into())
    };
    let is_selected = view.sandbox.selected_notes().contains(&index);
    html! {
        <g
            key={index}
            class="text-note"
            role="img"
            tabindex="0"
            aria-label={view.text(editing::note_label(text))}
            aria-current={is_selected.then_some("true")}
            data-note={index.to_string()}
        >
            { is_selected.then(|| shapes::rect("halo", paper.grown(6, 6), 8)) }
            { shapes::rect("paper", paper, 4) }
            <g>{ for (0..).zip(lines).map(line) }</g>
        </g>
    }
}
