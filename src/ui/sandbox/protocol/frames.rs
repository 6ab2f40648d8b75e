//! A method, opened into its frames and their bytes.

use web_sys::HtmlDialogElement;
use yew::prelude::*;
use yew_autoprops::autoprops;

use crate::{
    amqp::{
        hex,
        wire::{Field, Frame, split_frames},
    },
    analysis::sequence::Arrow,
    text::{Language, protocol},
    ui::widgets::hue,
};

/// How many bytes of a field are shown until the user asks for all. A short string fits.
const AT_FIRST: usize = 260;
/// A real message may have thousands of frames, or of headers. Each "Show more" adds this many.
const FRAMES_AT_A_TIME: usize = 8;
const FIELDS_AT_A_TIME: usize = 300;

#[autoprops]
#[component]
pub fn Frames(arrow: &Arrow, language: Language, onclose: &Callback<Event>) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast().map(|it: HtmlDialogElement| it.show_modal()));
    // It is closed rather than just removed, so that the browser gives the focus back.
    let shut = use_callback(dialog.clone(), |_, dialog| _ = dialog.cast().inspect(HtmlDialogElement::close));
    let said = arrow.passage.said.as_deref();
    let portions = use_state(|| 1);
    let bytes = arrow.passage.bytes();
    let (mut tables, mut count, mut has_more) = (Vec::new(), 0_u64, false);
    for raw in split_frames(&bytes) {
        count += 1;
        match said {
            Some(said) if tables.len() < *portions * FRAMES_AT_A_TIME => {
                let frame = said.label(raw);
                has_more |= frame.fields.len() > *portions * FIELDS_AT_A_TIME;
                tables.push(table(frame, *portions * FIELDS_AT_A_TIME, language));
            }
            _ => has_more = true,
        }
    }
    let show_more = Callback::from(move |_| portions.set(*portions + 1));
    html! {
        <dialog class="frames" ref={dialog} closedby="any" aria-labelledby="frames-title" {onclose}>
            <header>
                <h2 id="frames-title">{ said.map(|said| said.name()) }</h2>
                if let Some(content) = said.and_then(|said| said.content()) {
                    <span class={classes!("chip", hue(content.id))}>{ content.id.0 }</span>
                }
                <span class="gap" />
                { language.cross_button(protocol::close(), shut) }
            </header>
            <p>{ said.map(|said| language.say(protocol::purpose(said))) }</p>
            { language.hint(protocol::route(arrow).then(protocol::how_to_read())) }
            { tables }
            { has_more.then(|| language.button("link", protocol::show_more(count), show_more)) }
        </dialog>
    }
}

fn table(frame: Frame, most_fields: usize, language: Language) -> Html {
    html! {
        <table>
            <caption>
                <b>{ language.say(protocol::frame(frame.kind)) }</b>
                { " · " }{ language.say(protocol::size(frame.size())) }
            </caption>
            <thead>
                <tr>
                    for title in [protocol::bytes(), protocol::field(), protocol::kind(), protocol::value()] {
                        <th>{ language.say(title) }</th>
                    }
                </tr>
            </thead>
            <tbody>
                for field in frame.fields.into_iter().take(most_fields) {
                    <FieldRow {field} {language} />
                }
            </tbody>
        </table>
    }
}

#[autoprops]
#[component]
fn FieldRow(field: &Field, language: Language) -> Html {
    let shows_all = use_state(|| false);
    let is_long = field.bytes.len() > AT_FIRST;
    let is_cut = is_long && !*shows_all;
    let shown = if is_cut { &field.bytes[..AT_FIRST] } else { &field.bytes };
    let (lead, rest) = shown.split_at(field.lead.min(shown.len()));
    let value = match field.value.as_str() {
        "" if field.kind == "bits" => html! { <i>{ language.say(protocol::none_set()) }</i> },
        value if is_cut => clipped(value).into(),
        value => value.into(),
    };
    html! {
        <tr>
            <td class="hex">
                if is_long {
                    <button class="link" aria-expanded={(!is_cut).to_string()} onclick={move |_| shows_all.set(is_cut)}>
                        { language.say(if is_cut { protocol::show_all(field.bytes.len()) } else { protocol::show_fewer() }) }
                    </button>
                }
                <div><u>{ hex(lead) }</u>{ if lead.is_empty() { "" } else { " " } }{ hex(rest) }{ is_cut.then_some(" …") }</div>
            </td>
            <th scope="row" ~style={format!("--depth:{}", field.depth.min(6))}>{ &field.name }</th>
            <td class="kind">{ field.kind }</td>
            <td>{ value }</td>
        </tr>
    }
}

pub(super) fn clipped(text: &str) -> String {
    if text.len() > AT_FIRST {
        format!("{}…", &text[..text.floor_char_boundary(AT_FIRST)])
    } else {
        text.into()
    }
}
