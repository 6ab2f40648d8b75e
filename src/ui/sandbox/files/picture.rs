//! The canvas as a file: a copy of its elements, each with the looks that the style sheets gave it.

use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, CanvasRenderingContext2d, Element, HtmlCanvasElement, SvgGraphicsElement, XmlSerializer,
};

use super::{browser, paint::paint};
use crate::{
    formats::picture_file::{png_size, well_formed},
    ui::dom,
};

const MARGIN: f64 = 24.0;
/// What is there only for editing, or to be seen from afar.
const HANDLES: &str = ".afar, .halo, .port, .reach, .overlay";
const SHAPE_LOOKS: &[&str] =
    &["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];
const TEXT_LOOKS: &[&str] =
    &["fill", "font-family", "font-size", "font-style", "font-weight", "text-anchor", "dominant-baseline"];

pub struct Drawing {
    svg: Element,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

fn found<T>(thing: Option<T>) -> Result<T, JsValue> {
    thing.ok_or(JsValue::NULL)
}

fn svg_element(tag: &str, attributes: &[(&str, String)]) -> Result<Element, JsValue> {
    let element = document().create_element_ns(dom::SVG, tag)?;
    attributes.iter().try_for_each(|(name, value)| element.set_attribute(name, value))?;
    Ok(element)
}

fn looks(element: &Element) -> Result<Vec<(&'static str, String)>, JsValue> {
    let style = found(window().get_computed_style(element)?)?;
    let names = match element.tag_name().as_str() {
        "text" | "tspan" => TEXT_LOOKS,
        "title" => &[],
        "g" => &["opacity"],
        _ => SHAPE_LOOKS,
    };
    names.iter().map(|name| Ok((*name, style.get_property_value(name)?))).collect()
}

impl Drawing {
    pub fn of_canvas() -> Result<Self, JsValue> {
        let shown = found(dom::find(".canvas > .picture"))?;
        let copy: Element = shown.clone_node_with_deep(true)?.unchecked_into();
        dom::find_all(&copy, HANDLES).iter().for_each(Element::remove);
        for selected in dom::find_all(&copy, ".selected") {
            let classes = selected.get_attribute("class").unwrap_or_default();
            selected.set_attribute("class", &classes.replace("selected", ""))?;
        }
        copy.remove_attribute("data-distance")?;
        // For a moment it lies beside the original, where the style sheets reach it and the pointer does not.
        copy.set_attribute("data-still", "")?;
        shown.after_with_node_1(&copy)?;
        let drawing = Self::of_world(&found(copy.query_selector(".world")?)?);
        copy.remove();
        drawing
    }

    fn of_world(world: &Element) -> Result<Self, JsValue> {
        let bounds = world.unchecked_ref::<SvgGraphicsElement>().get_b_box()?;
        let [x, y] = [bounds.x(), bounds.y()].map(|edge| f64::from(edge).floor() - MARGIN);
        let [width, height] =
            [bounds.width(), bounds.height()].map(|side| f64::from(side).ceil() + 2.0 * MARGIN);
        // All are read before any is changed, or styles would be worked out again for each.
        let elements = dom::find_all(world, "*");
        let all_looks = elements.iter().map(looks).collect::<Result<Vec<_>, _>>()?;
        for (element, looks) in elements.iter().zip(all_looks).chain([(world, Vec::new())]) {
            for name in element.get_attribute_names().iter().filter_map(|name| name.as_string()) {
                if ["class", "role", "tabindex", "aria-", "data-"]
                    .iter()
                    .any(|prefix| name.starts_with(prefix))
                {
                    element.remove_attribute(&name)?;
                }
            }
            let mut telling =
                looks.iter().filter(|(name, value)| (*name, value.as_str()) != ("opacity", "1"));
            telling.try_for_each(|(name, value)| element.set_attribute(name, value))?;
        }
        world.remove_attribute("transform")?;

        let colour = found(window().get_computed_style(&body())?)?.get_property_value("background-color")?;
        let frame = [("x", x), ("y", y), ("width", width), ("height", height)]
            .map(|(name, it)| (name, it.to_string()));
        let background = svg_element("rect", &frame)?;
        background.set_attribute("fill", &colour)?;
        let svg = svg_element("svg", &[("viewBox", format!("{x} {y} {width} {height}"))])?;
        svg.set_attribute_ns(Some("http://www.w3.org/XML/1998/namespace"), "xml:space", "preserve")?;
        svg.append_with_node_2(&background, world)?;
        Ok(Self { svg, x, y, width, height })
    }

    pub fn svg(&self) -> Result<Blob, JsValue> {
        self.svg.set_attribute("width", &self.width.to_string())?;
        self.svg.set_attribute("height", &self.height.to_string())?;
        let text = well_formed(&XmlSerializer::new()?.serialize_to_string(&self.svg)?);
        Ok(browser::blob(&text, "image/svg+xml"))
    }

    pub async fn png(&self) -> Result<Blob, JsValue> {
        let (width, height) = png_size(self.width, self.height);
        let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
        canvas.set_width(width);
        canvas.set_height(height);
        let context: CanvasRenderingContext2d = found(canvas.get_context("2d")?)?.unchecked_into();
        context.scale(f64::from(width) / self.width, f64::from(height) / self.height)?;
        context.translate(-self.x, -self.y)?;
        paint(&context, &self.svg)?;
        let encoding = js_sys::Promise::new(&mut |resolve, reject| {
            _ = canvas.to_blob(&resolve).or_else(|error| reject.call1(&JsValue::NULL, &error).map(drop));
        });
        encoding.await?.dyn_into()
    }
}
