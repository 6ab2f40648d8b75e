//! `amqp-lab route`.

use std::{path::PathBuf, process::ExitCode, rc::Rc};

use amqp_lab::{
    amqp::{Address, Message, Name, Properties, Value},
    analysis::probe::Probe,
    broker::Broker,
    ordered,
    sim::{About, NodeId, Simulation},
    text::{self, Arg, Phrase, inspector::why, route},
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::io::{self, Console, Failure, Outcome};

/// Of the queues that are reached, and of those that are not. `--queue` explains any other.
const EXPLAINED: usize = 12;

#[derive(clap::Args)]
pub struct Question {
    /// A definitions.json, a scenario file, - for standard input, or the name of a pattern
    file: PathBuf,
    /// Where the message is published. '' is the default exchange
    #[arg(long, value_parser = name, allow_hyphen_values = true)]
    exchange: String,
    /// Its routing key
    #[arg(long, value_parser = name, allow_hyphen_values = true, default_value = "")]
    key: String,
    /// The exchange's virtual host
    #[arg(long, value_parser = name, default_value = Address::DEFAULT_VHOST)]
    vhost: String,
    /// One of its headers. A VALUE that is a JSON number or boolean is one; any other is text
    #[arg(long, value_parser = header, allow_hyphen_values = true, value_name = "NAME=VALUE")]
    header: Vec<(String, Json)>,
    /// Explain only this queue: why the message gets there, or why not
    #[arg(long, value_parser = name, allow_hyphen_values = true)]
    queue: Vec<String>,
    /// Print an object whose `queues` is a sorted list of names
    #[arg(long)]
    json: bool,
}

fn name(text: &str) -> Result<String, &'static str> {
    Name::new(text).map(|_| text.into()).map_err(|_| "it may have at most 255 bytes")
}

fn header(text: &str) -> Result<(String, Json), &'static str> {
    let (field, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    let value = match serde_json::from_str(value) {
        Ok(json @ (Json::Number(_) | Json::Bool(_))) if value.trim() == value => json,
        _ => value.into(),
    };
    Value::deserialize(&value).map_err(|_| "an integer may have at most 64 signed bits")?;
    Ok((name(field)?, value))
}

pub fn answer(question: &Question, console: &mut Console) -> Outcome {
    let simulation = Simulation::new(Rc::new(io::open(&question.file)?));
    let probe = send(question, &simulation).map_err(|why| Failure::in_file(&question.file, why))?;
    let (reached, missed) = (probe.reached(), probe.missed());
    let explained = match question.queue.as_slice() {
        [] => [&reached, &missed]
            .into_iter()
            .flat_map(|queues| queues.iter().take(EXPLAINED))
            .cloned()
            .collect(),
        asked => asked.iter().map(|it| Name::clipped(it)).collect::<Vec<_>>(),
    };
    let notes: Vec<_> = probe.notes().map(text::import::note).collect();
    let reasons = |queue: &Name| route::reasons(&probe.why(queue));

    // A script that reads only `queues` should still hear that the file was not read in full.
    for note in probe.notes().filter(|it| it.remark.is_fault() && it.about.nodes().is_empty()) {
        eprintln!("amqp-lab: {}", io::harmless(&text::import::note(note).plain(console.language)));
    }

    if question.json {
        let plain = |phrase: &Phrase| phrase.plain(console.language);
        let unknown =
            probe.routing.unknowns().map(|it| json!({ "exchange": it.address.name, "type": it.type_name }));
        let why = explained.iter().map(|queue| {
            (queue.to_string(), reasons(queue).iter().map(|(_, reason)| plain(reason)).collect())
        });
        let answer = json!({
            "queues": reached,
            "certain": probe.routing.is_certain(),
            "unknown": Vec::from_iter(unknown),
            "summary": plain(&route::summary(&probe.routing)),
            "why": serde_json::Map::from_iter(why),
            "notes": Vec::from_iter(notes.iter().map(plain)),
        });
        console.print(format_args!("{answer:#}"))?;
        return Ok(ExitCode::SUCCESS);
    }

    console.line(0, &route::summary(&probe.routing))?;
    for queue in &explained {
        console.print("")?;
        console.line(0, &why::headline(&probe.why(queue), queue, true))?;
        reasons(queue).iter().try_for_each(|(depth, reason)| console.line(1 + depth, reason))?;
    }
    if question.queue.is_empty() {
        if reached.len() > EXPLAINED {
            console.print("")?;
            console.line(0, &route::also_reached())?;
            reached[EXPLAINED..]
                .iter()
                .try_for_each(|queue| console.print(format_args!("  {}", io::harmless(queue))))?;
        }
        if missed.len() > EXPLAINED {
            console.print("")?;
            console.line(0, &route::more_missed(missed.len() - EXPLAINED))?;
        }
    }
    if !notes.is_empty() {
        console.print("")?;
        console.line(0, &route::from_the_report())?;
        notes.iter().try_for_each(|note| console.line(1, note))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn send<'a>(question: &Question, simulation: &'a Simulation) -> Result<Probe<'a>, Phrase> {
    let [vhost, exchange, key] =
        &[&question.vhost, &question.exchange, &question.key].map(|it| Name::clipped(it));
    let (scenario, broker) = (simulation.scenario(), simulation.broker());
    if !scenario.vhost_names().any(|it| it == *vhost) {
        return Err(route::no_vhost(vhost).then(nearest(vhost, scenario.vhost_names())));
    }
    let address = Address::new(vhost, exchange);
    let Some(entry) = broker.exchange(&address) else {
        let about = About::Node(NodeId::Exchange(address.clone()));
        if let Some(note) = scenario.import_report.iter().find(|it| it.about == about && it.remark.is_fault())
        {
            return Err(text::import::note(note));
        }
        return Err(route::no_exchange(exchange, vhost).then(exchange_hint(broker, &address)));
    };
    if let Some(queue) = &question
        .queue
        .iter()
        .map(|it| Name::clipped(it))
        .find(|it| broker.queue(&address.sibling(it)).is_none())
    {
        let neighbours = broker.queues().map(|it| &it.address).filter(|it| it.vhost == *vhost);
        return Err(route::no_queue(queue, vhost).then(nearest(queue, neighbours.map(|it| it.name.clone()))));
    }
    let headers = question.header.iter().map(|(name, value)| {
        (Name::clipped(name), Value::deserialize(value).expect("it was checked as it was parsed"))
    });
    let headers = (!question.header.is_empty()).then(|| headers.collect());
    let properties = Properties { headers, ..Properties::default() };
    let message =
        Message { exchange: exchange.clone(), routing_key: key.clone(), properties, ..Message::default() };
    Probe::send(simulation, vhost, message)
        .ok_or_else(|| if entry.internal { route::internal(exchange) } else { route::copies_need_a_list() })
}

/// The name may be misspelt, or in another virtual host, or both.
fn exchange_hint(broker: &Broker, asked: &Address) -> Option<Phrase> {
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
fn nearest(misspelt: &str, names: impl Iterator<Item = Name>) -> Option<Phrase> {
    let mut names: Vec<_> = names.map(|name| (distance(misspelt, &name), name)).collect();
    ordered::sort_by(&mut names, Ord::cmp);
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
