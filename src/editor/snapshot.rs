//! What the page shows of a workbench at one step.

use std::rc::Rc;

use super::{Workbench, playback::is_skipped};
use crate::{
    amqp::{Message, Millis, Name},
    broker::Routing,
    picture::{Explanation, Graph, Layout, Picture},
    shared_map::SharedMap,
    sim::{Action, Event, Simulation, Step},
};

/// How many steps on either side of the current one are listed.
const LISTED_STEPS: u64 = 60;
/// In a rush each refresh replaces the whole list, so it has only what fits on the screen.
const LISTED_IN_A_RUSH: u64 = 9;

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub picture: Rc<Picture>,
    /// The steps around the current one, future ones included.
    pub steps: Vec<Step>,
    /// Where the message in the Publish form would go.
    pub preview: Option<Rc<Routing>>,
    pub explanation: Option<Explanation>,
}

/// Makes the picture of a state, from the steps up to it and the routing to light up.
type Draw<'a> = dyn Fn(&Simulation, &[Step], Option<&Explanation>) -> Picture + 'a;

impl Snapshot {
    /// Returns the time that was skipped on the way to the step with this number, if any was.
    pub fn skipped_before(&self, number: u64) -> Option<Millis> {
        let place = self.steps.iter().position(|step| step.number == number)?;
        let earlier = if number == 1 { 0 } else { self.steps[place.checked_sub(1)?].time };
        Some(self.steps[place].time - earlier).filter(|span| is_skipped(*span))
    }
}

impl Workbench {
    /// The snapshot that a pattern page shows on a wide screen.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(Layout::wide)
    }

    pub fn snapshot_with(&self, lay_out: fn(&Graph) -> Layout) -> Snapshot {
        self.snapshot_in(&|simulation, past, explanation| {
            let mut graph = Graph::of(simulation);
            // A previewed edit is shown on top of the later ones, since that is where it would be made.
            let is_in_the_past = !self.later_edits().is_empty() && self.previewed_edits.is_empty();
            let later = is_in_the_past.then(|| self.with_later_edits());
            if let Some(later) = later {
                graph.add_later(&Graph::of(later), &SharedMap::new());
            }
            let layout = lay_out(&graph);
            let picture = Picture::new(simulation, &layout, &layout, past, explanation);
            match later {
                Some(later) => picture.with_later(&graph, &layout, later),
                None => picture,
            }
        })
    }

    pub fn snapshot_in(&self, draw: &Draw) -> Snapshot {
        let position = self.timeline().position();
        let mut steps: Vec<_> =
            self.timeline().steps(position.saturating_sub(LISTED_STEPS)..=position + LISTED_STEPS).collect();
        let past = &steps[..steps.partition_point(|step| step.number <= position)];

        let tried = self.with_previewed_edits();
        let simulation = tried.as_ref().unwrap_or(self.timeline().simulation());
        let draft = self.publish_form().draft().ok().filter(|_| self.may_preview());
        let sent_into = || tried.as_ref().unwrap_or_else(|| self.with_later_edits());
        let preview =
            draft.and_then(|draft| sent_into().preview(&self.publish_form().producer, draft)).map(Rc::new);
        let preview = preview.or_else(|| self.live_preview().filter(|_| self.may_preview()));

        let watching = !self.looking_ahead && tried.is_none();
        let known = if self.may_preview() { &steps } else { past };
        let explanation = match latest_message(known, past.len()).filter(|_| watching) {
            Some(LatestMessage::Routed(routing)) => {
                Some(Explanation { routing: routing.clone(), is_preview: false })
            }
            Some(LatestMessage::Sent(client, message)) => {
                Explanation::preview(simulation.preview_message(client, message).map(Rc::new))
            }
            None if watching && self.is_live() => None,
            None => Explanation::preview(preview.clone()),
        };
        let explanation = explanation.filter(|it| self.may_preview() || !it.is_preview);
        let mut picture = draw(simulation, past, explanation.as_ref());
        picture.colour(simulation, &mut self.palette.borrow_mut());
        if self.is_rushing() {
            steps.retain(|step| step.number.abs_diff(position) < LISTED_IN_A_RUSH);
        }
        Snapshot { picture: Rc::new(picture), steps, preview, explanation }
    }

    fn with_previewed_edits(&self) -> Option<Simulation> {
        (!self.previewed_edits.is_empty()).then(|| {
            let mut simulation = self.with_later_edits().clone();
            simulation.act(&Action::Edit(self.previewed_edits.clone()));
            simulation
        })
    }
}

enum LatestMessage<'a> {
    Routed(&'a Rc<Routing>),
    Sent(&'a Name, &'a Message),
}

/// The last message to be routed or sent or, before the first, the one that is sent next.
fn latest_message(steps: &[Step], past: usize) -> Option<LatestMessage<'_>> {
    let (past, future) = steps.split_at(past);
    past.iter().rev().chain(future.first()).find_map(|step| match &step.event {
        Event::Broker(fact) => fact.routing().map(LatestMessage::Routed),
        Event::Sent { client, messages, .. } => Some(LatestMessage::Sent(client, messages.first()?)),
        _ => None,
    })
}
