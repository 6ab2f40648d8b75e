//! Live traffic that is too fast to draw message by message is drawn as streams along the links that it takes.

use super::{Glyph, Picture, Sprite, sprites};
use crate::{
    amqp::Millis,
    picture::{Layout, Point},
    sim::Timeline,
};

/// Clients send and answer in batches, so a few steps are looked at in each of several stretches.
const STRETCHES: u64 = 6;
const STRETCH: u64 = 100;
const LOOKED_AT: u64 = 16;

impl Picture {
    /// Replaces what moves with a stream on each way that the latest steps have taken.
    pub fn show_flow(&mut self, timeline: &Timeline, layout: &Layout) {
        self.sprites.clear();
        self.aside = None;
        let mut reader = timeline.reader(timeline.position().saturating_sub(STRETCHES * STRETCH));
        while reader.position() < timeline.position() && reader.next(timeline, Millis::MAX).is_some() {
            if (timeline.position() - reader.position()) % STRETCH >= LOOKED_AT {
                continue;
            }
            for sprite in sprites::all(reader.simulation(), layout, self.bounds, None) {
                if self.sprites.iter().all(|known| known.path != sprite.path) {
                    self.sprites.push(sprite.into_stream());
                }
            }
        }
    }
}

impl Sprite {
    fn into_stream(mut self) -> Self {
        let of_words = matches!(self.glyph, Glyph::Word(..));
        self.glyph =
            Glyph::Stream { count: 0, count_at: Point::default(), of_words, last_departure: Millis::MAX };
        self
    }
}
