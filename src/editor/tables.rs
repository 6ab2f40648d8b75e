//! Which rows the Tables view has, and what each of them stands for in the picture.
//!
//! The rows change only with the topology or the filter. Their counts are looked up for those in view.

use super::sandbox::{Sandbox, Selection};
use crate::{
    amqp::Name,
    analysis::{Origin, Topology, connections::ConnectionView},
    picture::LinkId,
    shared_map::SharedSet,
    sim::NodeId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Exchanges,
    Queues,
    Bindings,
    Connections,
    Channels,
}

impl Table {
    pub const ALL: [Self; 5] =
        [Self::Exchanges, Self::Queues, Self::Bindings, Self::Connections, Self::Channels];

    /// Gives the table to show for the selection, when this one is shown.
    pub fn for_selection(self, selection: &Selection) -> Self {
        let has = |table: Self| {
            selection.nodes().iter().any(|node| match node {
                NodeId::Exchange(_) => table == Self::Exchanges,
                NodeId::Queue(_) => table == Self::Queues,
                NodeId::Client(_) => table.is_of_clients(),
            })
        };
        match selection {
            Selection::Link(LinkId::Binding(_) | LinkId::Implicit(_)) => Self::Bindings,
            _ => [self, Self::Queues, Self::Exchanges, Self::Channels]
                .into_iter()
                .find(|it| has(*it))
                .unwrap_or(self),
        }
    }

    pub fn is_of_clients(self) -> bool {
        matches!(self, Self::Connections | Self::Channels)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// It is an exchange or a queue.
    Node(NodeId),
    /// It is a binding, perhaps the default exchange's own.
    Link(LinkId),
    /// These are indexes of the connections, and of one connection's channels.
    Connection(usize),
    Channel(usize, usize),
}

impl Row {
    /// A connection stands for all of its clients.
    pub fn selection(&self, connections: &[ConnectionView]) -> Selection {
        let client = |name: &Name| NodeId::Client(name.clone());
        match self {
            Self::Node(node) => node.clone().into(),
            Self::Link(link) => Selection::Link(link.clone()),
            // A real program may have no channel, and its connection has its name.
            Self::Connection(at) if connections[*at].channels.is_empty() => {
                client(&connections[*at].name).into()
            }
            Self::Connection(at) => {
                Selection::of(connections[*at].channels.iter().map(|it| client(&it.client)))
            }
            Self::Channel(at, channel) => client(&connections[*at].channels[*channel].client).into(),
        }
    }

    pub fn is_in(&self, selection: &Selection, connections: &[ConnectionView]) -> bool {
        match (self, selection) {
            (Self::Node(node), _) => selection.nodes().contains(node),
            (Self::Link(link), _) => matches!(selection, Selection::Link(it) if it == link),
            _ => self.selection(connections).nodes().iter().any(|it| selection.nodes().contains(it)),
        }
    }
}

/// Text that one of a row's names must hold, in any case.
struct Filter(String);

impl Filter {
    fn new(typed: &str) -> Self {
        Self(typed.trim().to_lowercase())
    }

    fn passes(&self, names: &[&str]) -> bool {
        self.0.is_empty() || names.iter().any(|name| name.to_lowercase().contains(&self.0))
    }
}

/// Lists the rows of Exchanges, Queues and Bindings at the current step. Nodes go by virtual host and name, but
/// the built-in exchanges that the picture does not need come last.
pub fn topology_rows(sandbox: &Sandbox, filter: &str) -> [Vec<Row>; 3] {
    let (graph, simulation, filter) = (sandbox.graph(), sandbox.simulation(), Filter::new(filter));
    let [mut exchanges, mut queues, mut bindings] = [const { Vec::new() }; 3];
    let drawn = graph.nodes.iter().filter(|it| it.origin != Origin::LaterEdit).map(|it| it.id.clone());
    let drawn = SharedSet::from_iter(drawn);
    let declared =
        Topology::of(simulation).declared_exchanges().map(|it| NodeId::Exchange(it.address.clone()));
    for node in drawn.iter().cloned().chain(declared.filter(|it| !drawn.contains(it))) {
        match &node {
            NodeId::Exchange(it) if filter.passes(&[&it.name, &it.vhost]) => exchanges.push(Row::Node(node)),
            NodeId::Queue(it) if filter.passes(&[&it.name, &it.vhost, simulation.queue_name(it)]) => {
                queues.push(Row::Node(node))
            }
            _ => {}
        }
    }
    for edge in graph.edges.iter().filter(|it| it.origin != Origin::LaterEdit) {
        let passes = match &edge.id {
            LinkId::Binding(it) => filter.passes(&[&it.source, &it.destination, &it.routing_key, &it.vhost]),
            LinkId::Implicit(queue) => filter.passes(&[&queue.name, &queue.vhost]),
            _ => false,
        };
        bindings.extend(passes.then(|| Row::Link(edge.id.clone())));
    }
    [exchanges, queues, bindings]
}

/// Lists the rows of Connections and Channels.
pub fn client_rows(connections: &[ConnectionView], filter: &str) -> [Vec<Row>; 2] {
    let (filter, mut rows, mut channels) = (Filter::new(filter), Vec::new(), Vec::new());
    for (at, connection) in connections.iter().enumerate() {
        let before = channels.len();
        for (index, channel) in connection.channels.iter().enumerate() {
            if filter.passes(&[&connection.name, &connection.user, &connection.vhost, &channel.client]) {
                channels.push(Row::Channel(at, index));
            }
        }
        let passes = filter.passes(&[&connection.name, &connection.user, &connection.vhost]);
        rows.extend((passes || channels.len() > before).then_some(Row::Connection(at)));
    }
    [rows, channels]
}
