//! The room that a message takes, and where it stands still, clear of the others and with its tag in the open.

use super::{
    Glyph, Picture, Sprite,
    obstacles::{Obstacles, plate, shifted},
    way::Way,
};
use crate::picture::{Point, Rect, columns, fitted, point, priority_mark};

/// A message goes up to so many steps of so many units along its path to find room, before it leaves the path.
const MOST_STEPS: i32 = 20;
const STEP: f64 = 6.0;
/// More messages than this could not all keep clear of each other.
const MOST_KEPT_APART: usize = 40;
/// A value in a tag has no more columns, which a UUID or a name that the broker made up would exceed.
const TAG_ROOM: usize = 23;

#[derive(Clone, Copy, Debug, Default)]
pub struct RestingPlace {
    pub middle: Point,
    /// There is no room for the sprite's tag, which is left out for as long as it rests.
    pub hides_tag: bool,
}

impl Picture {
    /// Gives the place of each sprite, for when the clock stands at this time. With no `time`, the messages of a link
    /// are spread out along it.
    pub fn resting_places(&self, time: Option<f64>) -> Vec<RestingPlace> {
        let mut obstacles = self.obstacles.clone();
        // The marked message is the last, and chooses first.
        let rest = |(turn, sprite): (usize, &Sprite)| {
            if turn >= MOST_KEPT_APART {
                obstacles = self.obstacles.clone();
            }
            sprite.rest(time.map_or(sprite.still_at, |time| sprite.progress(time)), &mut obstacles)
        };
        let mut places: Vec<_> = self.sprites.iter().rev().enumerate().map(rest).collect();
        places.reverse();
        places
    }

    /// No message passes beneath a label or a node, and no count of a stream stands there.
    pub(super) fn keep_sprites_clear(&mut self) {
        for index in 0..self.sprites.len() {
            let sprite = &self.sprites[index];
            // Those that travel together share a way, and so stay side by side.
            let mut outline: Option<Rect> = None;
            for other in self.sprites.iter().filter(|it| it.travels_with(sprite)) {
                let room = other.outline().map(|it| shifted(it, point(0, other.below_its_way())));
                outline = room.map(|it| it.union(outline.unwrap_or(it))).or(outline);
            }
            let sprite = &mut self.sprites[index];
            if let Glyph::Stream { count_at, .. } = &mut sprite.glyph {
                *count_at = self.obstacles.take_room_near(Rect::around(*count_at, (44, 14))).centre();
            } else if let Some(outline) = outline {
                sprite.way = Way::along(&sprite.path, outline, &self.obstacles);
            }
        }
    }
}

impl Sprite {
    /// The room that a token takes around its middle, with its priority and the count of those that travel with it.
    pub fn outline(&self) -> Option<Rect> {
        let token = match self.glyph {
            Glyph::Message { .. } => Rect::around(Point::default(), (26, 26)),
            Glyph::Word(_, word) => Rect::around(Point::default(), (17 + 7 * word.len() as i32, 20)),
            Glyph::Progress(_) | Glyph::Stream { .. } => return None,
        };
        let token = if self.more > 0 { Rect { height: 46, ..token } } else { token };
        Some(self.priority().map_or(token, |(_, plate)| plate.union(token)))
    }

    /// Its priority, and the plate for it. That is above it, unless a tag or another message is.
    pub fn priority(&self) -> Option<(String, Rect)> {
        let Glyph::Message { priority: Some(priority), .. } = self.glyph else { return None };
        let width = if priority < 10 { 21 } else { 28 };
        let (x, y) = if self.rank.0 == 0 && self.tag().is_none() { (-14, -25) } else { (-13 - width, -13) };
        Some((priority_mark(priority), Rect { x, y, width, height: 12 }))
    }

    /// The lines of its tag, and the room that they take around its middle. The tag goes above the first of the
    /// messages that travel together, and below the last.
    pub fn tag(&self) -> Option<(Vec<String>, Rect)> {
        let Glyph::Message { correlation_id, reply_to, .. } = &self.glyph else { return None };
        let fields = [("id", correlation_id), ("↩", reply_to)];
        let lines: Vec<_> = fields
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} {}", fitted(value.as_ref()?, TAG_ROOM))))
            .collect();
        let (rank, abreast) = self.rank;
        let width = plate(lines.iter().map(|line| columns(line)).max()?) - 14;
        let height = 15 * lines.len() as i32 + 4;
        let room = Rect { x: -width / 2, y: if rank == 0 { -16 - height } else { 16 }, width, height };
        (rank == 0 || rank + 1 == abreast).then_some((lines, room))
    }

    fn part_of(&self, steps: i32) -> f64 {
        f64::from(steps) * STEP / self.path.length().max(1.0)
    }

    fn point_along(&self, part: f64) -> Point {
        let (x, y) = self.place_along(part);
        point(x.round() as i32, y.round() as i32)
    }

    /// Takes the nearest place that is clear for it and its tag, on its path if it can.
    fn rest(&self, part: f64, obstacles: &mut Obstacles) -> RestingPlace {
        let Some(token) = self.outline() else { return RestingPlace::default() };
        let find = |outline: Rect| {
            let parts =
                (0..MOST_STEPS).flat_map(|steps| [part + self.part_of(steps), part - self.part_of(steps)]);
            let places = parts.filter(|part| (0.0..=1.0).contains(part)).map(|part| self.point_along(part));
            let on_the_path =
                places.map(|place| shifted(outline, place)).find(|room| obstacles.is_clear(*room));
            let room =
                on_the_path.or_else(|| obstacles.room_near(shifted(outline, self.point_along(part))))?;
            Some((room, point(room.x - outline.x, room.y - outline.y)))
        };
        let with_tag = self.tag().map(|(_, tag)| find(tag.union(token)));
        let found = with_tag.flatten().or_else(|| find(token));
        found.inspect(|(room, _)| obstacles.add(*room));
        let middle = found.map_or_else(|| self.point_along(part), |(_, middle)| middle);
        RestingPlace { middle, hides_tag: with_tag == Some(None) }
    }
}
