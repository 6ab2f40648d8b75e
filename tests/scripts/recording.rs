//! Recorded scripts, and the form in which answers are compared.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

/// The scripts in a folder under `tests/recordings`, and in the folders below it.
pub fn recordings(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings").join(folder);
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<_> =
        entries.flat_map(|it| if it.is_dir() { recordings(it) } else { vec![it] }).collect();
    scripts.sort();
    scripts
}

pub fn expected(step: &Value) -> Value {
    step.get("expect").cloned().unwrap_or(json!({}))
}

/// The `time` inside `x-death` is the broker's clock, so it is not compared.
pub fn without_death_times(mut answer: Value) -> Value {
    let places = answer.as_object_mut().unwrap().values_mut();
    for method in places.flat_map(|place| place.as_array_mut().unwrap()) {
        if let Some(Value::Array(deaths)) = method.pointer_mut("/properties/headers/x-death") {
            deaths.iter_mut().filter_map(Value::as_object_mut).for_each(|death| drop(death.remove("time")));
        }
    }
    answer
}
