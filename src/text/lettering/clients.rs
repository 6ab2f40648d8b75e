//! Producers and consumers.

use super::{Align, Look, Writer, fitted, messages::first_of};
use crate::{
    picture::{BodyPlace, ConsumerFace, Distance, ProducerFace, Rect, and_more, point},
    text::{body, picture},
};

const NAME: Look = Look::Name(Distance::Near);
const PADDING: i32 = 10;
const JOB: i32 = 22;
/// So many of the jobs that wait are drawn.
const WAITING_SHOWN: usize = 2;

/// Where a consumer's job shows how far it has got.
pub fn progress_bar(consumer: Rect) -> Rect {
    Rect { x: consumer.x + PADDING + JOB + 6, y: consumer.bottom() - 19, width: 44, height: 6 }
}

impl Writer<'_> {
    pub(super) fn producer(&mut self, face: &ProducerFace) {
        let (width, settings) = (self.node.rect.width, self.settings());
        // The ends are round, so the lines near the top and the bottom have less room.
        let ([role, name, status], status_room) =
            if settings.is_empty() { ([-18, -1, 16], width - 14) } else { ([-24, -8, 23], width - 30) };
        self.centred(Look::Role, &self.plain(picture::client_role(self.node)), role, width);
        self.centred(NAME, &self.name_within(Distance::Near, width - 14), name, width);
        if !settings.is_empty() {
            self.centred(Look::Note, &self.one_line(&settings, width - 10), 9, width);
        }
        let forms = picture::producer_status(face, self.node.program).into_iter().map(|it| self.plain(it));
        let fitting =
            forms.reduce(|long, short| if Look::Count.width(&long) <= status_room { long } else { short });
        self.centred(Look::Count, &fitting.unwrap_or_default(), status, status_room);
        self.caveat_on_top();
        self.names_from_afar(name, width - 10);
    }

    pub(super) fn consumer(&mut self, face: &ConsumerFace) {
        let frame = self.node.rect;
        let (left, room) = (frame.x + PADDING, frame.width - 2 * PADDING);
        let (role, name) =
            (self.plain(picture::client_role(self.node)), self.name_within(Distance::Near, room));
        // A long name has a line to itself.
        let is_beside = NAME.width(&name) + Look::Role.width(&role) + 2 <= room;
        let [role_row, name_row, settings_row] =
            if is_beside { [17, 16, 35] } else { [10, 25, 41] }.map(|it| frame.y + it);
        self.write(Look::Role, role, point(left + room, role_row), Align::End);
        self.write(NAME, name, point(left, name_row), Align::Start);

        let body =
            face.tokens.first().and_then(|it| Some(&it.content.as_ref()?.body)).filter(|it| !it.is_empty());
        let quoted = |look: Look, body: &[u8], room| {
            let line = body::Line::of(body);
            let words = |shown: &str| self.plain(line.phrase(shown));
            let shown = fitted(look, &line.shown, room - look.width(&words("")) + look.width(""));
            fitted(look, &words(&shown), room)
        };
        let (mut line, mut tag) = (self.one_line(&self.settings(), room + 4), None);
        match face.body.zip(body) {
            Some((BodyPlace::Tag(at), body)) => tag = Some((quoted(Look::Tag, body, frame.width), at)),
            Some((BodyPlace::Inside, body)) => line = quoted(Look::Note, body, room),
            None => {}
        }
        self.write(Look::Note, line, point(left, settings_row), Align::Start);
        if let Some((tag, at)) = tag {
            self.write(Look::Tag, tag, at, Align::Middle);
        }
        self.jobs(face);
        self.lettering.hides_tokens_from_afar = true;
        self.caveat_on_top();
        // Two lines take the room of the role and the settings, and leave that of the jobs.
        let lines = self.name_in_lines(Distance::Middle, room + 4);
        let top = if lines.len() == 1 { name_row } else { frame.y + 16 };
        self.write_name(Distance::Middle, lines, point(left, top) - frame.centre(), Align::Start);
        self.far_name(frame.width - 10);
    }

    /// The last row has the job and those that wait or, with none, why it has none. What it has received ends the row.
    fn jobs(&mut self, face: &ConsumerFace) {
        let (frame, bar) = (self.node.rect, progress_bar(self.node.rect));
        let (start, end) =
            (point(frame.x + PADDING, bar.centre().y), point(frame.right() - PADDING, bar.centre().y));
        let used = match face.tokens.first() {
            None => self
                .write(
                    Look::Count,
                    self.plain(picture::consumer_status(face, self.node.program)),
                    start,
                    Align::Start,
                )
                .right(),
            Some(_) => {
                match if face.asking { Some("?") } else { face.paused.then_some("‖") } {
                    Some(halt) => _ = self.write(Look::Count, halt.into(), bar.centre(), Align::Middle),
                    None => self.lettering.boxes.push(("track", bar)),
                }
                bar.right()
            }
        };
        let more = |shown: usize| (face.held > shown + 1).then(|| and_more(face.held - shown - 1));
        let waiting_at = |index: usize| used + 4 + index as i32 * (JOB + 2);
        let fits = |shown: &usize| {
            more(*shown).is_none_or(|it| waiting_at(*shown) + Look::Count.width(&it) <= end.x + 4)
        };
        let shown = (0..=WAITING_SHOWN).rfind(fits).unwrap_or(0);
        for (job, left) in first_of(&face.tokens, 1 + shown)
            .into_iter()
            .zip([start.x].into_iter().chain((0..shown).map(waiting_at)))
        {
            self.lettering.tokens.push((job.clone(), Rect::centred_on_row(left, start.y, (JOB, JOB))));
        }
        let received = self.plain(picture::received(face.received));
        if let Some(more) = more(shown) {
            self.write(Look::Count, more, point(waiting_at(shown), end.y), Align::Start);
        } else if face.held <= 1 && used + 4 + Look::Count.width(&received) <= end.x {
            self.write(Look::Count, received, end, Align::End);
        }
    }
}
