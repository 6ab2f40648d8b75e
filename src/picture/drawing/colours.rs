//! Colouring messages by their routing key or by a header, in place of their number.

use super::{Face, Glyph, Picture};
use crate::{
    amqp::{Message, MessageId, Name, Properties, Reply, Request},
    sim::{Pending, Scenario, Simulation},
};

/// So many values have a colour of their own, numbered from 1. All others share the grey, which is 0.
const COLOURS: usize = 7;
/// Of a scenario's samples, so many are looked at.
const MOST_SAMPLES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ColourBy {
    #[default]
    Number,
    Key,
    Header(Name),
}

/// Which value has which colour. A value keeps its colour until it is out of view and another needs one.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    by: ColourBy,
    values: Vec<String>,
}

/// An entry of the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    pub hue: usize,
    /// The grey has none.
    pub value: Option<String>,
    /// The messages in view that have it, in order.
    pub messages: Vec<MessageId>,
}

impl Palette {
    pub fn new(by: ColourBy) -> Self {
        Self { by, values: Vec::new() }
    }

    pub fn by(&self) -> &ColourBy {
        &self.by
    }

    fn value(&self, key: &Name, properties: &Properties) -> Option<String> {
        match &self.by {
            ColourBy::Number => None,
            ColourBy::Key => Some(key.to_string()),
            ColourBy::Header(name) => properties.header(name).map(|value| value.shown()),
        }
    }

    fn hue(&self, value: Option<&String>) -> usize {
        self.values.iter().position(|it| Some(it) == value).map_or(0, |place| place + 1)
    }

    fn admit(&mut self, wanted: &[String]) {
        for value in wanted {
            if self.values.contains(value) {
                continue;
            }
            if self.values.len() < COLOURS {
                self.values.push(value.clone());
            } else if let Some(unused) = self.values.iter_mut().find(|it| !wanted.contains(it)) {
                unused.clone_from(value);
            }
        }
    }
}

impl Picture {
    /// Gives each message the colour of its value, and the picture its legend.
    pub fn colour(&mut self, simulation: &Simulation, palette: &mut Palette) {
        if palette.by == ColourBy::Number {
            return;
        }
        // The samples come first, so that colours do not depend on which message happens to be seen first.
        if palette.values.is_empty() {
            let samples =
                simulation.scenario().producers.iter().flat_map(|it| &it.samples).take(MOST_SAMPLES);
            palette.admit(&Vec::from_iter(
                samples.filter_map(|it| palette.value(&it.routing_key, &it.properties)),
            ));
        }
        let value = |message: &Message| palette.value(&message.routing_key, &message.properties);
        let mut in_view = self.moving_messages(simulation, palette);
        let resting =
            self.nodes.iter().flat_map(|node| node.face.tokens()).filter_map(|it| it.content.as_deref());
        in_view.extend(resting.map(|it| (it.id, value(it))));
        palette.admit(&Vec::from_iter(in_view.iter().filter_map(|(_, value)| value.clone())));

        for node in &mut self.nodes {
            let tokens = match &mut node.face {
                Face::Exchange(it) => &mut it.tokens,
                Face::Queue(it) => &mut it.tokens,
                Face::Consumer(it) => &mut it.tokens,
                Face::Producer(_) | Face::Absent { .. } => continue,
            };
            for token in tokens {
                let value =
                    token.content.as_ref().and_then(|it| palette.value(&it.routing_key, &it.properties));
                token.hue = Some(palette.hue(value.as_ref()));
            }
        }
        let values = [None].into_iter().chain(palette.values.iter().cloned().map(Some));
        self.legend =
            values.zip(0..).map(|(value, hue)| Swatch { hue, value, messages: Vec::new() }).collect();
        for (id, value) in in_view {
            let messages = &mut self.legend[palette.hue(value.as_ref())].messages;
            if let Err(place) = messages.binary_search(&id) {
                messages.insert(place, id);
            }
        }
        self.legend.rotate_left(1);
    }

    /// The colour of a message that moves or has fallen, unless messages are coloured by their numbers.
    pub fn hue_of(&self, message: MessageId) -> Option<usize> {
        let swatch = self.legend.iter().find(|it| it.messages.contains(&message));
        swatch.or(self.legend.last()).map(|it| it.hue)
    }

    fn moving_messages(
        &self,
        simulation: &Simulation,
        palette: &Palette,
    ) -> Vec<(MessageId, Option<String>)> {
        let drawn = self
            .sprites
            .iter()
            .filter_map(|it| if let Glyph::Message { id, .. } = it.glyph { Some(id) } else { None });
        let (mut wanted, mut found) = (Vec::from_iter(drawn), Vec::new());
        for flight in simulation.flights() {
            if wanted.is_empty() {
                break;
            }
            let (id, key, properties) = match flight.what {
                Pending::ToBroker(_, Request::Publish(it)) => (it.id, &it.routing_key, &it.properties),
                Pending::ToQueue(transit) => parts(transit.message()),
                Pending::ToClient(_, Reply::Deliver { delivery, .. }) => parts(&delivery.message),
                Pending::ToClient(_, Reply::Return { message, .. }) => parts(message),
                _ => continue,
            };
            if wanted.contains(&id) {
                wanted.retain(|it| *it != id);
                found.push((id, palette.value(key, properties)));
            }
        }
        found
    }

    /// Lists what messages can be coloured by: also each header that a sample or a message in view has.
    pub fn colourings(&self, scenario: &Scenario, chosen: &ColourBy) -> Vec<ColourBy> {
        let samples =
            scenario.producers.iter().flat_map(|it| &it.samples).take(MOST_SAMPLES).map(|it| &it.properties);
        let tokens = self.nodes.iter().flat_map(|node| node.face.tokens());
        let in_view = tokens.filter_map(|it| Some(&it.content.as_ref()?.properties));
        let headers = samples.chain(in_view).filter_map(|it| it.headers.as_ref()).flat_map(|it| it.keys());
        let mut all = vec![ColourBy::Number, ColourBy::Key];
        for by in
            headers.take(MOST_SAMPLES).map(|name| ColourBy::Header(name.clone())).chain([chosen.clone()])
        {
            if !all.contains(&by) {
                all.push(by);
            }
        }
        all
    }
}

fn parts(message: &Message) -> (MessageId, &Name, &Properties) {
    (message.id, &message.routing_key, &message.properties)
}
