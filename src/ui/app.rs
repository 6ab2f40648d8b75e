//! The root component: which screen is shown, and in which language.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use by_address::ByAddress;
use gloo::{
    events::EventListener,
    utils::{document, history},
};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{
    Route,
    course::{CourseScreen, LoadedLessons},
    front_door, header, keys,
    lab::LabScreen,
    live, modes, preferences,
    sandbox::{Embedded, SandboxScreen},
    workbench::{Shared, WorkbenchScreen, shortcuts},
};
use crate::{
    editor::{Workbench, lab::Lab, sandbox::Sandbox},
    formats::{self, Pattern, lab_link, link::BadLink},
    sim::Scenario,
    text::{Language, Phrase, lab, live as live_words, page, patterns, sandbox},
};

pub enum Message {
    Navigated,
    SwitchLanguage,
    SwitchTheme,
    PresentingChanged,
}

/// It holds the state of every screen, so that each is found again as it was left.
pub struct App {
    route: Route,
    language: Language,
    front_door: Option<Shared>,
    patterns: HashMap<Pattern, Shared>,
    /// The last topology made in the wildcard lab, with the query that it was made from.
    lab_topology: Option<(String, Result<Shared, BadLink>)>,
    lab: Rc<RefCell<Lab>>,
    course: Rc<RefCell<LoadedLessons>>,
    sandbox: Rc<RefCell<Sandbox>>,
    /// The socket closes with the screen, so the next visit starts again from what the server has.
    live: Option<Rc<RefCell<Sandbox>>>,
    _navigation: EventListener,
    _help: EventListener,
    _presenting: [EventListener; 2],
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        let navigated = move |_: &Event| link.send_message(Message::Navigated);
        let mut app = Self {
            route: Route::current(),
            language: preferences::language(),
            front_door: None,
            patterns: HashMap::new(),
            lab_topology: None,
            lab: Rc::default(),
            course: Rc::default(),
            sandbox: Rc::default(),
            live: None,
            _navigation: EventListener::new(&gloo::utils::window(), "hashchange", navigated),
            _help: keys::listen_for_help(),
            _presenting: modes::listen(context.link().callback(|()| Message::PresentingChanged)),
        };
        app.enter_route();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Navigated => {
                self.route = Route::current();
                self.enter_route();
                // On a small screen it is the page that scrolls, and a new hash leaves that where it was.
                gloo::utils::document_element().set_scroll_top(0);
            }
            Message::SwitchTheme => preferences::switch_theme(),
            Message::PresentingChanged => {}
            Message::SwitchLanguage => {
                self.language =
                    if self.language == Language::English { Language::Chinese } else { Language::English };
                preferences::choose_language(self.language);
                self.name_window();
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let lists = match (&self.route, &self.lab_topology) {
            (Route::FrontDoor, _) => shortcuts::EMBEDDED.list(self.language),
            (Route::Pattern(_), _) | (Route::LabTopology(_), Some((_, Ok(_)))) => {
                shortcuts::lists(self.language)
            }
            _ => Html::default(),
        };
        html! {
            <>
                { header::preferences(self.language, context.link()) }
                <>{ self.screen() }</>
                { keys::dialog(lists, self.language) }
            </>
        }
    }
}

impl App {
    fn enter_route(&mut self) {
        header::follow(&self.route);
        self.live.take_if(|_| self.route != Route::Live);
        match &self.route {
            Route::FrontDoor => {
                self.front_door.get_or_insert_with(|| front_door::start(open(formats::front_door())));
            }
            Route::Pattern(pattern) => {
                self.patterns.entry(*pattern).or_insert_with(|| open(pattern.scenario()));
            }
            Route::LabTopology(query) => {
                // Run makes a new topology, even of the same sheet. The browser's Back finds the one that was left.
                let is_return = mark_as_visited();
                self.lab_topology.take_if(|(known, _)| !is_return || known != query);
                let make = || (query.clone(), lab_link::decode(query).map(|sheet| open(sheet.scenario())));
                self.lab_topology.get_or_insert_with(make);
            }
            Route::Live if live::has_server() => {
                self.live.get_or_insert_with(|| Rc::new(RefCell::new(Sandbox::awaiting_a_server())));
            }
            Route::Lab | Route::Sandbox | Route::Course | Route::Live | Route::Unknown => {}
        }
        self.name_window();
    }

    /// This runs before the page is drawn, so that the course has the last word on a lesson's title.
    fn name_window(&self) {
        document().set_title(&page::window_title(self.title()).plain(self.language));
    }

    fn title(&self) -> Phrase {
        match &self.route {
            Route::FrontDoor => front_door::title(),
            Route::Pattern(pattern) => patterns::introduce(*pattern).title,
            Route::Lab => lab::page::title(),
            Route::LabTopology(_) => lab::page::introduce_topology().title,
            Route::Sandbox => sandbox::title(),
            Route::Course => page::course(),
            Route::Live => live_words::title(),
            Route::Unknown => page::no_such_page(),
        }
    }

    fn screen(&self) -> Html {
        let language = self.language;
        let workbench = |key: &str, workbench: &Shared, page: Option<_>| {
            html! { <WorkbenchScreen {key} workbench={workbench.clone()} title={self.title()} {page} {language} /> }
        };
        match (&self.route, &self.lab_topology) {
            (Route::FrontDoor, _) => {
                self.front_door.as_ref().map(|it| workbench("front door", it, None)).unwrap_or_default()
            }
            (&Route::Pattern(pattern), _) => workbench(
                pattern.name(),
                &self.patterns[&pattern],
                Some((pattern, patterns::introduce(pattern))),
            ),
            (Route::LabTopology(_), Some((query, Ok(it)))) => {
                workbench(query, it, Some((Pattern::Topic, lab::page::introduce_topology())))
            }
            (Route::LabTopology(_), Some((_, Err(why)))) => {
                language.error_page(lab::advice::bad_link(*why), Route::Lab, lab::page::title())
            }
            (Route::Lab, _) => html! { <LabScreen key="lab" state={self.lab.clone()} {language} /> },
            (Route::Course, _) => {
                html! { <CourseScreen key="course" state={self.course.clone()} {language} /> }
            }
            (Route::Sandbox, _) if modes::is_embedded() => html! { <Embedded key="sandbox" {language} /> },
            (Route::Sandbox, _) => {
                html! { <SandboxScreen key="sandbox" state={self.sandbox.clone()} {language} /> }
            }
            (Route::Live, _) => self
                .live
                .as_ref()
                .map_or_else(|| live::how_to_start(language), |it| live::screen(it, language)),
            (Route::Unknown | Route::LabTopology(_), _) => {
                language.error_page(page::no_such_page(), Route::FrontDoor, page::go_to_first_page())
            }
        }
    }
}

fn open(scenario: Scenario) -> Shared {
    ByAddress(Rc::new(RefCell::new(Workbench::new(Rc::new(scenario)))))
}

/// Marks this entry of the browser's history, and tells whether it was marked before.
fn mark_as_visited() -> bool {
    let was_marked = history().state().is_ok_and(|state| state == JsValue::TRUE);
    let _ = history().replace_state(&JsValue::TRUE, "");
    was_marked
}
