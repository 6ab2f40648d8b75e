//! The picture of a run, as data. It is made in three stages: the [`Graph`] says what there is, a [`Layout`]
//! says where it goes, and a [`Picture`] says what each part shows at one step.

mod distance;
mod drawing;
mod geometry;
mod graph;
mod layout;
mod note;
mod path;
pub mod pipes;
mod shortening;

pub use distance::{Distance, LEAST_NAME};
pub use drawing::{
    BodyPlace, Capacity, Caveat, ColourBy, ConsumerFace, Ending, ExchangeFace, Explanation, Face, Glyph,
    Label, Link, Loss, LossCause, Node, NodeSettings, Palette, Picture, ProducerFace, Program, QueueFace,
    Reader, RestingPlace, Setting, Sprite, Swatch, Token, named_nodes, shows_keys,
};
pub use geometry::{
    Point, Rect, and_more, columns, fitted, lines_cross, persistence_mark, point, priority_mark, token_number,
};
pub use graph::{Edge, Graph, GraphInputs, GraphPart, Kind, LinkId, Vertex};
pub use layout::{
    EXCHANGE_SLANT, GrowingLayout, LEAST_LEGIBLE, Layout, NARROW, Places, Sketch, Window, arrange,
    arrange_closely, arrange_upright, arrange_upright_like, footprint, growth_to_fit, keep_vhosts_apart,
    place_aside, place_newcomers, spread_by,
};
pub use note::{NOTE_LINE, NOTE_PADDING, clear_of, note_box, note_height, note_lines};
pub use path::Path;
pub use shortening::{Differences, fitted_apart};
