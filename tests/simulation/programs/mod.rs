//! What a live run looks like: who its clients are, where they are drawn, and the scenario that is made of them.

mod as_seen;
mod drawing;
mod identity;
mod layout;
mod tutorials;

use amqp_lab::{
    amqp::Millis,
    editor::{
        Command,
        sandbox::{Gesture, Sandbox},
    },
    picture::Picture,
    text::{Language, picture::label},
};

use crate::remote::Live;

impl Live {
    /// Gives a page that has all of the run so far, and stands before its first step.
    fn watched(&self) -> Sandbox {
        let mut timeline = self.page.clone();
        timeline.run_until(Millis::MAX, |_| false);
        timeline.seek(0);
        Sandbox::new(timeline)
    }

    /// Gives a page that has been through each step.
    fn watched_to_the_end(&self) -> Sandbox {
        let mut page = self.watched();
        (1..=self.steps.len()).for_each(|step| seek(&mut page, step));
        page
    }

    /// Lists the accessible names of the clients at the last step, from left to right.
    fn client_labels(&self) -> Vec<String> {
        let mut labels = labels(&self.watched_to_the_end().snapshot().picture);
        labels.retain(|it| !it.starts_with("Queue") && !it.starts_with("Exchange"));
        labels
    }
}

fn seek(page: &mut Sandbox, step: usize) {
    page.apply(Gesture::Run(Command::Seek(step as u64)));
    assert_eq!(page.workbench().timeline().position(), step as u64);
}

fn labels(picture: &Picture) -> Vec<String> {
    picture.nodes.iter().map(|node| label(node).plain(Language::English)).collect()
}
