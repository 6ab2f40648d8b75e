//! What moves on every frame. It is drawn straight into the DOM, since Yew need not know.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::NodeRef;

use super::{countdowns::Countdowns, distance::ScaleWatcher};
use crate::{
    picture::{Glyph, Picture, Point, Rect, RestingPlace, Sprite, persistence_mark, token_number},
    text::lettering::progress_bar,
    ui::{
        dom,
        widgets::{hue, hue_class},
    },
};

/// Empty groups that Yew leaves alone.
#[derive(Clone, Default)]
pub struct Layers {
    /// This layer lies below the links, whose labels it would hide.
    pub streams: NodeRef,
    pub countdowns: NodeRef,
    /// This one lies between the lines of the links and their labels.
    pub messages: NodeRef,
    /// This one lies on top, and has the progress of jobs.
    pub tokens: NodeRef,
}

#[derive(Default)]
pub struct MovingLayer {
    pub layers: Layers,
    picture: Option<Rc<Picture>>,
    /// There is one element for each of the picture's sprites.
    elements: Vec<Element>,
    /// Where the sprites stand for as long as the clock does, and at what time.
    resting: Option<(f64, Vec<RestingPlace>)>,
    countdowns: Countdowns,
    scale: Option<ScaleWatcher>,
}

impl MovingLayer {
    /// The picture `is_still` for those who want no motion, and `is_resting` while its clock stands.
    /// The first of the `times` is the run's. Messages move by the second, which differs in a live run.
    pub fn draw(&mut self, picture: &Rc<Picture>, times: (f64, f64), is_still: bool, is_resting: bool) {
        self.try_draw(picture, times, is_still, is_resting)
            .expect("the names of elements and attributes are valid");
    }

    pub fn has_countdowns(&self) -> bool {
        !self.countdowns.is_empty()
    }

    fn try_draw(
        &mut self,
        picture: &Rc<Picture>,
        (run_time, time): (f64, f64),
        is_still: bool,
        is_resting: bool,
    ) -> Result<(), JsValue> {
        let [Some(layer), Some(messages), Some(streams)] =
            [&self.layers.tokens, &self.layers.messages, &self.layers.streams].map(NodeRef::cast::<Element>)
        else {
            return Ok(());
        };
        ScaleWatcher::follow(&mut self.scale, &layer, picture.bounds);
        if let Some(countdowns) = self.layers.countdowns.cast() {
            self.countdowns.draw(&countdowns, picture, run_time)?;
        }
        if !self.picture.as_ref().is_some_and(|drawn| Rc::ptr_eq(drawn, picture)) {
            layer.set_text_content(None);
            messages.set_text_content(None);
            streams.set_text_content(None);
            self.resting = None;
            let elements =
                picture.sprites.iter().map(|sprite| create(&layer, &messages, &streams, sprite, picture));
            self.elements = elements.collect::<Result<_, _>>()?;
            self.picture = Some(picture.clone());
        }
        self.resting.take_if(|(since, _)| *since != time);
        if is_still || is_resting {
            self.resting.get_or_insert_with(|| (time, picture.resting_places((!is_still).then_some(time))));
        }
        for (index, (sprite, element)) in picture.sprites.iter().zip(&self.elements).enumerate() {
            if let Glyph::Progress(consumer) = sprite.glyph {
                let width = f64::from(progress_bar(consumer).width) * sprite.progress(time);
                element.set_attribute("width", &width.to_string())?;
            } else if let Glyph::Stream { .. } = sprite.glyph {
                let beads = sprite.beads(time, is_still, picture.sprites.len());
                let dots = beads.into_iter().map(|(x, y)| format!("M{} {}h0", x as i32, y as i32));
                element.set_attribute("d", &dots.collect::<String>())?;
            } else if sprite.has_arrived(time) {
                element.remove();
            } else {
                let resting = self.resting.as_ref().map(|(_, places)| places[index]);
                let (x, y) =
                    resting.map_or_else(|| sprite.place(time), |it| (it.middle.x.into(), it.middle.y.into()));
                element
                    .toggle_attribute_with_force("data-untagged", resting.is_some_and(|it| it.hides_tag))?;
                element.set_attribute("transform", &format!("translate({x} {y})"))?;
            }
        }
        Ok(())
    }
}

fn create(
    layer: &Element,
    messages: &Element,
    streams: &Element,
    sprite: &Sprite,
    picture: &Picture,
) -> Result<Element, JsValue> {
    let (id, word) = match &sprite.glyph {
        Glyph::Progress(consumer) => return add_rect(layer, "progress", progress_bar(*consumer), 3),
        Glyph::Stream { of_words: true, .. } => return add(streams, "path", "words", &[]),
        Glyph::Stream { count: 0, .. } => return add(streams, "path", "", &[]),
        Glyph::Stream { count, count_at: Point { x, y }, .. } => {
            add(messages, "text", "stream-count", &[("x", *x), ("y", *y)])?
                .set_text_content(Some(&format!("×{count}")));
            return add(streams, "path", "", &[]);
        }
        Glyph::Message { id, .. } => (*id, None),
        Glyph::Word(id, word) => (*id, Some(*word)),
    };
    let number = id.0.to_string();
    let group = add(messages, "g", "", &[])?;
    let size = match word {
        Some(_) => "ack",
        None if number.len() > 2 => "long",
        None => "",
    };
    let token =
        add(&group, "g", &format!("token {} {size}", picture.hue_of(id).map_or(hue(id), hue_class)), &[])?;
    token.set_attribute("data-message", &number)?;
    if let Some(word) = word {
        add_rect(&token, "", Rect::around(Point::default(), (17 + 7 * word.len() as i32, 20)), 10)?;
        add_text(&token, "", 0, word)?;
    } else {
        let face = Rect::around(Point::default(), (26, 26));
        add_rect(&token, "", face, 6)?;
        add_text(&token, "", 0, &token_number(id.0))?;
        if let Glyph::Message { is_persistent: true, .. } = sprite.glyph {
            add_rect(&token, "persistent", persistence_mark(face), 1)?;
        }
    }
    if let Some((priority, plate)) = sprite.priority() {
        let Point { x, y } = plate.centre();
        add_rect(&group, "priority", plate, 5)?;
        add(&group, "text", "priority", &[("x", x), ("y", y)])?.set_text_content(Some(&priority));
    }
    if sprite.more > 0 {
        add_text(&group, "name", 25, &format!("+{}", sprite.more))?;
    }
    if let Some((lines, room)) = sprite.tag() {
        add_rect(&group, "tag", room, 5)?;
        for (line, row) in lines.iter().zip(0..) {
            add_text(&group, "key tagged small", room.y + 10 + row * 15, line)?;
        }
    }
    Ok(group)
}

pub(super) fn add(
    parent: &Element,
    tag: &str,
    class: &str,
    numbers: &[(&str, i32)],
) -> Result<Element, JsValue> {
    let element = gloo::utils::document().create_element_ns(dom::SVG, tag)?;
    element.set_attribute("class", class)?;
    numbers.iter().try_for_each(|(name, number)| element.set_attribute(name, &number.to_string()))?;
    parent.append_child(&element)?;
    Ok(element)
}

fn add_rect(parent: &Element, class: &str, rect: Rect, radius: i32) -> Result<Element, JsValue> {
    let Rect { x, y, width, height } = rect;
    add(parent, "rect", class, &[("x", x), ("y", y), ("width", width), ("height", height), ("rx", radius)])
}

fn add_text(parent: &Element, class: &str, y: i32, content: &str) -> Result<(), JsValue> {
    add(parent, "text", class, &[("y", y)]).map(|element| element.set_text_content(Some(content)))
}
