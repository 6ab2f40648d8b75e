//! What is drawn only because an imported file named it.

use yew::prelude::*;

use super::node;
use crate::{
    broker::is_reserved,
    sim::{About, BindingSpec, NodeId},
    text::inspector::{self, topology},
    ui::{
        form::stack,
        sandbox::{Desk, import_report},
    },
};

pub fn queue(desk: &Desk, queue: &NodeId) -> Html {
    let notes = desk
        .workbench
        .scenario()
        .report_on(|note| note.remark.is_fault() && note.about.nodes().contains(queue));
    let declare = import_report::declare_button(queue, desk.language, &desk.handle.gesture);
    let declare = declare.filter(|_| !is_reserved(queue.name()));
    stack([
        node::heading(desk, inspector::verbatim(queue.name())),
        stack(declare.map(|button| node::caution(desk, topology::queue_left_out(), button))),
        import_report::cautions(notes.into_iter(), desk.language),
        node::links(desk, queue),
    ])
}

/// `None` if the scenario has the binding.
pub fn binding(desk: &Desk, binding: &BindingSpec) -> Option<Html> {
    let (scenario, about) = (desk.workbench.scenario(), About::Binding(binding.clone()));
    let notes = scenario.report_on(|note| note.about == about).into_iter();
    (!scenario.bindings.contains(binding)).then(|| import_report::cautions(notes, desk.language))
}
