//! The kinds of text in the picture, and the room that each takes. `styles/picture.css` has the same sizes.

use crate::picture::{Distance, columns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Name(Distance),
    Role,
    /// A type, or a line of settings.
    Note,
    /// What a run has counted, or how a client is doing.
    Count,
    /// A queue's setting, on a plate.
    Chip,
    /// How the node differs from the real one, on a plate.
    Caveat,
    /// A link's label, on a plate.
    Key,
    /// The key or the body of the current message, on a dark plate.
    Tag,
    /// How many messages are not drawn.
    More,
    /// A message's priority, on a plate.
    Priority,
    Reader,
    Caption,
}

impl Look {
    pub fn class(self) -> &'static str {
        match self {
            Self::Name(Distance::Near) => "name",
            Self::Name(Distance::Middle) => "afar middle",
            Self::Name(Distance::Far) => "afar far",
            Self::Role => "role",
            Self::Note => "note",
            Self::Count => "note count",
            Self::Chip => "node-setting",
            Self::Caveat => "caveat",
            Self::Key => "key",
            Self::Tag => "key tagged",
            Self::More => "more",
            Self::Priority => "priority",
            Self::Reader => "reader",
            Self::Caption => "caption",
        }
    }

    /// The size of its letters, in the picture's units.
    pub fn size(self) -> i32 {
        match self {
            Self::Name(distance) => distance.name_size(),
            Self::Note | Self::Count | Self::Chip | Self::Key | Self::Tag | Self::More => 12,
            Self::Role | Self::Caveat | Self::Priority | Self::Reader | Self::Caption => 11,
        }
    }

    /// The class of the plate behind it, its height, and how much wider it is than the text.
    pub fn plate(self) -> Option<(&'static str, i32, i32)> {
        match self {
            Self::Chip => Some(("node-setting", 19, 10)),
            Self::Caveat => Some(("caveat", 16, 10)),
            Self::Key => Some(("plate", 24, 18)),
            Self::Tag => Some(("tag", 22, 16)),
            Self::Priority => Some(("priority", 12, 5)),
            _ => None,
        }
    }

    pub fn is_shown_at(self, distance: Distance) -> bool {
        match self {
            Self::Name(own) => own == distance,
            Self::Caption => distance == Distance::Near,
            _ => distance != Distance::Far,
        }
    }

    /// The width of the text with its plate. The page has no font of its own, so this errs on the wide side.
    pub fn width(self, text: &str) -> i32 {
        let thousandths: i32 = match self {
            Self::Key | Self::Tag => 605 * columns(text) as i32,
            Self::Name(_) | Self::Role | Self::More | Self::Priority => {
                text.chars().map(advance).sum::<i32>() * 107 / 100
            }
            _ => text.chars().map(advance).sum(),
        };
        (thousandths * self.size() + 999) / 1000 + self.plate().map_or(0, |(.., padding)| padding)
    }
}

/// The width of a letter in the usual sans-serif fonts, in thousandths of their size.
fn advance(letter: char) -> i32 {
    match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '·' => 270,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 350,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 520,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 880,
        'A'..='Z' | '&' => 700,
        '…' | '→' | '\u{2e80}'.. => 1000,
        '\u{370}'.. => 750,
        _ => 575,
    }
}
