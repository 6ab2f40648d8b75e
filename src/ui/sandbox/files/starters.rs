//! The ways to begin, which the empty sandbox offers.

use yew::prelude::*;

use super::{Dialog, Handle, Message, import};
use crate::{
    amqp::Name,
    editor::sandbox::Gesture,
    formats::Pattern,
    picture::Kind,
    text::{self, Phrase, files, patterns, starters as words},
};

pub fn view(handle: &Handle, send: &Callback<Message>) -> Option<Html> {
    let language = handle.language;
    let pattern = |pattern: Pattern| {
        let introduction = patterns::introduce(pattern);
        let name = Name::clipped(&language.text(introduction.title));
        let begin = send.reform(move |_| Message::Begin(name.clone(), pattern.scenario().into(), None));
        language.button("small", introduction.short_title, begin)
    };
    let way = |about: Phrase, buttons: Html| html! { <li>{ language.hint(about) }<div class="buttons">{ buttons }</div></li> };
    let button = |label, onclick| language.button("small", label, onclick);
    handle.sandbox.borrow().is_blank().then(|| html! {
        <section class="starters">
            <h2>{ language.say(words::title()) }</h2>
            <ul>
                { way(words::pattern(), Html::from_iter(Pattern::ALL.map(pattern))) }
                { way(words::example(), button(files::gallery(), send.reform(|_| Message::Show(Some(Dialog::Gallery))))) }
                { way(text::import::invitation(), button(words::choose_file(), import::choose_file.into())) }
                { way(words::draw(), button(words::first_node(), handle.gesture.reform(|_| Gesture::Add(Kind::Producer)))) }
            </ul>
        </section>
    })
}
