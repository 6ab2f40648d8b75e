//! The ways out of a lesson: to its neighbours, to the index, to its start, and to a link.

use yew::prelude::*;

use super::LessonView;
use crate::{
    amqp::Name,
    editor::lesson_session::LessonCommand,
    text::{Phrase, course::page},
    ui::{Route, picture_export, route, share::Share, widgets::icon},
};

impl LessonView<'_> {
    fn neighbour(&self, offset: isize) -> Option<String> {
        let lessons: Vec<_> = self.props.contents.lessons().collect();
        let place = lessons.iter().position(|lesson| Some(&lesson.id) == self.props.id.as_ref())?;
        Some(route::lesson(&lessons.get(place.checked_add_signed(offset)?)?.id))
    }

    pub fn next_link(&self) -> Html {
        let (href, label) = self
            .neighbour(1)
            .map_or((Route::Course.href(), page::all_lessons()), |href| (href, page::next()));
        html! { <a class="way-on" data-way-on="" {href}>{ self.say(label) }</a> }
    }

    pub(super) fn navigation(&self) -> Html {
        let mut chapters = self.props.contents.chapters.iter().zip(1..);
        let place = chapters.find_map(|(chapter, number): (_, u32)| {
            let index =
                chapter.lessons.iter().position(|lesson| Some(&lesson.id) == self.props.id.as_ref())?;
            Some(format!("{number}.{} · {}", index + 1, self.language.choose(&chapter.title)))
        });
        let arrow = |offset, outline, name: Phrase| {
            let name = self.text(name);
            self.neighbour(offset).map(|href| html! { <a class="arrow" {href} aria-label={&name} title={name}>{ icon::show(outline) }</a> })
        };
        html! {
            <nav aria-label={self.text(page::lesson())}>
                <a href={Route::Course.href()}>{ self.say(page::all_lessons()) }</a>
                <span class="hint">{ place }</span>
                { arrow(-1, icon::BACK, page::previous()) }
                { arrow(1, icon::STEP, page::next()) }
            </nav>
        }
    }

    pub(super) fn footer(&self) -> Html {
        let language = self.language;
        let name = Name::clipped(language.choose(&self.session.lesson.title));
        let link = self.handle.link(name.clone());
        let picture = picture_export::of_sandbox(&name, self.handle);
        html! {
            <footer>
                { self.button("quiet", page::start_again(), LessonCommand::StartAgain) }
                <Share {link} {picture} {language} leads_to_sandbox=true lesson={self.props.address.clone()} />
            </footer>
        }
    }
}
