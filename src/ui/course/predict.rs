//! A question: the guess, the run, and what the engine says.

use gloo::timers::callback::Timeout;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::lesson::LessonView;
use crate::{
    course::{Guess, Round},
    editor::{Command, input, lesson_session::LessonCommand, sandbox::Gesture},
    sim::NodeId,
    text::{
        Language,
        course::{feedback, page},
    },
    ui::dom,
};

/// The result waits until the run has been seen to its end.
fn is_revealed(view: &LessonView) -> bool {
    view.session.has_run() && view.workbench.has_been_to_the_end()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Asking,
    Running,
    Answered,
}

/// Scrolls to the picture when the run begins, and to the verdict and its reason when it ends.
pub fn follow(view: &LessonView, shown: &mut (Stage, bool)) {
    // Where not all fit, the later parts win.
    let (stage, parts): (_, &[&str]) = match view.session.question() {
        Some(_) if is_revealed(view) => (Stage::Answered, &[".canvas", ".explanation", ".task .answer"]),
        Some(_) if view.session.has_run() => (Stage::Running, &[".canvas"]),
        _ => (Stage::Asking, &[]),
    };
    // The canvas grows when its picture turns upright, a moment after it is first drawn.
    let now = (stage, view.sandbox.is_upright());
    if std::mem::replace(shown, now) != now {
        let scroll = move || parts.iter().filter_map(|part| dom::find(part)).for_each(|it| dom::reveal(&it));
        Timeout::new(0, scroll).forget();
    }
}

pub fn task(view: &LessonView) -> Html {
    let (Some((index, question)), Some(round)) = (view.session.question(), view.session.round()) else {
        return Html::default();
    };
    let count = view.session.lesson.questions().len();
    let result = is_revealed(view).then(|| {
        let (guess, answer) = (view.session.guess(), round.answer());
        let class = guess.map(|guess| if *guess == answer { "right" } else { "wrong" });
        let words =
            guess.map_or_else(|| feedback::answer(&answer), |guess| feedback::outcome(guess, &answer));
        html! { <p class={classes!("outcome", class)}>{ view.say(words) }</p> }
    });
    let controls = match (view.session.has_run(), &result) {
        (false, _) => guessing(view, round),
        (true, None) => html! {
            <>
                <span class="hint">{ view.say(page::watch()) }</span>
                { view.language.button("", page::skip(), view.on(Command::Skip)) }
            </>
        },
        _ if view.session.is_last_question() => view.next_link(),
        _ => html! {
            <button class="primary" data-way-on="" onclick={view.lesson_command.reform(|_| LessonCommand::NextQuestion)}>{ view.say(page::next_question()) }</button>
        },
    };
    html! {
        <>
            <h2>{ view.say(page::question(index + 1, count)) }</h2>
            <div class="ask">{ view.prose(&question.ask) }</div>
            <div class="answer"><div aria-live="polite">{ result }</div>{ controls }</div>
        </>
    }
}

/// The guess is what is selected, so a click in the picture picks as well as the boxes do.
fn guessing(view: &LessonView, round: &Round) -> Html {
    let Some(choices) = round.choices() else {
        return html! { <NumberGuess command={view.lesson_command} language={view.language} /> };
    };
    let is_picked = |node: &NodeId| view.sandbox.selection().nodes().contains(node);
    let guess = Guess::Nodes(choices.iter().filter(|node| is_picked(node)).cloned().collect());
    html! {
        <>
            <div class="choices" role="group" aria-labelledby="pick">
                <span id="pick" class="hint">{ view.say(page::pick()) }</span>
                for node in &choices {
                    <label class="check">
                        <input type="checkbox" checked={is_picked(node)} onchange={view.make(Gesture::Toggle(node.clone()))} />
                        { view.say(feedback::choice(node)) }
                    </label>
                }
            </div>
            { view.button("primary", page::run_it(), LessonCommand::Guess(Some(guess))) }
            { show_answer_button(view.lesson_command, view.language) }
        </>
    }
}

/// A teacher asks the room, and has no guess to enter.
fn show_answer_button(command: &Callback<LessonCommand>, language: Language) -> Html {
    html! { <button class="for-the-room" data-way-on="" onclick={command.reform(|_| LessonCommand::Guess(None))}>{ language.say(page::show_answer()) }</button> }
}

#[autoprops]
#[component]
fn NumberGuess(command: &Callback<LessonCommand>, language: Language) -> Html {
    let (typed, refusal) = (use_state(String::new), use_state(|| None));
    let run = Callback::from({
        let (number, command, refuse) = (input::guess(&typed), command.clone(), refusal.setter());
        move |()| match number {
            Ok(number) => command.emit(LessonCommand::Guess(Some(Guess::Number(number)))),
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
                    oninput={move |event| type_in.set(dom::typed_text(&event))}
                    onkeydown={move |event| _ = dom::is_enter(&event).then(|| on_enter.emit(()))}
                />
            </label>
            { language.button("primary", page::run_it(), run.reform(|_| ())) }
            { show_answer_button(command, language) }
            <span class="mistake" role="alert">{ refusal.map(|why| language.say(page::bad_guess(why))) }</span>
        </>
    }
}

pub fn feedback(view: &LessonView) -> Html {
    let session = view.session;
    let (Some((_, question)), Some(round)) = (session.question(), session.round()) else {
        return Html::default();
    };
    if !session.has_run() {
        return view.hints(Some((page::show_answer(), LessonCommand::Guess(None))));
    }
    if !is_revealed(view) {
        return Html::default();
    }
    let answer = round.answer();
    let mistaken = session.guess().filter(|guess| **guess != answer);
    // The author's own words stand in for the engine's, but not for those about a wrong guess.
    let explained = mistaken.or(question.because.is_none().then_some(&answer));
    html! {
        <>
            <section class="explanation">
                <h2>{ view.say(page::why()) }</h2>
                { explained.map(|guess| view.reasons(&round.reasons(guess))) }
                { question.because.as_ref().map(|because| view.prose(because)) }
            </section>
            if session.is_finished() {
                { view.takeaway() }
                { view.language.hint(page::score(session.right_guesses(), session.lesson.questions().len())) }
            }
        </>
    }
}
