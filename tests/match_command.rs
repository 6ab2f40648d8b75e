//! `amqp-lab match`, as run from a shell.

use std::process::Command;

fn run(arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_amqp-lab")).arg("match").args(arguments).output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_miss_is_lined_up_and_exits_with_1() {
    let expected = "\
order.eu.paid does not match order.*

key      order  eu  paid
         |      |   x
pattern  order  *

* takes exactly one word, eu. Nothing is left in the pattern for paid.
";
    assert_eq!(run(&["order.*", "order.eu.paid"]), (Some(1), expected.into(), String::new()));
}

#[test]
fn wide_characters_and_empty_words_line_up() {
    let (status, output, _) = run(&["订单.#.*", "订单.", "--lang", "zh"]);
    assert_eq!(status, Some(0));
    assert!(
        output.contains("路由键  订单  (不取词)  (空)\n        |     |         |\n模式    订单  #         *"),
        "{output}"
    );
}

#[test]
fn steps_and_warnings_are_told() {
    assert!(run(&["#.b", "a.b", "--steps"]).1.contains("So # gives back b and keeps a."));
    assert!(run(&["lcl#", "lcl.a"]).1.ends_with("ordinary character. Change to lcl.#\n"));
}

#[test]
fn any_text_that_fits_is_an_argument_and_no_other() {
    assert_eq!(run(&["", ""]).0, Some(0));
    assert_eq!(run(&["-1.*", "-1.5"]).0, Some(0));
    let (status, output, problem) = run(&["#", &"x".repeat(256)]);
    assert_eq!((status, output.as_str()), (Some(2), ""));
    assert!(problem.contains("is 256 bytes long"), "{problem}");
}
