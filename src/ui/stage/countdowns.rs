//! The rings around messages that will expire or are delayed, and the words that say how long they have left.
//! They follow the virtual clock between steps, so they are drawn straight into the DOM.

use std::{f64::consts::TAU, rc::Rc};

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::moving::add;
use crate::{
    amqp::Millis,
    broker::Countdown,
    picture::{Picture, Point},
    text::{
        Language,
        lettering::{Lettering, RING_RADIUS, TimeLeft},
        picture,
    },
};

#[derive(Default)]
pub struct Countdowns {
    drawn: Option<(Rc<Picture>, Language)>,
    rings: Vec<(Element, Point, Countdown)>,
    words: Vec<(Element, TimeLeft)>,
}

impl Countdowns {
    pub fn draw(&mut self, layer: &Element, picture: &Rc<Picture>, time: f64) -> Result<(), JsValue> {
        let language =
            layer.get_attribute("lang").and_then(|tag| Language::from_tag(&tag)).unwrap_or_default();
        if !self.drawn.as_ref().is_some_and(|drawn| Rc::ptr_eq(&drawn.0, picture) && drawn.1 == language) {
            *self = Self { drawn: Some((picture.clone(), language)), ..Self::default() };
            layer.set_text_content(None);
            for node in
                picture.nodes.iter().filter(|it| it.face.tokens().iter().any(|it| it.countdown.is_some()))
            {
                self.add(layer, Lettering::of_node(node, language))?;
            }
        }
        for (ring, centre, countdown) in &self.rings {
            ring.set_attribute("d", &arc(*centre, countdown.share_left(time)))?;
        }
        for (element, TimeLeft { ending, countdown, .. }) in &self.words {
            let words =
                picture::countdown(*ending, countdown.until.saturating_sub(time as Millis)).plain(language);
            // Text is laid out again whenever it is set.
            if element.text_content().is_none_or(|shown| shown != words) {
                element.set_text_content(Some(&words));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.rings.is_empty()
    }

    fn add(&mut self, layer: &Element, lettering: Lettering) -> Result<(), JsValue> {
        for (token, face) in lettering.tokens {
            if let Some((_, countdown)) = token.countdown {
                add(layer, "path", "ring whole", &[])?.set_attribute("d", &arc(face.centre(), 1.0))?;
                self.rings.push((add(layer, "path", "ring", &[])?, face.centre(), countdown));
            }
        }
        if let Some(time_left) = lettering.time_left {
            let Point { x, y } = time_left.widest.anchor();
            self.words.push((add(layer, "text", "note count start", &[("x", x), ("y", y)])?, time_left));
        }
        Ok(())
    }
}

/// This share of a ring, clockwise from its top. It is in two halves, since one arc cannot be a whole circle.
fn arc(centre: Point, share: f64) -> String {
    let mut outline = format!("M{} {}", centre.x, centre.y - RING_RADIUS);
    for angle in [share * TAU / 2.0, share * TAU] {
        let along = |middle: i32, part: f64| {
            ((f64::from(middle) + f64::from(RING_RADIUS) * part) * 100.0).round() / 100.0
        };
        outline += &format!(
            "A{RING_RADIUS} {RING_RADIUS} 0 0 1 {} {}",
            along(centre.x, angle.sin()),
            along(centre.y, -angle.cos())
        );
    }
    outline
}
