//! A lesson's page: its words and its task at the side, and the canvas with its transport.

mod navigation;
mod pieces;

use std::{cell::RefCell, ops::Deref, rc::Rc};

use by_address::ByAddress;
use yew::prelude::*;

use super::{challenge, predict};
use crate::{
    course::Contents,
    editor::{
        Command,
        lesson_session::{LessonCommand, LessonSession, Progress},
        sandbox::{Gesture, Selection},
    },
    text::{Language, course::page},
    ui::{
        dom,
        keys::{Help, Lists},
        panel::message,
        preferences,
        sandbox::{Arrangement, SandboxHost, SandboxView, Tools, bottom_panel, canvas, inspector, shortcuts},
        storage,
    },
};

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub session: ByAddress<Rc<RefCell<LessonSession>>>,
    /// A teacher's own lesson has none.
    pub id: Option<String>,
    pub address: String,
    pub contents: ByAddress<Rc<Contents>>,
    pub language: Language,
}

/// What each part of a lesson's page is drawn from.
pub struct LessonView<'a> {
    sandbox_view: &'a SandboxView<'a>,
    pub session: &'a LessonSession,
    pub lesson_command: &'a Callback<LessonCommand>,
    props: &'a Props,
}

impl<'a> Deref for LessonView<'a> {
    type Target = SandboxView<'a>;

    fn deref(&self) -> &SandboxView<'a> {
        self.sandbox_view
    }
}

#[component]
pub fn LessonPage(props: &Props) -> Html {
    // A command may change the sandbox without its host's knowledge, and the sandbox then gets a new host.
    let sandbox_generation = use_mut_ref(|| 0_u32);
    let redraw = use_force_update();
    let on_command = Callback::from({
        let (Props { session, id, .. }, sandbox_generation) = (props.clone(), sandbox_generation.clone());
        move |command: LessonCommand| {
            if matches!(command, LessonCommand::Watch(_)) {
                canvas::scroll_into_view();
            }
            let before = session.borrow().shown_sandbox().clone();
            session.borrow_mut().take(command.clone());
            let changes_the_work = matches!(command, LessonCommand::Solve | LessonCommand::StartAgain)
                || command == LessonCommand::Check && session.borrow().is_finished();
            *sandbox_generation.borrow_mut() +=
                u32::from(changes_the_work || !Rc::ptr_eq(&before, session.borrow().shown_sandbox()));
            if let Some(id) = &id
                && session.borrow().is_finished()
            {
                preferences::remember_finished(id);
            }
            redraw.force_update();
        }
    });
    let key = *sandbox_generation.borrow();
    // The button that was pressed has gone with its host.
    use_effect_with(key, |key| _ = (*key > 0).then(|| dom::focus(".task")));

    // Every change of the work or of the question draws the page again, and is noticed there.
    let kept = use_mut_ref(|| props.session.borrow().progress());
    let (state, own) = (props.session.borrow().shown_sandbox().clone(), props.clone());
    let stage = use_mut_ref(Default::default);
    let arrange = move |sandbox_view: &SandboxView, host: &SandboxHost| {
        keep_progress(&own, &mut kept.borrow_mut());
        let view = LessonView {
            sandbox_view,
            session: &own.session.borrow(),
            lesson_command: &on_command,
            props: &own,
        };
        predict::follow(&view, &mut stage.borrow_mut());
        view.view(host)
    };
    html! { <SandboxHost {key} state={ByAddress(state)} language={props.language} arrange={ByAddress(Rc::new(arrange) as Arrangement)} /> }
}

fn keep_progress(Props { session, address, .. }: &Props, kept: &mut Progress) {
    let progress = session.borrow().progress();
    if progress != *kept {
        storage::save_store().keep_progress(super::progress_key(address), &progress);
        storage::flush();
        *kept = progress;
    }
}

impl LessonView<'_> {
    fn view(&self, host: &SandboxHost) -> Html {
        let is_work = !self.workbench.is_recording();
        let (task, feedback) = match self.session.lesson.challenge() {
            Some(it) => (challenge::task(self, it), challenge::feedback(self, it)),
            None => (predict::task(self), predict::feedback(self)),
        };
        let is_asking = self.session.question().is_some() && !self.session.has_run();
        let tabs = if is_asking { bottom_panel::QUESTION_TABS } else { bottom_panel::LESSON_TABS };
        let lists: Lists = if is_work { shortcuts::of_a_challenge } else { shortcuts::of_a_recording };
        let title = self.language.choose(&self.session.lesson.title);
        html! {
            <main class="workbench sandbox lesson">
                <div class="side">
                    { self.navigation() }
                    <article>
                        <div class="words"><h1>{ title }</h1>{ self.prose(&self.session.lesson.text) }</div>
                        <div class="feedback">{ feedback }{ self.footer() }</div>
                    </article>
                </div>
                <section class="task" tabindex="-1" aria-label={self.text(page::kind(self.session.lesson.kind()))}>{ task }</section>
                { host.canvas(self, Tools::OfALesson, Html::default()) }
                if is_work {
                    { inspector::view(self) }
                } else if let Some(message) = message::view(self, Html::default()) {
                    <aside class="panel picked">{ message }</aside>
                }
                { host.bottom_panel(self, tabs) }
                <Help {lists} language={self.language} />
            </main>
        }
    }

    /// The inspector may lie over the lesson's words.
    pub fn close_inspector(&self) -> Callback<()> {
        let gesture = self.handle.gesture.clone();
        Callback::from(move |()| {
            gesture.emit(Gesture::Select(Selection::default()));
            gesture.emit(Gesture::ShowPublishForm(false));
            gesture.emit(Gesture::Run(Command::Pick(None)));
        })
    }
}
