//! The root component: which screen is shown, and in which language.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use gloo::{events::EventListener, utils::document};
use yew::prelude::*;

use super::{
    Route, header, preferences,
    words::Words,
    workbench::{Shared, WorkbenchScreen},
};
use crate::{
    editor::Workbench,
    formats::Pattern,
    text::{Language, Phrase, page, patterns},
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
    workbenches: RefCell<BTreeMap<Pattern, Shared>>,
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
        html! {
            <>
                { header::view(&self.route, self.language, context.link()) }
                { self.screen() }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let _ = gloo::utils::document_element().set_attribute("lang", self.language.tag());
        document().set_title(&page::window_title(self.title()).plain(self.language));
    }
}

impl App {
    fn title(&self) -> Phrase {
        match &self.route {
            Route::Pattern(pattern) => patterns::introduce(*pattern).title,
            Route::Unknown => page::no_such_page(),
        }
    }

    fn screen(&self) -> Html {
        let language = self.language;
        match self.route {
            Route::Pattern(pattern) => {
                let open = || Shared::new(Workbench::new(Rc::new(pattern.scenario())));
                let workbench = self.workbenches.borrow_mut().entry(pattern).or_insert_with(open).clone();
                html! { <WorkbenchScreen key={pattern.name()} {workbench} {pattern} {language} /> }
            }
            Route::Unknown => html! {
                <main class="message-page">
                    <h1>{ language.say(page::no_such_page()) }</h1>
                    <a href="#/">{ language.say(page::go_to_first_page()) }</a>
                </main>
            },
        }
    }
}
