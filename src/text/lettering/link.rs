//! What is written between the nodes: a link's label, a loss, and the caption of a virtual host's box.

use super::{Align, AtMiddle, Lettering, Look, Word};
use crate::{
    amqp::Name,
    picture::{Differences, Distance, Link, LinkId, Loss, Rect, columns, point},
    sim::default_vhost,
    text::{Arg, Language, picture},
};

/// The most columns that a label has, besides its verdict.
const LABEL_ROOM: usize = 20;

impl Lettering {
    pub fn of_link(link: &Link, language: Language) -> Self {
        let Some((label, at)) = &link.label else { return Self::default() };
        let caption = |shown: &str| picture::caption(label, shown).plain(language);
        let shown = label
            .users_text()
            .map(|text| link.differences.shorten(&text, &|shown| columns(&caption(shown)) <= LABEL_ROOM));
        let is_implicit = matches!(link.id, LinkId::Implicit(_));
        // An implicit binding has little room, and no way to miss that would need marking.
        let verdict = match link.matched.filter(|_| !is_implicit) {
            Some(true) => "✓ ",
            Some(false) => "✕ ",
            None => "",
        };
        let text =
            verdict.to_owned() + &crate::picture::fitted(&caption(&shown.unwrap_or_default()), LABEL_ROOM);
        let mut words = vec![Word::new(Look::Key, text, *at, Align::Middle)];
        let kind = if is_implicit { picture::implicit_binding() } else { picture::binding() };
        words
            .extend(link.caption.map(|at| Word::new(Look::Caption, kind.plain(language), at, Align::Middle)));
        Self { words, ..Self::default() }
    }

    /// The plate has room on its left for the message.
    pub fn of_loss(loss: &Loss, language: Language) -> Word {
        let more = if loss.more > 0 { format!("+{} ", loss.more) } else { String::new() };
        let reason = more + &picture::loss(loss.cause).plain(language);
        let word = Word::new(Look::Key, reason, loss.room.centre(), Align::Middle);
        Word { rect: word.rect.grown(11, 0), ..word }
    }

    /// Gives the captions of the boxes. From afar only the name of a virtual host is left.
    pub fn of_vhosts(vhosts: &[(Name, Rect)], language: Language) -> Self {
        let names: Vec<_> = vhosts.iter().map(|(name, _)| name.as_str()).collect();
        let mut words = Vec::new();
        for ((name, frame), differences) in vhosts.iter().zip(Differences::among(&names)) {
            let is_named = vhosts.len() > 1 || *name != default_vhost();
            for look in [Look::Note, Look::Name(Distance::Middle), Look::Name(Distance::Far)] {
                let caption = |shown: &str| match (look, is_named) {
                    (Look::Note, true) => picture::broker_and_vhost(Arg::plain(shown)).plain(language),
                    (Look::Note, false) => picture::broker().plain(language),
                    (_, true) => shown.into(),
                    (_, false) => "RabbitMQ".into(),
                };
                let shown =
                    differences.shorten(name, &|shown| look.width(&caption(shown)) <= frame.width - 32);
                // From afar it has to clear the name of a queue that stands right below it.
                let row = frame.y + if look == Look::Name(Distance::Far) { 20 } else { 21 };
                let word = Word::new(look, caption(&shown), point(frame.x + 16, row), Align::Start);
                let at_middle = if look == Look::Note { AtMiddle::Goes } else { AtMiddle::Stays };
                words.push(Word { at_middle, ..word });
            }
        }
        Self { words, ..Self::default() }
    }
}
