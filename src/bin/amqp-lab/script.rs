//! `amqp-lab script`.

use std::{path::Path, process::ExitCode};

use amqp_lab::{
    broker::Fact,
    formats::script::{Player, Step},
    text,
};

use crate::io::{self, Console, Failure, Outcome};

pub fn play(file: &Path, explain: bool, console: &mut Console) -> Outcome {
    let mut player = Player::new(0);
    for (line, number) in io::read(file)?.lines().zip(1_usize..).filter(|(line, _)| !line.trim().is_empty()) {
        let failure = |problem| Failure::in_file(file, text::script::on_line(number, problem));
        let step = Step::parse(line).map_err(|problem| failure(text::script::malformed(&problem)))?;
        let answer = player.play(step).map_err(|why| failure(text::script::restless(why)))?;
        if explain {
            for fact in &answer.facts {
                let sentence = text::broker::narrate(fact, player.cast()).plain(console.language);
                console.print(format_args!("{number:>4}  {sentence}"))?;
                if let Fact::Listed(listing) = fact {
                    listing
                        .rows
                        .iter()
                        .try_for_each(|row| console.print(format_args!("      {}", row.join("\t"))))?;
                }
            }
        } else {
            console.print(answer.to_json())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
