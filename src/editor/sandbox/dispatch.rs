//! What each gesture sets off.

use super::{Gesture, Linking, Sandbox, Selection, Stale, history::Direction};
use crate::{editor::Command, sim::Action};

impl Sandbox {
    pub fn apply(&mut self, gesture: Gesture) -> Stale {
        let gesture = self.or_examine(gesture);
        let gesture = match gesture {
            _ if self.workbench.is_recording() => gesture.for_a_recording(),
            _ if self.workbench.is_live() => gesture.for_a_live_run(),
            _ => Some(gesture),
        };
        let Some(gesture) = gesture else { return Stale::Nothing };
        let was_listed = self.overview().is_some();
        let position = matches!(gesture, Gesture::Run(_)).then(|| self.workbench.timeline().position());
        let stale = match gesture {
            Gesture::PointAt(at) => self.point_at(at),
            Gesture::Pan(by) => self.move_view_by_hand(|viewport| viewport.pan(by)),
            Gesture::Zoom(factor, at) => {
                self.move_view_by_hand(|it| it.zoom(factor, at.unwrap_or(it.middle())))
            }
            Gesture::Pinch(from, to) => self.move_view_by_hand(|viewport| viewport.pinch(from, to)),
            Gesture::Fit if self.menu.take().is_some() => {
                self.show_all();
                Stale::Overlay
            }
            Gesture::Fit => self.show_all(),
            Gesture::Resize(size) => self.resize(size),
            Gesture::Cover(insets) => self.cover(insets),
            Gesture::MovePanel => self.expect_panel(),
            Gesture::Visit(node) => self.visit(node),
            Gesture::VisitNote(note) => {
                self.bring_into_view(self.note_rect(note));
                Stale::Overlay
            }
            Gesture::Hear(event, now) => self.hear(event, now),
            Gesture::Carry(carried) => self.carry(carried),
            Gesture::DrawAll(all) => {
                self.draws_all = all;
                self.window = None;
                Stale::All
            }
            gesture => {
                self.act(gesture);
                if self.drag.is_none() {
                    self.restore_notes(self.notes.recorded.clone());
                }
                Stale::All
            }
        };
        if stale == Stale::All {
            self.catch_up();
            self.drop_typing_in_what_is_gone();
        }
        if position.is_some_and(|before| before != self.workbench.timeline().position()) {
            self.follow();
        }
        if self.move_window() || self.overview().is_some() != was_listed { Stale::All } else { stale }
    }

    fn act(&mut self, gesture: Gesture) {
        // A field that loses the focus may still preview, and a press that was refused is still released.
        let is_idle =
            matches!(gesture, Gesture::Run(Command::Preview(_)) | Gesture::Release | Gesture::LetGo);
        let (proposal, refusal) =
            if is_idle { (None, None) } else { (self.proposal.take(), self.refusal.take()) };
        let menu = self.menu.take_if(|_| !is_idle);
        self.carried = None;
        self.renamed_by_leaving.take_if(|_| !matches!(gesture, Gesture::Press { .. }));
        match gesture {
            Gesture::Run(Command::Act(Action::Edit(edits))) if !self.workbench.is_live() => {
                self.workbench.apply(Command::Preview(Vec::new()));
                self.propose(edits);
            }
            Gesture::Run(command) => {
                if self.overview().is_none() && self.focus.is_none() {
                    self.finish_opening();
                }
                self.has_panned &= !matches!(command, Command::Reset | Command::ShowMe(_));
                self.run_command(command)
            }
            Gesture::Open(timeline) => {
                let mut opened = Self {
                    viewport: self.viewport,
                    typings: self.typings,
                    copied: self.copied.take(),
                    ..Self::new(*timeline)
                };
                opened.workbench.keep_preferences_of(&self.workbench);
                let shows_connections = self.shows_connections();
                *self = opened;
                self.stand_upright_if_narrow();
                if shows_connections {
                    self.show_connections(true);
                }
                self.catch_up();
                self.fit();
            }
            Gesture::Add(kind) => self.add(kind),
            Gesture::Create { what, at, from } => self.create(what, at, from.as_ref()),
            Gesture::Copy => _ = self.copy(),
            Gesture::Cut => _ = self.copy().then(|| self.delete_selection()),
            Gesture::Paste(fragment, at) => self.paste(&fragment, at),
            Gesture::StartTyping(target) => {
                target.into_iter().for_each(|target| self.aim_at(target));
                self.type_in_selection();
            }
            Gesture::Type(text) => self.preview_typing(&text),
            Gesture::Commit(text) => self.commit(&text, false),
            Gesture::CommitAndGoOn(text) => self.commit(&text, true),
            Gesture::CommitNote(text) => self.commit_note(text),
            Gesture::StopTyping => self.stop_typing(),
            Gesture::OpenMenu(target, at) => self.open_menu(target, at),
            Gesture::OfferNodes(from, at) => self.offer_nodes(from, at),
            Gesture::CloseMenu => (self.proposal, self.refusal) = (proposal, refusal),
            Gesture::Refuse(why) => self.refusal = Some(why),
            Gesture::SelectNote(note) => self.select_note(note),
            Gesture::ToggleNote(note) => self.toggle_note(note),
            Gesture::Attach(kind, node) => self.attach(kind, &node),
            Gesture::UseVhost(vhost) => self.use_vhost(vhost),
            Gesture::ShowVhost(vhost) => self.show_vhost(vhost),
            Gesture::Focus(node) => self.focus_on(node),
            Gesture::ShowPart(hub) => self.show_part(hub),
            Gesture::ShowOverview => self.show_overview(),
            Gesture::ShowConnections(shows) => self.show_connections(shows),
            Gesture::Duplicate => self.duplicate_selection(),
            Gesture::Delete => self.delete_selection(),
            Gesture::Nudge(by) => {
                let before = self.places.clone();
                self.shift_selection(by);
                self.record_move(before);
            }
            Gesture::Arrange => self.arrange(),
            Gesture::Replace(design) => self.replace(&design),
            Gesture::Undo => self.propose_undo_or_redo(Direction::Undo),
            Gesture::Redo => self.propose_undo_or_redo(Direction::Redo),
            Gesture::Confirm => proposal.into_iter().for_each(|it| self.accept(it)),
            Gesture::Cancel => {
                let was_busy = self.linking.take().is_some() || self.drag.is_some();
                let was_asking = proposal.is_some() || refusal.is_some() || menu.is_some();
                if !was_busy && !was_asking && !self.close_inspector() {
                    self.focus_on(None);
                }
                self.stop_typing();
                self.abandon_drag();
            }
            Gesture::Select(selection) => self.select(selection),
            Gesture::SelectAll => self.select_within(None),
            Gesture::ShowBroker(is_shown) => self.show_broker(is_shown),
            Gesture::ShowPublishForm(is_shown) => self.shows_publish_form = is_shown,
            Gesture::Toggle(node) => self.toggle(&node),
            Gesture::Reveal(node) => self.reveal(node.into()),
            Gesture::Show(selection) => self.reveal(selection),
            Gesture::RevealLink(link) => self.reveal(Selection::Link(link)),
            Gesture::StartLink(from) => {
                self.select(from.clone().into());
                self.linking = Some(Linking { from, loose_end: None, to: None });
            }
            Gesture::Link(from, to) => {
                self.linking = None;
                self.link(&from, &to);
            }
            Gesture::Press { target, at, extends } => self.press(target, at, extends),
            Gesture::Release => self.release(),
            Gesture::LetGo => self.let_go(),
            Gesture::PointAt(_)
            | Gesture::Pan(_)
            | Gesture::Zoom(..)
            | Gesture::Pinch(..)
            | Gesture::Fit
            | Gesture::Resize(_)
            | Gesture::Cover(_)
            | Gesture::MovePanel
            | Gesture::DrawAll(_)
            | Gesture::Hear(..)
            | Gesture::Carry(_)
            | Gesture::VisitNote(_)
            | Gesture::Visit(_) => {}
        }
    }
}
