//! The pages: what each is sent, and which of its requests are carried out.

use std::mem;

use super::{Notice, Password, Server};
use crate::{
    amqp::Millis,
    live::{PageId, PageRequest},
    sim::{Action, Edit, Part},
};

/// A live run has no simulated clients, and its time and its topology are not the page's to edit.
fn is_allowed(action: &Action) -> bool {
    let is_administration = |Edit { old, new, .. }: &Edit| {
        old.iter().chain(new).all(|part| matches!(part, Part::Vhost(_) | Part::User(_) | Part::Policy(_)))
    };
    match action {
        Action::Publish { .. }
        | Action::Get { .. }
        | Action::Purge(_)
        | Action::Drop(_)
        | Action::Restart
        | Action::Ctl(_) => true,
        Action::Edit(edits) => edits.iter().all(is_administration),
        _ => false,
    }
}

impl Server {
    pub fn open_page(&mut self) -> PageId {
        self.feed.open()
    }

    pub fn close_page(&mut self, page: PageId) {
        self.feed.close(page);
    }

    pub fn handle_page_message(&mut self, now: Millis, page: PageId, message: &[u8]) {
        match self.feed.handle_message(page, message) {
            Some(PageRequest::Act(action)) if is_allowed(&action) => self.act(now, &action),
            Some(PageRequest::Act(_)) => self.journal.note_error(now, Notice::ActionRefused),
            Some(PageRequest::SetPassword { user, password }) => {
                // It may come just before the action that adds its user, so it is kept until that has been done.
                self.accounts.drop_unused(self.simulation.broker());
                self.accounts.set(user, Password::new(&password));
            }
            None => {}
        }
    }

    pub fn next_page_message(&mut self, now: Millis, page: PageId) -> Option<Vec<u8>> {
        self.advance_to(now);
        self.feed.next_message(page, now, &self.simulation)
    }

    /// Returns when a page that has just had no message may have one, even without news.
    pub fn page_deadline(&self, now: Millis) -> Option<Millis> {
        self.feed.deadline().filter(|deadline| *deadline > now)
    }

    pub fn is_page_finished(&self, page: PageId) -> bool {
        self.feed.is_finished(page)
    }

    /// Tells whether the run has changed since the last call.
    pub fn take_news_for_pages(&mut self) -> bool {
        mem::take(&mut self.has_news_for_pages)
    }

    fn act(&mut self, now: Millis, action: &Action) {
        self.advance_to(now);
        let dropped = match action {
            Action::Drop(client) => self.simulation.remote_connection(client).ok(),
            _ => None,
        };
        self.feed.record(now, action);
        self.has_news_for_pages = true;
        self.simulation.act(action);
        self.take_outcomes(now);
        if matches!(action, Action::Edit(_) | Action::Ctl(_)) {
            self.accounts.drop_unused(self.simulation.broker());
        }
        if let Some(connection) = dropped {
            self.drop_connection(now, connection);
        }
    }
}
