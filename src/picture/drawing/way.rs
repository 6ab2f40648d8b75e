//! The way that a message takes along its link, which keeps it in the open at every moment.
//!
//! It swerves above or below a label. Where there is no room for that, as at an exchange or in the middle of a list of
//! labels, it goes in at one side and is out at the other at once.

use super::obstacles::{Obstacles, shifted};
use crate::picture::{Path, Point, Rect, point};

/// How far a message keeps from the nodes at the start and the end of its link. The start leaves room
/// for a tag, and for the links out of one exchange to part.
const CLEARANCE: (f64, f64) = (46.0, 18.0);
/// The gap between the places of a way, unless it would take more than so many of them.
const GAP: f64 = 8.0;
const MOST_PLACES: f64 = 250.0;
/// A swerve rises and falls by this much from one place to the next.
const SLOPE: i32 = 7;
/// The edge of a message goes no further than this from its line, or it would seem to take another link.
const WIDEST_SWERVE: i32 = 16;
/// A curve and its swerves stay this near to the box around its knots.
const BULGE: i32 = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Way {
    /// Each place comes with whether the message may glide there from the one before.
    places: Vec<(Point, bool)>,
}

impl Way {
    /// The `outline` is the room that the message takes around its place.
    pub fn along(path: &Path, outline: Rect, obstacles: &Obstacles) -> Self {
        let count = (path.length() / GAP).clamp(1.0, MOST_PLACES) as usize;
        let mut line = Vec::new();
        for index in 0..=count {
            let (x, y) = path.place(index as f64 / count as f64, CLEARANCE);
            line.push(point(x.round() as i32, y.round() as i32));
        }
        let nearby = obstacles.around(path.extent().grown(outline.width + BULGE, outline.height + BULGE));
        let is_clear = |place: Point| !nearby.cover(shifted(outline, place));

        let mut places = Vec::<(Point, bool)>::new();
        for (on_line, down) in line.iter().zip(swerves(&line, outline, &is_clear)) {
            let Some(place) = [*on_line + point(0, down), *on_line].into_iter().find(|it| is_clear(*it))
            else {
                continue;
            };
            let swept = |before: Point| shifted(outline, before).union(shifted(outline, place));
            places.push((place, places.last().is_some_and(|(before, _)| !nearby.cover(swept(*before)))));
        }
        if places.is_empty() {
            let wanted = shifted(outline, line[count / 2]);
            let room = obstacles.room_near(wanted).unwrap_or(wanted);
            places.push((point(room.x - outline.x, room.y - outline.y), false));
        }
        Self { places }
    }

    /// Gives the place that is this `part` of the way along.
    pub fn place(&self, part: f64) -> (f64, f64) {
        let Some(last) = self.places.len().checked_sub(1) else { return (0.0, 0.0) };
        let index = part.clamp(0.0, 1.0) * last as f64;
        let (from, (to, glides)) = (self.places[index as usize].0, self.places[last.min(index as usize + 1)]);
        let share = if glides { index.fract() } else { index.fract().round() };
        let between = |from: i32, to: i32| f64::from(from) + f64::from(to - from) * share;
        (between(from.x, to.x), between(from.y, to.y))
    }
}

/// Tells how far below each place of the line the message goes.
fn swerves(line: &[Point], outline: Rect, is_clear: &dyn Fn(Point) -> bool) -> Vec<i32> {
    let mut swerves = vec![0_i32; line.len()];
    let is_level = |index: usize| {
        let along = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
        along.x.abs() >= along.y.abs()
    };
    let mut start = 0;
    while start < line.len() {
        let end = (start..line.len()).find(|it| !is_level(*it) || is_clear(line[*it])).unwrap_or(line.len());
        // The least swerve that clears the most of this stretch is taken, if that is over half of it.
        let mut best = ((end - start) / 2, 0);
        for step in (1..=WIDEST_SWERVE / 4).filter(|_| start < end) {
            for down in [-outline.bottom() - 4 * step, 4 * step - outline.y] {
                let cleared = line[start..end].iter().filter(|it| is_clear(**it + point(0, down))).count();
                best = if cleared > best.0 { (cleared, down) } else { best };
            }
        }
        let down = best.1;
        for (index, swerve) in swerves.iter_mut().enumerate().filter(|_| down != 0) {
            let height =
                down.abs() - SLOPE * start.saturating_sub(index).max((index + 1).saturating_sub(end)) as i32;
            if height > swerve.abs() {
                *swerve = height * down.signum();
            }
        }
        start = end + 1;
    }
    swerves
}
