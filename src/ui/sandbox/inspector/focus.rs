//! Keeps the focus in the panel when the control that had it goes.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub children: Html,
}

#[derive(Default)]
pub struct Keeper {
    frame: NodeRef,
    /// The control that had the focus before this rendering, and its place among the others.
    held: Option<(HtmlElement, usize)>,
}

impl Keeper {
    fn controls(&self) -> Vec<HtmlElement> {
        let selector = ":is(button, input, select, summary):not(:disabled)";
        let all = self.frame.cast::<Element>().and_then(|frame| frame.query_selector_all(selector).ok());
        all.iter()
            .flat_map(|all| (0..all.length()).filter_map(|at| all.get(at)))
            .map(JsCast::unchecked_into)
            .collect()
    }

    fn focused(&self) -> Option<(HtmlElement, usize)> {
        let focused: HtmlElement =
            self.frame.cast::<Element>()?.query_selector(":focus").ok()??.unchecked_into();
        let place = self.controls().iter().position(|control| *control == focused)?;
        Some((focused, place))
    }
}

impl Component for Keeper {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, _: &Context<Self>, _: &Props) -> bool {
        self.held = self.focused().or(self.held.take());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! { <div class="contents" ref={&self.frame}>{ context.props().children.clone() }</div> }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let Some((control, place)) = self.held.take() else { return };
        if gloo::utils::document().active_element().is_none_or(|it| it.tag_name() == "BODY") {
            let controls = self.controls();
            let heir = controls.iter().find(|it| **it == control).or(controls.get(place)).or(controls.last());
            heir.map(HtmlElement::focus);
        }
    }
}
