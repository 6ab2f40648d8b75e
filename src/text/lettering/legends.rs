//! The legends that are written in the picture.

use super::{Align, Lettering, Look, Word};
use crate::{
    picture::{Glyph, Picture, Rect, Token, point},
    text::{Language, picture},
};

impl Lettering {
    /// Explains the marks that messages in view have, on the lower edge of the first box.
    pub fn of_marks(drawn: &Picture, language: Language) -> Self {
        let mut legend = Self::default();
        let Some((_, frame)) = drawn.vhosts.first() else { return legend };
        let tokens = || drawn.nodes.iter().flat_map(|node| node.face.tokens());
        let has_persistent = tokens().any(Token::is_persistent)
            || drawn.sprites.iter().any(|it| matches!(it.glyph, Glyph::Message { is_persistent: true, .. }));
        let marks = [
            tokens().any(|it| it.redelivered).then(|| ("again", (9, 9), picture::redelivered())),
            has_persistent.then(|| ("persistent", (12, 2), picture::persistent())),
        ];
        // It hangs low enough to leave room for what the last queue loses.
        let mut end = point(frame.right() - 18, frame.bottom() + 2);
        for (class, size, meaning) in marks.into_iter().flatten() {
            let word = Word::new(Look::Caption, meaning.plain(language), end, Align::End);
            let mark = word.rect.left_port(0) - point(8, 0);
            let plate = Rect::between(mark - point(12, 8), end + point(6, 8));
            legend.boxes.extend([("broker", plate), (class, Rect::around(mark, size))]);
            legend.words.push(word);
            end.x = plate.x - 10;
        }
        legend
    }

    /// Explains the tags of calls and replies, on a pattern page. An upright broker has room only for its caption.
    pub fn of_tags(drawn: &Picture, is_upright: bool, language: Language) -> Word {
        let (_, broker) = &drawn.vhosts[0];
        let end = if is_upright {
            point(drawn.bounds.right(), broker.y + 10)
        } else {
            point(broker.right() - 18, 24)
        };
        Word::new(Look::Note, picture::tag_legend().plain(language), end, Align::End)
    }
}
