//! A copied selection: some nodes of a scenario, the links between them, and some of its notes.

use std::collections::{HashMap, HashSet};

use super::{
    ConsumerSpec, Limit, NodeId, Part, PartId, Position, Problem, ProducerSpec, Scenario, VhostSpec,
    default_vhost,
    mentions::{unlink, vhosts_named_by},
    only_guest,
};
use crate::amqp::{
    Name, Table,
    secret::{Keep, hide_in_name, hide_in_table, hide_in_text},
};

/// Gives a copy of `jobs` or `jobs-2` the first of `jobs-1`, `jobs-2` and so on that is free.
pub fn name_of_copy(name: &str, is_taken: &dyn Fn(&Name) -> bool) -> Name {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix('-').unwrap_or(name);
    // The stem is cut short enough that the number is never clipped off.
    let stem = &stem[..stem.floor_char_boundary(240)];
    let mut names = (1_usize..).map(|number| Name::clipped(&format!("{stem}-{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Scenario {
    /// Keeps these nodes with their places, and all the notes. Links to other nodes go as they do when those
    /// are deleted. Users, policies and the import report stay behind.
    pub fn fragment_of(&self, nodes: &[NodeId]) -> Result<Self, Problem> {
        let chosen: HashSet<&NodeId> = nodes.iter().collect();
        let (mut parts, mut others) = (Vec::new(), Vec::new());
        for (_, mut part) in self.parts() {
            match (part.node(), &part) {
                (Some(node), _) if !chosen.contains(&node) => others.push(node.into()),
                (Some(_), Part::Queue(queue)) => {
                    if queue.exclusive_to.clone().is_some_and(|it| !chosen.contains(&NodeId::Client(it))) {
                        unlink(&mut part);
                    }
                    parts.push(part);
                }
                (Some(_), _) => parts.push(part),
                (_, Part::Binding(it)) if it.ends().iter().all(|end| chosen.contains(end)) => {
                    parts.push(part)
                }
                _ => {}
            }
        }
        Limit::Fragment.check(parts.len() as u64)?;
        let mut fragment = self.fragment_with(parts);
        fragment.positions = self.positions.iter().filter(|it| chosen.contains(&it.node)).cloned().collect();
        let fragment = fragment.edited(&fragment.revise(|revision| revision.remove(&others)))?;
        Ok(fragment.changed(&mut |parts| move_to(parts, &default_vhost())))
    }

    /// Hides the secrets in a fragment, as an import does in definitions.
    pub fn without_secrets(&self) -> Self {
        let mut hidden = self.changed(&mut |parts| {
            rename(parts, &mut |node| Name::clipped(&hide_in_name(node.name())));
            parts.iter_mut().for_each(hide_secrets);
        });
        for text in hidden.notes.iter_mut().flat_map(|note| note.text.texts_mut()) {
            *text = hide_in_text(text, Keep::Nothing);
        }
        hidden
    }

    /// Makes a fragment ready to be added to the design: in this virtual host, and under names that are free.
    pub fn fitted_into(&self, design: &Self, vhost: &Name) -> Result<Self, Problem> {
        Limit::Fragment.check(self.nodes_and_bindings().len() as u64)?;
        let present: HashSet<PartId> = design.parts().iter().map(|(_, part)| part.id()).collect();
        let mut taken = HashSet::new();
        for scenario in [design, self] {
            taken.extend(scenario.parts().iter().filter_map(|(_, part)| part.name().cloned()));
        }
        let connections: HashSet<Name> =
            design.clients().filter_map(|(_, it)| it.connection.clone()).collect();
        let mut fitted =
            self.changed(&mut |parts| {
                move_to(parts, vhost);
                rename(parts, &mut |node| {
                    if !present.contains(&node.clone().into()) {
                        return node.name().clone();
                    }
                    let name = name_of_copy(node.name(), &|name| taken.contains(name));
                    taken.insert(name.clone());
                    name
                });
                let mut renamed = HashMap::<Name, Name>::new();
                for part in parts {
                    let (Part::Producer(ProducerSpec { login, .. })
                    | Part::Consumer(ConsumerSpec { login, .. })) = part
                    else {
                        continue;
                    };
                    login.user.take_if(|user| design.user(user).is_none());
                    if let Some(name) = login.connection.as_mut().filter(|it| connections.contains(&**it)) {
                        let is_taken = |it: &Name| {
                            connections.contains(it)
                                || renamed.values().any(|other| other == it)
                                || self.clients().any(|(_, other)| other.connection.as_ref() == Some(it))
                        };
                        let new = renamed.get(name).cloned().unwrap_or_else(|| name_of_copy(name, &is_taken));
                        renamed.insert(std::mem::replace(name, new.clone()), new);
                    }
                }
            });
        fitted.vhosts.retain(|it| !present.contains(&it.id()));
        fitted.bindings.retain(|it| !present.contains(&it.id()));
        fitted.users.clear();
        Ok(fitted)
    }

    fn nodes_and_bindings(&self) -> Vec<Part> {
        let parts = self.parts().into_iter().map(|(_, part)| part);
        parts.filter(|part| part.node().is_some() || matches!(part, Part::Binding(_))).collect()
    }

    /// Makes a fragment of the parts and of this scenario's notes, with the virtual hosts that it needs.
    fn fragment_with(&self, parts: Vec<Part>) -> Self {
        let names = other_vhosts(&parts, &default_vhost());
        Self {
            is_fragment: true,
            rabbitmq: self.rabbitmq,
            vhosts: names.into_iter().map(|name| VhostSpec { name, ..VhostSpec::default() }).collect(),
            users: only_guest(),
            notes: self.notes.clone(),
            ..Self::of_parts(parts)
        }
    }

    /// Changes the parts of a fragment. Each node keeps its place, whatever it is then called.
    fn changed(&self, change: &mut dyn FnMut(&mut [Part])) -> Self {
        let places: HashMap<&NodeId, &Position> = self.positions.iter().map(|it| (&it.node, it)).collect();
        let mut parts = self.nodes_and_bindings();
        let before: Vec<_> = parts.iter().map(|part| places.get(&part.node()?).copied()).collect();
        change(&mut parts);
        let after = before.into_iter().zip(&parts);
        let positions =
            after.filter_map(|(old, part)| Some(Position { node: part.node()?, ..*old? })).collect();
        Self { positions, ..self.fragment_with(parts) }
    }
}

/// Lists the virtual hosts that the parts are in, without this one.
fn other_vhosts(parts: &[Part], known: &Name) -> Vec<Name> {
    let mut seen = HashSet::from([known.clone()]);
    parts.iter().filter_map(Part::vhost).filter(|name| seen.insert((*name).clone())).cloned().collect()
}

/// Parts that span several virtual hosts stay in their own, where their names cannot meet.
fn move_to(parts: &mut [Part], vhost: &Name) {
    if parts.first().and_then(Part::vhost).is_some_and(|first| other_vhosts(parts, first).is_empty()) {
        parts.iter_mut().flat_map(vhosts_named_by).for_each(|name| *name = vhost.clone());
    }
}

/// Whatever mentions a node follows it to its new name.
fn rename(parts: &mut [Part], new_name: &mut dyn FnMut(&NodeId) -> Name) {
    for index in 0..parts.len() {
        let Some(node) = parts[index].node() else { continue };
        let name = new_name(&node);
        if name != *node.name() {
            parts.iter_mut().for_each(|part| part.follow(&node, &name));
            parts[index].rename_node(name);
        }
    }
}

/// What routing compares keeps a fingerprint, so that a copied message still matches its copied binding.
fn hide_secrets(part: &mut Part) {
    let hide = |table: &mut Table, keep| *table = hide_in_table(table, keep);
    let hide_key = |key: &mut Name| *key = Name::clipped(&hide_in_name(key));
    match part {
        Part::Exchange(exchange) => hide(&mut exchange.arguments, Keep::Nothing),
        Part::Queue(queue) => hide(&mut queue.arguments, Keep::Nothing),
        Part::Binding(binding) => {
            hide(&mut binding.arguments, Keep::Fingerprint);
            hide_key(&mut binding.routing_key);
        }
        Part::Producer(producer) => {
            for sample in &mut producer.samples {
                sample.properties.headers.iter_mut().for_each(|headers| hide(headers, Keep::Fingerprint));
                sample.body = hide_in_text(&sample.body, Keep::Nothing).into();
                hide_key(&mut sample.routing_key);
            }
        }
        Part::Consumer(consumer) => {
            consumer.forward.iter_mut().flat_map(|forward| &mut forward.routing_key).for_each(hide_key)
        }
        Part::Settings(_) | Part::Vhost(_) | Part::User(_) | Part::Policy(_) => {}
    }
}
