//! The engine answers each recorded script as RabbitMQ did.

use std::{fs, path::Path};

use amqp_lab::formats::script::{Player, Step};
use serde_json::{Value, json};

fn without_death_times(mut answer: Value) -> Value {
    for method in answer.as_object_mut().unwrap().values_mut().flat_map(|place| place.as_array_mut().unwrap())
    {
        if let Some(Value::Array(deaths)) = method.pointer_mut("/properties/headers/x-death") {
            deaths.iter_mut().filter_map(Value::as_object_mut).for_each(|death| drop(death.remove("time")));
        }
    }
    answer
}

fn check_folder(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings").join(folder);
    let scripts: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let mut player = Player::new(0);
        for (line, number) in fs::read_to_string(&script).unwrap().lines().zip(1..) {
            let recorded =
                serde_json::from_str::<Value>(line).unwrap().get("expect").cloned().unwrap_or(json!({}));
            let answer = player.play(Step::parse(line).unwrap()).unwrap().to_json();
            assert_eq!(without_death_times(answer), recorded, "{}:{number}", script.display());
        }
    }
}

#[test]
fn the_hand_picked_cases() {
    for subject in ["patterns", "routing", "topology", "delivery", "dead-letters"] {
        check_folder(&format!("cases/{subject}"));
    }
}
