//! How a note's text is broken into lines, and the room that it takes.

use super::Rect;
use crate::sim::TextNote;

pub const NOTE_PADDING: i32 = 12;
pub const NOTE_LINE: i32 = 18;
const FONT_SIZE: i32 = 13;
/// A note with more bytes than this is wider, so that it does not become a tower.
const SHORT: usize = 240;
/// No line begins with one of these.
const CLOSING: &str = ".,:;!?)]。，、：；！？）》」』”’…";
/// No line ends with one of these.
const OPENING: &str = "([（《「『“‘";

/// The box has room for the text in either language.
pub fn note_box(note: &TextNote) -> Rect {
    let texts = note.text.texts();
    let width = if texts.iter().any(|text| text.len() > SHORT) { 320 } else { 180 };
    let [english, chinese] = texts.map(|text| note_lines(text, width).len());
    Rect { x: note.x, y: note.y, width, height: note_height(english.max(chinese)) }
}

pub fn note_height(lines: usize) -> i32 {
    lines.max(1) as i32 * NOTE_LINE + 2 * NOTE_PADDING - 4
}

/// Breaks the text for a note of this width: after a space or a hyphen, or beside a Chinese character.
pub fn note_lines(text: &str, width: i32) -> Vec<&str> {
    let room = (width - 2 * NOTE_PADDING) * 100 / FONT_SIZE;
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while let Some(end) = end_of_line(rest, room) {
            lines.push(rest[..end].trim_end());
            rest = &rest[end..];
        }
        lines.push(rest.trim_end());
    }
    lines
}

/// Gives `None` if all of the text fits. A word that is longer than a line is broken where it has to be.
fn end_of_line(text: &str, room: i32) -> Option<usize> {
    let (mut used, mut last_chance, mut before) = (0, None, None);
    for (at, character) in text.char_indices() {
        if before.is_some_and(|before| may_break(before, character)) {
            last_chance = Some(at);
        }
        used += advance(character);
        if used > room && advance(character) > 0 && !character.is_whitespace() {
            return last_chance.or(Some(at));
        }
        before = Some(character);
    }
    None
}

fn may_break(before: char, after: char) -> bool {
    let is_tied = after.is_whitespace() || advance(after) == 0 || before == '\u{200d}';
    let has_gap = before.is_whitespace() || before == '-' || advance(before).max(advance(after)) >= 100;
    has_gap && !is_tied && !CLOSING.contains(after) && !OPENING.contains(before)
}

/// A character's width in hundredths of the font's size. Fonts differ, so it errs on the wide side.
fn advance(character: char) -> i32 {
    match character {
        '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => 0,
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | ';' | '\'' | '!' | '(' | ')' => 34,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 95,
        '\t' | '\u{1f000}'.. => 130,
        '—' | '…' | '\u{2190}'.. => 100,
        _ if character.is_uppercase() => 72,
        _ => 59,
    }
}

/// Slides the box down, right, up or left, whichever is the shortest way to where it covers none of the others.
pub fn clear_of(rect: Rect, others: &[Rect]) -> Rect {
    let slide = |(across, down): (i32, i32)| {
        let lane = rect.grown(across.abs() * (i32::MAX / 4), down.abs() * (i32::MAX / 4));
        let in_lane: Vec<_> = others.iter().filter(|other| other.overlaps(lane)).collect();
        let mut moved = rect;
        while let Some(other) = in_lane.iter().find(|other| other.overlaps(moved)) {
            match (across, down) {
                (_, 1) => moved.y = other.bottom(),
                (1, _) => moved.x = other.right(),
                (_, -1) => moved.y = other.y - rect.height,
                _ => moved.x = other.x - rect.width,
            }
        }
        moved
    };
    let ways = [(0, 1), (1, 0), (0, -1), (-1, 0)].map(slide);
    ways.into_iter().min_by_key(|moved| (moved.x - rect.x).abs() + (moved.y - rect.y).abs()).unwrap_or(rect)
}

#[cfg(test)]
mod tests {
    use super::note_lines;

    #[test]
    fn english_breaks_between_words_and_keeps_its_own_line_breaks() {
        assert_eq!(
            note_lines("A failed payment waits here, so that it does not hold up the others.\r\n\nOK", 180),
            ["A failed payment waits", "here, so that it does not", "hold up the others.", "", "OK"]
        );
    }

    #[test]
    fn chinese_breaks_anywhere_but_before_a_closing_mark() {
        assert_eq!(
            note_lines("失败的付款都会在这里等待，以免挡住别的。", 180),
            ["失败的付款都会在这里等", "待，以免挡住别的。"]
        );
    }

    #[test]
    fn a_word_that_is_longer_than_a_line_loses_nothing() {
        let word = "x".repeat(50);
        let lines = note_lines(&word, 180);
        assert_eq!((lines.len(), lines.concat()), (3, word));
    }
}
