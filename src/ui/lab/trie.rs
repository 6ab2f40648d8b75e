//! The exchange's own index of the patterns, drawn from left to right, with the chosen key's paths lit.

use yew::prelude::*;

use super::{
    Message,
    view::{View, div},
};
use crate::{
    editor::lab::Side,
    text::lab::{self, page, why},
    topic::{self, Branch, Reach, Token},
    ui::picture_export,
};

/// A larger trie would slow typing down, so it is drawn only on request.
const SMALL_TRIE: usize = 200;
const LONGEST_LABEL: usize = 20;
const ROW: usize = 36;
const NODE_HEIGHT: usize = 26;
const GAP: usize = 32;

struct Place {
    x: usize,
    y: usize,
    width: usize,
}

pub fn view(view: &View) -> Html {
    if view.sheet.patterns.is_empty() {
        return Html::default();
    }
    let key = view.sheet.keys.get(view.sheet.chosen.key).map(|key| &**key).filter(|key| topic::fits(key));
    let branches = view.lab.grid().trie().outline(key);
    if branches.len() > SMALL_TRIE && !view.screen.draws_large_trie {
        let draw = view.button("link", page::draw_trie(branches.len()), Message::DrawLargeTrie);
        return folded(view, draw);
    }

    let mut places: Vec<Place> = Vec::new();
    // Siblings' lines share a trunk, so the lit ones are painted last.
    let mut layers = [Vec::new(), Vec::new(), Vec::new()];
    for (index, branch) in branches.iter().enumerate() {
        let label = label(view, branch);
        let parent = branch.from.map(|(parent, _)| parent);
        let starts_a_row = parent.is_some_and(|parent| parent + 1 != index);
        let place = Place {
            x: parent.map_or(2, |parent| places[parent].x + places[parent].width + GAP),
            y: places.last().map_or(ROW / 2, |last| last.y) + if starts_a_row { ROW } else { 0 },
            width: 18 + label.chars().map(|letter| if letter.is_ascii() { 8 } else { 13 }).sum::<usize>(),
        };
        let (layer, class) = match branch.reach {
            Reach::Unvisited => (0, "unvisited"),
            Reach::DeadEnd => (1, "dead-end"),
            Reach::Passed | Reach::Matched => (2, "lit"),
        };
        layers[layer].push(node(class, label, &place, parent.map(|parent| &places[parent])));
        places.push(place);
    }

    let width = places.iter().map(|place| place.x + place.width + 2).max().unwrap_or_default();
    let height = places.last().map_or(0, |last| last.y + ROW / 2);
    let drawing = html! {
        <div class="trie" tabindex="0" role="img" aria-label={view.text(page::trie())}>
            <svg width={width.to_string()} height={height.to_string()}>{ for layers.into_iter().flatten() }</svg>
        </div>
    };
    let caption = key.map(|key| page::trie_paths(lab::brief(Side::Key, key)).then(page::trie_legend()));
    let caption = caption.map(|caption| view.language.hint(caption)).unwrap_or_default();
    folded(view, div("", vec![caption, drawing, picture_export::of_trie(view.language)]))
}

fn folded(view: &View, content: Html) -> Html {
    html! { <details><summary><h2>{ view.say(page::trie()) }</h2></summary>{ content }</details> }
}

fn label(view: &View, branch: &Branch<usize>) -> String {
    let mut label = match branch.from {
        None => page::trie_root().plain(view.language),
        Some((_, Token::Word(""))) => format!("({})", why::empty().plain(view.language)),
        Some((_, token)) => lab::visible(token.as_str()),
    };
    if let Some((end, _)) = label.char_indices().nth(LONGEST_LABEL) {
        label.truncate(end);
        label.push('…');
    }
    label += match branch.reach {
        Reach::Matched => " ● ✓",
        _ if branch.values.is_empty() => "",
        _ => " ●",
    };
    label
}

fn node(class: &'static str, label: String, Place { x, y, width }: &Place, parent: Option<&Place>) -> Html {
    let line = parent.map(|from| format!("M{} {}h{}V{y}H{x}", from.x + from.width, from.y, GAP / 2));
    html! {
        <g {class}>
            <path d={line} />
            <rect x={x.to_string()} y={(y - NODE_HEIGHT / 2).to_string()} width={width.to_string()} height={NODE_HEIGHT.to_string()} rx="7" />
            <text x={(x + width / 2).to_string()} y={y.to_string()}>{ label }</text>
        </g>
    }
}
