//! What is written on each node and link, and exactly where. It is data, so a test can tell that nothing collides.

mod afar;
mod clients;
mod exchange;
mod font;
mod legends;
mod link;
mod messages;
mod queue;

pub use afar::AtMiddle;
pub use clients::progress_bar;
pub use font::Look;
pub use messages::{RING_RADIUS, TimeLeft};

use super::{
    Language, Phrase,
    node_settings::{more_settings, setting},
    picture,
};
use crate::picture::{Differences, Distance, Face, Node, Point, Rect, Token, point};

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub look: Look,
    pub text: String,
    /// The room that it takes, with its plate if it has one.
    pub rect: Rect,
    pub align: Align,
    pub at_middle: AtMiddle,
}

/// The part of its room that a word keeps to, if the font is narrower than was allowed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Align {
    /// The point is level with the middle of the room.
    fn room(self, at: Point, size @ (width, _): (i32, i32)) -> Rect {
        let left = match self {
            Self::Start => at.x,
            Self::Middle => at.x - width / 2,
            Self::End => at.x - width,
        };
        Rect::centred_on_row(left, at.y, size)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lettering {
    pub words: Vec<Word>,
    pub tokens: Vec<(Token, Rect)>,
    /// A consumer does, since its name then takes their room.
    hides_tokens_from_afar: bool,
    /// These lie behind the words, each with its class.
    pub boxes: Vec<(&'static str, Rect)>,
    /// For each place of a stream's readers: its point on the stream's edge, and the top of their name.
    pub pointers: Vec<[Point; 2]>,
    pub time_left: Option<TimeLeft>,
}

impl Word {
    /// The point is level with its middle.
    pub fn new(look: Look, text: String, at: Point, align: Align) -> Self {
        let rect =
            align.room(at, (look.width(&text), look.plate().map_or(look.size(), |(_, height, _)| height)));
        let align = if look.plate().is_some() { Align::Middle } else { align };
        Self { look, text, rect, align, at_middle: AtMiddle::Stays }
    }

    pub fn anchor(&self) -> Point {
        match self.align {
            Align::Start => self.rect.left_port(0),
            Align::Middle => self.rect.centre(),
            Align::End => self.rect.right_port(0),
        }
    }
}

impl Lettering {
    pub fn of_node(node: &Node, language: Language) -> Self {
        let name = if node.name.is_empty() {
            picture::default_name().plain(language)
        } else {
            node.name.to_string()
        };
        let mut writer = Writer { node, name, language, lettering: Self::default() };
        match &node.face {
            Face::Producer(face) => writer.producer(face),
            Face::Exchange(face) => writer.exchange(face),
            Face::Queue(face) => writer.queue(face),
            Face::Consumer(face) => writer.consumer(face),
            Face::Absent { with_owner } => writer.absent(*with_owner),
        }
        writer.settle_at_middle();
        writer.lettering
    }

    /// Lists the room of each word and each message that is seen from this distance, with what it says.
    pub fn rooms(&self, distance: Distance) -> Vec<(String, Rect)> {
        let words = self.words.iter().chain(self.time_left.as_ref().map(|it| &it.widest));
        let words = words.filter_map(|it| it.room_at(distance).map(|room| (it.text.clone(), room)));
        let has_tokens = distance != Distance::Far || !self.hides_tokens_from_afar;
        words
            .chain(
                self.tokens
                    .iter()
                    .filter(|_| has_tokens)
                    .map(|(token, rect)| (token.message.0.to_string(), *rect)),
            )
            .collect()
    }
}

/// Shortens a text that has nothing to be told apart from.
pub fn fitted(look: Look, text: &str, room: i32) -> String {
    Differences::default().shorten(text, &|shown| look.width(shown) <= room)
}

/// Breaks the text if it has to, after a separator if it can. Gives `None` if two lines are not enough.
fn in_lines(look: Look, text: &str, room: i32) -> Option<Vec<&str>> {
    let fits = |line: &str| look.width(line) <= room;
    if fits(text) {
        return Some(vec![text]);
    }
    let breaks = text.char_indices().rev().map(|(at, _)| text.split_at(at));
    let mut fitting = breaks.filter(|(first, second)| fits(second) && fits(first));
    let at_a_separator = fitting.clone().find(|(first, _)| first.ends_with(['.', '-', '_', ' ']));
    at_a_separator.or_else(|| fitting.next()).map(|(first, second)| vec![first, second])
}

struct Writer<'a> {
    node: &'a Node,
    name: String,
    language: Language,
    lettering: Lettering,
}

impl Writer<'_> {
    fn plain(&self, phrase: Phrase) -> String {
        phrase.plain(self.language)
    }

    /// Gives the room that the word takes.
    fn write(&mut self, look: Look, text: String, at: Point, align: Align) -> Rect {
        let word = Word::new(look, text, at, align);
        let rect = word.rect;
        self.lettering.words.push(word);
        rect
    }

    /// Writes on the middle line of the node, this far below its centre.
    fn centred(&mut self, look: Look, text: &str, down: i32, room: i32) {
        self.write(look, fitted(look, text, room), self.node.rect.centre() + point(0, down), Align::Middle);
    }

    fn name_within(&self, distance: Distance, room: i32) -> String {
        self.node.differences.shorten(&self.name, &|shown| Look::Name(distance).width(shown) <= room)
    }

    fn name_in_lines(&self, distance: Distance, room: i32) -> Vec<String> {
        let look = Look::Name(distance);
        let fits = |shown: &str| look.width(shown) <= 2 * room && in_lines(look, shown, room).is_some();
        let shown = self.node.differences.shorten(&self.name, &fits);
        in_lines(look, &shown, room).into_iter().flatten().map(String::from).collect()
    }

    fn settings(&self) -> Vec<String> {
        self.node.settings.shown.iter().map(|it| self.plain(setting(it))).collect()
    }

    fn caveat(&self) -> Option<String> {
        let node = self.node;
        let caveat = node.face.is_blocked().then(picture::blocked).or(node.caveat.map(picture::caveat));
        node.is_later.then(picture::added_later).or(caveat).map(|it| self.plain(it))
    }

    /// A queue has its caveat among its settings instead.
    fn caveat_on_top(&mut self) {
        if let Some(caveat) = self.caveat() {
            self.write(
                Look::Caveat,
                caveat,
                point(self.node.rect.centre().x, self.node.rect.y - 3),
                Align::Middle,
            );
        }
    }

    /// A name that the broker made up is gone with its queue.
    fn absent(&mut self, with_owner: bool) {
        let (room, note) = (self.node.rect.width - 8, self.plain(picture::absent(with_owner)));
        if with_owner {
            self.centred(Look::Note, &note, 0, room);
        } else {
            for distance in Distance::ALL {
                let down = if distance == Distance::Far { 0 } else { -8 };
                self.centred(Look::Name(distance), &self.name_within(distance, room), down, room);
            }
            self.centred(Look::Note, &note, 9, room);
        }
        self.caveat_on_top();
    }

    /// Joins as many of the settings as fit, and counts the rest or, with no room for that, trails off.
    fn one_line(&self, settings: &[String], room: i32) -> String {
        for shown in (1..=settings.len().min(4)).rev() {
            let line = settings[..shown].join(" · ");
            let forms = match settings.len() - shown {
                0 => vec![line],
                rest => vec![format!("{line} · {}", self.plain(more_settings(rest))), line + " …"],
            };
            if let Some(line) = forms.into_iter().find(|line| Look::Note.width(line) <= room) {
                return line;
            }
        }
        fitted(Look::Note, &settings.join(" · "), room)
    }
}
