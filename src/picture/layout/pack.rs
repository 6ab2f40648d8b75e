//! Fitting the pieces of a crowded layout into the shape of a screen.

use crate::picture::{Point, Rect, point};

/// How much wider than tall the canvas usually is.
const ASPECT: i64 = 2;
/// Nothing shorter than this is cut up.
const LEAST_CUT: i32 = 600;

/// Nodes by their indexes, and the room that they take.
#[derive(Default)]
pub(super) struct Block {
    pub places: Vec<(usize, Point)>,
    pub room: Rect,
}

impl Block {
    pub fn around(nodes: impl IntoIterator<Item = Self>) -> Self {
        let join = |mut all: Self, next: Self| {
            all.places.extend(next.places);
            Self { room: all.room.union(next.room), ..all }
        };
        nodes.into_iter().reduce(join).unwrap_or_default()
    }

    pub fn with_margin(self, (across, down): (i32, i32)) -> Self {
        Self { room: self.room.grown(across, down), ..self }
    }

    pub fn moved_to(mut self, corner: Point) -> Self {
        let by = corner - point(self.room.x, self.room.y);
        self.places.iter_mut().for_each(|(_, place)| *place = *place + by);
        Self { room: Rect { x: corner.x, y: corner.y, ..self.room }, ..self }
    }
}

/// How tall a screen-shaped picture of this area is.
pub(super) fn height_for(area: i64) -> i32 {
    ((area / ASPECT).isqrt() as i32).max(LEAST_CUT)
}

/// Cuts a tall strip of nodes into pages of about this height, and lays them side by side.
pub(super) fn fold(nodes: Vec<Block>, height: i32) -> Block {
    let Some(strip) = nodes.iter().map(|it| it.room).reduce(Rect::union) else { return Block::default() };
    let page_height = strip.height / ((strip.height + height / 2) / height).max(1) + 1;
    let mut pages: Vec<Vec<Block>> = (0..=strip.height / page_height).map(|_| Vec::new()).collect();
    for node in nodes {
        pages[((node.room.centre().y - strip.y) / page_height) as usize].push(node);
    }
    let mut left = 0;
    Block::around(pages.into_iter().filter(|page| !page.is_empty()).map(Block::around).map(|page| {
        let page = page.moved_to(point(left, 0));
        left = page.room.right();
        page
    }))
}

/// Puts the blocks on shelves, the tallest first. Short blocks stand on one another.
pub(super) fn pack(mut blocks: Vec<Block>) -> Block {
    blocks.sort_by_cached_key(|block| -block.room.height);
    let area = blocks.iter().map(|block| block.room.area()).sum();
    let widest = blocks.iter().map(|it| it.room.width).max().unwrap_or(0);
    let width = widest.max(height_for(area) * ASPECT as i32);
    let (mut shelf, mut pile) = (Rect::default(), Rect::default());
    Block::around(blocks.into_iter().map(|block| {
        let Rect { width: across, height, .. } = block.room;
        // A block may jut out by half, or the shape would be too tall more often than too wide.
        let fits_from = |left: i32| left + across / 2 <= width;
        if pile.bottom() + height > shelf.bottom() || !fits_from(pile.x) {
            if !fits_from(pile.right()) || height > shelf.height {
                shelf = Rect { y: shelf.bottom(), height, ..shelf };
                pile = Rect::default();
            }
            pile = Rect { x: pile.right(), y: shelf.y, width: 0, height: 0 };
        }
        let block = block.moved_to(point(pile.x, pile.bottom()));
        pile = pile.union(block.room);
        block
    }))
}
