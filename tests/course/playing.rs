//! Each lesson against what its author expects of it, in `expected/`.

use amqp_lab::{
    course::{Guess, Lesson, Patch, Reason, Round, judge},
    sim::Scenario,
    text::{Language, course::feedback},
};
use serde::Deserialize;

use crate::{lessons, read};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    /// For each question: a number, or names with commas between them.
    answers: Vec<Answers>,
    wrong: Vec<Wrong>,
    /// Solutions other than the lesson's own.
    also_right: Vec<Patch>,
}

#[derive(Deserialize)]
struct Answers {
    right: String,
    tempting: String,
}

#[derive(Deserialize)]
struct Wrong {
    change: Patch,
    /// A part of the feedback.
    told: String,
}

fn expected(id: &str) -> Expected {
    serde_json::from_str(&read(&format!("tests/course/expected/{id}.json")))
        .unwrap_or_else(|why| panic!("{id}: {why}"))
}

/// A queue outside the default virtual host is written `name@vhost`.
fn guess(round: &Round, written: &str) -> Guess {
    let Some(choices) = round.choices() else { return Guess::Number(written.parse().unwrap()) };
    let names: Vec<_> = written.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    let is_named = |node: &_| match node {
        amqp_lab::sim::NodeId::Queue(it) if it.vhost.as_str() != "/" => {
            names.contains(&&*format!("{}@{}", it.name, it.vhost))
        }
        _ => names.contains(&node.name().as_str()),
    };
    let picked: Vec<_> = choices.into_iter().filter(is_named).collect();
    assert_eq!(picked.len(), names.len(), "not all of {written:?} can be picked");
    Guess::Nodes(picked)
}

fn worded(reasons: &[Reason]) -> String {
    reasons
        .iter()
        .filter_map(feedback::reason)
        .map(|it| format!("\n      {}", it.plain(Language::English)))
        .collect()
}

/// What the first trial to fail says.
fn complaint(lesson: &Lesson, attempt: &Scenario) -> Option<String> {
    let failure = judge(lesson, attempt).into_iter().find_map(|verdict| verdict.failure)?;
    Some(feedback::failure(&failure).plain(Language::English) + &worded(&failure.reasons))
}

#[test]
fn the_engine_answers_each_question_as_its_text_supposes_and_explains_a_wrong_guess() {
    for (id, lesson) in lessons() {
        let (rounds, answers) = (lesson.rounds().unwrap(), expected(&id).answers);
        assert_eq!(rounds.len(), answers.len(), "{id}");
        for (round, Answers { right, tempting }) in rounds.iter().zip(answers) {
            let (wrong, answer) = (guess(round, &tempting), round.answer());
            let reasons = worded(&round.reasons(&wrong));
            println!("{id}: {}{reasons}", feedback::outcome(&wrong, &answer).plain(Language::English));
            assert_eq!(answer, guess(round, &right), "{id}");
            assert_ne!(answer, wrong, "{id}");
            assert_ne!(reasons, "", "{id}");
            assert!(round.after.position() - round.before.position() <= 90, "{id} takes too long to watch");
        }
    }
}

#[test]
fn each_challenge_fails_at_first_passes_when_solved_and_catches_a_plausible_mistake() {
    for (id, lesson) in lessons() {
        let Some(challenge) = lesson.challenge() else { continue };
        let Expected { wrong, also_right, .. } = expected(&id);
        let with = |patch: &Patch| {
            complaint(
                &lesson,
                &patch.applied_to(&lesson.scenario).unwrap_or_else(|why| panic!("{id}: {why:?}")),
            )
        };
        println!(
            "{id} at first: {}",
            complaint(&lesson, &lesson.scenario).unwrap_or_else(|| panic!("{id} starts solved"))
        );
        for solution in also_right.iter().chain([&challenge.solution]) {
            assert_eq!(with(solution), None, "{id}: {solution:?}");
        }
        assert!(!wrong.is_empty(), "{id} has no plausible mistake");
        for Wrong { change, told } in wrong {
            let complaint = with(&change).unwrap_or_else(|| panic!("{id} lets {change:?} pass"));
            println!("{id} mistaken: {complaint}");
            assert!(complaint.contains(&told), "{id}: {complaint}");
        }
    }
}
