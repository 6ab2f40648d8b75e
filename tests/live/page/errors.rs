//! The latest error stays in view.

use amqp_lab::{
    amqp::{Ack, Request},
    editor::Command,
    text::{Language, run::narrate},
};

use super::{Page, with_a_consumer};

fn unknown_tag(delivery_tag: u64) -> Request {
    Request::Ack(Ack { delivery_tag, multiple: false })
}

impl Page {
    fn error(&self) -> Option<String> {
        Some(narrate(&self.live().error()?).plain(Language::English))
    }
}

#[test]
fn it_outlasts_later_steps_and_a_rewind_until_it_is_dismissed() {
    let mut page = Page::open(with_a_consumer());
    assert_eq!(page.error(), None);
    page.run.say("script", unknown_tag(7));
    page.pass_a_message(5);
    page.wait(100);
    page.press(Command::Reset);
    assert!(page.error().unwrap().contains("unknown delivery tag 7"));
    let error = page.live().error().unwrap();
    page.press(Command::Seek(error.number));
    assert_eq!(page.timeline().current(), Some(&error));

    page.press(Command::DismissError);
    page.wait(100);
    assert_eq!(page.error(), None);
    page.run.say("another", unknown_tag(8));
    page.wait(100);
    assert!(page.error().unwrap().contains("unknown delivery tag 8"));
}

#[test]
fn a_page_that_starts_from_a_snapshot_has_it_without_its_step() {
    let mut run = with_a_consumer();
    run.publish("", "q", 5 << 20);
    run.say("script", unknown_tag(7));
    let mut page = Page::open(run);
    page.wait(2000);
    assert_eq!(*page.timeline().span().end(), 0);
    let on_the_server =
        page.run.outcomes.steps.iter().find(|step| step.event.fact().is_some_and(|it| it.error().is_some()));
    assert_eq!(page.error(), Some(narrate(on_the_server.unwrap()).plain(Language::English)));
    assert_eq!(page.live().error().unwrap().number, 0);
}
