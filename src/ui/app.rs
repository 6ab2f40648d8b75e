//! The root component: which screen is shown, and in which language.

use std::{cell::RefCell, rc::Rc};

use gloo::{events::EventListener, utils::document};
use yew::prelude::*;

use litemap::LiteMap;

use super::{
    Route, header, lazy, preferences, share,
    words::Words,
    workbench::{Shared, WorkbenchScreen},
};
use crate::{
    editor::Workbench,
    formats::{Pattern, lab_link},
    text::{Language, Phrase, lab, page, patterns, sandbox},
};

pub enum Message {
    Navigated,
    SwitchLanguage,
    SwitchTheme,
}

pub struct App {
    route: Route,
    language: Language,
    /// Each pattern's page is found again as it was left.
    workbenches: RefCell<LiteMap<Pattern, Shared>>,
    /// The last topology made in the lab, with its query.
    lab_topology: RefCell<Option<(String, Shared)>>,
    _navigation: EventListener,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        let navigated = move |_: &Event| link.send_message(Message::Navigated);
        Self {
            route: Route::current(),
            language: preferences::language(),
            workbenches: RefCell::default(),
            lab_topology: RefCell::default(),
            _navigation: EventListener::new(&gloo::utils::window(), "hashchange", navigated),
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Navigated => self.route = Route::current(),
            Message::SwitchTheme => preferences::switch_theme(),
            Message::SwitchLanguage => {
                self.language =
                    if self.language == Language::English { Language::Chinese } else { Language::English };
                preferences::choose_language(self.language);
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let share = self.workbench().map(|it| share::beside(&it, self.title(), self.language));
        html! {
            <>
                { header::view(&self.route, share, self.language, context.link()) }
                { self.screen() }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let _ = gloo::utils::document_element().set_attribute("lang", self.language.tag());
        lazy::choose(self.route.binary(), self.language);
        document().set_title(&page::window_title(self.title()).plain(self.language));
    }
}

impl App {
    fn title(&self) -> Phrase {
        match &self.route {
            Route::Pattern(pattern) => patterns::introduce(*pattern).title,
            Route::Lab => lab::page::title(),
            Route::LabTopology(_) => lab::page::introduce_topology().title,
            Route::Sandbox => sandbox::title(),
            Route::Course => page::course(),
            Route::Unknown => page::no_such_page(),
        }
    }

    fn screen(&self) -> Html {
        let language = self.language;
        match self.route {
            Route::Pattern(pattern) => {
                let workbench = self.pattern(pattern);
                let introduction = patterns::introduce(pattern);
                html! { <WorkbenchScreen key={pattern.name()} {workbench} {pattern} {introduction} {language} /> }
            }
            Route::Lab | Route::Sandbox | Route::Course => Html::default(),
            Route::LabTopology(ref query) => match self.lab_topology(query) {
                Ok(workbench) => {
                    let introduction = lab::page::introduce_topology();
                    html! { <WorkbenchScreen key={query.as_str()} {workbench} pattern={Pattern::Topic} {introduction} {language} /> }
                }
                Err(problem) => self.dead_end(lab::advice::bad_link(problem), Route::Lab, lab::page::title()),
            },
            Route::Unknown => self.dead_end(page::no_such_page(), Route::Unknown, page::go_to_first_page()),
        }
    }

    fn workbench(&self) -> Option<Shared> {
        match &self.route {
            Route::Pattern(pattern) => Some(self.pattern(*pattern)),
            Route::LabTopology(query) => self.lab_topology(query).ok(),
            _ => None,
        }
    }

    fn pattern(&self, pattern: Pattern) -> Shared {
        let open = || Shared::new(Workbench::new(Rc::new(pattern.scenario())));
        self.workbenches.borrow_mut().entry(pattern).or_insert_with(open).clone()
    }

    fn lab_topology(&self, query: &str) -> Result<Shared, lab_link::BadLink> {
        let mut last = self.lab_topology.borrow_mut();
        if let Some((_, workbench)) = last.as_ref().filter(|(known, _)| known == query) {
            return Ok(workbench.clone());
        }
        let workbench = Shared::new(Workbench::new(Rc::new(lab_link::decode(query)?.scenario())));
        *last = Some((query.into(), workbench.clone()));
        Ok(workbench)
    }

    fn dead_end(&self, problem: Phrase, way_out: Route, label: Phrase) -> Html {
        html! {
            <main class="message-page">
                <h1>{ self.language.say(problem) }</h1>
                <a href={way_out.href()}>{ self.language.say(label) }</a>
            </main>
        }
    }
}
