//! What the app gives each screen.

use std::{cell::RefCell, rc::Rc};

use yew::prelude::*;

use crate::text::Language;

#[derive(Properties)]
pub struct Props<State> {
    /// It outlives the screen, which is found again as it was left.
    pub state: Rc<RefCell<State>>,
    pub language: Language,
}

impl<State> PartialEq for Props<State> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state) && self.language == other.language
    }
}
