//! How a producer's samples are offered beside the Publish form.

use crate::sim::Draft;

const MOST_SAMPLES: usize = 100;
const BODY_BYTES: usize = 24;

/// Gives each different sample's index with a label that no other has. That is its key, or as much more
/// as it takes: how its body begins, and then a number. Only an empty key has an empty label.
pub fn offered_samples(samples: &[Draft]) -> Vec<(usize, String)> {
    let samples = &samples[..samples.len().min(MOST_SAMPLES)];
    let mut offered: Vec<(usize, String)> = Vec::new();
    for (index, sample) in samples.iter().enumerate().filter(|(index, it)| !samples[..*index].contains(it)) {
        let (key, body) = (&sample.routing_key, beginning(&sample.body));
        let words = if body.is_empty() {
            key.to_string()
        } else if samples.iter().all(|other| other.routing_key == *key) {
            body
        } else if samples.iter().any(|other| other.routing_key == *key && other.body != sample.body) {
            format!("{key}: {body}")
        } else {
            key.to_string()
        };
        let (mut label, mut number) = (words.clone(), 1);
        while offered.iter().any(|(_, taken)| *taken == label) {
            number += 1;
            label = format!("{words} ({number})");
        }
        offered.push((index, label));
    }
    offered
}

fn beginning(body: &str) -> String {
    let end = body.floor_char_boundary(BODY_BYTES);
    format!("{}{}", &body[..end], if end < body.len() { "…" } else { "" })
}
