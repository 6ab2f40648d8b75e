//! A question: the guess, the run, and what the engine says.

use yew::prelude::*;

use super::lesson::Sheet;
use crate::{
    course::{Guess, Round},
    editor::{Command, input, sandbox::Gesture, study::Turn},
    sim::NodeId,
    text::{
        Language,
        course::{feedback, page},
    },
    ui::{
        widgets::{is_enter, typed_text},
        words::Words,
    },
};

/// The result waits until the run has been seen to its end.
fn is_revealed(sheet: &Sheet) -> bool {
    sheet.study.has_run() && sheet.desk.workbench.has_been_to_the_end()
}

pub fn task(sheet: &Sheet) -> Html {
    let (Some((index, question)), Some(round)) = (sheet.study.question(), sheet.study.round()) else {
        return Html::default();
    };
    let (desk, count) = (sheet.desk, sheet.study.lesson.questions().len());
    let result = is_revealed(sheet).then(|| {
        let (guess, answer) = (sheet.study.guess(), round.answer());
        let class = guess.map(|guess| if *guess == answer { "right" } else { "wrong" });
        let words =
            guess.map_or_else(|| feedback::answer(&answer), |guess| feedback::outcome(guess, &answer));
        html! { <p class={classes!("outcome", class)}>{ desk.say(words) }</p> }
    });
    let controls = match (sheet.study.has_run(), &result) {
        (false, _) => guessing(sheet, round),
        (true, None) => html! {
            <>
                <span class="hint">{ desk.say(page::watch()) }</span>
                <button onclick={desk.on(Command::Skip)}>{ desk.say(page::skip()) }</button>
            </>
        },
        _ if sheet.study.is_last_question() => sheet.way_on(),
        _ => html! {
            <button class="primary" data-way-on="" onclick={sheet.turn.reform(|_| Turn::NextQuestion)}>{ desk.say(page::next_question()) }</button>
        },
    };
    html! {
        <>
            <h2>{ desk.say(page::question(index + 1, count)) }</h2>
            <div class="ask">{ sheet.prose(&question.ask) }</div>
            <div class="answer"><div aria-live="polite">{ result }</div>{ controls }</div>
        </>
    }
}

/// The guess is what is selected, so a click in the picture picks as well as the boxes do.
fn guessing(sheet: &Sheet, round: &Round) -> Html {
    let desk = sheet.desk;
    let Some(choices) = round.choices() else {
        return html! { <Number turn={sheet.turn} language={desk.language} /> };
    };
    let is_picked = |node: &NodeId| desk.sandbox.selection().nodes().contains(node);
    let guess = Guess::Nodes(choices.iter().filter(|node| is_picked(node)).cloned().collect());
    html! {
        <>
            <div class="choices" role="group" aria-labelledby="pick">
                <span id="pick" class="hint">{ desk.say(page::pick()) }</span>
                for node in &choices {
                    <label class="check">
                        <input type="checkbox" checked={is_picked(node)} onchange={desk.make(Gesture::Toggle(node.clone()))} />
                        { desk.say(feedback::choice(node)) }
                    </label>
                }
            </div>
            { sheet.button("primary", page::run_it(), Turn::Guess(Some(guess))) }
            { for_the_room(sheet.turn, desk.language) }
        </>
    }
}

/// A teacher asks the room, and has no guess to enter.
fn for_the_room(turn: &Callback<Turn>, language: Language) -> Html {
    html! { <button class="for-the-room" data-way-on="" onclick={turn.reform(|_| Turn::Guess(None))}>{ language.say(page::show_answer()) }</button> }
}

#[derive(Properties, PartialEq)]
struct NumberProps {
    turn: Callback<Turn>,
    language: Language,
}

#[component]
fn Number(NumberProps { turn, language }: &NumberProps) -> Html {
    let (typed, refusal) = (use_state(String::new), use_state(|| None));
    let run = Callback::from({
        let (number, turn, refuse) = (input::guess(&typed), turn.clone(), refusal.setter());
        move |()| match number {
            Ok(number) => turn.emit(Turn::Guess(Some(Guess::Number(number)))),
            Err(why) => refuse.set(Some(why)),
        }
    });
    let (type_in, on_enter) = (typed.setter(), run.clone());
    html! {
        <>
            <label class="check">
                { language.say(page::your_guess()) }
                <input
                    type="text"
                    class="number"
                    inputmode="numeric"
                    autocomplete="off"
                    value={(*typed).clone()}
                    oninput={move |event| type_in.set(typed_text(&event))}
                    onkeydown={move |event| _ = is_enter(&event).then(|| on_enter.emit(()))}
                />
            </label>
            <button class="primary" onclick={run.reform(|_| ())}>{ language.say(page::run_it()) }</button>
            { for_the_room(turn, *language) }
            <span class="mistake" role="alert">{ refusal.map(|why| language.say(page::bad_guess(why))) }</span>
        </>
    }
}

pub fn feedback(sheet: &Sheet) -> Html {
    let (study, desk) = (sheet.study, sheet.desk);
    let (Some((_, question)), Some(round)) = (study.question(), study.round()) else {
        return Html::default();
    };
    if !study.has_run() {
        return sheet.hints(Some((page::show_answer(), Turn::Guess(None))));
    }
    if !is_revealed(sheet) {
        return Html::default();
    }
    let answer = round.answer();
    let mistaken = study.guess().filter(|guess| **guess != answer);
    // The author's own words stand in for the engine's, but not for those about a wrong guess.
    let explained = mistaken.or(question.because.is_none().then_some(&answer));
    html! {
        <>
            <section>
                <h2>{ desk.say(page::why()) }</h2>
                { explained.map(|guess| sheet.reasons(&round.reasons(guess))) }
                { question.because.as_ref().map(|it| sheet.prose(it)) }
            </section>
            if study.is_finished() {
                { sheet.takeaway() }
                <p class="hint">{ desk.say(page::score(study.right_guesses(), study.lesson.questions().len())) }</p>
            }
        </>
    }
}
