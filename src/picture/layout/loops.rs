//! Links that do not lead to the right. Each leaves its source on the right, runs back along the lane that has
//! least in its way, and enters its target from above, from below or from the front.

use super::{
    LinkRoute,
    boxes::{port, with_notices},
    label_box,
};
use crate::{
    amqp::Name,
    picture::{Edge, Graph, Kind, Path, Point, Rect, lines_cross, point},
};

const LANE_PITCH: i32 = 6;
const LANES_EACH_WAY: i32 = 100;
/// The gap from a node to the first upright line beside it, and from one such line to the next.
const TRACK: (i32, i32) = (14, 9);
const TRACKS: i32 = 6;
const LABEL_STEP: i32 = 10;

/// What a way costs, beside its length.
mod cost {
    pub const COVERED_LABEL: i32 = 5000;
    pub const OBSTACLE: i32 = 3000;
    pub const SHARED_LANE: i32 = 1500;
    pub const OUTSIDE_THE_BROKER: i32 = 500;
    pub const LINE_UNDER_LABEL: i32 = 300;
    pub const CROSSING: i32 = 200;
    pub const BEHIND_A_KEY: i32 = 120;
    pub const FROM_THE_FRONT: i32 = 200;
}

pub(super) struct Loops<'a> {
    graph: &'a Graph,
    rects: &'a [Rect],
    vhosts: &'a [(Name, Rect)],
    /// The nodes first, in the graph's order, and then labels and captions.
    obstacles: Vec<Rect>,
    /// Each node with what comes and goes around it. A line may pass there, but no label.
    notices: Vec<Rect>,
    /// The links so far, as straight pieces.
    lines: Vec<[Point; 2]>,
}

impl<'a> Loops<'a> {
    pub fn new<'b>(
        graph: &'a Graph,
        rects: &'a [Rect],
        vhosts: &'a [(Name, Rect)],
        obstacles: Vec<Rect>,
        paths: impl Iterator<Item = &'b Path>,
    ) -> Self {
        let notices = graph.nodes.iter().zip(rects).map(|(node, rect)| with_notices(node, *rect)).collect();
        let lines =
            paths.flat_map(|path| path.0.array_windows().map(|[from, to]| [from.at, to.at])).collect();
        Self { graph, rects, vhosts, obstacles, notices, lines }
    }

    pub fn route(&mut self, edge: &Edge) -> LinkRoute {
        let (from, to) = (self.rects[edge.from].centre().y, self.rects[edge.to].centre().y);
        let mut best = (i32::MAX, Vec::new(), Point::default());
        for step in 0..2 * LANES_EACH_WAY {
            let lane = from + LANE_PITCH * if step % 2 == 0 { step / 2 } else { -step / 2 - 1 };
            let length = (lane - from).abs() + (lane - to).abs();
            for from_the_front in [false, true] {
                let cost = length + cost::FROM_THE_FRONT * i32::from(from_the_front);
                if cost < best.0
                    && let Some(corners) = self.corners(edge, lane, from_the_front)
                    && let cost = cost + self.cost_of_line(edge, &corners)
                    && cost < best.0
                    && let (of_label, label) = self.place_for_label(edge, [corners[2], corners[3]])
                    && cost + of_label < best.0
                {
                    best = (cost + of_label, corners, label);
                }
            }
        }
        let (_, corners, label) = best;
        self.lines.extend(corners.array_windows());
        self.obstacles.extend(edge.has_label().then(|| label_box(edge, label)));
        LinkRoute { path: Path::square(&corners, |length| (length / 2).min(10)), label }
    }

    /// The third and the fourth are the ends of the lane. A queue has words above and below it, so it is entered
    /// only from the front.
    fn corners(&self, edge: &Edge, lane: i32, from_the_front: bool) -> Option<Vec<Point>> {
        let [(source, from), (target, to)] =
            [edge.from, edge.to].map(|it| (self.graph.nodes[it].kind, self.rects[it]));
        let towards = |rect: Rect| if lane < rect.centre().y { -1 } else { 1 };
        let start = port(source, from, 1, 12 * towards(from));
        let out = self.free_track(from.right(), 1, [start.y, lane]);
        let mut corners = vec![start, point(out, start.y), point(out, lane)];
        if from_the_front {
            let end = port(target, to, -1, 16 * towards(to));
            let front = self.free_track(to.x, -1, [end.y, lane]);
            corners.extend([point(front, lane), point(front, end.y), end]);
        } else if target != Kind::Queue && (lane - to.centre().y).abs() >= to.height / 2 + 18 {
            // Tops and bottoms differ, so that the lines to two nodes of one column do not run as one.
            let end = to.centre() + point(12, to.height / 2) * towards(to);
            corners.extend([point(end.x, lane), end]);
        } else {
            return None;
        }
        Some(corners)
    }

    /// The nearest place to the left (-1) or right (1) of this edge where no line runs between these rows.
    fn free_track(&self, edge: i32, side: i32, [one, other]: [i32; 2]) -> i32 {
        let tracks = (0..TRACKS).map(|track| edge + side * (TRACK.0 + TRACK.1 * track));
        let is_free = |x: &i32| {
            let room = Rect::between(point(*x, one), point(*x, other)).grown(4, 4);
            !self.lines.iter().any(|[from, to]| from.x == to.x && Rect::between(*from, *to).overlaps(room))
        };
        tracks.clone().find(is_free).unwrap_or(edge + side * TRACK.0)
    }

    fn cost_of_line(&self, edge: &Edge, corners: &[Point]) -> i32 {
        let mut total = 0;
        for (index, &[from, to]) in corners.array_windows().enumerate() {
            let room = Rect::between(from, to).grown(8, 8);
            let is_own = |node: usize| {
                (index, node) == (0, edge.from) || (index + 2, node) == (corners.len(), edge.to)
            };
            let in_the_way =
                self.obstacles.iter().enumerate().filter(|(at, it)| it.overlaps(room) && !is_own(*at));
            total += cost::OBSTACLE * in_the_way.count() as i32;
            total += cost::CROSSING
                * self.lines.iter().filter(|line| lines_cross(**line, [from, to])).count() as i32;
        }
        let lane = Rect::between(corners[2], corners[3]).grown(0, 9);
        let is_shared =
            self.lines.iter().any(|[from, to]| from.y == to.y && Rect::between(*from, *to).overlaps(lane));
        let frame = self.vhosts.iter().find(|(name, _)| *name == self.graph.nodes[edge.to].vhost);
        let is_outside = frame.is_some_and(|(_, frame)| lane.y < frame.y || lane.bottom() > frame.bottom());
        let is_behind_a_key = (self.notices[edge.to].y..self.rects[edge.to].y).contains(&corners[3].y);
        total
            + cost::SHARED_LANE * i32::from(is_shared)
            + cost::OUTSIDE_THE_BROKER * i32::from(is_outside)
            + cost::BEHIND_A_KEY * i32::from(is_behind_a_key)
    }

    /// The best place on the lane, with what it costs.
    fn place_for_label(&self, edge: &Edge, [start, end]: [Point; 2]) -> (i32, Point) {
        let middle = point((start.x + end.x) / 2, start.y);
        if !edge.has_label() {
            return (0, middle);
        }
        let steps = ((start.x - end.x).abs() - edge.label_width - 20).clamp(0, 1200) / 2 / LABEL_STEP;
        let priced = |step: i32| {
            let place = middle + point(step * LABEL_STEP, 0);
            let room = label_box(edge, place).grown(2, 3);
            let covered = self.obstacles.iter().chain(&self.notices).filter(|it| it.overlaps(room)).count();
            let diagonals = [-1, 1]
                .map(|slope| [-1, 1].map(|end| place + point(room.width / 2, slope * room.height / 2) * end));
            let hidden =
                self.lines.iter().filter(|line| diagonals.iter().any(|it| lines_cross(*it, **line))).count();
            (
                cost::COVERED_LABEL * covered as i32 + cost::LINE_UNDER_LABEL * hidden as i32 + step.abs(),
                place,
            )
        };
        (-steps..=steps).map(priced).min_by_key(|(cost, _)| *cost).unwrap_or((0, middle))
    }
}
