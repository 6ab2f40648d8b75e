//! The Charts tab: queue depth, rates and the consumers' shares.

mod frame;

pub use frame::SHORTCUTS;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::HandleProps;
use crate::{
    amqp::Address,
    analysis::charts::{Curve, Depth, Flow, shares},
    sim::Simulation,
    text::{Phrase, charts as words, common::seconds, page},
};
use frame::Frame;

/// A long history is read a part at a time, so that the page goes on answering.
const STEPS_AT_A_TIME: u64 = 5000;
const LANES: usize = 3;
const SHARE_ROWS: usize = 5;

#[component]
pub fn Charts(HandleProps { handle }: &HandleProps) -> Html {
    let (redraw, next_part) = (use_force_update(), use_mut_ref(|| None));
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let timeline = sandbox.workbench().timeline();
    handle.tab_state.history.borrow_mut().follow(timeline, STEPS_AT_A_TIME);
    let history = handle.tab_state.history.borrow();
    let (first, last) = timeline.span().into_inner();
    let is_behind = history.position() < last;
    next_part.replace(is_behind.then(|| Timeout::new(0, move || redraw.force_update())));

    if timeline.simulation().last_message().0 == 0 && timeline.position() == last {
        return language.paragraph("hint no-charts", words::nothing_yet());
    }
    let selected = handle.selected_queues();
    let frame = Frame::new(handle, &history, timeline);
    let note = if is_behind {
        Some(words::reading(history.position(), last))
    } else {
        (first > 0).then(|| page::history_starts(first))
    };
    html! {
        <div class="charts">
            { depth(&frame, timeline.simulation(), &selected) }
            { rates(&frame) }
            { consumers(&frame, timeline.simulation(), &selected) }
            { note.map(|note| language.paragraph("hint note", note)) }
        </div>
    }
}

fn figure(frame: &Frame, title: Phrase, unit: Phrase, body: Html) -> Html {
    let language = frame.language;
    html! {
        <figure aria-label={language.text(title.clone())}>
            <figcaption><b>{ language.say(title) }</b>{ " " }{ language.say(unit) }</figcaption>
            { body }
        </figure>
    }
}

fn depth(frame: &Frame, simulation: &Simulation, selected: &[Address]) -> Html {
    let language = frame.language;
    let (queues, count) = frame.history.deepest(LANES, selected, simulation);
    let lane = |queue: &Address| {
        let lane = frame.history.depths(queue);
        let queue = &frame.history.name_at(queue, simulation.steps());
        let now = Depth::of(simulation.queue(queue));
        let name = language.text(words::queue(queue));
        let most_withheld = lane.withheld.peak().max(now.withheld);
        let legend = html! {
            <>
                <b title={&name}>{ &name }</b>
                <span class="pair">
                    { frame.key("ready", words::ready(now.ready)) }
                    { frame.key("unacked", words::unacked(now.unacked)) }
                    { (most_withheld > 0).then(|| frame.key("withheld", words::withheld(now.withheld))) }
                </span>
            </>
        };
        // An edit changes the depth a step before the fact that tells of it.
        let (most_ready, most_unacked) =
            (lane.ready.peak().max(now.ready), lane.unacked.peak().max(now.unacked));
        let curves = [("ready", &lane.ready), ("unacked", &lane.unacked), ("withheld", &lane.withheld)];
        let summary = words::lane(words::queue(queue), now.ready, now.unacked, most_ready, most_unacked)
            .then((most_withheld > 0).then(|| words::lane_withholds(now.withheld, most_withheld)));
        let highest = most_ready.max(most_unacked).max(most_withheld);
        (frame.lane(&curves, highest, frame.history.times().end, legend), summary)
    };
    let (lanes, summaries): (Vec<_>, Vec<_>) = queues.iter().map(lane).unzip();
    let body = if lanes.is_empty() {
        language.hint(words::no_queues())
    } else {
        frame.chart(words::depth(), lanes, summaries)
    };
    let unit = if count > LANES { words::deepest(LANES, count) } else { words::in_messages() };
    figure(frame, words::depth(), unit, body)
}

/// Each rate has its own lane, since equal rates would hide one another. They share one scale.
fn rates(frame: &Frame) -> Html {
    let curves = Flow::ALL.map(|flow| (flow, frame.history.rate(flow)));
    let highest = curves.iter().map(|(_, curve)| curve.peak()).fold(0, u64::max);
    let lane = |(flow, curve): &(Flow, Curve)| {
        let (name, now) = (words::flow(*flow), frame.history.rate_at(*flow, frame.now));
        let class = match flow {
            Flow::Published => "published",
            Flow::Delivered => "delivered",
            Flow::Acked => "acked",
            Flow::Dropped => "dropped",
        };
        let label = html! { <span>{ frame.language.say(words::counted(now, name.clone())) }</span> };
        let summary = words::rate(name, now, curve.peak());
        (frame.lane(&[(class, curve)], highest, frame.history.rates_end(), label), summary)
    };
    let (lanes, summaries) = curves.iter().map(lane).unzip();
    let body = frame.chart(words::rates(), lanes, summaries);
    let unit = match frame.history.rate_width() {
        1000 => words::per_second(),
        width => words::busiest_second(seconds(width)),
    };
    figure(frame, words::rates(), unit, body)
}

fn consumers(frame: &Frame, simulation: &Simulation, selected: &[Address]) -> Html {
    let as_called_then = |queue| {
        frame.history.name_at(&frame.history.latest_name(queue, simulation.steps()), simulation.steps())
    };
    let queues: Vec<_> = selected.iter().map(as_called_then).collect();
    let (language, shares) = (frame.language, shares(simulation, &queues, SHARE_ROWS));
    let body = if shares.is_empty() {
        let why = if selected.is_empty() { words::no_consumers() } else { words::no_readers() };
        language.hint(why)
    } else {
        html! {
            <ul class="shares">
                for share in shares {
                    <li>
                        <span title={language.text(words::sharers(&share))}>{ language.text(words::sharers(&share)) }{ " " }</span>
                        <svg aria-hidden="true"><rect class="track" width="100%" /><rect width={format!("{}%", share.percent)} /></svg>
                        <span>{ language.say(words::share(share.percent, share.received)) }</span>
                    </li>
                }
            </ul>
        }
    };
    figure(frame, words::shares(), words::so_far(), body)
}
