//! What is said about the keys that reach a queue.

use std::fmt::Write;

use crate::topology;
use amqp_lab::{
    amqp::Address,
    analysis::why::RoutingHistory,
    broker::{IncomingRoutes, MOST_CHAINS, RoutingPaths},
    sim::Simulation,
    text::{Language::English, keys},
};

fn paths(lines: &str) -> RoutingPaths {
    IncomingRoutes::new(Simulation::new(topology(lines)).broker())
        .paths_to(&Address::in_default_vhost("q".into()))
}

fn told(lines: &str) -> Vec<String> {
    paths(lines)
        .list
        .iter()
        .map(|it| format!("{}: {}", it.entry().address.name, keys::path(it).plain(English)))
        .collect()
}

#[test]
fn a_chain_asks_for_all_that_its_exchanges_do() {
    assert_eq!(
        told(
            "queue q; topic a; topic b internal; direct c; bind b q *.paid; bind a @b order.#; bind c @b order.paid; bind c @b order"
        ),
        [
            "a: Keys that match each of order.# and *.paid. By way of b. For example order.paid.",
            "c: Exactly order, keys that match the pattern *.paid. By way of b. No key can meet all of that.",
            "c: Exactly order.paid. By way of b.",
        ]
    );
}

#[test]
fn an_alternate_gets_what_no_binding_takes() {
    let lines = "queue q; queue r; fanout rest; bind rest q; topic a alternate-exchange=rest; bind a r";
    assert_eq!(
        told(&format!("{lines} a.#")),
        ["rest: Any key.", "a: Any key, if no binding of a matches. By way of rest."]
    );
    assert!(told(&format!("{lines} #"))[1].ends_with("No key can meet all of that."));
}

#[test]
fn it_says_where_headers_or_a_plugin_decide() {
    assert_eq!(
        told("queue q; headers h; x-random p; bind h q x-match=any a=1 b=2 x-c=3; bind p q k"),
        [
            "h: Any key, with any of the headers a=1 and b=2.",
            "p: Any key, if p passes it on, which cannot be known, as its type x-random is not simulated.",
        ]
    );
}

#[test]
fn exchanges_that_are_all_bound_to_one_another_are_not_followed_for_ever() {
    let mut lines = "queue q; bind x0 q".to_owned();
    for one in 0..20 {
        write!(lines, "; fanout x{one}").unwrap();
        (0..20).for_each(|other| write!(lines, "; bind x{one} @x{other}").unwrap());
    }
    let paths = paths(&lines);
    assert_eq!((paths.list.len(), paths.is_cut), (1 + MOST_CHAINS, true));
}

#[test]
fn dead_letters_are_listed_under_the_exchange_that_they_come_by() {
    let simulation = Simulation::new(topology(
        "queue q; direct dead internal; bind dead q k; direct unused internal; bind unused q k
        queue given dlx=dead dlk=k; queue astray dlx=dead dlk=z; queue own dlx=dead
        queue named dlx= dlk=q; queue elsewhere dlx= dlk=own; queue keeps dlx=",
    ));
    let entry_exchanges =
        IncomingRoutes::new(simulation.broker()).entry_exchanges(&Address::in_default_vhost("q".into()));
    let lines = entry_exchanges
        .by_name
        .iter()
        .flat_map(|(name, it)| [keys::entry(name, it)].into_iter().chain(keys::dead_letters(it)));
    assert_eq!(
        Vec::from_iter(lines.map(|it| it.plain(English))),
        [
            "Published to the default exchange",
            "Dead letters from named come this way, with q.",
            "Dead-lettered to dead",
            "Dead letters from own come this way, if the key that they came with is such a key.",
            "Dead letters from given come this way, with k.",
        ]
    );
}

#[test]
fn only_the_queues_beyond_an_unknown_type_are_in_doubt() {
    let simulation = Simulation::new(topology(
        "direct in; x-random p; fanout on; queue sure; queue near; queue far; queue missed
        bind in sure; bind in missed z; bind in @p; bind p sure; bind p near; bind p @on; bind on far",
    ));
    let (broker, entry) = (simulation.broker(), Address::in_default_vhost("in".into()));
    let trail = RoutingHistory::of_routing(broker.route_key(&entry, &"".into()).unwrap().into(), broker);
    let uncertain = trail.uncertain();
    assert_eq!(Vec::from_iter(uncertain.iter().map(|it| it.name.as_str())), ["far", "near"]);
    for queue in broker.queues().map(|it| &it.address) {
        assert_eq!(trail.why(queue).is_uncertain(), uncertain.contains(queue), "{queue:?}");
    }
}
