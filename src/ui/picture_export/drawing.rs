//! The picture as a file: a copy of its elements, each with the looks that the style sheets gave it.

use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, CanvasRenderingContext2d, Element, HtmlCanvasElement, SvgGraphicsElement, XmlSerializer,
};

use super::paint::paint;
use crate::{
    formats::picture_file::{as_rgba, png_size, well_formed},
    ui::{dom, download},
};

const MARGIN: f64 = 24.0;
/// These elements and classes are there only for editing.
const HANDLES: &str = ".halo, .port, .reach, .overlay";
const SELECTION: &[&str] = &["selected"];
/// These tell of the run, and not of the design.
const OF_THE_RUN: &str = ".token, .moving, .streams, .loss, .countdowns, .count, .more, .tag, .tagged, .priority, \
    .pointer, .reader, .track, .gauge, .marks, .mark, .later .caveat";
const STATES: &[&str] = &["matched", "missed", "lit", "later"];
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

/// Gives `None` for an element that is not shown.
fn looks(element: &Element) -> Result<Option<Vec<(&'static str, String)>>, JsValue> {
    let style = found(window().get_computed_style(element)?)?;
    let names = match element.tag_name().as_str() {
        "title" => &[],
        _ if style.get_property_value("display")? == "none" => return Ok(None),
        "text" => TEXT_LOOKS,
        "g" => &["opacity"],
        _ => SHAPE_LOOKS,
    };
    let mut looks = Vec::new();
    for name in names {
        let value = style.get_property_value(name)?;
        if (*name, value.as_str()) != ("opacity", "1") {
            looks.push((*name, as_rgba(&value).unwrap_or(value)));
        }
    }
    Ok(Some(looks))
}

fn remove_all(picture: &Element, selector: &str, classes: &[&str]) -> Result<(), JsValue> {
    dom::find_all(picture, selector).iter().for_each(Element::remove);
    for class in classes {
        for element in dom::find_all(picture, &format!(".{class}")) {
            element.set_attribute(
                "class",
                &element.get_attribute("class").unwrap_or_default().replace(class, ""),
            )?;
        }
    }
    Ok(())
}

/// The legend of colours is HTML on the page, so it is drawn anew under the picture, spaced as it is there.
fn add_legend(world: &Element, legend: &Element) -> Result<(), JsValue> {
    const CHIP_HEIGHT: f64 = 22.0;
    let bounds = world.unchecked_ref::<SvgGraphicsElement>().get_b_box()?;
    let row = f64::from(bounds.y() + bounds.height()) + MARGIN;
    let shift =
        f64::from(bounds.x()) - found(legend.first_element_child())?.get_bounding_client_rect().left();
    let add = |parent: &Element, tag, class: &str, x: f64, y: f64| {
        let element =
            svg_element(tag, &[("class", class.into()), ("x", x.to_string()), ("y", y.to_string())])?;
        parent.append_child(&element).map(|_| element)
    };
    for entry in dom::find_all(legend, "li") {
        let mut name = entry.text_content().unwrap_or_default();
        let mut left = entry.get_bounding_client_rect().left() + shift;
        if let Some(chip) = entry.query_selector(".chip")? {
            let (numbers, width) =
                (chip.text_content().unwrap_or_default(), chip.get_bounding_client_rect().width());
            let token = svg_element("g", &[("class", chip.class_name().replace("chip", "token"))])?;
            world.append_child(&token)?;
            let plate = add(&token, "rect", "", left, row - CHIP_HEIGHT / 2.0)?;
            for (name, size) in [("width", width), ("height", CHIP_HEIGHT), ("rx", 6.0)] {
                plate.set_attribute(name, &size.to_string())?;
            }
            add(&token, "text", "", left + width / 2.0, row)?.set_text_content(Some(&numbers));
            name = name.split_off(numbers.len());
            left += width + 6.0;
        }
        add(world, "text", "note start", left, row)?.set_text_content(Some(&name));
    }
    Ok(())
}

impl Drawing {
    pub fn of_screen(is_clean: bool) -> Result<Self, JsValue> {
        let shown = found(dom::find("main svg.picture, main .trie svg"))?;
        let copy: Element = shown.clone_node_with_deep(true)?.unchecked_into();
        // A file has all the detail, however small the picture is on the screen.
        copy.remove_attribute("data-distance")?;
        remove_all(&copy, HANDLES, SELECTION)?;
        if is_clean {
            for key in dom::find_all(&copy, ".link:is(.matched, .missed) .key") {
                let text = key.text_content().unwrap_or_default();
                key.set_text_content(text.strip_prefix("✓ ").or(text.strip_prefix("✕ ")).or(Some(&text)));
            }
            remove_all(&copy, OF_THE_RUN, STATES)?;
        }
        // For a moment it lies beside the original, where the style sheets reach it and the pointer does not.
        copy.set_attribute("data-still", "")?;
        shown.after_with_node_1(&copy)?;
        let world = copy.query_selector(".world")?.unwrap_or(copy.clone());
        let legend = dom::find("main .colour-legend").filter(|_| !is_clean);
        let drawing =
            legend.map_or(Ok(()), |legend| add_legend(&world, &legend)).and_then(|()| Self::of_world(&world));
        copy.remove();
        drawing
    }

    /// Takes what is inside the element.
    fn of_world(world: &Element) -> Result<Self, JsValue> {
        let bounds = world.unchecked_ref::<SvgGraphicsElement>().get_b_box()?;
        let [x, y] = [bounds.x(), bounds.y()].map(|edge| f64::from(edge).floor() - MARGIN);
        let [width, height] =
            [bounds.width(), bounds.height()].map(|side| f64::from(side).ceil() + 2.0 * MARGIN);
        // All are read before any is changed, or styles would be worked out again for each.
        let elements = dom::find_all(world, "*");
        let all_looks = elements.iter().map(looks).collect::<Result<Vec<_>, _>>()?;
        for (element, looks) in elements.iter().zip(all_looks) {
            let Some(looks) = looks else {
                element.remove();
                continue;
            };
            for name in element.get_attribute_names().iter().filter_map(|name| name.as_string()) {
                if ["class", "style", "role", "tabindex", "aria-", "data-"]
                    .iter()
                    .any(|prefix| name.starts_with(prefix))
                {
                    element.remove_attribute(&name)?;
                }
            }
            looks.iter().try_for_each(|(name, value)| element.set_attribute(name, value))?;
        }

        let colour = found(window().get_computed_style(&body())?)?.get_property_value("background-color")?;
        let frame = [("x", x), ("y", y), ("width", width), ("height", height)]
            .map(|(name, it)| (name, it.to_string()));
        let background = svg_element("rect", &frame)?;
        background.set_attribute("fill", &colour)?;
        let svg = svg_element("svg", &[("viewBox", format!("{x} {y} {width} {height}"))])?;
        svg.set_attribute_ns(Some("http://www.w3.org/XML/1998/namespace"), "xml:space", "preserve")?;
        svg.append_child(&background)?;
        while let Some(child) = world.first_child() {
            svg.append_child(&child)?;
        }
        Ok(Self { svg, x, y, width, height })
    }

    pub fn svg(&self) -> Result<Blob, JsValue> {
        self.svg.set_attribute("width", &self.width.to_string())?;
        self.svg.set_attribute("height", &self.height.to_string())?;
        let text = well_formed(&XmlSerializer::new()?.serialize_to_string(&self.svg)?);
        Ok(download::blob(&text, "image/svg+xml"))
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
