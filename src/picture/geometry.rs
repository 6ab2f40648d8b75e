//! Points, boxes, and the room that text takes.

use derive_more::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, Sub, Mul, Neg)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn centred_on_row(x: i32, middle: i32, (width, height): (i32, i32)) -> Self {
        Self { x, y: middle - height / 2, width, height }
    }

    pub fn around(centre: Point, size: (i32, i32)) -> Self {
        Self::centred_on_row(centre.x - size.0 / 2, centre.y, size)
    }

    /// The box that has these as opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
    }

    pub fn union(self, other: Self) -> Self {
        let far = point(self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(point(self.x.min(other.x), self.y.min(other.y)), far)
    }

    /// The box with this much more on every side.
    pub fn grown(self, across: i32, down: i32) -> Self {
        let (width, height) = (self.width + 2 * across, self.height + 2 * down);
        Self { x: self.x - across, y: self.y - down, width, height }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn contains(self, place: Point) -> bool {
        self.overlaps(Self::between(place, place))
    }

    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        point(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// A point on the left side, this far below the middle.
    pub fn left_port(self, offset: i32) -> Point {
        point(self.x, self.centre().y + offset)
    }

    pub fn right_port(self, offset: i32) -> Point {
        point(self.right(), self.centre().y + offset)
    }
}

/// Whether two straight lines cross. Those that only touch do not.
pub fn lines_cross(one: [Point; 2], other: [Point; 2]) -> bool {
    let parts = |[from, to]: [Point; 2], ends: [Point; 2]| {
        let along = to - from;
        let side =
            |Point { x, y }| (i64::from(along.x) * i64::from(y) - i64::from(along.y) * i64::from(x)).signum();
        side(ends[0] - from) * side(ends[1] - from) < 0
    };
    parts(one, other) && parts(other, one)
}

/// The text, with an ellipsis in place of what does not fit in this many columns.
pub fn fitted(text: &str, room: usize) -> String {
    if columns(text) <= room {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += width(*character);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// How wide the text is in a monospaced font, where Chinese takes two columns.
pub fn columns(text: &str) -> usize {
    text.chars().map(width).sum()
}

fn width(character: char) -> usize {
    if character < '\u{2e80}' { 1 } else { 2 }
}

/// A message's number, or as much of its end as a token has room for.
pub fn token_number(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("…{}{}", number / 10 % 10, number % 10) }
}

/// What a token's plate says of its priority.
pub fn priority_mark(priority: u8) -> String {
    if priority < 100 { format!("P{priority}") } else { priority.to_string() }
}

/// The line under the number of a persistent message.
pub fn persistence_mark(token: Rect) -> Rect {
    Rect { x: token.centre().x - 6, y: token.bottom() - 5, width: 12, height: 2 }
}

/// How many more there are, in the room of one token.
pub fn and_more(count: usize) -> String {
    if count < 1000 { format!("+{count}") } else { format!("+{}k", count / 1000) }
}
