//! Tells the style sheet from how far a picture is seen. It shows and hides the detail, so nothing is drawn anew.

use wasm_bindgen::{JsCast, prelude::Closure};
use web_sys::{Element, ResizeObserver};

use crate::picture::{Distance, Rect};

pub fn show_at_scale(svg: &Element, scale: f64) {
    let distance: &str = Distance::at(scale).into();
    if svg.get_attribute("data-distance").is_none_or(|shown| shown != distance) {
        _ = svg.set_attribute("data-distance", distance);
    }
}

/// Follows the scale of a picture that the browser fits into its frame.
pub struct ScaleWatcher {
    svg: Element,
    bounds: Rect,
    observer: ResizeObserver,
    _on_resize: Closure<dyn FnMut()>,
}

impl ScaleWatcher {
    /// Watches the picture that this is a `part` of. The canvas has no `viewBox`, and sets its scale itself.
    pub fn follow(watcher: &mut Option<Self>, part: &Element, bounds: Rect) -> Option<()> {
        if watcher.as_ref().is_some_and(|it| it.bounds == bounds && it.svg.contains(Some(part))) {
            return None;
        }
        let svg = part.closest("svg[viewBox]").ok()??;
        let watched = svg.clone();
        let on_resize = Closure::<dyn FnMut()>::new(move || {
            if let Some(matrix) = watched.unchecked_ref::<web_sys::SvgGraphicsElement>().get_screen_ctm() {
                show_at_scale(&watched, matrix.a().into());
            }
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(&svg);
        *watcher = Some(Self { svg, bounds, observer, _on_resize: on_resize });
        Some(())
    }
}

impl Drop for ScaleWatcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
