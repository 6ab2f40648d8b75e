//! The workbench screen: the picture, the transport and the side panel of one scenario.

pub mod events;
mod run_loop;
pub mod running;
pub mod shortcuts;
pub mod transport;
mod try_this;

use std::{cell::RefCell, rc::Rc};

use by_address::ByAddress;
use gloo::events::EventListener;
use yew::prelude::*;

use super::{Route, header, panel, route, stage, widgets::icon};
use crate::{
    editor::{Command, Snapshot, Workbench},
    formats::Pattern,
    text::{
        Language, Phrase, page,
        patterns::{self, Introduction},
    },
};
pub use run_loop::RunLoop;
pub use try_this::TryThis;

/// A workbench that outlives its screen.
pub type Shared = ByAddress<Rc<RefCell<Workbench>>>;

/// What each part of the screen is drawn from.
pub struct View<'a> {
    pub workbench: &'a Workbench,
    pub snapshot: &'a Snapshot,
    pub language: Language,
    pub command: &'a Callback<Command>,
}

impl View<'_> {
    pub fn say(&self, phrase: Phrase) -> Html {
        self.language.say(phrase)
    }

    pub fn text(&self, phrase: Phrase) -> AttrValue {
        self.language.text(phrase)
    }

    /// A handler that gives the command, whatever the event.
    pub fn on<E: 'static>(&self, command: Command) -> Callback<E> {
        self.command.reform(move |_| command.clone())
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workbench: Shared,
    /// The pattern decides which sections the panel has.
    pub pattern: Pattern,
    pub introduction: Introduction,
    pub language: Language,
}

pub enum ScreenMessage {
    Run(running::Message),
    ToggleEvents,
    ShowTab(panel::Tab),
}

pub struct WorkbenchScreen {
    run: RunLoop,
    shows_events: bool,
    tab: panel::Tab,
    _resizing: EventListener,
}

impl Component for WorkbenchScreen {
    type Message = ScreenMessage;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(ScreenMessage::Run);
        let (run, _resizing) = running::start(&context.props().workbench.borrow(), send);
        Self { run, shows_events: false, tab: panel::Tab::Settings, _resizing }
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        self.run.snapshot = stage::snapshot(&context.props().workbench.borrow());
        true
    }

    fn update(&mut self, context: &Context<Self>, message: ScreenMessage) -> bool {
        match message {
            ScreenMessage::Run(message) => {
                return running::update(&mut self.run, &mut context.props().workbench.borrow_mut(), message);
            }
            ScreenMessage::ToggleEvents => self.shows_events ^= true,
            ScreenMessage::ShowTab(tab) => self.tab = tab,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { workbench, pattern, introduction, language } = context.props();
        let workbench = workbench.borrow();
        let view = self.run.view(&workbench, *language);
        let Introduction { title, purpose, things_to_try, .. } = introduction.clone();
        // The wildcard lab's topology has the topic pattern's panel, and is none of the six.
        let is_a_pattern = title == patterns::introduce(*pattern).title;
        html! {
            <main class="workbench pattern">
                <section class="stage">
                    <h1 class={is_a_pattern.then_some("spoken")}>{ view.say(title) }</h1>
                    if is_a_pattern {
                        { pattern_tabs(&view, *pattern) }
                    }
                    <p class="purpose">
                        <span>{ view.say(purpose) }</span>{ " " }
                        <a href={route::lesson(pattern.first_lesson())}>{ view.say(page::lessons_on_this()) }</a>
                    </p>
                    { stage::view(&view, self.run.layers()) }
                    <TryThis things={things_to_try} has_set_design_aside={workbench.has_set_design_aside()} {language} command={view.command} />
                </section>
                <section class="bottom-panel">
                    { transport::view(&view) }
                    { folded_events(&view, &context.props().workbench, self.shows_events, context.link().callback(|_| ScreenMessage::ToggleEvents)) }
                </section>
                { panel::view(&view, *pattern, self.tab, &context.link().callback(ScreenMessage::ShowTab)) }
                { header::version_switch(&view) }
            </main>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if first {
            stage::centre(&self.run.layers().tokens);
        }
        self.run.animate(&context.props().workbench.borrow());
    }
}

fn pattern_tabs(view: &View, shown: Pattern) -> Html {
    html! {
        <nav class="underlined" aria-label={view.text(page::the_six_patterns())}>
            for pattern in Pattern::ALL {
                <a href={Route::Pattern(pattern).href()} aria-current={(pattern == shown).then_some("page")}>
                    { view.say(patterns::introduce(pattern).short_title) }
                </a>
            }
        </nav>
    }
}

fn folded_events(view: &View, workbench: &Shared, is_open: bool, onclick: Callback<MouseEvent>) -> Html {
    let count = *view.workbench.timeline().span().end();
    html! {
        <>
            <div class="events-head">
                <button class="quiet small" aria-expanded={is_open.to_string()} {onclick}>
                    { icon::show(icon::UP) }{ view.say(if count == 0 { page::events() } else { page::all_events(count) }) }
                </button>
                <span class="hint">{ view.say(page::shortcuts()) }</span>
            </div>
            if is_open {
                { events::view(view, workbench.0.clone(), view.workbench.examined()) }
            }
        </>
    }
}
