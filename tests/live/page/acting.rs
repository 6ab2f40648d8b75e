//! What the user does to a server's broker.

use amqp_lab::{
    amqp::{Address, Reply},
    editor::{
        Command, Notice,
        console::{Console, Failure, Response},
        sandbox::Gesture,
    },
    picture::Kind,
    sim::{Action, NodeId},
};

use super::{Page, queue, total, with_a_consumer};

impl Page {
    /// Does as the Console tab does.
    fn enter(&mut self, console: &mut Console, lines: &str) {
        console.line = lines.into();
        console.enter();
        while console.has_waiting() {
            if console.can_run_next(self.workbench()) {
                let action = console.run_next(self.workbench());
                let password =
                    console.take_password().map(|(user, password)| Command::SetPassword(user, password));
                password.into_iter().chain(action.map(Command::Act)).for_each(|command| self.press(command));
            } else {
                self.frame();
            }
        }
        self.wait(100);
    }
}

#[test]
fn send_reaches_the_consumer_with_nothing_typed_and_only_through_the_server() {
    let mut page = Page::open(with_a_consumer());
    page.press(Command::Send);
    assert_eq!(total(page.live().present()), 0);
    page.wait(100);
    assert!(matches!(page.run.outcomes.replies.last(), Some((_, Reply::Deliver { .. }))));
    assert_eq!(total(page.live().present()), 1);

    page.press(Command::SetExchange(Address::in_default_vhost("amq.fanout".into())));
    page.press(Command::Send);
    page.wait(100);
    assert!(
        matches!(page.run.log.last(), Some((_, Action::Publish { exchange, .. })) if &*exchange.name == "amq.fanout")
    );
}

#[test]
fn acting_in_the_past_acts_on_the_present_and_discards_nothing() {
    let mut page = Page::open(with_a_consumer());
    page.press(Command::Reset);
    page.press(Command::Act(Action::Purge(queue())));
    assert!(page.live().is_following() && page.workbench().notices().is_empty());
    page.wait(8000);
    assert_eq!(page.timeline().steps(page.timeline().span()).collect::<Vec<_>>(), page.run.outcomes.steps);

    page.press(Command::Act(Action::Purge(queue().sibling(&"gone".into()))));
    assert!(
        matches!(page.workbench().notices(), [Notice::Refused(_)]) && page.sandbox.take_outbox().is_empty()
    );
}

#[test]
fn nothing_can_be_drawn_or_deleted() {
    let mut page = Page::open(with_a_consumer());
    let nodes = page.sandbox.graph().nodes.len();
    for gesture in
        [Gesture::Select(NodeId::Queue(queue()).into()), Gesture::Delete, Gesture::Add(Kind::Queue)]
    {
        page.sandbox.apply(gesture);
    }
    assert_eq!((page.sandbox.graph().nodes.len(), page.sandbox.take_outbox()), (nodes, Vec::new()));
}

#[test]
fn the_console_lists_the_present_and_each_change_waits_for_the_last() {
    let (mut page, mut console) = (Page::open(with_a_consumer()), Console::default());
    page.press(Command::Reset);
    page.enter(&mut console, "list_queues");
    let Response::Done(_, printout) = &console.transcript()[0].response else { panic!() };
    assert_eq!((printout.listing.as_ref().unwrap().rows.len(), page.timeline().position()), (1, 0));

    page.enter(&mut console, "add_vhost shop && set_permissions -p shop guest .* .* .* && delete_queue q");
    assert!(console.transcript().iter().all(|entry| matches!(entry.response, Response::Done(..))));
    assert!(page.run.simulation.broker().vhost_names().any(|name| &**name == "shop"));
    assert_eq!(page.run.simulation.broker().queues().count(), 0);
}

#[test]
fn a_password_goes_to_the_server_alone() {
    let (mut page, mut console) = (Page::open(with_a_consumer()), Console::default());
    let lines = [
        "add_user ann hunter2",
        "add_user ann hunter2",
        "ad_user bob hunter2",
        "add_user bob 'hunter2",
        "add_user bob -hunter2",
    ];
    lines.into_iter().for_each(|line| page.enter(&mut console, line));
    page.enter(&mut console, "authenticate_user ann hunter2");
    assert_eq!(console.transcript().back().unwrap().response, Response::Failed(Failure::OnlyTheServerKnows));
    assert_eq!(console.transcript()[0].line, "add_user ann ********");
    assert_eq!(page.passwords, [("ann".into(), "hunter2".into())]);
    assert!(!format!("{console:?} {:?} {:?}", page.run.log, page.sandbox).contains("hunter2"));
}
