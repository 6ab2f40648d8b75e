//! The report after a fault, in a corner of the canvas.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::{HandleProps, canvas::focus_selection};
use crate::{
    analysis::fault_report::{Report, Survival, can_redeclare},
    editor::{Command, sandbox::Gesture},
    sim::Action,
    text::{Language, Phrase, fault_report as words},
};

/// Each of the report's three lists shows this many findings.
const MOST_FINDINGS: usize = 30;

#[component]
pub fn FaultReport(HandleProps { handle }: &HandleProps) -> Html {
    let (redraw, card) = (use_force_update(), use_node_ref());
    let (sandbox, language) = (handle.sandbox.borrow(), handle.language);
    let report = handle.tab_state.fault_report.borrow_mut().follow(sandbox.workbench().timeline());

    let tab_state = handle.tab_state.clone();
    let dismiss = Callback::from(move |()| {
        tab_state.fault_report.borrow_mut().dismiss();
        redraw.force_update();
        focus_selection();
    });
    let onkeydown = dismiss.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    // The button goes once it has done its work, so the focus stays with the report.
    let button = |(name, action): (Phrase, Action)| {
        let card = card.clone();
        let onclick = handle.gesture.reform(move |_| {
            match action {
                Action::Resume(_) => focus_selection(),
                _ => _ = card.cast::<HtmlElement>().map(|card| card.focus()),
            }
            Gesture::Run(Command::Act(action.clone()))
        });
        language.button("small", name, onclick)
    };
    let shown = report.map(|report| {
        let (simulation, down) = (sandbox.simulation(), sandbox.simulation().clients_down().count());
        let remedies = [
            report.paused().map(|client| (words::resume(client), Action::Resume(client.clone()))),
            (down > 0).then(|| (words::reconnect(down), Action::ReconnectAll)),
            can_redeclare(simulation).then(|| (words::redeclare(), Action::Redeclare)),
        ];
        html! {
            <section class="fault-report" tabindex="-1" aria-label={language.text(words::name())} ref={&card} onkeydown={move |event| _ = onkeydown.emit(event)}>
                <header>
                    <h2>{ language.say(words::title(&report)) }</h2>
                    { language.cross_button(words::dismiss(), dismiss.reform(drop)) }
                </header>
                <div class="findings" tabindex="0" role="group" aria-label={language.text(words::title(&report))}>
                    if let Some(it) = words::reassurance(&report) { <p>{ language.say(it) }</p> }
                    { findings(&report, Survival::Lost, "lost", language) }
                    { findings(&report, Survival::InDoubt, "in-doubt", language) }
                    { findings(&report, Survival::Survived, "survived", language) }
                    if report.is_partial { { language.hint(words::partial()) } }
                </div>
                <footer>{ for remedies.into_iter().flatten().map(button) }</footer>
            </section>
        }
    });
    html! { <div class="report-place">{ shown }</div> }
}

fn findings(report: &Report, survival: Survival, class: &'static str, language: Language) -> Option<Html> {
    let (count, title) = (report.with(survival).count(), language.text(words::survival(survival)));
    (count > 0).then(|| {
        html! {
            <>
                <h3 {class}>{ &title }</h3>
                <ul {class} aria-label={&title}>
                    for finding in report.with(survival).take(MOST_FINDINGS) {
                        <li>{ language.say(words::consequence(finding)) }</li>
                    }
                    if count > MOST_FINDINGS { <li>{ language.say(words::more(count - MOST_FINDINGS)) }</li> }
                </ul>
            </>
        }
    })
}
