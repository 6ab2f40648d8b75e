//! What a node or a link shows depends on the others: how its name is shortened, and what there is room for.

use super::{BodyPlace, Face, Label, Picture};
use crate::{
    amqp::MessageId,
    picture::{Differences, Kind, LinkId, Point, Rect, footprint, point},
    sim::Scenario,
};

/// The most room that a link's label takes, and that a caption beside it does.
const LABEL: (i32, i32) = (170, 24);
pub(super) const CAPTION: (i32, i32) = (108, 14);
/// The corner of a broker's box that has its title.
const TITLE: (i32, i32) = (116, 27);
/// A picture with more links than this is no place to learn what a binding is.
const MOST_CAPTIONED: usize = 60;
/// So many of the keys that producers send are told apart from each other.
const MOST_SAMPLES: usize = 50;

impl Picture {
    /// Notes where each name differs from the other names, and each key from the other keys.
    pub(super) fn note_differences(&mut self, scenario: &Scenario) {
        let (mut names, mut keys) = (Vec::new(), Vec::new());
        for node in &mut self.nodes {
            names.push((node.name.to_string(), &mut node.differences));
            match &mut node.face {
                Face::Exchange(face) => keys.extend(face.key.as_mut().map(|(key, it)| (key.to_string(), it))),
                Face::Queue(face) => {
                    names.extend(face.readers.iter_mut().map(|it| (it.name.to_string(), &mut it.differences)))
                }
                _ => {}
            }
        }
        for link in &mut self.links {
            keys.extend(
                link.label
                    .as_ref()
                    .and_then(|(label, _)| label.users_text())
                    .zip(Some(&mut link.differences)),
            );
        }
        let samples = scenario.producers.iter().flat_map(|it| &it.samples).take(MOST_SAMPLES);
        for (texts, others) in
            [(names, Vec::new()), (keys, samples.map(|it| it.routing_key.as_str()).collect())]
        {
            let all: Vec<_> = texts.iter().map(|(text, _)| text.as_str()).chain(others).collect();
            for (found, (_, differences)) in Differences::among(&all).into_iter().zip(texts) {
                *differences = found;
            }
        }
    }

    /// The consumer that works on the message shows its body.
    pub(super) fn show_body(&mut self, message: MessageId) {
        let mut tags = Vec::<Rect>::new();
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            if matches!(&node.face, Face::Consumer(it) if it.tokens.first().is_some_and(|job| job.message == message))
            {
                // The tag keeps as far from other nodes as from its own, so that it is plain whose it is.
                let tag = |y| Rect { y, height: 22, ..node.rect };
                let room = [tag(node.rect.y - 33), tag(node.rect.bottom() + 11)].into_iter().find(|it| {
                    self.is_free(it.grown(0, 10)) && !tags.iter().any(|other| other.overlaps(*it))
                });
                tags.extend(room);
                let place = room.map_or(BodyPlace::Inside, |it| BodyPlace::Tag(it.centre()));
                if let Face::Consumer(face) = &mut self.nodes[index].face {
                    face.body = Some(place);
                }
            }
        }
    }

    /// Captions each implicit binding, and the highest of the others, where there is room.
    pub(super) fn caption_bindings(&mut self) {
        if self.links.len() > MOST_CAPTIONED {
            return;
        }
        let mut highest: Option<(usize, Point)> = None;
        for index in 0..self.links.len() {
            let link = &self.links[index];
            let Some((label, at)) = &link.label else { continue };
            // In an upright picture, links run down the left of the broker.
            let x = at.x.max(self.bounds.x + CAPTION.0);
            let place =
                |down| Some(point(x, at.y + down)).filter(|it| self.is_free(Rect::around(*it, CAPTION)));
            match link.id {
                LinkId::Implicit(_) => self.links[index].caption = place(-21).or(place(21)),
                LinkId::Binding(_) if !matches!(label, Label::More(_)) => {
                    let above = place(-21).filter(|it| highest.is_none_or(|(_, other)| it.y < other.y));
                    highest = above.map(|it| (index, it)).or(highest);
                }
                _ => {}
            }
        }
        if let Some((index, at)) = highest {
            self.links[index].caption = Some(at);
        }
    }

    /// A loss that found no clear room takes the place of a caption.
    pub(super) fn drop_covered_captions(&mut self) {
        for link in &mut self.links {
            link.caption
                .take_if(|at| self.losses.iter().any(|it| it.room.overlaps(Rect::around(*at, CAPTION))));
        }
    }

    fn is_free(&self, room: Rect) -> bool {
        let nodes = self.nodes.iter().map(|node| match node.face {
            Face::Queue(_) => footprint(Kind::Queue, node.rect),
            // A key may appear above it.
            Face::Exchange(_) => Rect { y: node.rect.y - 34, height: node.rect.height + 34, ..node.rect },
            _ => node.rect,
        });
        let labels = self.links.iter().filter_map(|link| Some(Rect::around(link.label.as_ref()?.1, LABEL)));
        let captions = self.links.iter().filter_map(|link| Some(Rect::around(link.caption?, CAPTION)));
        let titles = self.vhosts.iter().map(|(_, frame)| Rect { width: TITLE.0, height: TITLE.1, ..*frame });
        self.bounds.grown(0, 10).encloses(room)
            && !nodes.chain(labels).chain(captions).chain(titles).any(|it| it.overlaps(room))
    }
}
