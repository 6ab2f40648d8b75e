//! A scenario on screen: its run, its transport and its Publish form.

use std::rc::Rc;

use super::{Composer, Frame, Journey, pace::Pace, playback::Playback};
use crate::{
    amqp::{MessageId, Millis, Name, Properties},
    sim::{Action, Draft, Edit, Part, Problem, Scenario, Timeline},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Step,
    Back,
    PlayOrPause,
    Seek(u64),
    /// To the end of a recording, with all that is on its way landed.
    Skip,
    SetSpeed(f64),
    /// Clears messages and time, and keeps the topology and settings.
    Reset,
    RestoreExample,

    Send,
    SendBatch,
    SetKey(String),
    SetBody(String),
    SetProperties(Box<Properties>),
    SetProducer(Name),
    /// Fills the form with the chosen producer's sample of this index.
    UseSample(usize),
    /// Fills the whole form, properties too.
    SetDraft(Box<Draft>),

    Act(Action),
    /// Shows what edits that are being typed would do, without making them.
    Preview(Vec<Edit>),
    Pick(Option<MessageId>),
    /// For an audience, whom the route preview would tell the answer.
    Present(bool),
}

impl From<Vec<Edit>> for Command {
    fn from(edits: Vec<Edit>) -> Self {
        Self::Act(Action::Edit(edits))
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        vec![edit].into()
    }
}

/// Something about the last command that the narration does not say.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    FutureDiscarded {
        steps: u64,
    },
    /// The run is held, so what was sent waits for Play or Step.
    Held,
    /// Send has no producer to ask. Nor have Step and Play, when they have nothing else to show.
    NobodyToSend,
    /// A recording has no more steps.
    NoMoreToWatch,
    Refused(Problem),
}

#[derive(Clone, Debug)]
pub struct Workbench {
    example: Rc<Scenario>,
    timeline: Timeline,
    playback: Playback,
    pace: Pace,
    composer: Composer,
    journey: Option<Journey>,
    notice: Option<Notice>,
    pub(super) previewed_edits: Vec<Edit>,
    /// The user is working on the next message or on the bindings, rather than watching the run.
    pub(super) looking_ahead: bool,
    is_presenting: bool,
    /// The run is a recording that starts at this step. It can be played and rewound, but not changed.
    recording_from: Option<u64>,
    has_been_to_the_end: bool,
}

impl Workbench {
    pub fn new(example: Rc<Scenario>) -> Self {
        Self::resume(Timeline::new(example))
    }

    /// Takes up a run where it stands.
    pub fn resume(mut timeline: Timeline) -> Self {
        let mut playback = Playback::new(1.0);
        playback.stop(&mut timeline);
        Self {
            composer: Composer::new(timeline.simulation().scenario()),
            example: timeline.origin().clone(),
            timeline,
            playback,
            pace: Pace::default(),
            journey: None,
            notice: None,
            previewed_edits: Vec::new(),
            looking_ahead: false,
            is_presenting: false,
            recording_from: None,
            has_been_to_the_end: false,
        }
    }

    /// The speed and Present are the user's, and so outlast a run.
    pub fn keep_preferences_of(&mut self, other: &Self) {
        (self.playback.speed, self.is_presenting) = (other.playback.speed, other.is_presenting);
    }

    /// Makes the run a recording, from here on.
    pub fn only_watch(&mut self) {
        self.recording_from = Some(self.timeline.position());
    }

    pub fn apply(&mut self, command: Command) {
        match command {
            Command::Reset if self.is_recording() => {
                self.on_timeline(|it| it.seek(it.recording_from.unwrap_or(0)))
            }
            Command::Send | Command::SendBatch | Command::Act(_) | Command::RestoreExample
                if self.is_recording() => {}
            Command::Present(is_on) => self.is_presenting = is_on,
            Command::SetSpeed(speed) => self.playback.speed = speed,
            Command::Pick(message) => self.journey = message.map(|id| Journey::new(id, &self.timeline)),
            Command::Preview(edits) => self.previewed_edits = edits,
            Command::SetKey(key) => self.compose(|composer| composer.key = key),
            Command::SetBody(body) => self.compose(|composer| composer.body = body.into()),
            Command::SetProperties(all) => self.compose(|composer| composer.properties = *all),
            Command::SetProducer(name) => self.compose(|composer| composer.producer = name),
            Command::SetDraft(draft) => self.compose(|composer| composer.load(*draft)),
            Command::UseSample(index) => {
                let sample = self.scenario().producer(&self.composer.producer).map(|it| it.sample(index));
                self.compose(|composer| composer.load(sample.unwrap_or_default()));
            }
            Command::Step => self.on_timeline(Self::step),
            Command::Back => self.on_timeline(|it| it.seek(it.timeline.position().saturating_sub(1))),
            Command::Skip => self.on_timeline(Self::skip),
            Command::Seek(position) => self.on_timeline(|it| it.seek(position)),
            Command::PlayOrPause => self.on_timeline(Self::play_or_pause),
            Command::Reset => self.on_timeline(|it| it.start_over(it.scenario().clone())),
            Command::RestoreExample => self.on_timeline(Self::restore_example),
            Command::Send | Command::SendBatch if self.scenario().producers.is_empty() => {
                self.on_timeline(|it| it.notice = Some(Notice::NobodyToSend))
            }
            Command::Send => self.on_timeline(Self::send),
            Command::SendBatch => self.on_timeline(Self::send_batch),
            Command::Act(action) => self.on_timeline(|it| it.act_and_play(action)),
        }
        self.catch_up();
    }

    /// Lets real time pass. Tells whether the page is to be drawn anew, beyond the places of moving things.
    pub fn tick(&mut self, frame: impl Into<Frame>) -> bool {
        let (frame, position, was_moving) =
            (frame.into(), self.timeline.position(), self.playback.is_moving());
        let journey = &mut self.journey;
        self.playback
            .tick(&mut self.timeline, &frame, &mut |step| _ = journey.as_mut().map(|it| it.see(step)));
        let refreshes = self.pace.refreshes(self.timeline.position() - position, frame.elapsed)
            || was_moving != self.playback.is_moving()
            || self.is_searching();
        if refreshes {
            self.catch_up();
        }
        refreshes
    }

    fn catch_up(&mut self) {
        self.has_been_to_the_end |= self.timeline.position() == *self.timeline.span().end();
        self.composer.follow(self.timeline.simulation().scenario());
        if let Some(journey) = &mut self.journey {
            journey.follow(&self.timeline);
        }
        // Before a message is sent there is nothing to show, and a fork may give its number to another.
        self.journey.take_if(|journey| journey.steps().is_empty() && !journey.is_behind(&self.timeline));
    }

    fn compose(&mut self, change: impl FnOnce(&mut Composer)) {
        self.composer.change(change);
        self.looking_ahead = true;
    }

    fn on_timeline(&mut self, command: impl FnOnce(&mut Self)) {
        self.playback.finish_step(&mut self.timeline);
        (self.notice, self.looking_ahead) = (None, false);
        self.previewed_edits.clear();
        self.pace = Pace::default();
        command(self);
    }

    fn step(&mut self) {
        if !self.playback.step(&mut self.timeline) {
            self.send_next_sample();
        }
    }

    fn seek(&mut self, position: u64) {
        self.playback.seek(&mut self.timeline, position);
    }

    fn skip(&mut self) {
        if self.is_recording() {
            self.timeline.run_until(Millis::MAX, |_| false);
            self.playback.stop(&mut self.timeline);
        }
    }

    fn play_or_pause(&mut self) {
        if self.playback.is_playing() {
            return self.playback.pause(&mut self.timeline);
        }
        if self.timeline.next_time().is_none() {
            self.send_next_sample();
        }
        self.playback.play();
    }

    fn start_over(&mut self, scenario: Rc<Scenario>) {
        self.timeline = Timeline::new(scenario);
        self.playback = Playback::new(self.playback.speed);
        self.journey = None;
        self.composer.change(|_| {});
    }

    fn restore_example(&mut self) {
        self.composer = Composer::new(&self.example);
        self.start_over(self.example.clone());
    }

    fn send(&mut self) {
        if let Ok(draft) = self.composer.draft() {
            self.composer.mark_sent();
            self.act_and_play(Action::Send { producer: self.composer.producer.clone(), drafts: vec![draft] });
        }
    }

    fn send_batch(&mut self) {
        if let Some(producer) = self.scenario().producer(&self.composer.producer) {
            self.act_and_play(Action::Send { producer: producer.name.clone(), drafts: producer.batch(0) });
        }
    }

    /// What the user has put in the form comes first. A form with a mistake in it is left alone.
    fn send_next_sample(&mut self) {
        if self.is_recording() {
            self.notice = Some(Notice::NoMoreToWatch);
            return;
        }
        let scenario = self.scenario().clone();
        if !self.composer.is_unsent() {
            self.composer.offer_next_sample(&scenario);
        }
        let Some(producer) = scenario.producer(&self.composer.producer) else {
            self.notice = Some(Notice::NobodyToSend);
            return;
        };
        let draft = self
            .composer
            .draft()
            .inspect(|_| self.composer.mark_sent())
            .unwrap_or_else(|_| producer.sample(0));
        self.act(Action::Send { producer: producer.name.clone(), drafts: vec![draft] });
    }

    fn act(&mut self, action: Action) {
        self.notice = match self.timeline.act(action) {
            Ok(0) => None,
            Ok(steps) => Some(Notice::FutureDiscarded { steps }),
            Err(problem) => Some(Notice::Refused(problem)),
        };
    }

    /// A run that was at rest plays until it rests again. One that is being stepped through stays put.
    fn act_and_play(&mut self, action: Action) {
        let was_at_rest = !self.timeline.simulation().has_more_to_tell();
        let sends = matches!(action, Action::Send { .. });
        self.looking_ahead = matches!(&action, Action::Edit(edits) if edits.iter().any(changes_routing) && !edits.first().is_some_and(is_about_a_client));
        self.act(action);
        if was_at_rest && self.timeline.next_time().is_some() {
            self.playback.play_unless_paused();
        }
        if sends && !self.playback.is_playing() {
            self.notice.get_or_insert(Notice::Held);
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        self.timeline.simulation().scenario()
    }

    pub fn composer(&self) -> &Composer {
        &self.composer
    }

    pub fn journey(&self) -> Option<&Journey> {
        self.journey.as_ref()
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// The virtual time that the picture shows.
    pub fn clock(&self) -> f64 {
        self.playback.clock()
    }

    pub fn speed(&self) -> f64 {
        self.playback.speed
    }

    pub fn is_recording(&self) -> bool {
        self.recording_from.is_some()
    }

    pub fn has_been_to_the_end(&self) -> bool {
        self.has_been_to_the_end
    }

    /// Whether the page may show where a message will go before it has gone there.
    pub fn may_preview(&self) -> bool {
        !self.is_presenting && !self.is_recording()
    }

    pub fn is_playing(&self) -> bool {
        self.playback.is_playing()
    }

    /// Whether it wants [`Workbench::tick`] called on each frame.
    pub fn is_moving(&self) -> bool {
        self.playback.is_moving() || self.is_searching()
    }

    /// Whether the picked message's journey is still being worked out.
    pub fn is_searching(&self) -> bool {
        self.journey.as_ref().is_some_and(|journey| journey.is_behind(&self.timeline))
    }

    /// Whether steps go by faster than anyone could read them.
    pub fn is_rushing(&self) -> bool {
        self.is_playing() && self.pace.is_rushing()
    }
}

fn is_about_a_client(edit: &Edit) -> bool {
    matches!(edit.old.as_ref().or(edit.new.as_ref()), Some(Part::Producer(_) | Part::Consumer(_)))
}

fn changes_routing(edit: &Edit) -> bool {
    matches!(edit.old.as_ref().or(edit.new.as_ref()), Some(Part::Binding(_)))
}
