//! The rows of the Tables view, their features, and their ties to the selection.

use amqp_lab::{
    analysis::{connections::ConnectionView, features::Feature},
    editor::{
        Command,
        sandbox::{Gesture, Selection},
        tables::{Row, Table, client_rows, topology_rows},
    },
    formats::{Pattern, scenario},
    picture::Kind,
};

use crate::bench::Bench;

fn names(rows: &[Row]) -> Vec<String> {
    rows.iter().flat_map(|row| row.selection(&[]).nodes().first().map(|it| it.name().to_string())).collect()
}

#[test]
fn the_rows_are_those_of_the_current_step_and_unused_built_in_exchanges_come_last() {
    let mut bench = Bench::of(Pattern::Routing.scenario());
    bench.run(Command::Send).make(Gesture::Add(Kind::Queue));
    let [exchanges, queues, bindings] = topology_rows(&bench.0, "");
    assert_eq!(names(&exchanges)[..3], ["logs", "", "amq.direct"]);
    assert_eq!(
        (names(&queues), bindings.len()),
        (["alerts", "journal", "queue-1"].map(String::from).into(), 4)
    );
    bench.run(Command::Seek(1));
    assert_eq!(names(&topology_rows(&bench.0, "")[1]), ["alerts", "journal"]);
}

#[test]
fn the_filter_looks_at_names_and_keys_in_any_case() {
    let bench = Bench::of(Pattern::Routing.scenario());
    let counts = |filter| topology_rows(&bench.0, filter).map(|rows| rows.len());
    assert_eq!([counts(" JOURNAL "), counts("error"), counts("nothing")], [[0, 1, 3], [0, 0, 2], [0, 0, 0]]);
    let connections = ConnectionView::all(bench.0.simulation());
    assert_eq!(client_rows(&connections, "Pager"), [[Row::Connection(1)], [Row::Channel(1, 0)]]);
}

#[test]
fn each_row_selects_what_marks_it_and_no_other() {
    let mut bench = Bench::of(Pattern::Routing.scenario());
    let connections = ConnectionView::all(bench.0.simulation());
    let [mut exchanges, queues, bindings] = topology_rows(&bench.0, "");
    exchanges.truncate(1);
    let tables = [exchanges, queues, bindings].into_iter().chain(client_rows(&connections, ""));
    for (table, rows) in Table::ALL.into_iter().zip(tables) {
        assert!(!rows.is_empty());
        for row in &rows {
            let selection = bench.make(Gesture::Show(row.selection(&connections))).0.selection();
            assert_eq!(Vec::from_iter(rows.iter().filter(|it| it.is_in(selection, &connections))), [row]);
            assert_eq!(table.for_selection(selection), table);
            let from_afar = if table == Table::Connections { Table::Channels } else { table };
            assert_eq!(Table::Bindings.for_selection(selection), from_afar);
        }
        assert_eq!(table.for_selection(&Selection::default()), table);
    }
}

#[test]
fn features_have_the_letters_of_the_management_ui() {
    let file = r#"{"version": 1,
        "policies": [{"name": "short", "pattern": "q", "definition": {"expires": 9000}}],
        "queues": [{"name": "q", "auto_delete": true,
            "arguments": {"x-dead-letter-exchange": "", "x-max-length": 3, "x-message-ttl": 5}}]}"#;
    let bench = Bench::of(scenario::parse(file).unwrap());
    let features = Feature::of_queue(bench.0.simulation().broker().queues().next().unwrap());
    assert_eq!(
        Vec::from_iter(features.iter().map(Feature::letters)),
        ["D", "AD", "TTL", "Lim", "DLX", "Args", "short"]
    );
}
