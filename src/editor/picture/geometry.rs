//! Points, boxes, and the curves that links follow.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub fn point(x: i32, y: i32) -> Point {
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

/// A curve through its points, level at each of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Point>);

impl Path {
    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    /// For the `d` of an SVG path.
    pub fn outline(&self) -> String {
        let mut outline = self.0.first().map(|start| format!("M{} {}", start.x, start.y)).unwrap_or_default();
        for [from, to] in self.0.array_windows() {
            let middle = from.x.midpoint(to.x);
            let _ = write!(outline, "C{middle} {} {middle} {} {} {}", from.y, to.y, to.x, to.y);
        }
        outline
    }

    /// The place that is `fraction` of the way along, keeping the margins away from its ends.
    pub fn place(&self, fraction: f64, (start, end): (f64, f64)) -> (f64, f64) {
        let length = |[from, to]: &[Point; 2]| f64::from(to.x - from.x).hypot(f64::from(to.y - from.y));
        let total: f64 = self.0.array_windows().map(length).sum();
        let start = start.min(total / 2.2);
        let mut left = start + fraction.clamp(0.0, 1.0) * (total - start - end).max(0.0);
        for piece @ [from, to] in self.0.array_windows() {
            if left < length(piece) {
                let t = left / length(piece);
                let (across, down) = (t * (1.5 - 1.5 * t + t * t), t * t * (3.0 - 2.0 * t));
                let between = |from: i32, to: i32, share: f64| f64::from(from) + f64::from(to - from) * share;
                return (between(from.x, to.x, across), between(from.y, to.y, down));
            }
            left -= length(piece);
        }
        self.0.last().map_or((0.0, 0.0), |end| (end.x.into(), end.y.into()))
    }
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
