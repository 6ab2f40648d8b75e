//! The bar across the top. Its links are in `index.html`, so that they work before the wasm arrives.

use yew::{html::Scope, prelude::*};

use super::{
    Route,
    app::{App, Message},
    dom, keys, modes, preferences,
    widgets::icon,
    workbench::View,
};
use crate::{
    broker::Version,
    text::{Language, inspector::broker, page},
};

/// A place in the bar that a screen can draw into, from wherever it is in the page.
#[derive(Clone, Copy)]
pub enum Slot {
    /// It follows the links, and is for the piece of work that is open.
    Work,
    Version,
    Preferences,
    Share,
}

impl Slot {
    pub fn fill(self, content: Html) -> Html {
        let selector = match self {
            Self::Work => "#top-work",
            Self::Version => "#top-version",
            Self::Preferences => "#top-preferences",
            Self::Share => "#top-share",
        };
        dom::draw_into(selector, content)
    }
}

pub fn preferences(language: Language, app: &Scope<App>) -> Html {
    let theme = if preferences::is_dark() { page::use_light_theme() } else { page::use_dark_theme() };
    Slot::Preferences.fill(Html::from_iter([
        language.button("quiet", page::other_language(), app.callback(|_| Message::SwitchLanguage)),
        language.icon_button(icon::THEME, theme, app.callback(|_| Message::SwitchTheme)),
        keys::button(language),
        modes::present_button(language),
    ]))
}

pub fn version_switch(view: &View) -> Html {
    let (settings, caption) = (view.form(&view.workbench.design().settings()), broker::version());
    let title = caption.help.clone().map(|help| view.text(help));
    let choice = part!(settings, rabbitmq).bare_choice(caption, Version::ALL, |it| it.name().into());
    Slot::Version.fill(html! { <label class="version" {title}><span>{ "RabbitMQ" }</span>{ choice }</label> })
}

/// Marks the link that the screen belongs under. Patterns goes on leading to the last one that was seen.
pub fn follow(route: &Route) -> Option<()> {
    dom::find(".top nav [aria-current]").map(|link| link.remove_attribute("aria-current"));
    let link = dom::find(match route {
        Route::Pattern(_) => "#to-patterns",
        Route::Lab | Route::LabTopology(_) => "#to-wildcards",
        Route::Course => "#to-course",
        Route::Sandbox => "#to-sandbox",
        Route::FrontDoor | Route::Live | Route::Unknown => return None,
    })?;
    if let Route::Pattern(_) = route {
        link.set_attribute("href", &route.href()).ok()?;
    }
    link.set_attribute("aria-current", "page").ok()
}
