//! The ways out of a lesson: to its neighbours, to the index, to its start, and to a link.

use std::rc::Rc;

use yew::prelude::*;

use super::LessonView;
use crate::{
    amqp::Name,
    editor::lesson_session::LessonCommand,
    formats::run_link,
    text::{Phrase, course::page},
    ui::{Route, route, share::Share, widgets::icon},
};

impl LessonView<'_> {
    fn neighbour(&self, offset: isize) -> Option<String> {
        let lessons: Vec<_> = self.props.contents.lessons().collect();
        let place = lessons.iter().position(|it| Some(&it.id) == self.props.id.as_ref())?;
        Some(route::lesson(&lessons.get(place.checked_add_signed(offset)?)?.id))
    }

    pub fn next_link(&self) -> Html {
        let (href, label) =
            self.neighbour(1).map_or((Route::Course.href(), page::all_lessons()), |it| (it, page::next()));
        html! { <a class="way-on" data-way-on="" {href}>{ self.sandbox_view.say(label) }</a> }
    }

    pub(super) fn navigation(&self) -> Html {
        let (sandbox_view, mut chapters) = (self.sandbox_view, self.props.contents.chapters.iter().zip(1..));
        let place = chapters.find_map(|(chapter, number): (_, u32)| {
            let index = chapter.lessons.iter().position(|it| Some(&it.id) == self.props.id.as_ref())?;
            Some(format!("{number}.{} · {}", index + 1, sandbox_view.language.choose(&chapter.title)))
        });
        let arrow = |offset, outline, name: Phrase| {
            let name = sandbox_view.text(name);
            self.neighbour(offset).map(|href| html! { <a class="arrow" {href} aria-label={&name} title={name}>{ icon::show(outline) }</a> })
        };
        html! {
            <nav aria-label={sandbox_view.text(page::lesson())}>
                <a href={Route::Course.href()}>{ sandbox_view.say(page::all_lessons()) }</a>
                <span class="hint">{ place }</span>
                { arrow(-1, icon::BACK, page::previous()) }
                { arrow(1, icon::STEP, page::next()) }
            </nav>
        }
    }

    pub(super) fn footer(&self) -> Html {
        let (sandbox, language) = (self.sandbox_view.handle.sandbox.clone(), self.sandbox_view.language);
        let name = Name::clipped(language.choose(&self.session.lesson.title));
        let link = move |()| {
            let sandbox = sandbox.borrow();
            run_link::share(name.clone(), sandbox.run(), Rc::new(sandbox.scenario()))
        };
        html! {
            <footer>
                { self.button("quiet", page::start_again(), LessonCommand::StartAgain) }
                <Share {link} {language} leads_to_sandbox=true lesson={self.props.address.clone()} />
            </footer>
        }
    }
}
