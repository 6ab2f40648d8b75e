//! One entry of the transcript: the line, and what it got back.

use std::rc::Rc;

use by_address::ByAddress;
use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    broker::{Printout, Usage},
    editor::console::{Response, TranscriptEntry},
    text::{Arg, Language, console as words, live},
};

const MOST_ROWS: usize = 2000;

/// An entry never changes, so it is compared by its address and not cell by cell.
#[autoprops]
#[component]
pub fn ResponseView(entry: &ByAddress<Rc<TranscriptEntry>>, language: Language) -> Html {
    let response = match &entry.response {
        Response::Done(command, printed) => html! {
            <>
                { printout(printed, language) }
                if let Some(unknown) = &printed.unknown {
                    { language.paragraph("mistake", words::unknown_name(unknown)) }
                } else if let Some(consequence) = words::consequence(command) {
                    { language.paragraph("aside", consequence) }
                }
            </>
        },
        Response::PasswordSent(printed) => {
            Html::from_iter([printout(printed, language), language.paragraph("aside", live::password_sent())])
        }
        Response::Failed(failure) => language.paragraph("mistake", words::failure(failure)),
        Response::Help(Some(usage)) => help(usage, language),
        Response::Help(None) => overview(language),
    };
    let class = matches!(entry.response, Response::Help(_)).then_some("help");
    html! { <div {class}><p class="typed">{ &entry.line }</p>{ response }</div> }
}

fn printout(Printout { lines, listing, has_header, .. }: &Printout, language: Language) -> Html {
    let table = listing.as_ref().filter(|listing| !listing.rows.is_empty()).map(|listing| {
        let hidden = listing.rows.len().saturating_sub(MOST_ROWS);
        html! {
            <>
                <table>
                    if *has_header {
                        <tr>{ for listing.columns.iter().map(|column| html! { <th scope="col">{ *column }</th> }) }</tr>
                    }
                    for row in listing.rows.iter().take(MOST_ROWS) {
                        <tr>{ for row.iter().map(|cell| html! { <td>{ cell }</td> }) }</tr>
                    }
                </table>
                if hidden > 0 { { language.paragraph("aside", words::more_rows(hidden)) } }
            </>
        }
    });
    html! { <>{ for lines.iter().map(|line| html! { <p>{ line }</p> }) }{ table }</> }
}

fn overview(language: Language) -> Html {
    html! {
        <>
            <table>
                for usage in Usage::ALL {
                    <tr>
                        <td>{ usage.name }</td>
                        <td class="aside">{ words::about(usage).map(|(about, _)| language.say(about)) }</td>
                    </tr>
                }
            </table>
            { language.paragraph("aside", words::help_footer()) }
        </>
    }
}

fn help(usage: &Usage, language: Language) -> Html {
    let (about, example) = words::about(usage).unzip();
    let columns = usage.subject().map(|subject| subject.columns().collect::<Vec<_>>().join(" "));
    let columns = columns.map(|columns| words::columns(Arg::code(&columns)));
    let example = example.flatten().map(|line| words::example(Arg::code(line)));
    html! {
        <>
            <p>{ usage.to_string() }</p>
            for line in [about, columns, example].into_iter().flatten() {
                { language.paragraph("aside", line) }
            }
        </>
    }
}
