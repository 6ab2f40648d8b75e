//! A list that shows its first rows, and all of them when asked to.

use std::rc::Rc;

use yew::prelude::*;

use super::inspector::widgets::stack;
use crate::{
    text::{Language, inspector},
    ui::words::Words,
};

const FIRST_ROWS: usize = 10;

pub fn long_list(language: Language, rows: impl IntoIterator<Item = Html>) -> Html {
    let rows: Rc<[Html]> = rows.into_iter().collect();
    if rows.len() > FIRST_ROWS {
        html! { <LongList {rows} {language} /> }
    } else {
        stack(rows.iter().cloned())
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    rows: Rc<[Html]>,
    language: Language,
}

#[component]
fn LongList(Props { rows, language }: &Props) -> Html {
    let shows_all = use_state(|| false);
    let (count, label) = if *shows_all {
        (rows.len(), inspector::show_fewer())
    } else {
        (FIRST_ROWS, inspector::show_all(rows.len()))
    };
    html! {
        <>
            { stack(rows.iter().take(count).cloned()) }
            <button class="link" onclick={move |_| shows_all.set(!*shows_all)}>{ language.say(label) }</button>
        </>
    }
}
