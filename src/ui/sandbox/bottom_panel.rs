//! The narration, the transport, and the tabs that look inside the run.

use std::cell::RefCell;

use web_sys::Element;
use yew::prelude::*;

use super::{HandleProps, SandboxView, charts, console, findings, protocol, send_bar, tables};
use crate::{
    analysis::{charts::History, fault_report::FaultReporter},
    editor::{Experiment, console::Console},
    text::{self, Language, Phrase, page, sandbox, shortcuts as words},
    ui::{
        code, dom,
        keys::Shortcuts,
        preferences, widgets,
        workbench::{events, transport},
    },
};

/// Heights of a tab's contents, in pixels. Dragged below the least, the panel closes.
const LEAST_HEIGHT: i32 = 48;
const USUAL_HEIGHT: i32 = 200;
const MOST_HEIGHT: i32 = 2000;
const DOWN: &str = "M3.5 6 8 10.5 12.5 6";

/// A tab's title and its contents.
pub type TabDefinition = (fn() -> Phrase, fn(&SandboxView) -> Html);

const EVENTS: TabDefinition = (page::events, event_list);
const CODE: TabDefinition = (text::code::tab, |view| code::view(view));

pub const LESSON_TABS: &[TabDefinition] = &[EVENTS, CODE];
/// A lesson has these while its question is open.
pub const QUESTION_TABS: &[TabDefinition] = &[EVENTS, (text::code::tab, |view| code::before_a_guess(view))];

const PROTOCOL: TabDefinition = (text::protocol::title, component::<protocol::Protocol>);
const TABLES: TabDefinition = (text::tables::title, component::<tables::Tables>);
const CHARTS: TabDefinition = (text::charts::title, component::<charts::Charts>);
const CONSOLE: TabDefinition = (text::console::title, component::<console::Terminal>);
const FINDINGS: TabDefinition = (text::lint::title, findings::view);

pub const TABS: &[TabDefinition] = &[EVENTS, PROTOCOL, TABLES, CHARTS, CONSOLE, FINDINGS, CODE];
/// The code of a live run is the user's own.
pub const LIVE_TABS: &[TabDefinition] = &[EVENTS, PROTOCOL, TABLES, CHARTS, CONSOLE, FINDINGS];

fn event_list(view: &SandboxView) -> Html {
    let node = if let [node] = view.sandbox.selection().nodes() { Some(node) } else { None };
    events::view(view, view.handle.sandbox.clone(), node)
}

fn component<C: BaseComponent<Properties = HandleProps>>(view: &SandboxView) -> Html {
    html! { <C handle={view.handle} /> }
}

/// Each key leads from one of so many tabs to another.
pub const SHORTCUTS: Shortcuts<fn(usize, usize) -> usize> = Shortcuts {
    title: words::in_tabs,
    rows: &[
        (words::previous_next, &[("←", |tab, count| tab + count - 1), ("→", |tab, _| tab + 1)]),
        (words::first_last, &[("Home", |_, _| 0), ("End", |_, count| count - 1)]),
    ],
};

/// Each key makes the panel so many pixels taller.
pub const HEIGHT_SHORTCUTS: Shortcuts<i32> = Shortcuts {
    title: words::on_the_panels_edge,
    rows: &[
        (words::taller_lower, &[("↑", LEAST_HEIGHT), ("↓", -LEAST_HEIGHT)]),
        (words::closed_tallest, &[("Home", -MOST_HEIGHT), ("End", MOST_HEIGHT)]),
    ],
};

/// What has to outlast a change of tab, or of the run.
#[derive(Default)]
pub struct TabState {
    pub history: RefCell<History>,
    pub console: RefCell<Console>,
    pub tables: RefCell<tables::TableChoices>,
    pub fault_report: RefCell<FaultReporter>,
}

pub enum Change {
    Open(fn() -> Phrase),
    Close,
    /// The contents are to be this many pixels high.
    Resize(i32),
}

pub struct BottomPanel {
    is_open: bool,
    height: i32,
    /// A tab goes by its English title, which outlasts a change in the order of the tabs.
    tab: String,
    change: Callback<Change>,
}

fn tab_name(title: fn() -> Phrase) -> String {
    title().plain(Language::English)
}

impl BottomPanel {
    /// The panel as the user last left it, or else closed.
    pub fn remembered(change: Callback<Change>) -> Self {
        let (is_open, height, tab) =
            preferences::bottom_panel().unwrap_or((false, USUAL_HEIGHT, String::new()));
        Self { is_open, height: height.clamp(LEAST_HEIGHT, MOST_HEIGHT), tab, change }
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Open(title) => (self.is_open, self.tab) = (true, tab_name(title)),
            Change::Close => self.is_open = false,
            Change::Resize(..LEAST_HEIGHT) => (self.is_open, self.height) = (false, USUAL_HEIGHT),
            Change::Resize(height) => (self.is_open, self.height) = (true, height.min(MOST_HEIGHT)),
        }
        preferences::remember_bottom_panel(self.is_open, self.height, &self.tab);
    }

    /// Opens the tab that a thing to try speaks of, if it speaks of one.
    pub fn open_for(&mut self, experiment: Experiment, state: &TabState) {
        match experiment {
            Experiment::MetricsCharts => self.apply(Change::Open(text::charts::title)),
            Experiment::AlarmWatch => {
                state.tables.borrow_mut().show_connections();
                self.apply(Change::Open(text::tables::title));
            }
            _ => {}
        }
    }

    /// With no `tabs`, it has only the narration and the transport.
    pub fn view(&self, view: &SandboxView, tabs: &'static [TabDefinition]) -> Html {
        html! {
            <section class="bottom-panel" ~style={format!("--wanted-height: {}px", self.height)}>
                if !view.workbench.is_recording() { { send_bar::view(view) } }
                { transport::view(view) }
                if !tabs.is_empty() { { self.tabs(view, tabs) }{ self.separator(view) } }
            </section>
        }
    }

    fn tabs(&self, view: &SandboxView, tabs: &'static [TabDefinition]) -> Html {
        let current = tabs.iter().position(|(title, _)| tab_name(*title) == self.tab).unwrap_or_default();
        let tab = |(index, &(title, _)): (usize, &TabDefinition)| {
            html! {
                <button
                    role="tab"
                    aria-selected={(self.is_open && index == current).to_string()}
                    tabindex={widgets::tab_stop(index == current)}
                    onclick={self.change.reform(move |_| Change::Open(title))}
                >
                    { view.say(title()) }
                </button>
            }
        };
        let ((title, contents), is_open) = (tabs[current], self.is_open);
        let toggle = self.change.reform(move |_| if is_open { Change::Close } else { Change::Open(title) });
        let (arrow, action) =
            if is_open { (DOWN, sandbox::close_panel()) } else { (widgets::icon::UP, sandbox::open_panel()) };
        let onkeydown = move |event| _ = move_between_tabs(&event, current, tabs.len());
        html! {
            <>
                <div class="tabs-row">
                    { view.language.icon_button(arrow, action, toggle) }
                    <div class="tabs" role="tablist" aria-label={view.text(sandbox::views())} {onkeydown}>
                        { for tabs.iter().enumerate().map(tab) }
                    </div>
                </div>
                if is_open {
                    <div class="tab-panel" role="tabpanel" aria-label={view.text(title())}>{ contents(view) }</div>
                }
            </>
        }
    }

    /// The panel's upper edge, which is dragged or moved by keys.
    fn separator(&self, view: &SandboxView) -> Html {
        // The window may allow less than was asked for, so a change starts from what is on the screen.
        let grow = self.change.reform(|by: i32| {
            Change::Resize(dom::find(".bottom-panel > .tab-panel").map_or(0, |it| it.offset_height()) + by)
        });
        let on_key = grow.filter_reform(|event: KeyboardEvent| HEIGHT_SHORTCUTS.take(&event));
        let on_move = grow.filter_reform(|event: PointerEvent| {
            let edge: Element = event.target_unchecked_into();
            let place = edge.get_bounding_client_rect();
            let by = place.top().midpoint(place.bottom()) as i32 - event.client_y();
            edge.has_pointer_capture(event.pointer_id()).then_some(by)
        });
        let capture = |event: PointerEvent| {
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        };
        html! {
            <div
                class="panel-edge"
                role="separator"
                tabindex="0"
                aria-label={view.text(sandbox::panel_height())}
                aria-valuenow={(if self.is_open { self.height } else { 0 }).to_string()}
                aria-valuemax={MOST_HEIGHT.to_string()}
                onpointerdown={capture}
                onpointermove={move |event| _ = on_move.emit(event)}
                onkeydown={move |event| _ = on_key.emit(event)}
            />
        }
    }
}

fn move_between_tabs(event: &KeyboardEvent, current: usize, count: usize) -> Option<()> {
    let next = SHORTCUTS.take(event)?(current, count) % count;
    let tab = dom::find(&format!(".tabs-row [role=tab]:nth-child({})", next + 1))?;
    tab.click();
    tab.focus().ok()
}
