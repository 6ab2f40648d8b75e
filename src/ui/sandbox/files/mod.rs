//! Keeping work: the part of the top bar that opens, saves and shares it.

mod autosave;
mod bar;
mod browser;
mod export;
mod gallery;
mod import;
mod overlays;
mod saves;
mod starters;
mod thumbnail;

use std::{cell::Cell, rc::Rc};

use by_address::ByAddress;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Handle, import_report};
use crate::{
    amqp::Name,
    editor::sandbox::Gesture,
    formats::run_link,
    saving::{Opened, Record, RecordKey},
    sim::{Scenario, Timeline},
    text::{Language, Phrase, files, lab::advice::bad_link, patterns::Introduction},
    ui::{Route, route, storage::save_store},
};
use autosave::AutosaveTrigger;

/// What the tab had open before the page loaded, until it is taken up.
pub type LastWork = ByAddress<Rc<Cell<Option<(RecordKey, Rc<Record>)>>>>;

thread_local! {
    /// Another screen has made this for the sandbox, which begins it as new work once it is on the page.
    static HANDED_OVER: Cell<Option<(Name, Scenario, Phrase)>> = const { Cell::new(None) };
}

/// Goes to the sandbox with this scenario. The work that was open there is kept, as it is when a link is opened.
pub fn open_in_sandbox(name: Name, scenario: Scenario, notice: Phrase) {
    HANDED_OVER.set(Some((name, scenario, notice)));
    route::go_to(&Route::Sandbox.href());
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub handle: Handle,
    pub last_work: LastWork,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Gallery,
    Saves,
    ImportReport,
}

pub enum Message {
    Begin(Name, Box<Scenario>, Option<Introduction>),
    Imported(Name, Box<Scenario>),
    /// The scenario goes on as a new piece of work, without it.
    ClearReport,
    Reopened(Box<Opened>),
    Navigated,
    Failed(Phrase),
    Show(Option<Dialog>),
    Dismiss,
    /// The save store has news: a name, or a fault.
    StoreChanged,
}

pub struct Files {
    dialog: Option<Dialog>,
    dialog_element: NodeRef,
    problem: Option<Phrase>,
    /// The notice is about what has just been opened.
    notice: Option<Phrase>,
    introduction: Option<Introduction>,
    imported: Option<Rc<Scenario>>,
    autosave: AutosaveTrigger,
}

impl Files {
    fn show(&mut self, handle: &Handle, Opened { timeline, lost_run, kept_previous }: Opened) {
        let notices = [lost_run.then(files::lost_run), kept_previous.then(files::kept_previous)];
        self.notice = notices.into_iter().flatten().reduce(Phrase::then);
        (self.dialog, self.problem, self.introduction, self.imported) = Default::default();
        handle.gesture.emit(Gesture::Open(Box::new(timeline)));
    }

    fn begin(&mut self, handle: &Handle, name: Name, timeline: Timeline, lost_run: bool) {
        let opened = save_store().begin(&handle.sandbox.borrow(), name, timeline);
        self.show(handle, Opened { lost_run, ..opened });
    }

    fn follow_link(&mut self, handle: &Handle) {
        match route::shared_payload().map(|payload| run_link::open(&payload)) {
            Some(Ok((contents, timeline))) => {
                self.begin(handle, contents.name, timeline, contents.shortened);
                browser::leave_link();
            }
            Some(Err(why)) => self.problem = Some(bad_link(why).then(files::nothing_lost())),
            None => {}
        }
    }
}

fn shown_name(name: &Name, language: Language) -> AttrValue {
    if name.is_empty() { language.text(files::untitled()) } else { name.to_string().into() }
}

impl Component for Files {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let handle = &context.props().handle;
        let mut files = Self {
            dialog: None,
            dialog_element: NodeRef::default(),
            problem: None,
            notice: None,
            introduction: None,
            imported: None,
            autosave: AutosaveTrigger::new(
                handle.sandbox.clone(),
                context.link().callback(|message| message),
            ),
        };
        let last_work = context.props().last_work.take();
        match last_work.map(|(place, record)| save_store().reopen(&handle.sandbox.borrow(), &place, &record))
        {
            Some(Ok(opened)) => files.show(handle, opened),
            Some(Err(why)) => {
                files.problem = Some(files::resume_failed(why));
                files.autosave.save_now();
            }
            None => files.autosave.save_now(),
        }
        files.follow_link(handle);
        if let Some((name, scenario, notice)) = HANDED_OVER.take() {
            files.begin(handle, name, Timeline::new(scenario.into()), false);
            files.notice = Some(notice.then(files.notice.take()));
        }
        files
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        self.autosave.note_change(&context.props().handle);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let handle = &context.props().handle;
        match message {
            Message::Begin(name, scenario, introduction) => {
                self.begin(handle, name, Timeline::new(scenario.into()), false);
                self.introduction = introduction;
                browser::leave_link();
            }
            Message::Imported(name, scenario) => {
                let scenario = Rc::<Scenario>::from(scenario);
                self.begin(handle, name, Timeline::new(scenario.clone()), false);
                self.imported = Some(scenario);
                browser::leave_link();
            }
            Message::ClearReport => {
                let mut scenario = handle.sandbox.borrow().scenario();
                scenario.clear_report();
                let name = save_store().name();
                self.begin(handle, name, Timeline::new(scenario.into()), false);
            }
            Message::Reopened(opened) => {
                self.show(handle, *opened);
                browser::leave_link();
            }
            Message::Navigated => self.follow_link(handle),
            Message::Failed(problem) => self.problem = Some(problem),
            Message::Show(dialog) => self.dialog = dialog,
            Message::Dismiss if self.problem.take().is_some() => browser::leave_link(),
            Message::Dismiss => (self.notice, self.introduction, self.imported) = Default::default(),
            Message::StoreChanged => {}
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (handle, send) = (&context.props().handle, context.link().callback(|message: Message| message));
        html! {
            <>
                { bar::view(handle, &send) }
                <>{ starters::view(handle, &send) }</>
                <import::Import language={handle.language} {send} />
                { self.banners(context) }
                { self.dialog(context) }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let Some(element) = self.dialog_element.cast::<HtmlDialogElement>() else { return };
        match (self.dialog.is_some(), element.open()) {
            (true, false) => _ = element.show_modal(),
            (false, true) => element.close(),
            _ => {}
        }
    }
}
