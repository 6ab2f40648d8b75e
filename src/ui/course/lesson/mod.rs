//! A lesson's page: its words at the side, its task above the canvas, and the transport below.

mod navigation;
mod pieces;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use yew::prelude::*;

use super::{challenge, predict};
use crate::{
    course::Contents,
    editor::{
        Command,
        lesson_session::{LessonCommand, LessonSession, Progress},
        sandbox::{Gesture, Selection},
    },
    text::{Language, Phrase, course::page},
    ui::{
        keys::{self, Help, Lists},
        panel::message,
        preferences,
        sandbox::{Arrangement, SandboxHost, SandboxView, canvas, inspector, shortcuts},
        storage,
        workbench::{events, transport},
    },
};

#[derive(Properties, Clone)]
pub struct Props {
    pub session: Rc<RefCell<LessonSession>>,
    /// A teacher's own lesson has none.
    pub id: Option<String>,
    pub address: String,
    pub contents: Rc<Contents>,
    pub language: Language,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        (&self.address, self.language) == (&other.address, other.language)
    }
}

/// What each part of a lesson's page is drawn from.
pub struct LessonView<'a> {
    pub sandbox_view: &'a SandboxView<'a>,
    pub session: &'a LessonSession,
    pub turn: &'a Callback<LessonCommand>,
    props: &'a Props,
}

#[component]
pub fn LessonPage(props: &Props) -> Html {
    // A turn may have changed the sandbox behind the studio's back, so each gets a new studio.
    let (sandbox_count, redraw, wants_options) =
        (use_mut_ref(|| 0_u32), use_force_update(), use_memo((), |()| Cell::new(false)));
    let turn = Callback::from({
        let (Props { session, id, .. }, sandbox_count, wants_options) =
            (props.clone(), sandbox_count.clone(), wants_options.clone());
        move |turn: LessonCommand| {
            if matches!(turn, LessonCommand::Guess(_) | LessonCommand::Watch(_)) {
                canvas::scroll_into_view();
            }
            let before = session.borrow().shown_sandbox().clone();
            session.borrow_mut().take(turn.clone());
            let changes_the_work = matches!(turn, LessonCommand::Solve | LessonCommand::StartAgain)
                || turn == LessonCommand::Check && session.borrow().is_finished();
            *sandbox_count.borrow_mut() +=
                u32::from(changes_the_work || !Rc::ptr_eq(&before, session.borrow().shown_sandbox()));
            if let Some(id) = &id
                && session.borrow().is_finished()
            {
                preferences::remember_finished(id);
            }
            wants_options.set(false);
            redraw.force_update();
        }
    });
    let key = *sandbox_count.borrow();
    // The button that was pressed has gone with its studio.
    use_effect_with(key, |key| _ = (*key > 0).then(|| keys::focus(".task")));

    // Every change of the work or of the question draws the sheet again, and is noticed there.
    let kept = use_mut_ref(|| props.session.borrow().progress());
    let (state, own) = (props.session.borrow().shown_sandbox().clone(), props.clone());
    let arrange = move |sandbox_view: &SandboxView, host: &SandboxHost| {
        keep_progress(&own, &mut kept.borrow_mut());
        let view = LessonView { sandbox_view, session: &own.session.borrow(), turn: &turn, props: &own };
        view.view(host, &wants_options)
    };
    html! { <SandboxHost {key} {state} language={props.language} arrange={Rc::new(arrange) as Arrangement} /> }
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
    fn view(&self, host: &SandboxHost, wants_options: &Rc<Cell<bool>>) -> Html {
        let (sandbox_view, is_work) = (self.sandbox_view, !self.sandbox_view.workbench.is_recording());
        let has_subject = *sandbox_view.sandbox.selection() != Selection::default()
            || sandbox_view.workbench.journey().is_some();
        // They stay once the selection is gone, since the broker's settings are then shown.
        wants_options.set(is_work && (wants_options.get() || has_subject));
        let shows_options = wants_options.get();
        let tab = |label: Phrase, is_options: bool| {
            let (wants_options, leave) = (wants_options.clone(), self.leave_options());
            let onclick = move |_| {
                wants_options.set(is_options);
                leave.emit(());
            };
            html! { <button aria-pressed={(is_options == shows_options).to_string()} {onclick}>{ sandbox_view.say(label) }</button> }
        };
        let (task, feedback) = match self.session.lesson.challenge() {
            Some(it) => (challenge::task(self, it), challenge::feedback(self, it)),
            None => (predict::task(self), predict::feedback(self)),
        };
        let lists: Lists = if is_work { shortcuts::of_a_challenge } else { shortcuts::of_a_recording };
        let title = sandbox_view.language.choose(&self.session.lesson.title);
        html! {
            <main class="workbench sandbox lesson">
                <div class="side">
                    { self.navigation() }
                    if is_work {
                        <div class="side-tabs">{ tab(page::lesson(), false) }{ tab(page::options(), true) }</div>
                    }
                    <article hidden={shows_options}>
                        <h1>{ title }</h1>
                        { self.prose(&self.session.lesson.text) }
                        { feedback }
                        { self.footer() }
                    </article>
                    if shows_options {
                        <h1 class="spoken">{ title }</h1>
                        { inspector::view(sandbox_view) }
                    } else if let Some(message) = message::view(sandbox_view, Html::default()) {
                        <aside class="panel picked">{ message }</aside>
                    }
                </div>
                <section class="stage">
                    <section class="task" tabindex="-1" aria-label={sandbox_view.text(page::kind(self.session.lesson.kind()))}>{ task }</section>
                    { host.canvas(sandbox_view) }
                    { host.tools(sandbox_view) }
                </section>
                <section class="bottom-panel">{ transport::view(sandbox_view) }{ events::view(sandbox_view) }</section>
                <Help {lists} language={sandbox_view.language} />
            </main>
        }
    }

    /// The side shows the options of whatever is selected, so the lesson needs nothing to be.
    pub fn leave_options(&self) -> Callback<()> {
        let gesture = self.sandbox_view.handle.gesture.clone();
        Callback::from(move |()| {
            gesture.emit(Gesture::Select(Selection::default()));
            gesture.emit(Gesture::Run(Command::Pick(None)));
        })
    }
}
