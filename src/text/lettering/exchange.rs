//! Exchanges.

use super::{Align, Look, Writer};
use crate::{
    picture::{Distance, EXCHANGE_SLANT, ExchangeFace, Rect, point},
    text::{common::visible, picture},
};

/// The width of the widest tag for a key.
const KEY_ROOM: i32 = 184;
/// The size of the tray in which delayed messages wait.
const TRAY: (i32, i32) = (172, 40);

impl Writer<'_> {
    pub(super) fn exchange(&mut self, face: &ExchangeFace) {
        let frame = self.node.rect;
        // The hexagon narrows towards its top and its bottom.
        let room = |down: i32| frame.width - 4 - (down.abs() + 5) * 4 * EXCHANGE_SLANT / frame.height;
        let (name, settings) = (self.name_in_lines(Distance::Near, room(8)), self.settings());
        let mut notes = vec![self.plain(picture::short_type(face))];
        if name.len() == 1 && !settings.is_empty() {
            notes.push(self.one_line(&settings, room(23)));
        } else {
            notes.extend(settings);
            notes = vec![self.one_line(&notes, room(if name.len() == 1 { 16 } else { 23 }))];
        }
        let mut row = if name.len() + notes.len() == 2 { -18 } else { -25 };
        self.centred(Look::Role, &self.plain(picture::exchange()), row, room(row));
        let name_row = row + 16;
        for line in name {
            row += 16;
            self.centred(Look::Name(Distance::Near), &line, row, frame.width);
        }
        row += 2;
        for note in notes {
            row += 15;
            self.centred(Look::Note, &note, row, room(row - 2));
        }
        if let Some((key, differences)) = &face.key {
            let fits = |shown: &str| Look::Tag.width(shown) <= KEY_ROOM;
            let shown = if key.is_empty() {
                self.plain(picture::empty_key())
            } else {
                differences.shorten(&visible(key), &fits)
            };
            self.write(Look::Tag, shown, point(frame.centre().x, frame.y - 23), Align::Middle);
        }
        if face.delayed > 0 {
            let tray = Rect::around(point(frame.centre().x, frame.bottom() + 10), TRAY);
            self.lettering.boxes.push(("tray", tray));
            let free = self.counts(tray, vec![picture::delayed_count(face.delayed)], &face.tokens);
            self.row_of_tokens(free, &face.tokens, None);
        }
        self.caveat_on_top();
        self.names_from_afar(name_row, frame.width - 4);
    }
}
