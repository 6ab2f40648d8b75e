//! `amqp-lab match`.

use crate::{Call, call};

fn run(arguments: &[&str]) -> Call {
    call("match", arguments, "")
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
    assert_eq!(run(&["order.*", "order.eu.paid"]).ending_with(1), expected);
}

#[test]
fn wide_characters_and_empty_words_line_up() {
    let output = run(&["订单.#.*", "订单.", "--lang", "zh"]).printed();
    assert!(
        output.contains("路由键  订单  (不取词)  (空)\n        |     |         |\n模式    订单  #         *"),
        "{output}"
    );
}

#[test]
fn steps_and_warnings_are_told() {
    assert!(run(&["#.b", "a.b", "--steps"]).printed().contains("So # gives back b and keeps a."));
    assert!(run(&["lcl#", "lcl.a"]).ending_with(1).ends_with("ordinary character. Change to lcl.#\n"));
}

#[test]
fn any_text_that_fits_is_an_argument_and_no_other() {
    assert_eq!([["", ""], ["-1.*", "-1.5"]].map(|it| run(&it).status), [0, 0]);
    run(&["#", &"x".repeat(256)]).assert_bad_input("is 256 bytes long");
}
