//! One entry of the transcript: the line, and what it got back.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    broker::{Printout, Usage},
    editor::console::{Entry, Response},
    text::{Arg, Language, console as words},
    ui::words::Words,
};

const MOST_ROWS: usize = 2000;

/// An entry never changes, so it is compared by its number and not cell by cell.
pub struct Shared(pub Rc<Entry>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.0.number == other.0.number
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub entry: Shared,
    pub language: Language,
}

#[component]
pub fn ResponseView(Props { entry: Shared(entry), language }: &Props) -> Html {
    let response = match &entry.response {
        Response::Done(command, printed) => html! {
            <>
                { printout(printed, *language) }
                if let Some(unknown) = &printed.unknown {
                    <p class="mistake">{ language.say(words::unknown_name(unknown)) }</p>
                } else if let Some(consequence) = words::consequence(command) {
                    <p class="aside">{ language.say(consequence) }</p>
                }
            </>
        },
        Response::Failed(failure) => {
            html! { <p class="mistake">{ language.say(words::failure(failure)) }</p> }
        }
        Response::Help(Some(usage)) => help(usage, *language),
        Response::Help(None) => overview(*language),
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
                if hidden > 0 { <p class="aside">{ language.say(words::more_rows(hidden)) }</p> }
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
            <p class="aside">{ language.say(words::help_footer()) }</p>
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
                <p class="aside">{ language.say(line) }</p>
            }
        </>
    }
}
