//! What the panel shows of every node.

use yew::prelude::*;

use super::{broker, table::Purpose};
use crate::{
    amqp::{Name, Table},
    analysis::{Absence, Origin},
    editor::{
        inspector::Typed,
        sandbox::{Gesture, Selection},
    },
    picture::{Edge, Kind, LinkId},
    sim::{About, NodeId, Note, NoteKind, Part},
    text::{
        Arg, Phrase, common,
        inspector::{self, settings as words, topology},
        picture, programs, sandbox,
    },
    ui::{
        field::FieldOptions,
        form::{Form, stack, when},
        node_card,
        sandbox::{SandboxView, import_report},
    },
};

pub fn heading(view: &SandboxView, title: Phrase) -> Html {
    html! { <div class="card-head"><h2>{ view.say(title) }</h2></div> }
}

/// The heading is the box for its name.
pub fn identity(view: &SandboxView, kind: Kind, node: &NodeId, name: Form<Name>) -> Html {
    let options = FieldOptions { first: true, ..FieldOptions::default() };
    let field = name.bare_field(inspector::name().into(), name.value.show(), options, Name::read);
    stack([
        html! { <div class="identity"><h2 class="spoken">{ view.say(sandbox::kind(kind)) }</h2>{ field }</div> },
        node_card::about(view, node),
    ])
}

pub fn settings(view: &SandboxView, vhost: Form<Name>, controls: impl IntoIterator<Item = Html>) -> Html {
    explained(view, words::title(), stack([vhost.vhost(topology::vhost()), stack(controls)]))
}

/// A section of controls whose lines of help are shown on request.
pub fn explained(view: &SandboxView, title: Phrase, controls: Html) -> Html {
    let name = view.text(words::explain());
    let switch = html! {
        <label class="explain" title={&name}><input type="checkbox" aria-label={name} /><span aria-hidden="true">{ "?" }</span></label>
    };
    view.language.subsection(title, [switch, controls])
}

pub fn all_arguments(view: &SandboxView, arguments: &Form<Table>, purpose: Purpose) -> Html {
    view.language.fold(words::all_arguments(), [arguments.table(purpose)])
}

/// What is seldom needed stands at the end, folded away.
pub fn folds(folds: impl IntoIterator<Item = Html>) -> Html {
    html! { <div class="rest">{ stack(folds) }</div> }
}

pub fn caution(view: &SandboxView, words: Phrase, remedy: Html) -> Html {
    html! { <div class="caution"><p>{ view.say(words) }</p>{ remedy }</div> }
}

/// Says why the broker lacks this part of the design.
pub fn absence(view: &SandboxView, part: Part) -> Html {
    let absence = Absence::of(view.workbench.with_later_edits(), &part);
    let remedy = when(absence.can_be_declared(), || broker::redeclare(view));
    caution(view, topology::absence(&absence), remedy)
}

pub fn settings_list(settings: Vec<(&str, String)>) -> Html {
    html! { <dl>for (name, value) in settings { <dt><code>{ name }</code></dt><dd><code>{ value }</code></dd> }</dl> }
}

/// What the import report has on the node.
pub fn caveats(view: &SandboxView, node: NodeId) -> Html {
    let about = About::Node(node);
    // The choice of type says so itself, and only while it is true.
    let is_relevant = |note: &Note| note.about == about && note.kind != NoteKind::UnknownType;
    import_report::cautions(view.workbench.design().report_on(is_relevant), view.language)
}

pub fn links(view: &SandboxView, node: &NodeId) -> Html {
    let graph = view.sandbox.graph();
    let ends = |edge: &Edge| [edge.from, edge.to].map(|end| &graph.nodes[end].id);
    let is_listed = |edge: &&Edge| {
        let [from, to] = ends(edge);
        // The bindings that the design gives an exchange are in its table.
        let is_in_table = matches!(edge.id, LinkId::Binding(_)) && edge.origin != Origin::Run;
        to == node || (from == node && !is_in_table)
    };
    let own: Vec<_> = graph.edges.iter().filter(is_listed).map(|edge| (&edge.id, ends(edge))).collect();
    when(!own.is_empty(), || {
        let rows = view.language.rows(own, |(link, ends)| {
            let [from, to] = ends.map(|end| common::exchange(end.name()));
            let select = Gesture::Select(Selection::Link(link.clone()));
            view.language.button("way", topology::link(link, from, to), view.make(select))
        });
        view.language.fold(topology::links(), [rows])
    })
}

pub fn reveal_button(view: &SandboxView, node: &NodeId) -> Html {
    let Some(vertex) = view.sandbox.graph().node(node) else { return Html::default() };
    let is_a_program = view.sandbox.simulation().is_live() && matches!(node, NodeId::Client(_));
    let label = inspector::node(
        if is_a_program { programs::client() } else { sandbox::kind(vertex.kind) },
        name(node),
    );
    view.language.button("way", label, view.make(Gesture::Reveal(node.clone())))
}

pub fn name(node: &NodeId) -> Arg {
    if node.name().is_empty() { picture::default_name().into() } else { Arg::from(node.name()) }
}
