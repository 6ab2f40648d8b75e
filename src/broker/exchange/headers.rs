//! How a headers exchange compares a binding's arguments with a message's headers.

use crate::amqp::{Fault, Table, Value};

const MATCH: &str = "x-match";

struct Mode {
    any: bool,
    with_x: bool,
}

fn mode(arguments: &Table) -> Result<Mode, Fault> {
    let Some(value) = arguments.get(MATCH) else { return Ok(Mode { any: false, with_x: false }) };
    match value.as_text() {
        Some("all") => Ok(Mode { any: false, with_x: false }),
        Some("any") => Ok(Mode { any: true, with_x: false }),
        Some("all-with-x") => Ok(Mode { any: false, with_x: true }),
        Some("any-with-x") => Ok(Mode { any: true, with_x: true }),
        _ => Err(Fault::InvalidMatchMode(value.clone())),
    }
}

pub(super) fn check(arguments: &Table) -> Result<(), Fault> {
    mode(arguments).map(drop)
}

pub(super) fn matches(arguments: &Table, headers: Option<&Table>) -> bool {
    let Ok(Mode { any, with_x }) = mode(arguments) else { return false };
    let mut results = arguments
        .iter()
        .filter(|(name, _)| name.as_str() != MATCH && (with_x || !name.starts_with("x-")))
        .map(|(name, wanted)| {
            // A void in the binding asks only that the header be there.
            headers
                .and_then(|headers| headers.get(name))
                .is_some_and(|found| *wanted == Value::Void || found == wanted)
        });
    if any { results.any(|met| met) } else { results.all(|met| met) }
}
