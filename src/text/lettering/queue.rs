//! Queues and streams: the name and the role above, the messages inside, and the settings below.

use super::{
    Align, Look, Writer, fitted,
    messages::{PITCH, TOKEN, first_of},
};
use crate::{
    picture::{Capacity, Distance, QueueFace, Reader, Rect, Setting, and_more, point},
    text::picture,
};

const GAP: i32 = 4;
/// How far the middle of the row of settings is below the queue.
const BELOW: i32 = 14;
/// The most room that the name of a stream's reader takes.
const READER_ROOM: i32 = 96;

impl Writer<'_> {
    pub(super) fn queue(&mut self, face: &QueueFace) {
        self.heading(face);
        let frame = self.node.rect;
        let settings_end = if face.kind.is_log() {
            self.stream(face)
        } else {
            self.contents(face);
            frame.right()
        };
        self.chips(settings_end);
    }

    fn heading(&mut self, face: &QueueFace) {
        let frame = self.node.rect;
        let room = |role: &str| frame.width - Look::Role.width(role) - GAP;
        let [whole, short] = picture::queue_roles(face.kind).map(|it| self.plain(it));
        let role = if Look::Name(Distance::Near).width(&self.name) <= room(&whole) { whole } else { short };
        for distance in Distance::ALL {
            let name = self
                .name_within(distance, if distance == Distance::Near { room(&role) } else { frame.width });
            self.write(
                Look::Name(distance),
                name,
                point(frame.x, frame.y - 12 - i32::from(distance == Distance::Far)),
                Align::Start,
            );
        }
        self.write(Look::Role, role, point(frame.right(), frame.y - 11), Align::End);
    }

    fn contents(&mut self, face: &QueueFace) {
        let withheld = face.delayed + face.held_letters;
        let total = face.ready + face.unacked + withheld;
        let counts = [
            (total == 0).then(picture::empty),
            (face.ready > 0).then(|| picture::ready(face.ready)),
            (face.unacked > 0).then(|| picture::unacked(face.unacked)),
            (withheld > 0).then(|| picture::held(withheld)),
        ];
        let free = self.counts(self.node.rect, counts.into_iter().flatten().collect(), &face.tokens);
        let free = self.row_of_tokens(free, &face.tokens, Some(total));
        // The places that a short queue has left are drawn, if all of them can be.
        for setting in &self.node.settings.shown {
            if let Setting::MaxLength(Capacity { used, limit }) = *setting
                && limit.saturating_sub(used) <= (free.width / PITCH) as u64
            {
                for place in 0..limit.saturating_sub(used) as i32 {
                    let middle = free.right_port(0) - point(PITCH / 2 + place * PITCH, 0);
                    self.lettering.boxes.push(("vacancy", Rect::around(middle, (TOKEN, TOKEN))));
                }
            }
        }
    }

    /// The newest message is on the left, as in a queue, and the older ones are counted on the right. Gives the
    /// left edge of the readers' names.
    fn stream(&mut self, face: &QueueFace) -> i32 {
        let frame = self.node.rect;
        let free = self.counts(frame, vec![picture::kept(face.ready)], &[]);
        let older_width = |shown: usize| {
            if face.ready > shown { Look::More.width(&and_more(face.ready - shown)) + 6 } else { 0 }
        };
        let fits = |shown: &usize| *shown as i32 * PITCH + older_width(*shown) <= free.width;
        let shown = (0..=face.tokens.len()).rfind(fits).unwrap_or(0);
        let newest = free.right() - older_width(shown) - shown as i32 * PITCH + PITCH / 2;
        let middle = |behind: usize| point(newest + behind as i32 * PITCH, frame.centre().y);
        for (behind, token) in first_of(&face.tokens, shown).into_iter().enumerate() {
            self.token(token, Rect::around(middle(behind), (TOKEN, TOKEN)));
        }
        if face.ready > shown && fits(&shown) {
            self.write(
                Look::More,
                and_more(face.ready - shown),
                free.right_port(0) - point(4, 0),
                Align::End,
            );
        }

        // A reader stands under the last message that it has been given.
        // A marked message from further back takes the last place, so a reader there is among the older ones.
        let in_turn = shown.saturating_sub(face.tokens[shown..].iter().any(|it| it.is_marked).into());
        let place_of = |reader: &Reader| if reader.behind < in_turn { reader.behind } else { shown };
        let at = |place: usize| face.readers.iter().filter(|it| place_of(it) == place).collect();
        let places = (0..=shown).rev().map(|place| (place, at(place)));
        let places: Vec<(usize, Vec<&Reader>)> =
            places.filter(|(_, readers): &(_, Vec<_>)| !readers.is_empty()).collect();
        let room = READER_ROOM.min((frame.width - 40) / places.len().max(1) as i32 - GAP);
        let mut end = frame.right();
        for (index, (place, readers)) in places.iter().enumerate() {
            let name = match readers[..] {
                [only] => only.differences.shorten(&only.name, &|shown| Look::Reader.width(shown) <= room),
                _ => fitted(Look::Reader, &self.plain(picture::readers(readers.len())), room),
            };
            let tip =
                if *place < shown { middle(*place).x } else { free.right() - older_width(shown) / 2 - 2 };
            let least_end = frame.x + 40 + (places.len() - index) as i32 * (room + GAP) - GAP;
            let own_end = (tip + Look::Reader.width(&name) / 2).max(least_end).min(end);
            let rect = self.write(Look::Reader, name, point(own_end, frame.bottom() + BELOW + 4), Align::End);
            self.lettering
                .pointers
                .push([point(tip, frame.bottom()), point(tip.clamp(rect.x, rect.right()), rect.y)]);
            end = rect.x - GAP;
        }
        end
    }

    /// Writes as many settings as fit before the `end`, and counts the rest.
    fn chips(&mut self, end: i32) {
        let mut at = point(self.node.rect.x, self.node.rect.bottom() + BELOW);
        let settings = self.settings();
        let rest = |shown: usize| (shown < settings.len()).then(|| format!("+{}", settings.len() - shown));
        let rest_width = |shown| rest(shown).map_or(0, |it| Look::Chip.width(&it) + GAP);
        if let Some(caveat) = self.caveat().filter(|_| end - at.x > 2 * rest_width(0) + 20) {
            let caveat = fitted(Look::Caveat, &caveat, end - at.x - rest_width(0));
            at.x = self.write(Look::Caveat, caveat, at, Align::Start).right() + GAP;
        }
        let mut shown = 0;
        for (text, setting) in settings.iter().zip(&self.node.settings.shown) {
            if at.x + Look::Chip.width(text) + rest_width(shown + 1) > end {
                break;
            }
            let chip = self.write(Look::Chip, text.clone(), at, Align::Start);
            if let Setting::MaxLength(Capacity { used, limit })
            | Setting::MaxBytes(Capacity { used, limit }) = *setting
            {
                let width = (f64::from(chip.width - 8) * (used as f64 / limit as f64).min(1.0)).ceil() as i32;
                let gauge = Rect { x: chip.x + 4, y: chip.bottom() + 1, width: chip.width - 8, height: 3 };
                self.lettering.boxes.extend([("gauge", gauge), ("gauge used", Rect { width, ..gauge })]);
            }
            at.x = chip.right() + GAP;
            shown += 1;
        }
        if let Some(rest) = rest(shown) {
            self.write(Look::Chip, rest, at, Align::Start);
        }
    }
}
