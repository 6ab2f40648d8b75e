//! A scenario with what the user has typed and sent in its run, for a program to send likewise.

use std::rc::Rc;

use crate::sim::{Action, Scenario, Timeline};

/// For each producer.
const MOST_MESSAGES: usize = 20;

/// A producer that has sent anything but its samples has what it sent as its samples, one to a batch.
pub fn as_played(timeline: &Timeline) -> Rc<Scenario> {
    let mut scenario = timeline.simulation().scenario().clone();
    for (index, producer) in timeline.simulation().scenario().producers.iter().enumerate() {
        let sends = timeline.actions().filter_map(|action| match action {
            Action::Send { producer: name, drafts } if *name == producer.name => Some(drafts),
            _ => None,
        });
        let sent: Vec<_> = sends.flatten().take(MOST_MESSAGES).cloned().collect();
        if producer.rate.is_none() && sent.iter().any(|draft| !producer.samples.contains(draft)) {
            let producer = &mut Rc::make_mut(&mut scenario).producers[index];
            (producer.samples, producer.batch) = (sent, 1);
        }
    }
    scenario
}
