//! The root component: which screen is shown, and in which language.

use std::{cell::RefCell, rc::Rc};

use gloo::{events::EventListener, utils::document};
use yew::prelude::*;

use litemap::LiteMap;

use super::{
    Route, header, keys, lazy, preferences, share,
    widgets::dead_end,
    workbench::{Shared, WorkbenchScreen, shortcuts},
};
use crate::{
    editor::Workbench,
    formats::Pattern,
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
    _navigation: EventListener,
    _help: EventListener,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        let navigated = move |_: &Event| link.send_message(Message::Navigated);
        let app = Self {
            route: Route::current(),
            language: preferences::language(),
            workbenches: RefCell::default(),
            _navigation: EventListener::new(&gloo::utils::window(), "hashchange", navigated),
            _help: keys::listen_for_help(),
        };
        app.name_window();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Navigated => {
                self.route = Route::current();
                self.name_window();
                // On a small screen it is the page that scrolls, and a new hash leaves that where it was.
                gloo::utils::document_element().set_scroll_top(0);
            }
            Message::SwitchTheme => preferences::switch_theme(),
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
        let share = self.workbench().map(|it| share::beside(&it, self.title(), self.language));
        let lists = share.as_ref().map(|_| shortcuts::lists(self.language));
        html! {
            <>
                { header::view(&self.route, share, self.language, context.link()) }
                { self.screen() }
                { keys::dialog(lists.unwrap_or_default(), self.language) }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let _ = gloo::utils::document_element().set_attribute("lang", self.language.tag());
        header::show_current_tab();
        lazy::choose(self.route.binary(), self.language);
    }
}

impl App {
    /// Before the page is drawn, so that the course has the last word on a lesson's title.
    fn name_window(&self) {
        document().set_title(&page::window_title(self.title()).plain(self.language));
    }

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
            Route::Unknown => {
                dead_end(page::no_such_page(), Route::Unknown, page::go_to_first_page(), language)
            }
            _ => Html::default(),
        }
    }

    fn workbench(&self) -> Option<Shared> {
        if let Route::Pattern(pattern) = self.route { Some(self.pattern(pattern)) } else { None }
    }

    fn pattern(&self, pattern: Pattern) -> Shared {
        let open = || Shared::new(Workbench::new(Rc::new(pattern.scenario())));
        self.workbenches.borrow_mut().entry(pattern).or_insert_with(open).clone()
    }
}
