//! The few shapes that the picture is made of.

use yew::prelude::*;

use crate::{
    picture::{EXCHANGE_SLANT, Rect, Token, columns, token_number},
    ui::widgets::hue,
};

/// The width of a character of the picture's monospaced text, in tenths of a unit.
const COLUMN: i32 = 73;

pub fn rect(class: &'static str, Rect { x, y, width, height }: Rect, radius: i32) -> Html {
    let [x, y, width, height, rx] = [x, y, width, height, radius].map(|number| number.to_string());
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

pub fn path(class: &'static str, d: String) -> Html {
    html! { <path {class} {d} /> }
}

pub fn hexagon(class: &'static str, frame: Rect) -> Html {
    let (slant, side, half) = (EXCHANGE_SLANT, frame.width - 2 * EXCHANGE_SLANT, frame.height / 2);
    let (x, y) = (frame.x, frame.centre().y);
    path(class, format!("M{x} {y}l{slant} -{half}h{side}l{slant} {half}l-{slant} {half}h-{side}z"))
}

/// The text is centred on the point, unless the class says `start` or `end`.
pub fn text(class: &'static str, x: i32, y: i32, content: AttrValue) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{ content }</text> }
}

/// A box around the point that holds the text, and this much more.
pub fn plate_for(text: &str, x: i32, y: i32, extra: i32) -> Rect {
    let width = columns(text) as i32 * COLUMN / 10 + 18 + extra;
    Rect::centred_on_row(x - width / 2, y, (width, 24))
}

/// A message at rest. A dot marks one that has been delivered before.
pub fn token(token: Token, x: i32, y: i32, size: i32) -> Html {
    let number = token.message.0.to_string();
    let class = classes!(
        "token",
        hue(token.message),
        token.unacked.then_some("hollow"),
        token.withheld.then_some("withheld"),
        (number.len() > 2).then_some("long")
    );
    let face = Rect::centred_on_row(x - size / 2, y, (size, size));
    html! {
        <g {class} data-message={number}>
            { rect("", face, 6) }
            { text("", x, y, token_number(token.message.0).into()) }
            if token.redelivered {
                { rect("again", Rect { x: face.right() - 6, y: face.y - 3, width: 9, height: 9 }, 5) }
            }
        </g>
    }
}
