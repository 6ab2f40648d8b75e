//! The trie and the alignment both agree with RabbitMQ on every recorded pattern and key.

use std::collections::BTreeMap;

use amqp_lab::topic::{Trie, align};

#[derive(serde::Deserialize)]
struct Table {
    keys: Vec<String>,
    patterns: BTreeMap<String, String>,
}

#[test]
fn all_93_600_pairs_agree() {
    let table: Table = serde_json::from_str(include_str!("recordings/topic-table.json")).unwrap();
    assert_eq!(table.keys.len() * table.patterns.len(), 93_600);
    let mut trie = Trie::default();
    table.patterns.keys().for_each(|pattern| trie.insert(pattern, pattern));

    for (column, key) in table.keys.iter().enumerate() {
        let recorded: Vec<_> = table
            .patterns
            .iter()
            .filter(|(_, row)| row.as_bytes()[column] == b'1')
            .map(|(pattern, _)| pattern)
            .collect();
        let aligned: Vec<_> = table.patterns.keys().filter(|pattern| align(pattern, key).matches()).collect();
        let mut found = Vec::new();
        trie.find(key, |pattern| found.push(*pattern));
        found.sort();
        assert_eq!(found, recorded, "trie, key {key:?}");
        assert_eq!(aligned, recorded, "alignment, key {key:?}");
    }
}
