//! A workbench on a server's broker. It has no design of its own, and its actions go to the server.

use std::rc::Rc;

use super::{Command, Workbench};
use crate::{
    amqp::{Address, MessageId},
    broker::Routing,
    editor::{
        FrameTime,
        live::{Live, SocketEvent},
    },
    live::FromPage,
    sim::{Action, Timeline},
};

/// A notice that no command of the user's brought goes with the first step after this long.
const NOTICE_LASTS: f64 = 20_000.0;

impl Workbench {
    pub(in crate::editor) fn make_live(&mut self) {
        self.live = Some(Box::new(Live::new(&self.timeline)));
        self.publish_form.body = "Hello World!".into();
        self.catch_up();
    }

    pub fn live(&self) -> Option<&Live> {
        self.live.as_deref()
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// Takes what has happened on the socket, and tells whether the page is to be drawn anew.
    pub(in crate::editor) fn hear(&mut self, event: SocketEvent, now: f64) -> bool {
        let Some(live) = &mut self.live else { return false };
        let before = live.state();
        live.hear(event, now, &mut self.timeline);
        let has_changed = live.state() != before;
        self.start_again(now) || has_changed
    }

    /// The time by which messages move. In a live run it is that of [`crate::sim::LEG`], unless they are streams.
    pub fn leg_clock(&self) -> Option<f64> {
        self.live().map(|live| if self.is_rushing() { live.stream_clock() } else { live.leg_clock() })
    }

    /// Returns what is to be sent to the server, and forgets it.
    pub fn take_outbox(&mut self) -> Vec<FromPage> {
        self.live.as_mut().map(|live| live.take_outbox()).unwrap_or_default()
    }

    fn start_again(&mut self, now: f64) -> bool {
        let Some(notice) = self.live.as_mut().and_then(|live| live.start_again(&mut self.timeline)) else {
            return false;
        };
        self.notices = notice.into_iter().collect();
        self.notices_expire = Some(now + NOTICE_LASTS);
        self.journey = None;
        self.catch_up();
        true
    }

    /// Does a command that means something else in a live run. Any other is given back.
    pub(super) fn apply_live(&mut self, command: Command) -> Option<Command> {
        let Some(live) = &mut self.live else { return Some(command) };
        let notice = match command {
            Command::Step
            | Command::Back
            | Command::Seek(_)
            | Command::PlayOrPause
            | Command::RunToTheEnd
            | Command::Skip
            | Command::Reset => live.transport(&command, &mut self.timeline),
            Command::Send => self.publish_form.draft().ok().and_then(|draft| {
                let publish =
                    Action::Publish { exchange: self.publish_form.exchange(), draft: Box::new(draft) };
                live.act(publish, &mut self.timeline)
            }),
            Command::Act(action) => live.act(action, &mut self.timeline),
            Command::SetPassword(user, password) => {
                live.send(FromPage::SetPassword { user, password });
                return None;
            }
            Command::DismissError => {
                live.dismiss_error();
                return None;
            }
            Command::SendBatch
            | Command::RestoreExample
            | Command::ShowMe(_)
            | Command::RestoreOwnDesign
            | Command::Preview(_) => return None,
            other => return Some(other),
        };
        self.notices = notice.into_iter().collect();
        (self.notices_expire, self.looking_ahead) = (None, false);
        self.catch_up();
        None
    }

    pub(super) fn tick_live(&mut self, frame: &FrameTime) -> bool {
        let has_started = self.start_again(frame.now);
        let Some(live) = &mut self.live else { return false };
        let look = |live: &Live, timeline: &Timeline| (live.is_moving(timeline), live.is_flooded());
        let (position, end) = (self.timeline.position(), *self.timeline.span().end());
        let before = look(live, &self.timeline);
        let has_changed = live.tick(&mut self.timeline, frame, self.playback.speed);
        let steps = self.timeline.position().abs_diff(position).max(self.timeline.span().end() - end);
        let refreshes = self.pace.refreshes(steps.max(has_changed.into()), frame.elapsed)
            || !self.pace.is_rushing() && before != look(live, &self.timeline)
            || !live.is_following() && self.timeline.position() != position
            || has_started
            || self.is_searching();
        if refreshes {
            if self.notices_expire.take_if(|time| *time < frame.now).is_some() {
                self.notices.clear();
            }
            self.catch_up();
        }
        refreshes
    }

    /// Until the user has changed the form, it offers to send to a queue, and to one that has a consumer if it can.
    pub(super) fn offer_a_queue(&mut self) {
        let Some(live) = self.live.as_ref().filter(|_| !self.publish_form.is_unsent) else { return };
        let queues = || live.present().broker().queues();
        let queue = queues().find(|queue| queue.consumer_count() > 0).or_else(|| queues().next());
        self.publish_form.key = queue.map(|queue| queue.address.name.to_string()).unwrap_or_default();
        self.publish_form.exchange = queue.map(|queue| queue.address.sibling(&"".into()));
    }

    /// Returns where the message in the form would go if it reached a server's broker now.
    pub fn live_preview(&self) -> Option<Rc<Routing>> {
        let Address { vhost, name } = self.publish_form.exchange();
        let message = self.publish_form.draft().ok()?.into_message(MessageId(0), &name);
        self.live()?.present().broker().preview(&vhost, message).map(Rc::new)
    }
}
