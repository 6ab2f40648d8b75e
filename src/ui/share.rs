//! The Share button, and the way from any workbench into the sandbox.

use gloo::utils::window;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{
    modes, picture_export, route,
    workbench::{Shared, View},
};
use crate::{
    amqp::Name,
    formats::run_link::{self, Link},
    text::{Language, Phrase, share},
};

/// Draws the button for a workbench outside the sandbox. An embedded one only exports its picture.
pub fn of_workbench(view: &View, workbench: &Shared, title: &Phrase) -> Html {
    let (workbench, language) = (workbench.clone(), view.language);
    let name = Name::clipped(&title.plain(language));
    let picture = picture_export::of_workbench(&name, &workbench, view);
    if modes::is_embedded() {
        return picture_export::menu(picture, language);
    }
    let link = move |()| {
        let workbench = workbench.borrow();
        run_link::share(name.clone(), workbench.run(), workbench.document().into())
    };
    html! { <Share {link} {picture} {language} leads_to_sandbox=true /> }
}

/// Makes the popover of the button that was pressed hang below it.
pub fn hang_below(event: &MouseEvent, popover: Option<HtmlElement>) -> Option<HtmlElement> {
    let button = event.target_dyn_into::<web_sys::Element>()?.get_bounding_client_rect();
    let place = format!("--top: {}px; --right: {}px", button.bottom() as i32, button.right() as i32);
    popover.inspect(|it| it.style().set_css_text(&place))
}

/// Puts the text on the clipboard, and tells whether it could. A page that is served without TLS has none.
pub fn copy(text: &str) -> impl Future<Output = bool> + use<> {
    let writing = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    async { if let Some(writing) = writing { writing.await.is_ok() } else { false } }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The link is asked for only when a button is pressed, since the run is replayed to be sure of it.
    pub link: Callback<(), Option<Link>>,
    pub language: Language,
    #[prop_or_default]
    pub leads_to_sandbox: bool,
    /// These controls export the picture, on a screen that has no Export menu.
    #[prop_or_default]
    pub picture: Html,
    /// Where a lesson is, which is then shared instead of the run.
    #[prop_or_default]
    pub lesson: Option<AttrValue>,
    /// Gives the route to the wildcard lab as it stands, which has no run.
    #[prop_or_default]
    pub grid: Option<Callback<(), String>>,
}

pub enum Message {
    Share(MouseEvent),
    OpenInSandbox,
    Copy,
    Copied(bool),
}

#[derive(Default)]
pub struct Share {
    link: Option<Link>,
    grid: Option<String>,
    copied: Option<bool>,
    popover: NodeRef,
    input: NodeRef,
}

/// The address has no `?lang=`, so that whoever opens it reads their own language.
pub fn address(query: &str, route: &str) -> String {
    let page = window().location().href().unwrap_or_default();
    format!("{}{query}{route}", page.split(['?', '#']).next().unwrap_or_default())
}

fn snippet(route: &str) -> String {
    let source = address(modes::EMBED, route).replace('&', "&amp;");
    format!(r#"<iframe src="{source}" title="AMQP Lab" width="100%" height="640" allowfullscreen></iframe>"#)
}

impl Component for Share {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Share(event) => {
                self.link = context.props().link.emit(());
                self.grid = context.props().grid.as_ref().map(|route| route.emit(()));
                self.copied = None;
                hang_below(&event, self.popover.cast());
            }
            Message::OpenInSandbox => {
                self.link = context.props().link.emit(());
                self.link.iter().for_each(|link| route::go_to(&route::shared(&link.payload)));
            }
            Message::Copy => {
                let Some(input) = self.input.cast::<HtmlInputElement>() else { return false };
                input.select();
                let copying = copy(&input.value());
                context.link().send_future(async { Message::Copied(copying.await) });
            }
            Message::Copied(copied) => self.copied = Some(copied),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { language, leads_to_sandbox, lesson, picture, .. }, scope) =
            (context.props(), context.link());
        let (class, about) = match self.link.as_ref().map(|link| link.step) {
            _ if lesson.is_some() => ("hint", share::holds_lesson()),
            _ if self.grid.is_some() => ("hint", share::holds_grid()),
            Some(Some(0)) => ("hint", share::holds_scenario()),
            Some(Some(step)) => ("hint", share::holds_run(step)),
            Some(None) => ("caution", share::run_too_long()),
            None => ("caution", share::scenario_too_large()),
        };
        let run = self.link.as_ref().map(|link| route::shared(&link.payload));
        let shared = lesson.as_deref().or(self.grid.as_deref()).map(str::to_owned).or(run);
        let copied = self.copied.map(|worked| if worked { share::copied() } else { share::copy_by_hand() });
        let select = |event: FocusEvent| {
            let input: HtmlInputElement = event.target_unchecked_into();
            input.select();
            input.set_scroll_left(0);
        };
        html! {
            <div class="share">
                <button popovertarget="share" onclick={scope.callback(Message::Share)}>{ language.say(share::share()) }</button>
                <div id="share" class="hanging" popover="auto" ref={&self.popover}>
                    if let Some(route) = &shared {
                        <div class="address">
                            <input type="text" readonly=true autofocus=true aria-label={language.text(share::link())} aria-describedby="about-link"
                                value={address("", route)} onfocus={select} ref={&self.input} />
                            { language.button("primary", share::copy(), scope.callback(|_| Message::Copy)) }
                        </div>
                    }
                    <p id="about-link" {class}>{ language.say(about) }</p>
                    <p aria-live="polite">{ copied.map(|outcome| language.say(outcome)) }</p>
                    if *leads_to_sandbox && self.link.is_some() {
                        { language.button("to-sandbox", share::open_in_sandbox(), scope.callback(|_| Message::OpenInSandbox)) }
                    }
                    if let Some(route) = &shared {
                        <details>
                            <summary>{ language.say(share::embed()) }</summary>
                            <input type="text" readonly=true aria-label={language.text(share::snippet())} value={snippet(route)} onfocus={select} />
                        </details>
                    }
                    { picture.clone() }
                </div>
            </div>
        }
    }
}
