//! The side panel: the Publish form, and under it the settings that matter to the pattern, or its code.

mod bindings;
mod callers;
mod cards;
mod dispatch;
pub mod message;
pub mod publish;
mod subscribers;
pub mod why;
mod workers;

use yew::prelude::*;

use super::{dom, lab::LinkToLab, stage, widgets, workbench::View};
use crate::{
    editor::Command,
    formats::Pattern,
    sim::Limit,
    text::{Phrase, code, panel, picture},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Settings,
    Code,
}

impl Tab {
    fn title(self) -> Phrase {
        match self {
            Self::Settings => panel::settings(),
            Self::Code => code::tab(),
        }
    }
}

fn sections(pattern: Pattern) -> &'static [fn(&View) -> Html] {
    match pattern {
        Pattern::Simple => &[subscribers::online_switches],
        Pattern::Work => &[dispatch::view, workers::workers],
        Pattern::PubSub => &[subscribers::view],
        Pattern::Routing => &[bindings::view],
        Pattern::Topic => &[why::view, bindings::view, link_to_lab],
        Pattern::Rpc => &[callers::view, workers::servers],
    }
}

pub fn view(view: &View, pattern: Pattern, shown: Tab, show: &Callback<Tab>) -> Html {
    let form = match pattern {
        Pattern::Routing | Pattern::Topic => publish::with_key(view),
        Pattern::Simple | Pattern::Work | Pattern::PubSub | Pattern::Rpc => publish::with_body(view),
    };
    let contents = match shown {
        Tab::Settings => {
            sections(pattern).iter().map(|section| section(view)).chain([more_settings(view)]).collect()
        }
        Tab::Code => super::code::view(view),
    };
    html! {
        <aside class="panel" aria-label={view.text(panel::controls())}>
            { form }
            { tabs(view, shown, show) }
            <div class="sections" role="tabpanel" aria-label={view.text(shown.title())}>{ contents }</div>
            { message::view(view, Html::default()) }
            { publish::rewound_hint(view) }
        </aside>
    }
}

fn tabs(view: &View, shown: Tab, show: &Callback<Tab>) -> Html {
    // There are two, so either arrow leads to the other.
    let onkeydown = |event: KeyboardEvent| {
        if ["ArrowLeft", "ArrowRight"].contains(&event.key().as_str())
            && let Some(other) = dom::find(".panel [role=tab][aria-selected=false]")
        {
            event.prevent_default();
            other.click();
            _ = other.focus();
        }
    };
    html! {
        <div class="underlined" role="tablist" {onkeydown}>
            for tab in [Tab::Settings, Tab::Code] {
                <button
                    role="tab"
                    aria-selected={(tab == shown).to_string()}
                    tabindex={widgets::tab_stop(tab == shown)}
                    onclick={show.reform(move |_| tab)}
                >
                    { view.say(tab.title()) }
                </button>
            }
        </div>
    }
}

fn link_to_lab(view: &View) -> Html {
    html! { <LinkToLab scenario={view.workbench.design().clone()} language={view.language} /> }
}

fn more_settings(view: &View) -> Html {
    let settings = view.compact_form(&view.workbench.design().settings(), None);
    html! {
        <details>
            <summary>{ view.say(panel::more()) }</summary>
            <div class="settings">{ part!(settings, network_delay_ms).seconds(panel::network_delay().into(), Limit::Delay) }</div>
            { view.language.hint(panel::network_delay_hint()) }
            <div class="settings">{ settings.context.option(picture::colour_by().into(), stage::colours::choice(view)) }</div>
            { view.language.button("", panel::restore_example(), view.on(Command::RestoreExample)) }
        </details>
    }
}
