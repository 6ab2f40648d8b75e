//! A design on screen, with its Publish form, its run and its transport.
//!
//! The design is the user's document, and only an edit changes it. The timeline is what has happened to it,
//! and moving along that only looks.

mod acting;
mod code_message;
mod command;
mod later_edits;
mod live;
mod show_me;

use std::{cell::RefCell, rc::Rc};

pub use command::{Command, Notice};
use later_edits::LaterEdits;
use show_me::ShowMe;

use super::{FrameTime, Journey, PublishFormState, live::Live, pace::Pace, playback::Playback};
use crate::{
    amqp::Millis,
    analysis::as_played,
    picture::{ColourBy, Palette},
    sim::{Action, Edit, NodeId, Run, Scenario, Simulation, Step, Timeline},
};

#[derive(Clone, Debug)]
pub struct Workbench {
    example: Rc<Scenario>,
    design: Rc<Scenario>,
    timeline: Timeline,
    later_edits: LaterEdits,
    show_me: ShowMe,
    /// An edit before the run has begun is no step, and is told in place of one.
    opening_edit: Option<Step>,
    playback: Playback,
    pace: Pace,
    publish_form: PublishFormState,
    journey: Option<Journey>,
    examined: Option<NodeId>,
    notices: Vec<Notice>,
    pub(super) previewed_edits: Vec<Edit>,
    /// The user is working on the next message or on the bindings, rather than watching the run.
    pub(super) looking_ahead: bool,
    /// The last button of the transport was Step, so a message that is sent waits for the next press.
    is_stepping_through: bool,
    is_presenting: bool,
    /// Send first finishes whatever is under way, so that the narration is about the new message alone.
    pub tells_one_message_at_a_time: bool,
    /// It learns of new values as pictures are drawn.
    pub(super) palette: RefCell<Palette>,
    /// The run is a recording that starts at this step. It can be played and rewound, but not changed.
    recording_from: Option<u64>,
    has_been_to_the_end: bool,
    /// The run is a server's.
    live: Option<Box<Live>>,
    /// The time of day after which the notices are stale, if no command brought them.
    notices_expire: Option<f64>,
}

impl AsRef<Self> for Workbench {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Workbench {
    pub fn new(example: Rc<Scenario>) -> Self {
        Self::resume(Timeline::new(example))
    }

    /// Takes up a run where it stands. The design is the scenario at its end.
    pub fn resume(mut timeline: Timeline) -> Self {
        let mut playback = Playback::new(1.0);
        playback.stop(&mut timeline);
        let design = timeline.last_scenario();
        let mut later_edits = LaterEdits::default();
        later_edits.follow(&timeline, &design);
        Self {
            publish_form: PublishFormState::new(&design),
            design,
            later_edits,
            show_me: ShowMe::default(),
            opening_edit: None,
            example: timeline.origin().clone(),
            timeline,
            playback,
            pace: Pace::default(),
            journey: None,
            examined: None,
            notices: Vec::new(),
            previewed_edits: Vec::new(),
            looking_ahead: false,
            is_stepping_through: false,
            is_presenting: false,
            tells_one_message_at_a_time: false,
            palette: RefCell::default(),
            recording_from: None,
            has_been_to_the_end: false,
            live: None,
            notices_expire: None,
        }
    }

    /// The speed, the colours and Present are the user's, and so outlast a run.
    pub fn keep_preferences_of(&mut self, other: &Self) {
        self.playback.speed = other.playback.speed;
        self.is_presenting = other.is_presenting;
        self.palette = Palette::new(other.colour_by()).into();
    }

    /// Makes the run a recording, from here on.
    pub fn make_recording(&mut self) {
        self.recording_from = Some(self.timeline.position());
        self.catch_up();
    }

    pub fn apply(&mut self, command: Command) {
        let Some(command) = self.apply_live(command) else { return };
        match command {
            Command::Reset if self.is_recording() => {
                self.on_timeline(|it| it.seek(it.recording_from.unwrap_or(0)))
            }
            Command::Send
            | Command::SendBatch
            | Command::Act(_)
            | Command::RestoreExample
            | Command::ShowMe(_)
                if self.is_recording() => {}
            Command::Present(is_on) => self.is_presenting = is_on,
            Command::ColourBy(by) if by == self.colour_by() => {}
            Command::ColourBy(by) => self.palette = Palette::new(by).into(),
            Command::SetSpeed(speed) => self.playback.speed = speed,
            Command::Pick(message) => self.journey = message.map(|id| Journey::new(id, &self.timeline)),
            Command::Examine(node) => self.examined = node,
            Command::Preview(edits) => self.previewed_edits = edits,
            Command::SetKey(key) => self.change_form(|form| form.key = key),
            Command::SetBody(body) => self.change_form(|form| form.body = body.into()),
            Command::SetProperties(all) => self.change_form(|form| form.properties = *all),
            Command::SetProducer(name) => self.change_form(|form| form.producer = name),
            Command::SetExchange(exchange) => self.change_form(|form| form.exchange = Some(exchange)),
            Command::SetPassword(..) | Command::DismissError => {}
            Command::SetDraft(draft) => self.change_form(|form| form.load(*draft)),
            Command::UseSample(index) => {
                let sample = self.design().producer(&self.publish_form.producer).map(|it| it.sample(index));
                self.change_form(|form| form.load(sample.unwrap_or_default()));
            }
            Command::Step => self.on_timeline(Self::step),
            Command::Back => self.on_timeline(|it| it.seek(it.timeline.position().saturating_sub(1))),
            Command::Skip => self.on_timeline(Self::skip),
            Command::Seek(position) => self.on_timeline(|it| it.seek(position)),
            Command::PlayOrPause => self.on_timeline(Self::play_or_pause),
            Command::RunToTheEnd => self.on_timeline(Self::run_to_the_end),
            Command::Reset => self.on_timeline(|it| it.start_over(it.design().clone())),
            Command::RestoreExample => self.on_timeline(Self::restore_example),
            Command::ShowMe(experiment) => self.on_timeline(|it| it.show(experiment)),
            Command::RestoreOwnDesign => self.on_timeline(Self::restore_own_design),
            Command::Send | Command::SendBatch if self.design().producers.is_empty() => {
                self.on_timeline(|it| it.notices.push(Notice::NobodyToSend))
            }
            Command::Send if self.tells_one_message_at_a_time => {
                self.on_timeline(Self::finish_at_once);
                self.on_timeline(Self::send)
            }
            Command::Send => self.on_timeline(Self::send),
            Command::SendBatch => self.on_timeline(Self::send_batch),
            Command::Act(action) => self.on_timeline(|it| it.act_and_play(action)),
        }
        self.catch_up();
    }

    /// Lets real time pass. Tells whether the page is to be drawn anew, beyond the places of moving things.
    pub fn tick(&mut self, frame: impl Into<FrameTime>) -> bool {
        let frame = frame.into();
        if self.is_live() {
            return self.tick_live(&frame);
        }
        let position = self.timeline.position();
        let motion = |playback: &Playback| (playback.is_moving(), playback.skipping());
        let earlier_motion = motion(&self.playback);
        let mut watcher = |step: &Step| self.journey.iter_mut().for_each(|journey| journey.see(step));
        self.playback.tick(&mut self.timeline, &frame, &mut watcher);
        self.follow_plan();
        let refreshes = self.pace.refreshes(self.timeline.position() - position, frame.elapsed)
            || earlier_motion != motion(&self.playback)
            || self.is_searching();
        if refreshes {
            self.catch_up();
        }
        refreshes
    }

    fn catch_up(&mut self) {
        self.follow_plan();
        self.has_been_to_the_end |= self.timeline.position() == *self.timeline.span().end();
        // Neither is anybody's document, and a recording's later edits may be what a question is about.
        if self.is_recording() || self.is_live() {
            self.design = self.timeline.simulation().scenario().clone();
        }
        self.later_edits.follow(&self.timeline, &self.design);
        self.publish_form.follow(&self.design);
        self.offer_a_queue();
        if let Some(journey) = &mut self.journey {
            journey.follow(&self.timeline);
        }
        // Before a message is sent there is nothing to show, and a fork may give its number to another.
        self.journey.take_if(|journey| journey.steps().is_empty() && !journey.is_behind(&self.timeline));
    }

    fn change_form(&mut self, change: impl FnOnce(&mut PublishFormState)) {
        change(&mut self.publish_form);
        self.publish_form.is_unsent = true;
        self.looking_ahead = true;
    }

    fn on_timeline(&mut self, command: impl FnOnce(&mut Self)) {
        self.playback.finish_step(&mut self.timeline);
        self.playback.forget_skip();
        self.follow_plan();
        self.later_edits.follow(&self.timeline, &self.design);
        self.notices.clear();
        self.looking_ahead = false;
        self.previewed_edits.clear();
        self.pace = Pace::default();
        command(self);
    }

    fn step(&mut self) {
        self.is_stepping_through = true;
        if !self.playback.step(&mut self.timeline) {
            self.send_next_sample();
        }
    }

    fn seek(&mut self, position: u64) {
        self.is_stepping_through = false;
        self.playback.seek(&mut self.timeline, position);
    }

    fn skip(&mut self) {
        if self.is_recording() {
            self.finish_at_once();
        }
    }

    fn finish_at_once(&mut self) {
        self.timeline.run_until(Millis::MAX, |_| false);
        self.playback.stop(&mut self.timeline);
    }

    fn play_or_pause(&mut self) {
        self.is_stepping_through = false;
        if self.playback.is_playing() {
            return self.playback.pause(&mut self.timeline);
        }
        if self.timeline.next_time().is_none() {
            self.send_next_sample();
        }
        self.playback.play();
    }

    fn run_to_the_end(&mut self) {
        self.is_stepping_through = false;
        self.playback.run_to_the_end();
    }

    fn start_over(&mut self, scenario: Rc<Scenario>) {
        self.show_me.abandon();
        self.timeline = Timeline::new(scenario.clone());
        self.design = scenario;
        self.opening_edit = None;
        self.is_stepping_through = false;
        self.playback = Playback::new(self.playback.speed);
        self.journey = None;
        self.publish_form.is_unsent = true;
    }

    fn restore_example(&mut self) {
        self.publish_form = PublishFormState::new(&self.example);
        self.start_over(self.example.clone());
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The design as last edited, wherever the timeline stands.
    pub fn design(&self) -> &Rc<Scenario> {
        &self.design
    }

    /// The design with the message in the Publish form: what a file holds.
    pub fn document(&self) -> Scenario {
        self.with_form(&self.design)
    }

    /// The design as a program is to play it.
    pub fn as_played(&self) -> Rc<Scenario> {
        as_played(&self.design, self.publish_form.form(&self.design), &self.timeline)
    }

    /// The run up to the current step, with the design's later edits as the step after: what a link holds.
    pub fn run(&self) -> Run {
        let mut run = self.timeline.run();
        if !self.later_edits().is_empty() {
            let time = run.stop.map_or(0, |stop| stop.time);
            run.actions.push((time, Action::LaterEdits(self.later_edits().to_vec())));
        }
        Run { scenario: Rc::new(self.with_form(&run.scenario)), ..run }
    }

    fn with_form(&self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.clone();
        scenario.publish_form = self.publish_form.form(&self.design);
        scenario
    }

    /// Those that lead from the scenario at the current step to the design.
    pub fn later_edits(&self) -> &[Edit] {
        self.later_edits.edits()
    }

    /// The current step as an action would find it, which is after the design's later edits. In a live run an
    /// action finds the present.
    pub fn with_later_edits(&self) -> &Simulation {
        self.live().map_or_else(|| self.later_edits.applied_to(self.timeline.simulation()), Live::present)
    }

    /// What the narration tells: the current step or, before the first, the last edit.
    pub fn narrated(&self) -> Option<&Step> {
        self.timeline.current().or(self.opening_edit.as_ref())
    }

    pub fn publish_form(&self) -> &PublishFormState {
        &self.publish_form
    }

    pub fn journey(&self) -> Option<&Journey> {
        self.journey.as_ref()
    }

    /// The node whose card is open.
    pub fn examined(&self) -> Option<&NodeId> {
        self.examined.as_ref()
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The virtual time that the picture shows.
    pub fn clock(&self) -> f64 {
        self.live().map_or(self.playback.clock, Live::clock)
    }

    /// Whether that time stands still: at a step, or while Play waits for a sentence to be read.
    pub fn is_clock_standing(&self) -> bool {
        self.live().map_or(!self.playback.is_moving() || self.playback.is_waiting, |live| !live.is_on_a_leg())
    }

    /// How much time Play is skipping, since nothing happens in it.
    pub fn skipping(&self) -> Option<Millis> {
        self.playback.skipping()
    }

    /// How long the user would have to let time pass for a timeout to strike, if nothing else is to come.
    pub fn wait_for_timeout(&self) -> Option<Millis> {
        let is_idle =
            !self.is_recording() && !self.is_live() && !self.is_moving() && self.timeline.is_at_rest();
        is_idle.then(|| self.timeline.simulation().wait_for_timeout())?
    }

    pub fn colour_by(&self) -> ColourBy {
        self.palette.borrow().by().clone()
    }

    pub fn speed(&self) -> f64 {
        self.playback.speed
    }

    pub fn is_presenting(&self) -> bool {
        self.is_presenting
    }

    pub fn is_recording(&self) -> bool {
        self.recording_from.is_some()
    }

    /// Whether Run to the end, which in a live run leads back to the present, has nothing to do.
    pub fn is_at_the_end(&self) -> bool {
        let is_live =
            |live: &Live| live.is_following() && self.timeline.position() == *self.timeline.span().end();
        self.live().map_or_else(|| self.timeline.is_at_rest(), is_live)
    }

    pub fn has_been_to_the_end(&self) -> bool {
        self.has_been_to_the_end
    }

    /// Whether the page may show where a message will go before it has gone there.
    pub fn may_preview(&self) -> bool {
        !self.is_presenting && !self.is_recording()
    }

    pub fn is_playing(&self) -> bool {
        self.live().map_or(self.playback.is_playing(), Live::is_playing)
    }

    /// Whether it wants [`Workbench::tick`] called on each frame.
    pub fn is_moving(&self) -> bool {
        let is_following = |live: &Live| live.is_moving(&self.timeline) || self.pace.is_rushing();
        self.live().map_or(self.playback.is_moving(), is_following) || self.is_searching()
    }

    /// Whether the picked message's journey is still being worked out.
    pub fn is_searching(&self) -> bool {
        self.journey.as_ref().is_some_and(|journey| journey.is_behind(&self.timeline))
    }

    /// Whether steps go by faster than anyone could read them.
    pub fn is_rushing(&self) -> bool {
        let is_rushing = |live: &Live| live.is_flooded() || live.follows_news() && self.pace.is_rushing();
        self.live().map_or(self.is_playing() && self.pace.is_rushing(), is_rushing)
    }
}
