//! What a quorum queue promises about the messages that it holds back.

use std::collections::BTreeSet;

use amqp_lab::{
    broker::{Countdown, DeadLetterStep, DiscardCause, Fact, Hold, Version},
    formats::script::{Player, ScriptStep},
};

use crate::wild_script_on;

#[test]
fn a_held_dead_letter_is_released_only_after_a_queue_has_taken_it() {
    let (mut released, mut retried) = (0, 0);
    for seed in 0..120 {
        let version = Version::ALL[seed as usize % 2];
        let (mut player, mut sent, mut taken) =
            (Player::with_version(version, 0), Vec::new(), BTreeSet::new());
        for fact in
            wild_script_on(version, seed).into_iter().flat_map(|step| player.play(step).unwrap().facts)
        {
            match fact {
                Fact::DeadLetter { queue, message, step: DeadLetterStep::Tried(attempt) } => {
                    retried += usize::from(attempt.is_retry);
                    let reached = attempt.routing.iter().flat_map(|routing| &routing.reached);
                    sent.extend(reached.map(|reach| (queue.clone(), reach.queue.clone(), message)));
                }
                Fact::Enqueued { queue, message, .. }
                | Fact::Discarded { queue, message, why: DiscardCause::CannotWait, .. } => {
                    let sources = sent.iter().filter(|(_, target, id)| (target, *id) == (&queue, message));
                    taken.extend(sources.map(|(source, ..)| (source.clone(), message)));
                }
                Fact::DeadLetter { queue, message, step: DeadLetterStep::Released } => {
                    released += 1;
                    assert!(taken.contains(&(queue, message)), "seed {seed}: {message:?}");
                }
                _ => {}
            }
        }
    }
    assert!(released > 20 && retried > 20, "only {released} were released, and {retried} retried");
}

#[test]
fn a_delayed_message_is_ready_neither_early_nor_late() {
    let mut seen = 0;
    for seed in 0..120 {
        let (mut player, mut now, mut waiting) = (Player::with_version(Version::V4_3, 0), 0, Vec::new());
        for step in wild_script_on(Version::V4_3, seed) {
            now += if let ScriptStep::Wait { ms } = step { ms } else { 0 };
            for fact in player.play(step).unwrap().facts {
                if let Fact::RetryDue { queue, message } = fact {
                    seen += 1;
                    let is_due = |it: &(_, _, u64)| (&it.0, it.1) == (&queue, message) && it.2 <= now;
                    assert!(waiting.iter().any(is_due), "seed {seed}: {message:?} is early");
                }
            }
            waiting.clear();
            for queue in player.broker().queues() {
                for slot in queue.slots() {
                    let Some(Hold::Retry(Countdown { until, .. })) = slot.hold else { continue };
                    assert!(until > now, "seed {seed}: {:?} is late", slot.message.id);
                    waiting.push((queue.address.clone(), slot.message.id, until));
                }
            }
        }
    }
    assert!(seen > 20, "only {seen} were delayed");
}
