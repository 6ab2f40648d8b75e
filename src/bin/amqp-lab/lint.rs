//! `amqp-lab lint`.

use std::{path::Path, process::ExitCode, rc::Rc};

use amqp_lab::{
    analysis::lint::{Severity, lint_file},
    text::lint as words,
};

use crate::io::{self, Console, Outcome, harmless};

pub fn report(source: &Path, console: &mut Console) -> Outcome {
    let scenario = Rc::new(io::open(source)?);
    let (with_vhosts, language) = (scenario.vhost_names().count() > 1, console.language);
    let findings = lint_file(scenario);
    for finding in &findings {
        let severity = words::severity(finding.severity()).plain(language).to_lowercase();
        let place = words::place(&finding.place, with_vhosts).plain(language);
        console.print(format_args!("{severity}: {}", harmless(&place)))?;
        words::explain(&finding.issue).iter().try_for_each(|sentence| console.say("", sentence))?;
        console.print("")?;
    }
    console.print(words::summary(&findings).plain(language))?;
    Ok(ExitCode::from(u8::from(findings.iter().any(|it| it.severity() == Severity::Error))))
}
