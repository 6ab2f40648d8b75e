//! The matcher of permissions and policies agrees with a library.

use amqp_lab::broker::Pattern;
use fastrand::Rng;

const ATOMS: [&str; 12] = ["a", "a", "b", "B", "1", ".", r"\.", r"\d", r"\W", "[a-b]", "[^a.]", r"[\d-]"];
const ASSERTIONS: [&str; 7] = ["^", "$", r"\b", r"\B", "(?<=a)", r"(?<!\d\.)", "(?<=(?=ab)a)"];
const REPEATS: [&str; 12] = ["", "", "", "", "", "*", "+", "?", "*?", "{2}", "{1,}", "{0,2}"];

fn pattern(random: &mut Rng, depth: u8) -> String {
    let mut text = String::new();
    for index in 0..random.u8(1..4) {
        if index > 0 && random.u8(..5) == 0 {
            text.push('|');
        }
        text += &match random.u8(..if depth == 0 { 5 } else { 8 }) {
            0 => random.choice(ASSERTIONS).unwrap().into(),
            1..5 => [random.choice(ATOMS).unwrap(), random.choice(REPEATS).unwrap()].concat(),
            5 => format!("({}{})", random.choice(["?=", "?!"]).unwrap(), pattern(random, depth - 1)),
            _ => {
                let (opening, repeat) =
                    (random.choice(["", "?:", "?i:"]).unwrap(), random.choice(REPEATS).unwrap());
                format!("({opening}{}){repeat}", pattern(random, depth - 1))
            }
        };
    }
    text
}

#[test]
fn it_agrees_with_fancy_regex() {
    let mut outcomes = [0, 0];
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let source = pattern(&mut random, 2);
        let ours = Pattern::new(&source).unwrap();
        // The library refuses to repeat a group that holds only an assertion.
        let Ok(theirs) = fancy_regex::Regex::new(&source) else { continue };
        for _ in 0..20 {
            let name: String = (0..random.u8(..7))
                .map(|_| random.choice(b"aabAB1.-").map(|it| char::from(*it)).unwrap())
                .collect();
            let found = ours.is_found_in(&name);
            assert_eq!(found, theirs.is_match(&name).unwrap(), "seed {seed}: {source} in {name:?}");
            outcomes[usize::from(found)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 3000), "{outcomes:?}");
}

/// The matcher looks first for the plain text that a match needs, which empty alternatives make hard to tell.
#[test]
fn it_agrees_on_nested_and_empty_alternatives() {
    fn nested(random: &mut Rng, depth: u8) -> String {
        let piece = |random: &mut Rng| match random.u8(..if depth == 0 { 3 } else { 5 }) {
            0..3 => random.choice(["a", "b", "ab", "c", "^", "c?"]).unwrap().into(),
            _ => format!("({}){}", nested(random, depth - 1), random.choice(REPEATS).unwrap()),
        };
        let alternative = |random: &mut Rng| (0..random.u8(..3)).map(|_| piece(random)).collect::<String>();
        Vec::from_iter((0..random.u8(1..4)).map(|_| alternative(random))).join("|")
    }
    let mut outcomes = [0, 0];
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let source = format!("^({})$", nested(&mut random, 2));
        let ours = Pattern::new(&source).unwrap();
        let Ok(theirs) = fancy_regex::Regex::new(&source) else { continue };
        for name in ["", "a", "b", "c", "ab", "ba", "cc", "abc", "cab", "abab"] {
            let found = ours.is_found_in(name);
            assert_eq!(found, theirs.is_match(name).unwrap(), "seed {seed}: {source} in {name:?}");
            outcomes[usize::from(found)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 500), "{outcomes:?}");
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = [
        "(", ")", "(?", "[", "]", "[:", "^", "-", "\\", "{", "}", "2", ",", "*", "+", "?", "|", "<", "=",
        "a", "键",
    ];
    for seed in 0..5000 {
        let mut random = Rng::with_seed(seed);
        let source: String = (0..random.u8(..8)).map(|_| random.choice(pieces).unwrap()).collect();
        Pattern::new(&source).map(|pattern| pattern.is_found_in("a键2")).ok();
    }
}
