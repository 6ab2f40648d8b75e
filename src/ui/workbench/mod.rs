//! The screen of a workbench outside the sandbox: a pattern page, or the front door's example.

pub mod events;
mod run_loop;
pub mod shortcuts;
pub mod transport;
mod try_this;

use std::{cell::RefCell, rc::Rc};

use by_address::ByAddress;
use gloo::events::EventListener;
use yew::prelude::*;

use super::{Route, front_door, header, panel, preferences, route, share, stage, widgets::icon};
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
    /// A link and an exported picture are named after it.
    pub title: Phrase,
    /// The pattern decides which sections the panel has. The front door has none.
    pub page: Option<(Pattern, Introduction)>,
    pub language: Language,
}

pub enum Message {
    Command(Command),
    Frame(f64),
    /// The screen has become narrow, or wide.
    Resized,
    ToggleEvents,
    ShowTab(panel::Tab),
}

pub struct WorkbenchScreen {
    run: RunLoop,
    shows_events: bool,
    tab: panel::Tab,
    /// How far the picture was last scrolled, to follow the run.
    scrolled_to: i32,
    _resizing: EventListener,
}

impl Component for WorkbenchScreen {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (Props { workbench, page, .. }, link) = (context.props(), context.link().clone());
        // The front door has no control that could take the choice back.
        if page.is_some() {
            workbench.borrow_mut().apply(Command::ColourBy(preferences::colour_by()));
        }
        let snapshot = stage::snapshot(&workbench.borrow());
        Self {
            run: RunLoop::new(snapshot, link.callback(Message::Command), link.callback(Message::Frame)),
            shows_events: false,
            tab: panel::Tab::Settings,
            scrolled_to: 0,
            _resizing: EventListener::new(&stage::narrow_screen(), "change", move |_| {
                link.send_message(Message::Resized)
            }),
        }
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        self.run.snapshot = stage::snapshot(&context.props().workbench.borrow());
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let mut workbench = context.props().workbench.borrow_mut();
        match message {
            Message::Command(command) => workbench.apply(command),
            Message::Frame(time) if !workbench.tick(self.run.frame(time)) => {
                self.run.animate(&workbench);
                return false;
            }
            Message::Frame(_) | Message::Resized => {}
            Message::ToggleEvents => self.shows_events ^= true,
            Message::ShowTab(tab) => self.tab = tab,
        }
        self.run.snapshot = stage::snapshot(&workbench);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { workbench: shared, title, page, language } = context.props();
        let workbench = shared.borrow();
        let view = self.run.view(&workbench, *language);
        let screen = match page {
            Some((pattern, introduction)) => self.pattern_page(context, &view, *pattern, introduction),
            None => front_door::view(&view, self.run.layers()),
        };
        Html::from_iter([screen, header::Slot::Share.fill(share::of_workbench(&view, shared, title))])
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if context.props().page.is_none() {
            front_door::remove_still_picture();
        } else if first {
            stage::scrolling::centre(&self.run.layers().tokens);
        }
        if !context.props().workbench.borrow().is_rushing() {
            stage::scrolling::follow(&self.run.layers().tokens, &mut self.scrolled_to);
        }
        self.run.animate(&context.props().workbench.borrow());
    }
}

impl WorkbenchScreen {
    fn pattern_page(
        &self,
        context: &Context<Self>,
        view: &View,
        pattern: Pattern,
        introduction: &Introduction,
    ) -> Html {
        let Introduction { title, purpose, things_to_try, .. } = introduction.clone();
        // The wildcard lab's topology has the topic pattern's panel, and is none of the six.
        let is_a_pattern = title == patterns::introduce(pattern).title;
        html! {
            <main class="workbench pattern">
                <section class="stage">
                    <h1 class={is_a_pattern.then_some("spoken")}>{ view.say(title) }</h1>
                    if is_a_pattern {
                        { pattern_tabs(view, pattern) }
                    }
                    <p class="purpose">
                        <span>{ view.say(purpose) }</span>{ " " }
                        <a href={route::lesson(pattern.first_lesson())}>{ view.say(page::lessons_on_this()) }</a>
                    </p>
                    { stage::view(view, self.run.layers()) }
                    <TryThis things={things_to_try} has_set_design_aside={view.workbench.has_set_design_aside()} language={view.language} command={view.command} />
                </section>
                <section class="bottom-panel">
                    { transport::view(view) }
                    { folded_events(view, &context.props().workbench, self.shows_events, context.link().callback(|_| Message::ToggleEvents)) }
                </section>
                { panel::view(view, pattern, self.tab, &context.link().callback(Message::ShowTab)) }
                { header::version_switch(view) }
            </main>
        }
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
