//! Plays every lesson. With `--nocapture` it prints all the feedback that a learner would get.

mod files;
mod labels;
mod misconceptions;
mod mistakes;
mod overlaps;
mod playing;
mod studying;
mod versions;

use std::fs;

use amqp_lab::{
    course::{Contents, Lesson},
    formats::lesson::parse,
    text::{Language, course::feedback::bad_lesson},
};

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap_or_else(|why| panic!("{path}: {why}"))
}

fn contents() -> Contents {
    serde_json::from_str(&read("lessons/contents.json")).unwrap()
}

fn open(path: &str) -> Lesson {
    parse(&read(path)).unwrap_or_else(|why| panic!("{path}: {}", bad_lesson(&why).plain(Language::English)))
}

fn lesson(id: &str) -> Lesson {
    open(&format!("lessons/{id}.json"))
}

fn lessons() -> Vec<(String, Lesson)> {
    contents().lessons().map(|entry| (entry.id.clone(), lesson(&entry.id))).collect()
}
