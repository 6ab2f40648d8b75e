//! What is drawn only because an imported file named it.

use yew::prelude::*;

use super::{node, widgets::stack};
use crate::{
    sim::{About, BindingSpec, NodeId},
    text::inspector,
    ui::sandbox::{Desk, import_report},
};

pub fn queue(desk: &Desk, queue: &NodeId) -> Html {
    let report = desk.workbench.scenario().import_report.iter();
    let notes = report.filter(|note| note.remark.is_fault() && note.about.nodes().contains(queue));
    stack([
        node::heading(desk, inspector::verbatim(queue.name())),
        import_report::cautions(notes, desk.language),
        node::links(desk, queue),
    ])
}

/// `None` if the scenario has the binding.
pub fn binding(desk: &Desk, binding: &BindingSpec) -> Option<Html> {
    let (scenario, about) = (desk.workbench.scenario(), About::Binding(binding.clone()));
    let notes = scenario.import_report.iter().filter(|note| note.about == about);
    (!scenario.bindings.contains(binding)).then(|| import_report::cautions(notes, desk.language))
}
