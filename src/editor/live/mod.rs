//! Watching a server's broker: what the page asks of the server, and how it follows the run. It has no socket.
//!
//! The server's log extends the timeline. The head works it out as fast as the frames allow, and the picture
//! trails the head at a pace that can be watched.

mod connection;
mod follower;

pub use connection::{ConnectionState, SocketEvent};
pub use follower::MOST_BEHIND;

use super::{Command, FrameTime, Notice};
use crate::{
    amqp::Millis,
    live::FromPage,
    sim::{Action, Head, LEG, Simulation, Step, Timeline},
};
use connection::{Connection, News};
use follower::{Follower, Motion};

/// While the user looks at the past, so much more of the log is taken. More could push that past out of the history.
const MOST_BYTES_AHEAD: usize = 16_000_000;
/// Methods that make no step bring no checkpoint, so after this much of them only a new start frees the memory.
const MOST_UNCOUNTED_BYTES: usize = 64_000_000;

#[derive(Clone, Debug)]
pub struct Live {
    connection: Connection,
    head: Head,
    follower: Follower,
    /// The head has yet to work out some of what the server has sent.
    has_work: bool,
    /// The run starts again from this as soon as the user is not looking at its past.
    next_start: Option<(Box<Simulation>, Option<Notice>)>,
    /// So much of the log has come since the user stopped following.
    bytes_ahead: usize,
    /// The user has acted, and the head has yet to come to that.
    awaits_action: bool,
    has_heard_action: bool,
    dismissed_error: Option<Step>,
}

impl Live {
    /// Follows the timeline from where it stands.
    pub(super) fn new(timeline: &Timeline) -> Self {
        Self {
            connection: Connection::default(),
            head: timeline.head(),
            follower: Follower::following(timeline),
            has_work: true,
            next_start: None,
            bytes_ahead: 0,
            awaits_action: false,
            has_heard_action: false,
            dismissed_error: None,
        }
    }

    /// Takes what has happened on the socket at this time of day. The work that it brings is done in frames.
    pub(super) fn hear(&mut self, event: SocketEvent, now: f64, timeline: &mut Timeline) {
        match self.connection.hear(event, now) {
            Some(News::Start(simulation, notice)) => self.next_start = Some((simulation, notice)),
            Some(News::Log(entries, until)) => {
                for (time, action) in entries {
                    self.bytes_ahead += action.bytes();
                    self.has_heard_action |= !matches!(action, Action::Remote(_));
                    timeline.append(time, action);
                }
                timeline.extend_to(until);
                self.has_work = true;
            }
            None => {}
        }
        self.awaits_action &= self.state() == ConnectionState::Open;
    }

    /// Puts the run that the server last began in the timeline's place, if it is time to. Gives what to say of it.
    pub(super) fn start_again(&mut self, timeline: &mut Timeline) -> Option<Option<Notice>> {
        let is_following = self.is_following();
        let (simulation, notice) = self.next_start.take_if(|_| is_following)?;
        *timeline = Timeline::live(*simulation);
        let (connection, dismissed_error) =
            (std::mem::take(&mut self.connection), self.dismissed_error.take());
        *self = Self { connection, dismissed_error, ..Self::new(timeline) };
        Some(notice)
    }

    /// Lets a frame pass. Tells whether the picture has changed without a step.
    pub(super) fn tick(&mut self, timeline: &mut Timeline, frame: &FrameTime, speed: f64) -> bool {
        let position = timeline.position();
        while self.has_work {
            self.has_work = timeline.advance_head(&mut self.head);
            if (frame.is_overdue)() {
                break;
            }
        }
        if timeline.position() != position {
            self.follower = Follower::new(self.follower.motion, timeline);
        }
        let has_acted = !self.has_work && std::mem::take(&mut self.has_heard_action);
        self.awaits_action &= !has_acted;
        if self.is_following() {
            self.bytes_ahead = 0;
            // What happened before the page came is history, and is not played.
            if timeline.trails(&self.head) && (!self.follows_news() || self.connection.has_more()) {
                self.follower.catch_up(timeline, &self.head);
            }
        }
        if self.is_due_to_ask() {
            self.connection.ask(
                frame.now,
                self.is_following(),
                self.head.uncounted_bytes() > MOST_UNCOUNTED_BYTES,
            );
        }
        let present = self.connection.server_time(frame.now).max(timeline.horizon() as f64);
        self.follower.tick(timeline, &self.head, frame, present, speed) || has_acted
    }

    fn is_due_to_ask(&self) -> bool {
        !self.has_work && self.next_start.is_none() && !self.is_held() && self.connection.may_ask()
    }

    /// Tells whether it takes no more from the server until the user comes back.
    pub fn is_held(&self) -> bool {
        !self.is_following()
            && (self.bytes_ahead > MOST_BYTES_AHEAD || self.connection.is_lost() || self.next_start.is_some())
    }

    /// Does what a button of the transport asks.
    pub(super) fn transport(&mut self, command: &Command, timeline: &mut Timeline) -> Option<Notice> {
        self.follower.finish_step(timeline);
        let (position, end) = (timeline.position(), *timeline.span().end());
        let mut seek = |position| {
            timeline.seek(position);
            self.follower = Follower::new(Motion::Paused, timeline);
        };
        match *command {
            Command::Back => seek(position.saturating_sub(1)),
            Command::Seek(position) => seek(position),
            Command::Reset => {
                seek(0);
                return Some(Notice::OnlyRewound);
            }
            Command::Step if position == end => return Some(Notice::NoMoreToWatch),
            Command::Step => self.follower.motion = Motion::Stepping,
            Command::PlayOrPause if self.is_playing() => self.follower.motion = Motion::Paused,
            Command::PlayOrPause if position < end => self.follower.motion = Motion::Replaying,
            _ => self.follower.catch_up(timeline, &self.head),
        }
        None
    }

    /// Sends the action to the server, for which it is about the present, and goes there to watch.
    pub(super) fn act(&mut self, action: Action, timeline: &mut Timeline) -> Option<Notice> {
        if self.state() != ConnectionState::Open {
            return Some(Notice::NoServer);
        }
        if let Err(problem) = self.present().check(&action) {
            return Some(Notice::Refused(problem));
        }
        // A message waits its turn, so that those before it are still seen to arrive.
        if !self.is_following() || !matches!(action, Action::Publish { .. }) {
            self.follower.catch_up(timeline, &self.head);
        }
        self.awaits_action = true;
        self.send(FromPage::Act(action));
        None
    }

    pub(super) fn send(&mut self, message: FromPage) {
        self.connection.outbox.push(message);
    }

    pub(super) fn take_outbox(&mut self) -> Vec<FromPage> {
        std::mem::take(&mut self.connection.outbox)
    }

    pub(super) fn is_moving(&self, timeline: &Timeline) -> bool {
        self.has_work
            || self.is_due_to_ask()
            || self.is_flooded()
            || self.is_following() && self.next_start.is_some()
            || self.follower.is_moving(timeline, &self.head)
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.follower.motion, Motion::Following | Motion::Replaying)
    }

    pub(super) fn clock(&self) -> f64 {
        self.follower.clock
    }

    pub(super) fn is_on_a_leg(&self) -> bool {
        self.follower.motion != Motion::Paused && self.follower.is_on_a_leg()
    }

    pub(super) fn leg_clock(&self) -> f64 {
        self.follower.leg_clock()
    }

    /// It runs steadily, and has passed the end of any leg.
    pub(super) fn stream_clock(&self) -> f64 {
        self.follower.present + (2 * LEG) as f64
    }

    /// Tells whether it follows what has happened since the page came.
    pub(super) fn follows_news(&self) -> bool {
        self.is_following() && !self.connection.is_history(self.present().now())
    }

    /// The broker as the page last heard of it, wherever the timeline stands.
    pub fn present(&self) -> &Simulation {
        self.head.simulation()
    }

    /// Gives the latest error of the present, wherever the timeline stands, until it is dismissed.
    pub fn error(&self) -> Option<Step> {
        let error = self.present().latest_error()?;
        // Steps are numbered anew when the run starts again.
        let is_dismissed = self
            .dismissed_error
            .as_ref()
            .is_some_and(|it| (it.time, &it.event) == (error.time, &error.event));
        (!is_dismissed).then_some(error)
    }

    pub(super) fn dismiss_error(&mut self) {
        self.dismissed_error = self.present().latest_error();
    }

    /// Tells whether the present has yet to show what the user has just done.
    pub fn awaits_action(&self) -> bool {
        self.awaits_action && !self.is_held()
    }

    pub fn is_following(&self) -> bool {
        self.follower.motion == Motion::Following
    }

    /// Tells whether it follows a server that is there.
    pub fn shows_the_present(&self) -> bool {
        self.is_following() && self.state() == ConnectionState::Open
    }

    /// Tells whether the server has more than the page can take.
    pub fn is_flooded(&self) -> bool {
        self.is_following() && self.connection.is_flooded()
    }

    /// Returns how long the oldest step that is not yet shown has waited, at the last frame.
    pub fn behind(&self, timeline: &Timeline) -> Option<Millis> {
        let is_cut_short = self.has_work || self.connection.has_more() || self.connection.is_lost();
        let next = timeline.steps(timeline.position() + 1..=u64::MAX).next().map(|step| step.time);
        let time = next.or(is_cut_short.then(|| timeline.simulation().now()))?;
        Some((self.follower.present as Millis).saturating_sub(time))
    }

    pub fn state(&self) -> ConnectionState {
        self.connection.state
    }

    /// Where programs connect, once a server has said so.
    pub fn amqp_address(&self) -> Option<&str> {
        self.connection.amqp_address.as_deref()
    }
}
