//! What the panel shows of every node.

use yew::prelude::*;

use crate::{
    amqp::Name,
    editor::{
        diagram::Kind,
        picture::LinkId,
        sandbox::{Gesture, Selection},
    },
    sim::{About, NodeId, Remark},
    text::{
        Arg, Phrase, common,
        inspector::{self, topology},
        picture, sandbox,
    },
    ui::{
        form::{Blocks, Form, Look, stack, when},
        sandbox::{Desk, import_report},
    },
};

/// With the way back to the broker's settings.
pub fn heading(desk: &Desk, title: Phrase) -> Html {
    html! {
        <div class="card-head">
            <h2>{ desk.say(title) }</h2>
            <button class="link" onclick={desk.make(Gesture::Select(Selection::default()))}>{ desk.say(inspector::to_broker()) }</button>
        </div>
    }
}

pub fn identity(desk: &Desk, kind: Kind, name: Form<Name>, vhost: Form<Name>) -> Html {
    stack([
        heading(desk, sandbox::kind(kind)),
        name.field_with(inspector::name(), Look { first: true, ..Look::default() }),
        vhost.vhost(topology::vhost()),
    ])
}

pub fn caution(desk: &Desk, words: Phrase, remedy: Html) -> Html {
    html! { <div class="caution"><p>{ desk.say(words) }</p>{ remedy }</div> }
}

/// What the import report has on the node.
pub fn caveats(desk: &Desk, node: NodeId) -> Html {
    let about = About::Node(node);
    // The choice of type says so itself, and only while it is true.
    let notes = desk
        .workbench
        .scenario()
        .report_on(|it| it.about == about && it.remark != Remark::UnknownType)
        .into_iter();
    import_report::cautions(notes, desk.language)
}

pub fn links(desk: &Desk, node: &NodeId) -> Html {
    let graph = desk.sandbox.graph();
    let ends =
        graph.edges.iter().map(|edge| (&edge.id, [edge.from, edge.to].map(|end| &graph.nodes[end].id)));
    // An exchange's own bindings are in its table.
    let is_listed = |(link, [from, to]): &(&LinkId, [&NodeId; 2])| {
        *to == node || (*from == node && !matches!(link, LinkId::Binding(_)))
    };
    let own: Vec<_> = ends.filter(is_listed).collect();
    when(!own.is_empty(), || {
        let rows = desk.language.rows(own, |(link, ends)| {
            let [from, to] = ends.map(|end| common::exchange(end.name()));
            way_to(desk, topology::link(link, from, to), Gesture::Select(Selection::Link(link.clone())))
        });
        desk.language.section(topology::links(), [rows])
    })
}

pub fn way_to_node(desk: &Desk, node: &NodeId) -> Html {
    let Some(vertex) = desk.sandbox.graph().node(node) else { return Html::default() };
    let name = if node.name().is_empty() { picture::default_name().into() } else { Arg::from(node.name()) };
    let label = inspector::node(sandbox::kind(vertex.kind), name);
    way_to(desk, label, Gesture::Reveal(node.clone()))
}

fn way_to(desk: &Desk, label: Phrase, gesture: Gesture) -> Html {
    html! { <button class="way" onclick={desk.make(gesture)}>{ desk.say(label) }</button> }
}

pub fn several(desk: &Desk, nodes: &[NodeId]) -> Html {
    stack([
        heading(desk, inspector::several(nodes.len())),
        desk.language.hint(inspector::several_hint()),
        html! { <section>{ desk.language.rows(nodes, |node| way_to_node(desk, node)) }</section> },
    ])
}
