//! How much room the label of a link needs. A layout is the same in both languages, so it allows for the longer.

use super::LinkId;
use crate::{amqp::Name, picture::columns, sim::Simulation};

/// A longer label is cut short.
const MOST_COLUMNS: usize = 20;
/// No label that is only a few words, such as "dead letters" or "share 10/100", is longer.
const WORDS: usize = 12;
/// The words before a key that a message is given on its way.
const BEFORE_A_KEY: usize = 7;
const EMPTY_KEY: usize = 9;
/// The tick or the cross before a label, when a message is explained.
const MARK: usize = 2;
pub const WIDEST_LABEL: i32 = plate(MOST_COLUMNS + MARK);

const fn plate(columns: usize) -> i32 {
    columns as i32 * 73 / 10 + 18
}

pub(super) fn width(link: &LinkId, simulation: &Simulation) -> i32 {
    let of_key = |key: &Name| if key.is_empty() { EMPTY_KEY } else { columns(key) };
    let words = match link {
        LinkId::Binding(binding) => match simulation.broker().exchange(&binding.exchange()) {
            Some(source) if source.kind.reads_headers() => MOST_COLUMNS,
            Some(source) if source.hashed_part().is_some() => WORDS,
            _ => of_key(&binding.routing_key),
        },
        LinkId::Implicit(queue) => of_key(simulation.queue(queue).map_or(&queue.name, |it| &it.address.name)),
        LinkId::DeadLetter(queue) => {
            match simulation.queue(queue).map(|it| &it.settings) {
                // The label may say how long messages wait.
                Some(settings) if settings.message_ttl.is_some() => MOST_COLUMNS,
                settings => settings
                    .and_then(|it| it.dead_letter_key.as_ref())
                    .map_or(WORDS, |key| BEFORE_A_KEY + of_key(key)),
            }
        }
        LinkId::Publish(client) => {
            let forward = simulation.scenario().consumer(client).and_then(|it| it.forward.as_ref());
            BEFORE_A_KEY + forward.and_then(|it| it.routing_key.as_ref()).map_or(0, of_key)
        }
        LinkId::Alternate(_) => WORDS,
        LinkId::DirectReply(_) => WORDS + 3,
        LinkId::PublishTo { .. } | LinkId::Reply(_) | LinkId::Deliver { .. } => 0,
    };
    let has_mark = matches!(link, LinkId::Binding(_) | LinkId::Alternate(_));
    plate(words.min(MOST_COLUMNS) + MARK * usize::from(has_mark))
}
