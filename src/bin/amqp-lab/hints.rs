//! What the user may have meant by a name that is not there.

use amqp_lab::{
    amqp::{Address, Name},
    broker::Broker,
    text::{Arg, Phrase, route},
};

/// The name may be misspelt, or in another virtual host, or both.
pub fn exchange_hint(broker: &Broker, asked: &Address) -> Option<Phrase> {
    if ["amq.default", "(AMQP default)"].contains(&asked.name.as_str()) {
        return Some(route::default_is_nameless());
    }
    let all = || broker.exchanges().map(|it| &it.address).filter(|it| !it.name.is_empty());
    let best = all().min_by_key(|it| (distance(&asked.name, &it.name), it.vhost != asked.vhost))?;
    if best.vhost == asked.vhost {
        return nearest(&asked.name, all().filter(|it| it.vhost == asked.vhost).map(|it| it.name.clone()));
    }
    let vhosts = all().filter(|it| it.name == best.name).map(|it| &it.vhost);
    Some(route::elsewhere(&best.name, Arg::list(vhosts)))
}

/// Up to three, and only those that are about as near as the nearest.
pub fn nearest(misspelt: &str, names: impl Iterator<Item = Name>) -> Option<Phrase> {
    let mut names: Vec<_> = names.map(|name| (distance(misspelt, &name), name)).collect();
    names.sort();
    let least = names.first()?.0;
    let near = names.iter().take(3).take_while(|(edits, _)| *edits <= least + 1);
    Some(route::nearest(Arg::list(near.map(|(_, name)| name))))
}

/// Case does not count, and a part of a name is near to the whole.
fn distance(misspelt: &str, name: &str) -> usize {
    let (misspelt, name) = (misspelt.to_lowercase(), name.to_lowercase());
    let edits = strsim::osa_distance(&misspelt, &name);
    if name.contains(&misspelt) { edits.min(2) } else { edits }
}
