//! Which part of the picture is on the screen, and how large.

use crate::picture::{Point, Rect, point};

const SCALES: (f64, f64) = (0.005, 3.0);
/// A small picture is not blown up beyond this to fill the screen.
const LARGEST_FIT: f64 = 1.1;
const MARGIN: i32 = 10;

/// A place in pixels, from the top left of the canvas.
pub type Pixel = (f64, f64);

/// How many pixels of each edge of the canvas lie under tools, panels and hints.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Insets {
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
    pub left: f64,
}

#[derive(Clone, Copy, Debug, smart_default::SmartDefault, PartialEq)]
pub struct Viewport {
    /// Where the picture's origin is drawn.
    pub origin: Pixel,
    #[default(1.0)]
    pub scale: f64,
    #[default((1000.0, 500.0))]
    pub(super) size: Pixel,
    pub(super) insets: Insets,
}

impl Viewport {
    pub fn to_picture(&self, (x, y): Pixel) -> Point {
        let unscaled = |pixels: f64| (pixels / self.scale).round() as i32;
        point(unscaled(x - self.origin.0), unscaled(y - self.origin.1))
    }

    pub fn to_pixel(&self, place: Point) -> Pixel {
        (self.origin.0 + f64::from(place.x) * self.scale, self.origin.1 + f64::from(place.y) * self.scale)
    }

    /// The width and the height of the free area, which nothing floats over.
    pub fn free_size(&self) -> Pixel {
        let Insets { top, right, bottom, left } = self.insets;
        ((self.size.0 - left - right).max(1.0), (self.size.1 - top - bottom).max(1.0))
    }

    /// The middle of the free area.
    pub fn middle(&self) -> Pixel {
        let (width, height) = self.free_size();
        (self.insets.left + width / 2.0, self.insets.top + height / 2.0)
    }

    /// The part of the picture that is in the free area.
    pub fn free(&self) -> Rect {
        let (Insets { top, left, .. }, (width, height)) = (self.insets, self.free_size());
        Rect::between(self.to_picture((left, top)), self.to_picture((left + width, top + height)))
    }

    /// The part of the picture that is on the canvas, covered or not.
    pub fn visible(&self) -> Rect {
        Rect::between(self.to_picture((0.0, 0.0)), self.to_picture(self.size))
    }

    pub fn shows(&self, rect: Rect) -> bool {
        self.free().encloses(rect)
    }

    /// What was in the middle stays there.
    pub(super) fn resize(&mut self, size: Pixel) {
        self.pan(((size.0 - self.size.0) / 2.0, (size.1 - self.size.1) / 2.0));
        self.size = size;
    }

    pub(super) fn pan(&mut self, (across, down): Pixel) {
        self.origin = (self.origin.0 + across, self.origin.1 + down);
    }

    /// What is at `fixed` stays there.
    pub(super) fn zoom(&mut self, factor: f64, fixed: Pixel) {
        let scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        let towards = |origin: f64, fixed: f64| fixed + (origin - fixed) * scale / self.scale;
        self.origin = (towards(self.origin.0, fixed.0), towards(self.origin.1, fixed.1));
        self.scale = scale;
    }

    /// What was between the fingers stays between them.
    pub(super) fn pinch(&mut self, from: [Pixel; 2], to: [Pixel; 2]) {
        let middle = |[a, b]: [Pixel; 2]| (a.0.midpoint(b.0), a.1.midpoint(b.1));
        let span = |[a, b]: [Pixel; 2]| (a.0 - b.0).hypot(a.1 - b.1).max(1.0);
        self.zoom(span(to) / span(from), middle(from));
        self.pan((middle(to).0 - middle(from).0, middle(to).1 - middle(from).1));
    }

    pub(super) fn centre_on(&mut self, place: Point) {
        let ((x, y), middle) = (self.to_pixel(place), self.middle());
        self.pan((middle.0 - x, middle.1 - y));
    }

    pub(super) fn fit(&mut self, bounds: Rect) {
        // From afar, names are written beyond the bounds.
        let room = bounds.grown(MARGIN.max(bounds.width / 100 - 30), MARGIN.max(bounds.height / 30 - 30));
        let (width, height) = self.free_size();
        let scale = (width / f64::from(room.width)).min(height / f64::from(room.height));
        self.scale = scale.clamp(SCALES.0, LARGEST_FIT);
        self.centre_on(room.centre());
    }
}
