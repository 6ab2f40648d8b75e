//! `amqp-lab run`.

use std::{path::Path, process::ExitCode, rc::Rc};

use amqp_lab::{
    analysis::demonstrate,
    formats::{Example, Pattern, scenario},
    sim::Scenario,
    text::{self, Arg},
};

use crate::io::{self, Console, Failure, Outcome};

/// A run that is still going after this many steps is taken to be endless.
const MAX_STEPS: u64 = 1_000_000;

pub fn play(source: &Path, console: &mut Console) -> Outcome {
    let mut steps = demonstrate(Rc::new(load(source)?)).peekable();
    steps.peek().ok_or_else(|| Failure::in_file(source, text::cli::nothing_to_send()))?;
    for step in steps {
        if step.number > MAX_STEPS {
            return Err(Failure::in_file(source, text::cli::endless(MAX_STEPS)));
        }
        let time = text::common::seconds(step.time).plain(console.language);
        console.say(format_args!("{time:>7}"), &text::run::narrate(&step))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn load(source: &Path) -> Result<Scenario, Failure> {
    let name = source.to_str().unwrap_or_default();
    if let Some(pattern) = Pattern::named(name) {
        return Ok(pattern.scenario());
    }
    if let Some(example) = Example::named(name).filter(|_| !source.is_file()) {
        return Ok(example.scenario());
    }
    if source != Path::new("-") && !source.exists() {
        let patterns =
            [&Pattern::ALL.map(Pattern::name)[..], &Example::ALL.map(Example::name)].concat().join(", ");
        return Err(Failure::in_file(source, text::cli::neither_file_nor_pattern(Arg::plain(&patterns))));
    }
    scenario::parse(&io::read(source)?)
        .map_err(|why| Failure::in_file(source, text::scenario::unreadable(&why)))
}
