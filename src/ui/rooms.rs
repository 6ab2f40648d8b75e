//! The sandbox, the course and the lab's topology share most of their code, and so one wasm file. This
//! picks between them.

use std::{cell::RefCell, rc::Rc};

use gloo::{events::EventListener, utils::history};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{
    Route,
    course::{CourseScreen, Library},
    keys::{Help, Lists},
    lazy::Props,
    sandbox::SandboxScreen,
    share,
    widgets::dead_end,
    workbench::{Shared, WorkbenchScreen, shortcuts},
};
use crate::{
    editor::{Workbench, sandbox::Sandbox},
    formats::{Pattern, lab_link},
    text::{Language, lab},
};

#[derive(Default)]
pub struct Rooms {
    sandbox: Rc<RefCell<Sandbox>>,
    course: Rc<RefCell<Library>>,
    /// The last topology made in the lab, with its query.
    lab_topology: RefCell<Option<(String, Shared)>>,
}

impl Rooms {
    fn lab_topology(&self, query: &str, language: Language) -> Html {
        let mut last = self.lab_topology.borrow_mut();
        // Run makes a new topology, even of the same sheet. The browser's Back finds the one that was left.
        let is_return = mark_as_visited();
        let known = last.take().filter(|(known, _)| is_return && known == query);
        let (_, workbench) = match (known, lab_link::decode(query)) {
            (Some(known), _) => last.insert(known).clone(),
            (None, Ok(sheet)) => {
                last.insert((query.into(), Shared::new(Workbench::new(Rc::new(sheet.scenario()))))).clone()
            }
            (None, Err(why)) => {
                return dead_end(lab::advice::bad_link(why), Route::Lab, lab::page::title(), language);
            }
        };
        let introduction = lab::page::introduce_topology();
        html! {
            <>
                <div class="loose-share">{ share::beside(&workbench, introduction.title.clone(), language) }</div>
                <WorkbenchScreen key={query} {workbench} pattern={Pattern::Topic} {introduction} {language} />
                <Help lists={shortcuts::lists as Lists} {language} />
            </>
        }
    }
}

/// Marks this entry of the browser's history, and tells whether it was marked before.
fn mark_as_visited() -> bool {
    let was_marked = history().state().is_ok_and(|state| state == JsValue::TRUE);
    let _ = history().replace_state(&JsValue::TRUE, "");
    was_marked
}

#[component]
pub fn StudioScreen(Props { state, language }: &Props<Rooms>) -> Html {
    let route = use_state_eq(Route::current);
    use_effect_with(route.setter(), |route| {
        let route = route.clone();
        let listener =
            EventListener::new(&gloo::utils::window(), "hashchange", move |_| route.set(Route::current()));
        move || drop(listener)
    });
    let (rooms, language) = (state.borrow(), *language);
    match &*route {
        Route::Course => html! { <CourseScreen state={rooms.course.clone()} {language} /> },
        Route::Sandbox => html! { <SandboxScreen state={rooms.sandbox.clone()} {language} /> },
        Route::LabTopology(query) => rooms.lab_topology(query, language),
        // The page is about to hide this screen.
        _ => html! { <main /> },
    }
}
