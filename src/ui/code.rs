//! The Code view: a few lines for each client, or the whole program, with the lines of the current step lit.

use std::{ops::Range, rc::Rc};

use by_address::ByAddress;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{dom, download, preferences, share::copy, widgets, workbench::View};
use crate::{
    formats::code::{MOST_CLIENTS, MOST_DECLARATIONS, Program, StepMarks, Target, Token},
    sim::{PublishForm, Scenario, Simulation},
    text::{Arg, Language, Phrase, code, common::verbatim, share},
};

/// Lines are drawn in parts of this many, so that a step draws only the parts whose light changes.
const PART: usize = 100;
const MOST_LINES: usize = 20_000;

/// Addresses are not enough, since a scenario with the user's own messages is made anew each time.
#[derive(Clone)]
struct Played(Rc<Scenario>);

impl PartialEq for Played {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    design: ByAddress<Rc<Scenario>>,
    message: Option<PublishForm>,
    /// Without it, the whole program is not offered.
    played: Option<Played>,
    step: StepMarks,
    language: Language,
}

pub fn view(view: &View) -> Html {
    let workbench = view.workbench;
    let step = workbench.narrated().map(|step| StepMarks::of(step, workbench.timeline().simulation()));
    code_view(view, Some(Played(workbench.as_played())), step.unwrap_or_default())
}

/// A lit line could give the answer to a question away, and so could the whole program's comments.
pub fn before_a_guess(view: &View) -> Html {
    code_view(view, None, StepMarks::default())
}

fn code_view(view: &View, played: Option<Played>, step: StepMarks) -> Html {
    let design = ByAddress(view.workbench.design().clone());
    let message = view.workbench.message_for_code(&view.snapshot.steps);
    html! { <CodeView {design} {message} {played} {step} language={view.language} /> }
}

/// The first line that was copied, and how that went. It holds only until the program changes.
type LastCopy = Option<(ByAddress<Rc<Program>>, usize, Phrase)>;

#[component]
fn CodeView(Props { design, message, played, step, language }: &Props) -> Html {
    let (language, listing) = (*language, use_node_ref());
    let target = use_state(preferences::code_language);
    let wants_whole = use_state(|| false);
    let last_copy = use_state(LastCopy::default);
    let whole = played.clone().filter(|_| *wants_whole);
    let is_whole = whole.is_some();

    let start = use_memo(design.clone(), |design| Simulation::new(Rc::clone(design)));
    let source = (design.clone(), message.clone().filter(|_| !is_whole), whole, *target, language);
    let program = ByAddress(use_memo(source, |(_, message, whole, target, language)| match whole {
        Some(Played(scenario)) => code::program(scenario, *target, *language),
        None => code::excerpts(&start, message.as_ref(), *target, *language),
    }));
    let lit = program.lines_of(step);
    use_effect_with((listing.clone(), program.clone(), lit.clone()), |(listing, ..)| _ = reveal_lit(listing));

    let block = |title: Phrase, lines: Range<usize>| {
        let copied =
            Option::clone(&last_copy).filter(|(of, start, _)| *of == program && *start == lines.start);
        let end = lines.end.min(MOST_LINES);
        let part = |start: usize| {
            let lines = start..end.min(start + PART);
            let lit: Vec<_> = lit.iter().copied().filter(|line| lines.contains(line)).collect();
            html! { <Lines program={program.clone()} {lines} {lit} /> }
        };
        html! {
            <div class="excerpt">
                <div class="caption">
                    <b>{ language.say(title.clone()) }</b>
                    <span class="hint" aria-live="polite">{ copied.map(|(.., outcome)| language.say(outcome)) }</span>
                    { language.named_button(share::copy(), code::copy_code_of(title), on_copy(&program, lines.clone(), &last_copy)) }
                </div>
                { for (lines.start..end).step_by(PART).map(part) }
                { (lines.end > end).then(|| language.hint(code::more_lines(lines.end - end))) }
            </div>
        }
    };
    let blocks: Html = if is_whole {
        block(verbatim(Arg::plain(target.dialect().file_name)), 0..program.lines.len())
    } else if program.excerpts.is_empty() {
        language.hint(code::nothing_yet())
    } else {
        let excerpts = program.excerpts.iter();
        let blocks = excerpts
            .map(|it| block(it.client.as_ref().map_or_else(code::topology, verbatim), it.lines.clone()));
        let limits =
            program.is_cut_short.then(|| language.hint(code::cut_short(MOST_CLIENTS, MOST_DECLARATIONS)));
        limits.into_iter().chain(blocks).collect()
    };

    let choice = |choice: Target| {
        let setter = target.setter();
        let choose = Callback::from(move |_| {
            preferences::choose_code_language(choice);
            setter.set(choice);
        });
        widgets::radio("code", choice.dialect().title.into(), choice == *target, choose)
    };
    let tools = match played.clone() {
        None => language.hint(code::after_the_guess()),
        Some(Played(scenario)) => {
            let (label, target) =
                (if is_whole { code::show_excerpts() } else { code::show_whole() }, *target);
            let save = move |_| {
                let text = code::program(&scenario, target, language).to_string();
                _ = download::save(target.dialect().file_name, &download::blob(&text, "text/plain"));
            };
            Html::from_iter([
                language.button("", label, Callback::from(move |_| wants_whole.set(!is_whole))),
                language.button("", code::download(), save.into()),
            ])
        }
    };
    let name = language.text(code::listing(Arg::plain(target.dialect().title)));
    html! {
        <div class={classes!("code", is_whole.then_some("whole"))}>
            <div class="switch pills" role="radiogroup" aria-label={language.text(code::language())}>{ for Target::ALL.map(choice) }</div>
            <div class="listing" role="region" aria-label={name} tabindex="0" ref={listing}>{ blocks }</div>
            <div class="code-tools">{ tools }</div>
        </div>
    }
}

fn on_copy(
    program: &ByAddress<Rc<Program>>,
    lines: Range<usize>,
    last_copy: &UseStateHandle<LastCopy>,
) -> Callback<MouseEvent> {
    let (program, last_copy) = (program.clone(), last_copy.clone());
    Callback::from(move |_| {
        let (program, last_copy, start) = (program.clone(), last_copy.clone(), lines.start);
        let copying = copy(&program.text_of(lines.clone()));
        yew::platform::spawn_local(async move {
            let outcome = if copying.await { share::copied() } else { code::not_copied() };
            last_copy.set(Some((program, start, outcome)));
        });
    })
}

/// Scrolls only the listing, never the page, and if it can to where an excerpt begins.
fn reveal_lit(listing: &NodeRef) -> Option<()> {
    /// The caption of an excerpt lies over its top.
    const CAPTION: i32 = 30;
    let line = dom::find_in(listing, "[aria-current]")?;
    let listing: HtmlElement = listing.cast()?;
    let (top, room) = (line.offset_top(), listing.client_height() - 3 * line.offset_height());
    if !(CAPTION..=room).contains(&(top - listing.scroll_top())) {
        let excerpt: HtmlElement = line.closest(".excerpt").ok()??.unchecked_into();
        let start = [0, excerpt.offset_top()].into_iter().find(|start| top - start <= room);
        listing.toggle_attribute_with_force("data-spare-room", start > Some(0)).ok()?;
        listing.set_scroll_top(start.unwrap_or(top - CAPTION.max(room / 2)));
    }
    Some(())
}

#[autoprops]
#[component]
fn Lines(program: &ByAddress<Rc<Program>>, lines: &Range<usize>, lit: &Vec<usize>) -> Html {
    let token = |(token, text): (Token, &str)| match token {
        Token::Code => text.into(),
        Token::Text => widgets::span("text", text.into()),
        Token::Comment => widgets::span("comment", text.into()),
    };
    let line = |at: usize| {
        let tokens = program.target.tokens(&program.lines[at]).into_iter().map(token);
        html! { <div aria-current={lit.contains(&at).then_some("step")}>{ for tokens }{ "\n" }</div> }
    };
    html! { <div class="lines" translate="no">{ for lines.clone().map(line) }</div> }
}
