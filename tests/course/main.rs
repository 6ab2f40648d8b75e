//! Plays every lesson. With `--nocapture` it prints all the feedback that a learner would get.

mod files;
mod playing;

use std::fs;

use amqp_lab::{
    course::{Contents, Lesson},
    formats::lesson,
    text::{Language, course::feedback::bad_lesson},
};

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap_or_else(|why| panic!("{path}: {why}"))
}

fn contents() -> Contents {
    serde_json::from_str(&read("lessons/contents.json")).unwrap()
}

fn lessons() -> Vec<(String, Lesson)> {
    let open = |id: &str| {
        lesson::parse(&read(&format!("lessons/{id}.json")))
            .unwrap_or_else(|why| panic!("{id}: {}", bad_lesson(&why).plain(Language::English)))
    };
    contents().lessons().map(|entry| (entry.id.clone(), open(&entry.id))).collect()
}
