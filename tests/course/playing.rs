//! Each lesson against what its author expects of it, in `expected/`.

use amqp_lab::{
    course::{Guess, Lesson, Patch, Reason, Round, judge},
    sim::Scenario,
    text::{Language, course::feedback},
};
use serde::Deserialize;
use serde_json::json;

use crate::{lesson, lessons, read};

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
    feedback::reasons(reasons).iter().map(|it| format!("\n      {}", it.plain(Language::English))).collect()
}

/// What the first trial to fail says.
pub fn complaint(lesson: &Lesson, attempt: &Scenario) -> Option<String> {
    let failure = judge(lesson, attempt).into_iter().find_map(|result| result.failure)?;
    Some(feedback::failure(&failure).plain(Language::English) + &worded(&failure.reasons))
}

/// Goes on past a fault, so that one run shows all the feedback and all that is wrong.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn unless(&mut self, holds: bool, fault: String) {
        self.0.extend((!holds).then_some(fault));
    }

    fn assert_none(self) {
        assert!(self.0.is_empty(), "{}", self.0.join("\n"));
    }
}

#[test]
fn the_engine_answers_each_question_as_its_text_supposes_and_explains_a_wrong_guess() {
    let mut faults = Faults::default();
    for (id, lesson) in lessons() {
        let (rounds, answers) = (lesson.rounds().unwrap(), expected(&id).answers);
        assert_eq!(rounds.len(), answers.len(), "{id}");
        for ((round, Answers { right, tempting }), number) in rounds.iter().zip(answers).zip(1..) {
            let (id, wrong, answer) = (format!("{id} {number}"), guess(round, &tempting), round.answer());
            let reasons = worded(&round.reasons(&wrong));
            println!("{id}: {}{reasons}", feedback::outcome(&wrong, &answer).plain(Language::English));
            faults.unless(answer == guess(round, &right), format!("{id} is answered with {answer:?}"));
            faults.unless(answer != wrong, format!("{id} holds no surprise"));
            faults.unless(!reasons.is_empty(), format!("{id} gives no reason"));
            let steps = round.after.position() - round.before.position();
            let span = round.after.simulation().now() - round.before.simulation().now();
            faults.unless(steps <= 90 && span <= 20_000, format!("{id} takes too long to watch"));
        }
    }
    faults.assert_none();
}

#[test]
fn each_challenge_fails_at_first_passes_when_solved_and_catches_a_plausible_mistake() {
    let mut faults = Faults::default();
    for (id, lesson) in lessons() {
        let Some(challenge) = lesson.challenge() else { continue };
        let Expected { wrong, also_right, .. } = expected(&id);
        let with = |patch: &Patch| {
            let attempt = patch.applied_to(&lesson.scenario).unwrap_or_else(|why| panic!("{id}: {why:?}"));
            complaint(&lesson, &attempt).unwrap_or_default()
        };
        let at_first = with(&Patch::default());
        println!("{id} at first: {at_first}");
        faults.unless(!at_first.is_empty(), format!("{id} starts solved"));
        faults.unless(!also_right.is_empty(), format!("{id} has no second solution"));
        for complaint in also_right.iter().chain([&challenge.solution]).map(with) {
            faults.unless(complaint.is_empty(), format!("{id} refuses a solution: {complaint}"));
        }
        faults.unless(!wrong.is_empty(), format!("{id} has no plausible mistake"));
        for Wrong { change, told } in wrong {
            let complaint = with(&change);
            println!("{id} mistaken: {complaint}");
            faults.unless(complaint.contains(&told), format!("{id} does not tell of {told:?}: {complaint}"));
        }
    }
    faults.assert_none();
}

#[test]
fn a_learner_who_renames_what_a_trial_needs_is_told_to_keep_the_names() {
    let lesson = lesson("first-topology");
    for gone in [json!({ "producers": [{ "name": "shop" }] }), json!({ "consumers": [{ "name": "mailer" }] })]
    {
        let patch: Patch = serde_json::from_value(json!({ "remove": gone })).unwrap();
        let trial_results = judge(&lesson, &patch.applied_to(&lesson.scenario).unwrap());
        let told = feedback::failure(trial_results[1].failure.as_ref().unwrap()).plain(Language::English);
        assert!(told.contains("Keep the names"), "{told}");
    }
}
