//! The list of steps around the current one, or of those that pass a filter.

use std::{
    cell::RefCell,
    ops::{Range, RangeInclusive},
    rc::Rc,
};

use by_address::ByAddress;
use gloo::timers::callback::Timeout;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::View;
use crate::{
    amqp::MessageId,
    editor::{Command, FoundSteps, Workbench},
    sim::{NodeId, Step, TimelineVersion},
    text::{
        Language, Phrase,
        common::clock,
        event_filter::{self, EventFilter},
        page, run, shortcuts as words,
    },
    ui::{
        dom,
        form::state_box,
        keys::Shortcuts,
        panel::message,
        widgets::{self, hue},
    },
};

/// Whatever holds the run. A search goes on between the times that the screen is drawn.
pub type Source = Rc<RefCell<dyn AsRef<Workbench>>>;

#[derive(Clone, Copy)]
pub enum Move {
    First,
    Previous,
    Next,
    Last,
}

pub const SHORTCUTS: Shortcuts<Move> = Shortcuts {
    title: words::in_events,
    rows: &[
        (words::previous_next, &[("↑", Move::Previous), ("↓", Move::Next)]),
        (words::first_last, &[("Home", Move::First), ("End", Move::Last)]),
    ],
};

/// The `node` is the one that is selected, which the list offers to keep to.
pub fn view(view: &View, source: Source, node: Option<&NodeId>) -> Html {
    let timeline = view.workbench.timeline();
    let around: Vec<_> =
        view.snapshot.steps.iter().map(|step| Listed(step.clone(), timeline.version())).collect();
    html! {
        <Events
            source={ByAddress(source)}
            {around}
            position={timeline.position()}
            span={timeline.span()}
            node={node.cloned()}
            picked={view.workbench.journey().map(|journey| journey.id)}
            language={view.language}
            command={view.command}
        />
    }
}

/// Within one version of a run, a step's number stands for all of it.
#[derive(Clone)]
struct Listed(Step, TimelineVersion);

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        (self.0.number, &self.1) == (other.0.number, &other.1)
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    source: ByAddress<Source>,
    around: Vec<Listed>,
    position: u64,
    span: RangeInclusive<u64>,
    node: Option<NodeId>,
    picked: Option<MessageId>,
    language: Language,
    command: Callback<Command>,
}

#[derive(Default)]
struct Search {
    filter: EventFilter,
    found: FoundSteps,
    next_part: Option<Timeout>,
}

#[component]
fn Events(props: &Props) -> Html {
    let (log, redraw, typed) = (use_node_ref(), use_force_update(), use_state(String::new));
    let (shared, language) = (use_mut_ref(Search::default), props.language);
    let search = &mut *shared.borrow_mut();
    // A box that is ticked follows the selection, and keeps its subject when nothing is selected.
    let node = props.node.clone().or(search.filter.node.clone());
    let message = props.picked.or(search.filter.message);
    let filter = EventFilter {
        node: node.clone().filter(|_| search.filter.node.is_some()),
        message: message.filter(|_| search.filter.message.is_some()),
        words: (*typed).clone(),
        language,
    };
    if filter != search.filter {
        *search = Search { filter, ..Search::default() };
    }

    let (mut steps, mut searched) = (props.around.clone(), None);
    search.next_part = None;
    if !search.filter.is_empty() {
        let source = props.source.borrow();
        let (timeline, simulation) = (source.as_ref().timeline(), source.as_ref().with_later_edits());
        if !search.found.search(timeline, &|step| search.filter.accepts(step, simulation)) {
            let redraw = redraw.clone();
            search.next_part = Some(Timeout::new(0, move || redraw.force_update()));
        }
        steps = search.found.steps().iter().map(|step| Listed(step.clone(), timeline.version())).collect();
        searched = Some(search.found.searched());
    }
    let is_searching = search.next_part.is_some();
    use_effect_with((props.position, steps.len(), log.clone()), |(.., log)| {
        dom::reveal_row(log, "li:not(.future):is(:last-child, :has(+ .future))");
    });

    let tick = |label: Phrase, is_ticked: bool, chosen: EventFilter| {
        let (shared, redraw) = (shared.clone(), redraw.clone());
        let onchange = move |_| {
            *shared.borrow_mut() = Search { filter: chosen.clone(), ..Search::default() };
            redraw.force_update();
        };
        html! { <label class="check"><input type="checkbox" checked={is_ticked} {onchange} /><span>{ language.say(label) }</span></label> }
    };
    let filter = &search.filter;
    let (has_node, has_message) = (filter.node.is_some(), filter.message.is_some());
    let note = match &searched {
        Some(searched) if is_searching => Some(event_filter::searching(
            (searched.end - searched.start) * 100 / (props.span.end() - props.span.start()).max(1),
        )),
        _ => (node.is_none() && message.is_none()).then(event_filter::how_to_filter),
    };
    html! {
        <div class="event-list">
            <div class="event-filter">
                { state_box(language.text(event_filter::search()), &typed, &Callback::noop()) }
                <>{ node.map(|node| tick(event_filter::only_node(node.name()), has_node, EventFilter { node: (!has_node).then_some(node), ..filter.clone() })) }</>
                <>{ message.map(|id| tick(event_filter::only_message(id), has_message, EventFilter { message: (!has_message).then_some(id), ..filter.clone() })) }</>
                <>{ note.map(|note| language.hint(note)) }</>
            </div>
            { list(props, &steps, searched, is_searching, &log) }
        </div>
    }
}

/// With a filter, the `steps` are those that were found among the `searched`.
fn list(
    props: &Props,
    steps: &[Listed],
    searched: Option<Range<u64>>,
    is_searching: bool,
    log: &NodeRef,
) -> Html {
    let (position, language, command) = (props.position, props.language, &props.command);
    let (start, end) = props.span.clone().into_inner();
    let jump = |to, label| language.button("link", label, command.reform(move |_| Command::Seek(to)));
    let numbers: Vec<_> = steps.iter().map(|step| step.0.number).collect();
    let listed = numbers.first().zip(numbers.last()).map(|(first, last)| *first..last + 1);
    let covered = searched.clone().filter(|_| listed.is_some()).or(listed);
    let before = match &covered {
        _ if is_searching => Html::default(),
        None if searched.is_some() => language.hint(event_filter::none_found()),
        None => language.hint(page::no_events()),
        Some(Range { start: 1, .. }) => Html::default(),
        Some(covered) if covered.start > start + 1 => jump(covered.start - 1, page::earlier_events()),
        Some(_) => language.hint(page::history_starts(start)),
    };
    let after =
        covered.filter(|it| it.end <= end && !is_searching).map(|it| jump(it.end, page::later_events()));
    let previous = numbers.iter().copied().rfind(|number| *number < position).unwrap_or(start);
    let next = numbers.iter().copied().find(|number| *number > position).unwrap_or(position);
    let seek = command.filter_reform(move |event: KeyboardEvent| {
        Some(Command::Seek(match SHORTCUTS.take(&event)? {
            Move::First => start,
            Move::Previous => previous,
            Move::Next => next,
            Move::Last => end,
        }))
    });
    html! {
        // The narration already speaks each step.
        <div class="events" role="log" aria-live="off" aria-busy={is_searching.to_string()} tabindex="0" aria-label={language.text(page::events())} ref={log} onkeydown={move |event| _ = seek.emit(event)}>
            { before }
            <ol>
                for step in steps {
                    <Row key={step.0.number} step={step.clone()} when={step.0.number.cmp(&position)} {language} {command} />
                }
            </ol>
            { after }
        </div>
    }
}

/// The row is before, at or after the current step, as `when` says.
#[autoprops]
#[component]
fn Row(step: &Listed, when: &std::cmp::Ordering, language: Language, command: &Callback<Command>) -> Html {
    let Listed(step, _) = step;
    let number = step.number;
    let tabindex = widgets::tab_stop(when.is_eq());
    let chip = step.event.messages().first().map(|&message| {
        let command = command.clone();
        let onclick = move |event: MouseEvent| {
            event.stop_propagation();
            match event.detail() {
                0 => message::pick_by_keyboard(message, &command),
                _ => command.emit(Command::Pick(Some(message))),
            }
        };
        let name = language.text(page::inspect(message));
        html! { <button class={classes!("chip", hue(message))} aria-label={&name} title={name} {tabindex} {onclick}>{ message.0 }</button> }
    });
    html! {
        <li
            class={when.is_gt().then_some("future")}
            aria-current={when.is_eq().then_some("step")}
            onclick={command.reform(move |_| Command::Seek(number))}
        >
            <span class="time">
                { language.text(clock(step.time)) }
                <button aria-label={language.text(page::go_to_event(number))} tabindex="-1" />
            </span>
            <span class="sentence">{ language.say(run::narrate(step)) }</span>
            { chip.filter(|_| when.is_le()) }
        </li>
    }
}
