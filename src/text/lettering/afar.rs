//! What becomes of a node's words as the picture shrinks: its name grows, and the rest keep what room is left.

use super::{Align, Lettering, Look, Word, Writer};
use crate::picture::{Distance, EXCHANGE_SLANT, Face, Kind, Point, Rect, footprint, point};

/// How much larger the letters of a word are if it grows. `styles/picture.css` has the same sizes.
const GROWTH: i32 = 2;
/// The room that a word keeps beside it as it grows, which is enough for the ring around a message.
const GAP: i32 = 5;

/// What a word does at [`Distance::Middle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum AtMiddle {
    #[strum(serialize = "")]
    Stays,
    Grows,
    Goes,
}

impl Word {
    /// Gives `None` if it is not shown from there.
    pub fn room_at(&self, distance: Distance) -> Option<Rect> {
        match (distance, self.at_middle) {
            (Distance::Middle, AtMiddle::Goes) => None,
            (Distance::Middle, AtMiddle::Grows) => Some(self.grown()),
            _ => self.look.is_shown_at(distance).then_some(self.rect),
        }
    }

    fn grown(&self) -> Rect {
        let Rect { width, height, .. } = self.rect;
        self.align.room(self.anchor(), (width + width * GROWTH / height + 1, height + GROWTH))
    }
}

impl Writer<'_> {
    /// Writes the name in the middle of a producer or an exchange. A single line keeps to the `row` that it has from near.
    pub(super) fn names_from_afar(&mut self, row: i32, room: i32) {
        let lines = self.name_in_lines(Distance::Middle, room);
        let top = if lines.len() == 1 { row } else { -9 };
        self.write_name(Distance::Middle, lines, point(0, top), Align::Middle);
        self.far_name(room);
    }

    /// It is all that is written, and fills the node.
    pub(super) fn far_name(&mut self, room: i32) {
        let lines = self.name_in_lines(Distance::Far, room);
        let top = if lines.len() == 1 { 0 } else { -13 };
        self.write_name(Distance::Far, lines, point(0, top), Align::Middle);
    }

    /// The first line is this far from the centre of the node.
    pub(super) fn write_name(&mut self, distance: Distance, lines: Vec<String>, offset: Point, align: Align) {
        let mut at = self.node.rect.centre() + offset;
        for line in lines {
            self.write(Look::Name(distance), line, at, align);
            at.y += distance.name_size() + 1;
        }
    }

    /// Drops the words that the larger name covers, and then lets each grow that stays clear of everything.
    pub(super) fn settle_at_middle(&mut self) {
        const NAME: Look = Look::Name(Distance::Middle);
        let words = &mut self.lettering.words;
        for index in 0..words.len() {
            let Word { look, rect, .. } = words[index];
            if !matches!(look, Look::Name(_))
                && words.iter().any(|it| it.look == NAME && it.rect.overlaps(rect))
            {
                words[index].at_middle = AtMiddle::Goes;
            }
        }
        for index in 0..words.len() {
            let word = &self.lettering.words[index];
            if matches!(word.look, Look::Role | Look::Note | Look::Count)
                && word.at_middle == AtMiddle::Stays
                && self.encloses(word.grown())
                && self.is_clear_beside(index, word.grown().grown(GAP, 0))
            {
                self.lettering.words[index].at_middle = AtMiddle::Grows;
            }
        }
    }

    fn encloses(&self, room: Rect) -> bool {
        let frame = self.node.rect;
        let inside = match self.node.face {
            Face::Queue(_) => footprint(Kind::Queue, frame),
            Face::Consumer(_) | Face::Absent { .. } => frame.grown(-3, 0),
            // These narrow towards the top and the bottom.
            Face::Producer(_) | Face::Exchange(_) => {
                let reach = (room.centre().y - frame.centre().y).abs() + room.height / 2;
                frame.grown(-reach * 2 * EXCHANGE_SLANT / Kind::Exchange.size().1, 0)
            }
        };
        inside.encloses(room)
    }

    /// Whether the room holds nothing but the word with this index.
    fn is_clear_beside(&self, index: usize, room: Rect) -> bool {
        let Lettering { words, tokens, boxes, time_left, .. } = &self.lettering;
        let covers = |word: &Word| word.room_at(Distance::Middle).is_some_and(|it| it.overlaps(room));
        !(words.iter().enumerate().any(|(other, word)| other != index && covers(word))
            || time_left.as_ref().is_some_and(|it| covers(&it.widest))
            || tokens.iter().any(|(_, it)| it.overlaps(room))
            || boxes.iter().any(|(_, it)| it.overlaps(room)))
    }
}
