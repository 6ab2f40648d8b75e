//! A scenario played with nobody at the controls.

use std::rc::Rc;

use crate::{
    amqp::Millis,
    sim::{Action, Scenario, Simulation, Step},
};

/// Each producer sends a batch of its samples, and the run comes to rest, until all have been sent.
pub fn demonstrate(scenario: Rc<Scenario>) -> impl Iterator<Item = Step> {
    let mut simulation = Simulation::new(scenario.clone());
    let mut round = 0;
    std::iter::from_fn(move || {
        simulation.step(Millis::MAX).or_else(|| {
            for producer in
                scenario.producers.iter().filter(|it| round * usize::from(it.batch) < it.samples.len())
            {
                simulation
                    .act(&Action::Send { producer: producer.name.clone(), drafts: producer.batch(round) });
            }
            round += 1;
            simulation.step(Millis::MAX)
        })
    })
}
