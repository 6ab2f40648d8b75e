//! The part of a large picture that is drawn: what is in view or near it, and from afar only a sketch.

use std::{fmt::Write, rc::Rc};

use super::{Layout, footprint};
use crate::{
    amqp::Name,
    picture::{Graph, Kind, Path, Point, Rect, columns, fitted_apart, point},
    shared_map::{SharedMap, SharedSet},
};

/// A picture with no more nodes and links than this is always drawn in full.
const SMALL: usize = 300;
/// Below this scale, words cannot be read.
pub const LEAST_LEGIBLE: f64 = 0.45;
/// A sketch is made anew when the scale has changed by this factor.
const RESCALE: f64 = 1.3;
/// How many nodes are drawn in full: from afar, and at all.
const MOST_NODES: (usize, usize) = (120, 400);
/// How many links are drawn in full: of those that only pass by, and of those whose label is near.
const MOST_LINKS: (usize, usize) = (40, 400);
const MOST_NAMES: usize = 200;
/// The height of a name in a sketch and the width of one of its letters, in pixels.
const LETTER: (f64, f64) = (12.0, 7.0);
const NAME_ROOM: usize = 24;

#[derive(Clone, Debug)]
pub struct Window {
    scale: f64,
    /// Nothing of the picture lies outside it.
    has_all: bool,
    /// What is drawn in full. Its bounds are the window's.
    pub detail: Layout,
    pub sketch: Rc<Sketch>,
}

/// The rest of what is in the window, as a few SVG paths.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Sketch {
    pub is_far: bool,
    pub nodes: SharedMap<Kind, String>,
    pub links: String,
    /// The names that can be read at this scale, each with its middle.
    pub names: Vec<(String, Point)>,
    pub name_size: i32,
}

impl Window {
    /// `None` for a small picture.
    pub fn new(graph: &Graph, layout: &Layout, visible: Rect, scale: f64) -> Option<Self> {
        if layout.nodes.len() + layout.links.len() <= SMALL {
            return None;
        }
        let area = visible.grown(visible.width / 3, visible.height / 2);
        let is_far = scale < LEAST_LEGIBLE;
        let vhosts = layout.vhosts.iter().filter(|(_, rect)| rect.overlaps(area)).cloned().collect();
        let mut detail =
            Layout { bounds: area, vhosts, bundles: layout.bundles.clone(), ..Layout::default() };
        let mut sketch = Sketch { is_far, ..Sketch::default() };

        let near = layout.nodes.iter().filter(|(_, rect)| footprint(Kind::Queue, **rect).overlaps(area));
        let nodes: Vec<_> = near.filter_map(|(id, rect)| Some((graph.node(id)?, *rect))).collect();
        if nodes.len() <= if is_far { MOST_NODES.0 } else { MOST_NODES.1 } {
            detail.nodes = nodes.iter().map(|(node, rect)| (node.id.clone(), *rect)).collect();
        } else {
            for (node, Rect { x, y, width, height }) in &nodes {
                _ = write!(sketch.nodes.get_or_default(node.kind), "M{x} {y}h{width}v{height}h-{width}z");
            }
        }

        let near = layout.links.iter().filter(|(_, route)| route.path.extent().grown(80, 20).overlaps(area));
        let (labelled, passing): (Vec<_>, Vec<_>) = near.partition(|(_, route)| area.contains(route.label));
        let mut lines = Lines::default();
        for (links, most) in [(passing, MOST_LINKS.0), (labelled, MOST_LINKS.1)] {
            if is_far || links.len() > most {
                links.iter().for_each(|(_, route)| lines.add(&route.path, area, scale));
            } else {
                detail.links.extend(links.into_iter().map(|(id, route)| (id.clone(), route.clone())));
            }
        }
        sketch.links = lines.svg_data();

        if is_far {
            sketch.name_size = (LETTER.0 / scale) as i32;
            let vhosts =
                detail.vhosts.iter().filter(|_| layout.vhosts.len() > 1).map(|(name, rect)| (name, *rect));
            // Queues stand close together, so theirs wait until a whole column of them can be read.
            let is_named = |kind| kind != Kind::Queue || sketch.name_size <= 110;
            let mut named: Vec<_> = nodes.iter().filter(|(node, _)| is_named(node.kind)).collect();
            named.sort_by_cached_key(|(node, rect)| {
                (i32::from(!rect.overlaps(visible)), i32::from(node.kind != Kind::Exchange))
            });
            sketch.names =
                legible(vhosts.chain(named.iter().map(|(node, rect)| (node.id.name(), *rect))), scale);
        }
        Some(Self { scale, has_all: area.encloses(layout.bounds), detail, sketch: Rc::new(sketch) })
    }

    /// Whether it will do for this view too.
    pub fn serves(&self, visible: Rect, scale: f64) -> bool {
        (self.has_all || self.detail.bounds.encloses(visible))
            && (scale < LEAST_LEGIBLE) == self.sketch.is_far
            && (1.0 / RESCALE..RESCALE).contains(&(scale / self.scale))
    }
}

/// Each name goes above its box, unless an earlier one is in the way.
fn legible<'a>(names: impl Iterator<Item = (&'a Name, Rect)>, scale: f64) -> Vec<(String, Point)> {
    let mut shown = Vec::<(String, Rect)>::new();
    let (names, boxes): (Vec<_>, Vec<_>) =
        names.filter(|(name, _)| !name.is_empty()).map(|(name, rect)| (name.as_str(), rect)).unzip();
    for (name, rect) in fitted_apart(&names, NAME_ROOM).zip(boxes) {
        let size = (((columns(&name) + 1) as f64 * LETTER.1 / scale) as i32, (LETTER.0 * 1.1 / scale) as i32);
        let room = Rect::around(point(rect.centre().x, rect.y - size.1 / 2), size);
        if shown.iter().all(|(_, other)| !other.overlaps(room)) {
            shown.push((name, room));
        }
        if shown.len() == MOST_NAMES {
            break;
        }
    }
    shown.into_iter().map(|(name, room)| (name, room.centre())).collect()
}

/// The pieces of many links, with what they share taken once.
#[derive(Default)]
struct Lines {
    /// Each has whether it is level, the row or column that it lies on, its start and its end.
    straight: Vec<(bool, i32, i32, i32)>,
    others: SharedSet<String>,
}

impl Lines {
    fn add(&mut self, path: &Path, area: Rect, scale: f64) {
        for [from, to] in path.0.array_windows() {
            let span = Rect::between(from.at, to.at);
            match (span.width, span.height) {
                _ if !span.grown(1, 1).overlaps(area) => {}
                (_, 0) => self.straight.push((true, span.y, span.x, span.right())),
                (0, _) => self.straight.push((false, span.x, span.y, span.bottom())),
                // A corner is less than a pixel or two from here.
                (..20, ..20) if scale < 0.1 => {}
                _ => _ = self.others.insert(Path(vec![*from, *to]).svg_data()),
            }
        }
    }

    fn svg_data(mut self) -> String {
        let mut outline: String = self.others.iter().map(String::as_str).collect();
        self.straight.sort_unstable();
        let mut lines = self.straight.into_iter().peekable();
        while let Some((is_level, at, start, mut end)) = lines.next() {
            while let Some((.., further)) = lines.next_if(|next| *next <= (is_level, at, end, i32::MAX)) {
                end = end.max(further);
            }
            _ = if is_level {
                write!(outline, "M{start} {at}H{end}")
            } else {
                write!(outline, "M{at} {start}V{end}")
            };
        }
        outline
    }
}
