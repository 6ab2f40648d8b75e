//! The curves that links follow.

use std::fmt::Write;

use super::{Point, Rect, point};

/// A place that a curve passes, and its direction there as a unit step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knot {
    pub at: Point,
    pub heading: Point,
}

pub const RIGHT: Point = point(1, 0);
pub const LEFT: Point = point(-1, 0);

impl Point {
    pub fn heading(self, heading: Point) -> Knot {
        Knot { at: self, heading }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Knot>);

/// The four points of a cubic Bézier curve.
pub struct Bezier([Point; 4]);

impl Bezier {
    pub fn new([from, to]: &[Knot; 2]) -> Self {
        let gap = to.at - from.at;
        let along = |heading: Point| gap.x * heading.x + gap.y * heading.y;
        let turns_back = from.heading == -to.heading;
        let handle = |heading: Point| {
            let bulge = (gap.x.abs() + gap.y.abs()).min(90) * 2 / 3;
            heading * if turns_back || along(heading) < 0 { bulge } else { along(heading) / 2 }
        };
        Self([from.at, from.at + handle(from.heading), to.at - handle(to.heading), to.at])
    }

    pub fn at(&self, t: f64) -> (f64, f64) {
        let rest = 1.0 - t;
        let weights = [rest * rest * rest, 3.0 * rest * rest * t, 3.0 * rest * t * t, t * t * t];
        let weighed = self.0.iter().zip(weights);
        weighed.fold((0.0, 0.0), |(x, y), (it, share)| {
            (x + f64::from(it.x) * share, y + f64::from(it.y) * share)
        })
    }

    fn length(&self) -> f64 {
        let Point { x, y } = self.0[3] - self.0[0];
        (f64::from(x).powi(2) + f64::from(y).powi(2)).sqrt()
    }
}

impl Path {
    /// The path goes through the points, and is level at each of them.
    pub fn level(points: &[Point]) -> Self {
        let heading =
            if points.first().map(|it| it.x) <= points.last().map(|it| it.x) { RIGHT } else { LEFT };
        Self(points.iter().map(|it| it.heading(heading)).collect())
    }

    /// The path goes straight from each point to the next, which is level with it or plumb. The `radius` of
    /// its corners may depend on the length of the line.
    pub fn square(points: &[Point], radius: fn(i32) -> i32) -> Self {
        let lines: Vec<_> = points.array_windows().filter(|[from, to]| from != to).collect();
        let mut knots = Vec::new();
        for (index, [from, to]) in lines.iter().enumerate() {
            let gap = *to - *from;
            let heading = point(gap.x.signum(), gap.y.signum());
            let inset =
                |is_a_corner: bool| heading * if is_a_corner { radius((gap.x + gap.y).abs()) } else { 0 };
            knots.push((*from + inset(index > 0)).heading(heading));
            knots.push((*to - inset(index + 1 < lines.len())).heading(heading));
        }
        Self(knots)
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().map(|it| it.at.heading(-it.heading)).collect())
    }

    /// Gives this path followed by the other.
    pub fn joined(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self
    }

    /// The box around its knots.
    pub fn extent(&self) -> Rect {
        self.0.iter().map(|knot| Rect::between(knot.at, knot.at)).reduce(Rect::union).unwrap_or_default()
    }

    fn pieces(&self) -> impl Iterator<Item = Bezier> {
        self.0.array_windows().map(Bezier::new)
    }

    /// Gives the `d` of an SVG path.
    pub fn svg_data(&self) -> String {
        let mut outline =
            self.0.first().map(|start| format!("M{} {}", start.at.x, start.at.y)).unwrap_or_default();
        for Bezier([_, a, b, c]) in self.pieces() {
            let _ = write!(outline, "C{} {} {} {} {} {}", a.x, a.y, b.x, b.y, c.x, c.y);
        }
        outline
    }

    /// Gives the `d` of a triangle at its end.
    pub fn arrowhead(&self) -> Option<String> {
        let Knot { at, heading: Point { x, y } } = self.0.last()?;
        Some(format!("M{} {}l{} {}l{} {}z", at.x, at.y, -8 * x - 4 * y, -8 * y - 4 * x, 8 * y, 8 * x))
    }

    pub fn length(&self) -> f64 {
        self.pieces().map(|piece| piece.length()).sum()
    }

    /// The place that is `fraction` of the way along, keeping the margins away from its ends.
    pub fn place(&self, fraction: f64, (start, end): (f64, f64)) -> (f64, f64) {
        let total = self.length();
        let start = start.min(total / 2.2);
        let mut left = start + fraction.clamp(0.0, 1.0) * (total - start - end).max(0.0);
        for piece in self.pieces() {
            if left < piece.length() {
                return piece.at(left / piece.length());
            }
            left -= piece.length();
        }
        self.0.last().map_or((0.0, 0.0), |end| (end.at.x.into(), end.at.y.into()))
    }
}
