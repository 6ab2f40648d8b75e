//! The room that nodes and labels take, which a loss or a message has to keep clear of.

use super::{BodyPlace, ConsumerFace, Face, Label, Link, Node, Picture, neighbours::CAPTION};
use crate::picture::{Kind, Point, Rect, columns, footprint, point};

/// A search goes outwards in so many steps of so many units.
const RINGS: i32 = 16;
const PITCH: i32 = 8;
/// What falls may stick out of the picture by this much.
const MARGIN: i32 = 12;

/// The sizes allow for either language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacles {
    bounds: Rect,
    rects: Vec<Rect>,
}

impl Obstacles {
    pub(super) fn of(picture: &Picture) -> Self {
        let mut rects = Vec::new();
        for node in &picture.nodes {
            rects.push(if let Face::Queue(_) = node.face {
                footprint(Kind::Queue, node.rect)
            } else {
                node.rect
            });
            rects.extend(tags(node).into_iter().flatten());
        }
        for link in &picture.links {
            rects.extend(label(link));
            rects.extend(link.caption.map(|at| Rect::around(at, CAPTION)));
        }
        let caption = |frame: Rect| Rect {
            x: frame.x + 16,
            y: frame.y + 13,
            width: (frame.width - 32).min(240),
            height: 16,
        };
        rects.extend(picture.vhosts.iter().map(|(_, frame)| caption(*frame)));
        Self { bounds: picture.bounds.grown(MARGIN, MARGIN), rects }
    }

    pub(super) fn is_clear(&self, room: Rect) -> bool {
        self.bounds.encloses(room) && !self.cover(room)
    }

    pub(super) fn cover(&self, room: Rect) -> bool {
        self.rects.iter().any(|it| it.overlaps(room))
    }

    pub(super) fn add(&mut self, room: Rect) {
        self.rects.push(room);
    }

    /// Takes the nearest clear room of this size or, with none nearby, the one that is wanted.
    pub(super) fn take_room_near(&mut self, wanted: Rect) -> Rect {
        let room = self.room_near(wanted).unwrap_or(wanted);
        self.add(room);
        room
    }

    /// Gives only those that lie in the area, which are quicker to ask.
    pub(super) fn around(&self, area: Rect) -> Self {
        Self { rects: self.rects.iter().copied().filter(|it| it.overlaps(area)).collect(), ..*self }
    }

    pub(super) fn room_near(&self, wanted: Rect) -> Option<Rect> {
        let nearby = self.around(wanted.grown(RINGS * PITCH, RINGS * PITCH));
        let ring = |radius: i32| {
            (0..=radius).flat_map(move |aside| {
                let down = radius - aside;
                [(aside, down), (-aside, down), (aside, -down), (-aside, -down)]
            })
        };
        let mut rooms = (0..=RINGS).flat_map(ring).map(|(x, y)| shifted(wanted, point(x, y) * PITCH));
        rooms.find(|room| nearby.is_clear(*room))
    }
}

pub(super) fn shifted(rect: Rect, by: Point) -> Rect {
    Rect { x: rect.x + by.x, y: rect.y + by.y, ..rect }
}

/// What comes and goes around a node.
fn tags(node: &Node) -> [Option<Rect>; 3] {
    let (frame, middle) = (node.rect, node.rect.centre().x);
    let has_caveat = node.caveat.is_some() || node.face.is_blocked();
    let caveat = has_caveat.then(|| Rect::around(point(middle, frame.y - 3), (frame.width, 18)));
    match &node.face {
        Face::Exchange(face) => {
            let key = face.key.as_ref().map(|(key, _)| (plate(columns(key).clamp(9, 23)), 24));
            let tray =
                (face.delayed > 0).then(|| Rect::around(point(middle, frame.bottom() + 10), (172, 40)));
            [caveat, key.map(|size| Rect::around(point(middle, frame.y - 23), size)), tray]
        }
        Face::Consumer(ConsumerFace { body: Some(BodyPlace::Tag(at)), .. }) => {
            [caveat, Some(Rect::around(*at, (frame.width, 22))), None]
        }
        _ => [caveat, None, None],
    }
}

fn label(link: &Link) -> Option<Rect> {
    let (label, at) = link.label.as_ref()?;
    let words = match label {
        Label::Key(key) if !key.is_empty() => columns(key).min(20),
        Label::Key(_) | Label::DeadLetters(None) | Label::Share(_) | Label::Unroutable => 12,
        _ => 20,
    };
    Some(Rect::around(*at, (plate(words + if link.matched.is_some() { 2 } else { 0 }), 24)))
}

/// The width of a plate for so many columns of monospaced text.
pub(super) fn plate(columns: usize) -> i32 {
    columns as i32 * 73 / 10 + 20
}
