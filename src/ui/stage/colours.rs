//! The choice of what messages are coloured by, and the legend of those colours.

use yew::prelude::*;

use crate::{
    editor::Command,
    picture::Swatch,
    text::{Phrase, picture},
    ui::{form::Choice, preferences, widgets::hue_class, workbench::View},
};

/// The legend has the numbers of so many messages of each colour.
const NUMBERED: usize = 3;

pub fn choice(view: &View) -> Html {
    let by = view.workbench.colour_by();
    let all = view.snapshot.picture.colourings(view.workbench.design(), &by);
    let options: Vec<_> = all.iter().map(|it| view.text(picture::colouring(it))).collect();
    let chosen = all.iter().position(|it| *it == by).unwrap_or_default();
    let choose = view.command.reform(move |place: usize| {
        preferences::choose_colour_by(&all[place]);
        Command::ColourBy(all[place].clone())
    });
    html! { <Choice name={view.text(picture::colour_by())} {options} {chosen} {choose} /> }
}

/// It lists the numbers of the messages in view, so that nobody has to tell them by colour alone.
pub fn legend(view: &View) -> Option<Html> {
    let legend = &view.snapshot.picture.legend;
    let entry = |(Swatch { hue, messages, .. }, name): (&Swatch, Phrase)| {
        let more = (messages.len() > NUMBERED).then(|| "…".to_owned());
        let numbers: Vec<_> = messages.iter().take(NUMBERED).map(|it| it.0.to_string()).chain(more).collect();
        html! { <li><span class={classes!("chip", hue_class(*hue))}>{ numbers.join(" ") }</span>{ view.say(name) }</li> }
    };
    let mut entries = legend
        .iter()
        .zip(picture::swatches(legend))
        .filter(|(it, _)| it.value.is_some() || !it.messages.is_empty())
        .peekable();
    entries.peek().is_some().then(|| {
        html! {
            <ul class="colour-legend" aria-label={view.text(picture::colours())} tabindex="0">
                <li class="hint">{ view.say(picture::colouring(&view.workbench.colour_by())) }</li>
                { Html::from_iter(entries.map(entry)) }
            </ul>
        }
    })
}
