//! The few shapes that the picture is made of.

use yew::prelude::*;

use crate::{
    picture::{EXCHANGE_SLANT, Kind, Rect, Token, persistence_mark, token_number},
    text::{
        Language,
        lettering::{Align, Look, Word},
        picture,
    },
    ui::widgets::{hue, hue_class},
};

pub fn rect(class: &'static str, frame: Rect, radius: i32) -> Html {
    rect_with(class.into(), frame, radius)
}

fn rect_with(class: Classes, Rect { x, y, width, height }: Rect, radius: i32) -> Html {
    let [x, y, width, height, rx] = [x, y, width, height, radius].map(|number| number.to_string());
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

pub fn path(class: &'static str, d: String) -> Html {
    html! { <path {class} {d} /> }
}

pub fn hexagon(class: &'static str, frame: Rect) -> Html {
    // Its sides slope as an exchange's do, so that a ring keeps its distance all round.
    let slant = EXCHANGE_SLANT * frame.height / Kind::Exchange.size().1;
    let (side, half) = (frame.width - 2 * slant, frame.height / 2);
    let (x, y) = (frame.x, frame.centre().y);
    path(class, format!("M{x} {y}l{slant} -{half}h{side}l{slant} {half}l-{slant} {half}h-{side}z"))
}

/// The text is centred on the point, unless the class says `start` or `end`.
pub fn text(class: &'static str, x: i32, y: i32, content: AttrValue) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{ content }</text> }
}

/// Draws the word on its plate, if it has one.
pub fn word(word: &Word) -> Html {
    let at = word.anchor();
    let align = match word.align {
        Align::Start => "start",
        Align::Middle => "",
        Align::End => "end",
    };
    let radius = if matches!(word.look, Look::Key | Look::Caveat) { word.rect.height / 2 } else { 5 };
    let at_middle: &str = word.at_middle.into();
    html! {
        <>
            { word.look.plate().map(|(class, ..)| rect_with(classes!(class, at_middle), word.rect, radius)) }
            <text class={classes!(word.look.class(), align, at_middle)} x={at.x.to_string()} y={at.y.to_string()} data-room={word.rect.width.to_string()}>{ &word.text }</text>
        </>
    }
}

/// A message at rest. A dot marks one that has been delivered before, and a line one that is persistent.
pub fn token(token: &Token, face: Rect, language: Language) -> Html {
    let (number, centre) = (token.message.0.to_string(), face.centre());
    let class = classes!(
        "token",
        token.hue.map_or(hue(token.message), hue_class),
        token.unacked.then_some("hollow"),
        token.withheld.then_some("withheld"),
        (number.len() > 2).then_some("long")
    );
    html! {
        <g {class} data-message={number}>
            { picture::token_tooltip(token).map(|it| tooltip(language.text(it))) }
            { rect("", face, 6) }
            { text("", centre.x, centre.y, token_number(token.message.0).into()) }
            { token.is_persistent().then(|| rect("persistent", persistence_mark(face), 1)) }
            { token.redelivered.then(|| rect("again", Rect { x: face.right() - 6, y: face.y - 3, width: 9, height: 9 }, 5)) }
        </g>
    }
}

pub fn tooltip(words: AttrValue) -> Html {
    html! { <title>{ words }</title> }
}
