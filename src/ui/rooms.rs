//! The sandbox and the course share most of their code, and so one wasm file. This picks between them.

use std::{cell::RefCell, rc::Rc};

use gloo::events::EventListener;
use yew::prelude::*;

use super::{
    Route,
    course::{CourseScreen, Library},
    lazy::Props,
    sandbox::SandboxScreen,
};
use crate::editor::sandbox::Sandbox;

#[derive(Default)]
pub struct Rooms {
    sandbox: Rc<RefCell<Sandbox>>,
    course: Rc<RefCell<Library>>,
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
    let (Rooms { sandbox, course }, language) = (&*state.borrow(), *language);
    match *route {
        Route::Course => html! { <CourseScreen state={course.clone()} {language} /> },
        Route::Sandbox => html! { <SandboxScreen state={sandbox.clone()} {language} /> },
        // The page is about to hide this screen.
        _ => html! { <main /> },
    }
}
