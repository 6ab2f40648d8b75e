//! `amqp-lab lint`.

use std::{path::Path, process::ExitCode, rc::Rc};

use amqp_lab::{
    analysis::lint::{Issue, Severity, lint_file},
    sim::{Note, Remark},
    text::{self, lint as words},
};

use crate::io::{self, Console, Outcome, harmless};

pub fn report(source: &Path, console: &mut Console) -> Outcome {
    let scenario = Rc::new(io::open(source)?);
    let (with_vhosts, language) = (scenario.vhost_names().count() > 1, console.language);
    let findings = lint_file(scenario.clone());
    for finding in &findings {
        let severity = words::severity(finding.severity()).plain(language).to_lowercase();
        let place = words::place(&finding.place, with_vhosts).plain(language);
        console.print(format_args!("{severity}: {}", harmless(&place)))?;
        words::explain(&finding.issue).iter().try_for_each(|sentence| console.say("", sentence))?;
        console.print("")?;
    }
    // Its faults are among the findings.
    let is_routine = |it: &Note| matches!(it.remark, Remark::Passwords | Remark::ClusterLabel);
    let notes = scenario.import_report.iter().filter(|it| Issue::of_note(it).is_none() && !is_routine(it));
    let notes: Vec<_> = notes.map(text::import::note).collect();
    if !notes.is_empty() {
        console.line(0, &text::route::from_the_report())?;
        notes.iter().try_for_each(|note| console.line(1, note))?;
        console.print("")?;
    }
    console.print(words::summary(&findings).plain(language))?;
    Ok(ExitCode::from(u8::from(findings.iter().any(|it| it.severity() == Severity::Error))))
}
