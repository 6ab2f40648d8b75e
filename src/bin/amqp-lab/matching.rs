//! `amqp-lab match`.

use std::process::ExitCode;

use amqp_lab::{
    editor::lab::{Lab, Sheet, Side},
    text::{
        Language, Phrase,
        lab::{self, advice, page, why},
    },
    topic::{self, Column, Fit, Hazard, Token, Walk},
};
use unicode_width::UnicodeWidthStr;

use crate::io::{Console, Failure, Outcome, harmless_lines};

pub fn explain(pattern: &str, key: &str, steps: bool, console: &mut Console) -> Outcome {
    for (side, text) in [(Side::Pattern, pattern), (Side::Key, key)] {
        if !topic::fits(text) {
            return Err(Failure::Problem(advice::hazard(side, text, Hazard::TooLong)));
        }
    }
    let language = console.language;
    let walk = Walk::new(pattern, key);
    let verdict = walk.frame(walk.last()).alignment;
    let headline = if verdict.matches() { page::matches } else { page::does_not_match };
    console
        .print(headline(lab::entry(Side::Key, key), lab::entry(Side::Pattern, pattern)).plain(language))?;
    for step in if steps { 0 } else { walk.last() }..=walk.last() {
        let frame = walk.frame(step);
        let table = table(&frame.alignment.columns(), language);
        console.print(format_args!("\n{table}\n\n{}", why::sentence(&frame).plain(language)))?;
    }

    let sheet = Sheet::new(&[pattern], &[key]);
    for it in Lab::new(sheet.clone()).grid().advice() {
        if let Some(concern) = advice::concern(it.side, &sheet.entries(it.side)[0], &it.concern) {
            console
                .print(format_args!("\n! {}", concern.then(advice::fix(it.side, &it.fix)).plain(language)))?;
        }
    }
    Ok(if verdict.matches() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn table(columns: &[Column], language: Language) -> String {
    let aside = |note: Phrase| format!("({})", note.plain(language));
    let word =
        |word: &str| if word.is_empty() { aside(why::empty()) } else { harmless_lines(&lab::visible(word)) };
    let mut cells = vec![[why::key_row().plain(language), String::new(), why::pattern_row().plain(language)]];
    for Column { words, token, fit } in columns {
        let above = match (words, fit) {
            ([], Fit::Fits) => aside(why::nothing()),
            _ => words.iter().map(|it| word(it)).collect::<Vec<_>>().join("."),
        };
        let link = match fit {
            Fit::Fits => "|",
            Fit::Fails => "x",
            Fit::NotReached => "",
        };
        cells.push([above, link.into(), token.map(Token::as_str).map(word).unwrap_or_default()]);
    }

    let mut lines = [const { String::new() }; 3];
    for column in &cells {
        let width = column.iter().map(|cell| cell.width()).max().unwrap_or_default() + 2;
        for (line, cell) in lines.iter_mut().zip(column) {
            *line += &format!("{cell}{}", " ".repeat(width - cell.width()));
        }
    }
    lines.map(|line| line.trim_end().to_owned()).join("\n")
}
