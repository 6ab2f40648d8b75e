//! The wildcard lab's screen.

mod address;
mod entry;
mod grid;
mod puzzles;
mod relations;
mod session;
mod trie;
mod view;
mod warnings;
mod why;

use gloo::{events::EventListener, timers::callback::Timeout};
use yew::prelude::*;

use super::{
    keys::{Help, Lists},
    preferences, screen,
};
use crate::{
    editor::lab::{Comparison, Gesture, Lab, PuzzleScore, Side},
    formats::lab_link::BadLink,
    text::lab::{advice, page},
};
pub use address::LinkToLab;
use view::{ScreenState, Target, View};

#[derive(Clone)]
pub enum Message {
    /// A gesture, and where the keyboard goes after it if what had it may be gone.
    Gesture(Gesture, Option<Target>),
    Draft(Side, String),
    Scrolled(usize),
    MorePairs,
    DrawLargeTrie,
    ReadAddress,
    WriteAddress,
    Run,
}

impl From<Gesture> for Message {
    fn from(gesture: Gesture) -> Self {
        Self::Gesture(gesture, None)
    }
}

/// Browsers limit how often the address may change, so a held key writes it only at the end.
const ADDRESS_DELAY_MS: u32 = 250;

pub struct LabScreen {
    screen: ScreenState,
    comparison: Comparison,
    bad_link: Option<BadLink>,
    send: Callback<Message>,
    to_focus: Option<Target>,
    reveals_choice: bool,
    reveals_step: bool,
    address_due: Option<Timeout>,
    _navigation: EventListener,
}

impl Component for LabScreen {
    type Message = Message;
    type Properties = screen::Props<Lab>;

    fn create(context: &Context<Self>) -> Self {
        session::restore_once(&mut context.props().state.borrow_mut());
        let link = context.link().clone();
        let navigated = move |_: &Event| link.send_message(Message::ReadAddress);
        let solved = preferences::solved_puzzles();
        let mut screen = Self {
            screen: ScreenState { pairs_shown: relations::FIRST_PAIRS, solved, ..ScreenState::default() },
            comparison: Comparison::default(),
            bad_link: None,
            send: context.link().callback(|message| message),
            to_focus: None,
            reveals_choice: false,
            reveals_step: false,
            address_due: None,
            _navigation: EventListener::new(&gloo::utils::window(), "hashchange", navigated),
        };
        Component::update(&mut screen, context, Message::ReadAddress);
        screen
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let lab = &mut *context.props().state.borrow_mut();
        match message {
            Message::Gesture(gesture, focus) => {
                self.to_focus = focus;
                self.apply(lab, gesture);
            }
            Message::Draft(side, text) => lab.set_draft(side, text),
            Message::Scrolled(row) if row == self.screen.top_row => return false,
            Message::Scrolled(row) => self.screen.top_row = row,
            Message::MorePairs => self.screen.pairs_shown += relations::PAIRS_A_TIME,
            Message::DrawLargeTrie => self.screen.draws_large_trie = true,
            Message::ReadAddress => {
                self.address_due = None;
                self.bad_link = address::read_into(lab).err();
                self.reveals_choice = true;
                self.reveals_step = true;
            }
            Message::WriteAddress => {
                if self.address_due.take().is_some() {
                    address::write(lab);
                }
                return false;
            }
            Message::Run => {
                if lab.enter_drafts().is_ok() {
                    self.note_solved_puzzle(lab);
                    address::run(lab);
                }
            }
        }
        self.comparison.update(lab.sheet(), self.screen.pairs_shown);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let screen::Props { state, language } = context.props();
        let lab = &*state.borrow();
        let view =
            &View { lab, sheet: lab.sheet(), screen: &self.screen, language: *language, send: &self.send };
        let lists: Lists =
            |language| Html::from_iter([grid::SHORTCUTS.list(language), entry::SHORTCUTS.list(language)]);
        html! {
            <main class="lab" onchange={view.send(Message::WriteAddress)}>
                <header>
                    <h1>{ view.say(page::title()) }</h1>
                    { view.language.hint(page::purpose()) }
                    <div class="actions">
                        { puzzles::menu_button(view) }
                        { view.button("primary", page::run(), Message::Run) }
                    </div>
                </header>
                <div class="sheet">
                    { self.bad_link.map(|why| html! { <p class="warning" role="alert">{ view.say(advice::bad_link(why)) }</p> }) }
                    <section>{ grid::view(view) }{ warnings::view(view) }</section>
                </div>
                <div class="beside">{ puzzles::view(view) }{ why::view(view) }</div>
                <div class="insights">{ relations::view(view, &self.comparison) }{ trie::view(view) }</div>
                { address::share_button(state.clone(), *language) }
                <Help {lists} language={*language} />
            </main>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if std::mem::take(&mut self.reveals_choice) {
            Target::Cell.reveal();
        }
        if let Some(target) = self.to_focus.take() {
            target.focus();
        }
        if std::mem::take(&mut self.reveals_step) {
            why::reveal_step();
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        session::save(&context.props().state.borrow());
    }
}

impl LabScreen {
    fn apply(&mut self, lab: &mut Lab, gesture: Gesture) {
        let repeats = matches!(gesture, Gesture::Type(..) | Gesture::Choose(_) | Gesture::Step(_));
        self.reveals_choice = !repeats;
        self.reveals_step = true;
        // What is typed belongs to the sheet that it was typed in.
        if matches!(gesture, Gesture::Open(_) | Gesture::LeavePuzzle) {
            let Ok(()) = lab.enter_drafts() else { return };
            self.note_solved_puzzle(lab);
        }
        let opens_puzzles = matches!(gesture, Gesture::Open(_)) && lab.sheet().puzzle.is_none();
        if opens_puzzles || gesture == Gesture::LeavePuzzle {
            address::leave_mark(lab);
        }
        lab.apply(gesture);

        if repeats {
            let send = self.send.clone();
            self.address_due = Some(Timeout::new(ADDRESS_DELAY_MS, move || send.emit(Message::WriteAddress)));
        } else {
            // Not on a mere choice, which would pull the grid from under a click.
            self.bad_link = None;
            address::write(lab);
        }
        self.note_solved_puzzle(lab);
    }

    fn note_solved_puzzle(&mut self, lab: &Lab) {
        let solved = lab.sheet().puzzle.filter(|_| lab.score() == Some(PuzzleScore::Solved));
        if let Some(puzzle) = solved.filter(|it| !self.screen.solved.contains(it)) {
            self.screen.solved.push(puzzle);
            preferences::remember_solved_puzzles(&self.screen.solved);
        }
    }
}
