//! What each table says of one row, at the current step.

use yew::prelude::*;

use crate::{
    amqp::{Address, MessageId, Name},
    analysis::{
        connections::{ChannelView, ConnectionView, FramesInFlight, Status},
        features::{Feature, listed},
    },
    editor::tables::Row,
    picture::LinkId,
    sim::{NodeId, Simulation},
    text::{Arg, Language, Phrase, protocol, tables as words},
    ui::widgets::{hue, span},
};

pub struct Cells<'a> {
    pub simulation: &'a Simulation,
    pub connections: &'a [ConnectionView],
    pub language: Language,
    /// One feature is kept for each set of letters that has been written, for the legend.
    pub legend: Vec<Feature>,
}

pub struct RowCells {
    pub vhost: Name,
    pub name: AttrValue,
    /// A row of what the broker does not have is cut short.
    pub rest: Vec<Html>,
}

fn count(number: usize) -> Html {
    number.to_string().into()
}

impl Cells<'_> {
    pub fn of(&mut self, row: &Row) -> RowCells {
        let (simulation, connections) = (self.simulation, self.connections);
        let (vhost, name, rest) = match row {
            Row::Node(NodeId::Exchange(it)) => (&it.vhost, self.exchange_name(&it.name), self.exchange(it)),
            Row::Node(NodeId::Queue(it)) => {
                (&it.vhost, simulation.queue_name(it).to_string().into(), self.queue(it))
            }
            Row::Link(LinkId::Binding(it)) => {
                let destination = it.queue().map(|queue| simulation.queue_name(&queue).clone());
                let exchange = || self.language.say(words::to_exchange(Arg::plain(&it.destination)));
                let destination = destination.map_or_else(exchange, |queue| queue.as_str().into());
                let arguments = simulation.is_bound(it).then(|| code(&listed(&it.arguments, &|_| true)));
                let last = arguments.unwrap_or_else(|| self.absent());
                (
                    &it.vhost,
                    self.exchange_name(&it.source),
                    Some(vec![code(&it.routing_key), destination, last]),
                )
            }
            Row::Link(LinkId::Implicit(queue)) => {
                let name = simulation.queue_name(queue);
                let rest = vec![code(name), name.as_str().into(), Html::default()];
                (&queue.vhost, self.exchange_name(""), Some(rest))
            }
            Row::Connection(at) => {
                let it = &connections[*at];
                (&it.vhost, it.name.to_string().into(), Some(self.connection(it)))
            }
            Row::Channel(at, index) => {
                let (it, channel) = (&connections[*at], &connections[*at].channels[*index]);
                (
                    &it.vhost,
                    format!("{} ({})", it.name, channel.number).into(),
                    Some(self.channel(it, channel)),
                )
            }
            Row::Node(NodeId::Client(_)) | Row::Link(_) => unreachable!("no table lists it"),
        };
        RowCells { vhost: vhost.clone(), name, rest: rest.unwrap_or_else(|| vec![self.absent()]) }
    }

    fn absent(&self) -> Html {
        span("reason", self.language.say(words::not_declared()))
    }

    fn exchange_name(&self, name: &str) -> AttrValue {
        if name.is_empty() { self.language.text(words::default_exchange()) } else { name.to_owned().into() }
    }

    fn exchange(&mut self, address: &Address) -> Option<Vec<Html>> {
        let broker = self.simulation.broker();
        let exchange = broker.exchange(address)?;
        let features = self.features(Feature::of_exchange(exchange, broker.delayed_count(address)));
        // Every queue is bound to the default exchange, which keeps no list of that.
        let bindings = if exchange.is_default() { Html::default() } else { count(exchange.binding_count()) };
        Some(vec![exchange.type_name.as_str().into(), features, bindings])
    }

    fn queue(&mut self, address: &Address) -> Option<Vec<Html>> {
        let queue = self.simulation.queue(address)?;
        let mut cells = vec![queue.kind.name().into(), self.features(Feature::of_queue(queue))];
        cells.extend([queue.consumer_count(), queue.ready_count(), queue.unacked_count()].map(count));
        cells.push(match queue.withheld_count() {
            0 => count(queue.total()),
            held => self.language.say(words::with_held(queue.total(), held)),
        });
        Some(cells)
    }

    fn connection(&self, connection: &ConnectionView) -> Vec<Html> {
        vec![
            connection.user.as_str().into(),
            self.state(protocol::connection_state(connection)),
            count(connection.channels.iter().filter(|it| it.state == Status::Open).count()),
            self.frames(&connection.to_broker),
            self.frames(&connection.to_clients),
        ]
    }

    fn channel(&mut self, connection: &ConnectionView, channel: &ChannelView) -> Vec<Html> {
        let id = connection.connection.channel(channel.number);
        let info = self.simulation.broker().channel_info(id).unwrap_or_default();
        let mode = info
            .confirming
            .then_some(Feature::Confirms)
            .or(info.transactional.then_some(Feature::Transactional));
        let mut cells = vec![
            channel.client.as_str().into(),
            connection.user.as_str().into(),
            self.features(Vec::from_iter(mode)),
            self.state(protocol::why_channel_closed(&channel.state)),
        ];
        if channel.state == Status::Open {
            cells.extend([info.consumers, info.unconfirmed, info.prefetch.into(), info.unacked].map(count));
        }
        cells
    }

    fn state(&self, trouble: Option<Phrase>) -> Html {
        trouble
            .map_or_else(|| self.language.say(words::running()), |it| span("reason", self.language.say(it)))
    }

    /// The first to arrive comes first. Channels take their colours from the palette of messages.
    fn frames(&self, in_flight: &FramesInFlight) -> Html {
        let language = self.language;
        html! {
            <ol class="frames-in-flight">
                for frame in &in_flight.frames {
                    <li class={hue(MessageId(frame.channel.into()))}>
                        { span("tag", language.say(protocol::short_channel(frame.channel))) }{ " " }
                        { protocol::content_frame(frame).map_or(frame.method.into(), |name| language.text(name)) }
                    </li>
                }
                if in_flight.unlisted > 0 {
                    <li>{ language.say(protocol::more(in_flight.unlisted)) }</li>
                }
            </ol>
        }
    }

    fn features(&mut self, features: Vec<Feature>) -> Html {
        let mut tags = Vec::new();
        for feature in features {
            tags.push(tag(&feature, self.language.text(words::detail(&feature))));
            if self.legend.iter().all(|known| known.letters() != feature.letters()) {
                self.legend.push(feature);
            }
        }
        Html::from_iter(tags)
    }

    /// Explains the letters that are in view, for those who cannot hover.
    pub fn legend(&self) -> Html {
        let entry = |it: &Feature| {
            span("", Html::from_iter([tag(it, AttrValue::default()), self.language.say(words::meaning(it))]))
        };
        html! { <p class="hint legend">{ for self.legend.iter().map(entry) }</p> }
    }
}

fn tag(feature: &Feature, title: AttrValue) -> Html {
    html! { <><abbr {title}>{ feature.letters() }</abbr>{ " " }</> }
}

fn code(text: &str) -> Html {
    html! { <code>{ text }</code> }
}
