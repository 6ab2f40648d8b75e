//! The inside of a queue, and of a delayed exchange's tray: counts on the left, and messages on the right.

use super::{Align, Look, Word, Writer, fitted};
use crate::{
    broker::Countdown,
    picture::{Ending, Rect, Token, and_more, point, priority_mark},
    text::{Phrase, picture},
};

pub(super) const TOKEN: i32 = 24;
pub(super) const PITCH: i32 = 28;
pub const RING_RADIUS: i32 = 17;
const RING_PITCH: i32 = 38;
const LINE: i32 = 13;

/// The words that count down for the message whose time is up first. They change between steps.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeLeft {
    pub ending: Ending,
    pub countdown: Countdown,
    /// They take no more room than this.
    pub widest: Word,
}

/// The first so many. A marked one that comes later takes the place of the last.
pub(super) fn first_of(tokens: &[Token], count: usize) -> Vec<&Token> {
    let mut shown: Vec<_> = tokens.iter().take(count).collect();
    if let (Some(last), Some(marked)) = (shown.last_mut(), tokens.iter().skip(count).find(|it| it.is_marked))
    {
        *last = marked;
    }
    shown
}

impl Writer<'_> {
    /// Writes the counts with the time that is left, and gives the room that remains for messages.
    pub(super) fn counts(&mut self, frame: Rect, counts: Vec<Phrase>, tokens: &[Token]) -> Rect {
        let (left, room) = (frame.x + 8, frame.width - 16 - RING_PITCH);
        let soonest =
            tokens.iter().filter_map(|it| it.countdown).min_by_key(|(_, countdown)| countdown.until);
        let time_left = soonest.filter(|_| counts.len() < 3).map(|(ending, countdown)| {
            let whole = countdown.until - countdown.since;
            // Just under each larger unit, the words are at their longest.
            let spans = [whole, 59_900, 3_599_000]
                .map(|span| self.plain(picture::countdown(ending, span.min(whole))));
            (ending, countdown, spans.into_iter().max_by_key(|it| Look::Count.width(it)).unwrap_or_default())
        });
        let time_left = time_left.filter(|(.., widest)| Look::Count.width(widest) <= room);
        let lines = counts.len() as i32 + i32::from(time_left.is_some());
        let line =
            |index: i32| point(left, frame.centre().y + (2 * index + 1 - lines) * (LINE + 3 - lines) / 2);
        let mut used = left;
        for (count, index) in counts.into_iter().zip(0..) {
            let text = fitted(Look::Count, &self.plain(count), room);
            used = used.max(self.write(Look::Count, text, line(index), Align::Start).right());
        }
        if let Some((ending, countdown, widest)) = time_left {
            let widest = Word::new(Look::Count, widest, line(lines - 1), Align::Start);
            used = used.max(widest.rect.right());
            self.lettering.time_left = Some(TimeLeft { ending, countdown, widest });
        }
        Rect { x: used + 2, width: frame.right() - 6 - used - 2, ..frame }
    }

    /// The first is on the right. With a `total`, those that do not fit are counted. Gives the room that is left.
    pub(super) fn row_of_tokens(&mut self, mut free: Rect, tokens: &[Token], total: Option<usize>) -> Rect {
        let more = |shown: usize| total.filter(|it| *it > shown).map(|it| and_more(it - shown));
        let more_width = |shown| more(shown).map_or(0, |it| Look::More.width(&it) + 2);
        let pitch = |token: &Token| if token.countdown.is_some() { RING_PITCH } else { PITCH };
        let fits = |shown: &usize| {
            first_of(tokens, *shown).into_iter().map(pitch).sum::<i32>() + more_width(*shown) <= free.width
        };
        let shown = (0..=tokens.len()).rfind(fits).unwrap_or(0);
        for token in first_of(tokens, shown) {
            free.width -= pitch(token);
            self.token(token, Rect::around(free.right_port(0) + point(pitch(token) / 2, 0), (TOKEN, TOKEN)));
        }
        if let Some(more) = more(shown).filter(|_| more_width(shown) <= free.width) {
            self.write(Look::More, more, free.right_port(0) - point(2, 0), Align::End);
            free.width -= more_width(shown);
        }
        free
    }

    pub(super) fn token(&mut self, token: &Token, rect: Rect) {
        self.lettering.tokens.push((token.clone(), rect));
        if let Some(priority) = token.priority() {
            self.write(Look::Priority, priority_mark(priority), point(rect.x - 1, rect.y - 6), Align::Start);
        }
    }
}
