//! Paints a drawing on a canvas. A browser could do it from an image of the SVG, but only where the host's
//! Content-Security-Policy allows `blob:` images.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d as Pen, Element, Path2d, SvgGraphicsElement};

/// Paints the element with all that is inside it. Its looks must be attributes.
pub fn paint(pen: &Pen, element: &Element) -> Result<(), JsValue> {
    let Some(graphic) = element.dyn_ref::<SvgGraphicsElement>() else { return Ok(()) };
    pen.save();
    if let Some(transform) = graphic.transform().base_val().consolidate()? {
        let matrix = transform.matrix();
        let [a, b, c, d, e, f] = [matrix.a(), matrix.b(), matrix.c(), matrix.d(), matrix.e(), matrix.f()];
        pen.transform(a.into(), b.into(), c.into(), d.into(), e.into(), f.into())?;
    }
    pen.set_global_alpha(pen.global_alpha() * number(element, "opacity").unwrap_or(1.0));
    let [x, y, width, height, radius] =
        ["x", "y", "width", "height", "rx"].map(|name| number(element, name).unwrap_or_default());
    match element.tag_name().as_str() {
        "text" => write(pen, element, x, y)?,
        "path" => draw(pen, element, &Path2d::new_with_path_string(&look(element, "d"))?)?,
        "rect" => {
            let outline = Path2d::new()?;
            outline.round_rect_with_f64(x, y, width, height, radius)?;
            draw(pen, element, &outline)?;
        }
        _ => std::iter::successors(element.first_element_child(), Element::next_element_sibling)
            .try_for_each(|child| paint(pen, &child))?,
    }
    pen.restore();
    Ok(())
}

fn look(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

fn length(text: &str) -> Option<f64> {
    // Rust's own parser would add 14 KB to the download.
    Some(js_sys::parse_float(text)).filter(|it| it.is_finite())
}

fn number(element: &Element, name: &str) -> Option<f64> {
    length(&look(element, name))
}

fn colour(element: &Element, name: &str) -> Option<String> {
    element.get_attribute(name).filter(|colour| colour != "none")
}

fn draw(pen: &Pen, shape: &Element, outline: &Path2d) -> Result<(), JsValue> {
    if let Some(colour) = colour(shape, "fill") {
        pen.set_fill_style_str(&colour);
        pen.fill_with_path_2d(outline);
    }
    if let Some(colour) = colour(shape, "stroke") {
        let dashes: js_sys::Array =
            look(shape, "stroke-dasharray").split(',').filter_map(length).map(JsValue::from).collect();
        pen.set_stroke_style_str(&colour);
        pen.set_line_width(number(shape, "stroke-width").unwrap_or(1.0));
        pen.set_line_cap(&look(shape, "stroke-linecap"));
        pen.set_line_dash(&dashes)?;
        pen.stroke_with_path(outline);
    }
    Ok(())
}

fn write(pen: &Pen, text: &Element, x: f64, y: f64) -> Result<(), JsValue> {
    let words = text.text_content().unwrap_or_default();
    pen.set_font(
        &["font-style", "font-weight", "font-size", "font-family"].map(|name| look(text, name)).join(" "),
    );
    pen.set_text_align(&look(text, "text-anchor").replace("middle", "center"));
    pen.set_fill_style_str(&look(text, "fill"));
    // All of the picture's text has the baseline `central`, which a canvas lacks.
    let size = pen.measure_text(&words)?;
    pen.fill_text(&words, x, y + (size.font_bounding_box_ascent() - size.font_bounding_box_descent()) / 2.0)
}
