//! Typing on the canvas: a node's name, a binding's key or a note. The text stays in the page's field until
//! it is committed, and the field stays until the text is taken or given up.

use std::rc::Rc;

use super::{GestureRefusal, Sandbox, Selection};
use crate::{
    amqp::Name,
    broker::ExchangeKind,
    editor::Command,
    picture::{Kind, LinkId, Rect, note_box},
    sim::{BindingSpec, Edit, NodeId, Prose, TextNote},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Name(NodeId),
    Key(BindingSpec),
    /// A new note is not among the design's until it has a text.
    Note(TextNote),
}

#[derive(Clone, Debug)]
pub struct Typing {
    /// This tells one spell of typing from the next.
    pub number: u32,
    pub subject: Subject,
    /// The field of a name or a key begins with this.
    pub offered: Name,
    /// Why the last commit was not taken.
    pub refusal: Option<GestureRefusal>,
    /// The last change made the subject, so what is typed becomes part of that change.
    pub(super) is_new: bool,
}

impl Sandbox {
    pub fn typing(&self) -> Option<&Typing> {
        self.typing.as_ref()
    }

    /// Gives what there is to type in the selection, if it is one thing.
    pub fn subject(&self) -> Option<Subject> {
        let design = self.workbench.design();
        match (&self.selection, self.selection.nodes(), self.selected_notes()) {
            _ if !self.is_editable() || self.why_selection_is_not_editable().is_some() => None,
            (Selection::Link(LinkId::Binding(binding)), ..) => {
                let kind = self.workbench.with_later_edits().broker().exchange(&binding.exchange())?.kind;
                let has_key = kind.reads_routing_key() || kind == ExchangeKind::ConsistentHash;
                (has_key && design.bindings.contains(binding)).then(|| Subject::Key(binding.clone()))
            }
            (_, [node], []) => design.find(&node.clone().into()).map(|_| Subject::Name(node.clone())),
            (_, [], [note]) => Some(Subject::Note(self.notes.all[*note].clone())),
            _ => None,
        }
    }

    /// Gives the part of the picture that the field covers.
    pub fn typing_box(&self) -> Option<Rect> {
        const HEIGHT: i32 = 28;
        Some(match &self.typing.as_ref()?.subject {
            Subject::Name(node) => {
                let rect = *self.layout.nodes.get(node)?;
                let row = |y| Rect { y, height: HEIGHT, ..rect };
                match self.design_graph.node(node)?.kind {
                    // It leaves the handle free, from which a link may be drawn next.
                    Kind::Producer | Kind::Exchange => row(rect.centre().y - HEIGHT / 2).grown(-12, 0),
                    Kind::Queue => row(rect.y - HEIGHT),
                    Kind::Consumer => row(rect.y + 2),
                }
            }
            Subject::Key(binding) => {
                let link = LinkId::Binding(binding.clone());
                let [_, end] = self.design_graph.ends(&link)?;
                let end = *self.layout.nodes.get(&end.id)?;
                // A binding inside a bundle has no label of its own.
                let middle = self.layout.links.get(&link).map_or(end.left_port(0), |it| it.label);
                // The field does not shrink with the picture.
                let rect = Rect::around(middle, ((130.0 / self.viewport.scale.min(1.0)) as i32, HEIGHT));
                let covers_its_end = middle.x <= end.x && rect.overlaps(end.grown(8, 8));
                if covers_its_end { Rect { x: end.x - 8 - rect.width, ..rect } } else { rect }
            }
            Subject::Note(note) => {
                self.shown_notes().find(|(_, it, _)| *it == note).map_or_else(|| note_box(note), |it| it.2)
            }
        })
    }

    pub(super) fn type_in_selection(&mut self) {
        self.subject().into_iter().for_each(|subject| self.start_typing(subject));
    }

    pub(super) fn type_in_what_is_new(&mut self) {
        if let Some(subject) = self.subject() {
            self.start_typing(subject);
            self.typing.iter_mut().for_each(|typing| typing.is_new = true);
        }
    }

    pub(super) fn start_typing(&mut self, subject: Subject) {
        self.stop_typing();
        let offered = match &subject {
            Subject::Name(node) => node.name().clone(),
            Subject::Key(binding) => binding.routing_key.clone(),
            Subject::Note(_) => Name::default(),
        };
        self.typings += 1;
        self.typing = Some(Typing { number: self.typings, subject, offered, refusal: None, is_new: false });
    }

    pub(super) fn stop_typing(&mut self) {
        if let Some(Typing { subject: Subject::Key(_), .. }) = self.typing.take() {
            self.workbench.apply(Command::Preview(Vec::new()));
        }
    }

    pub(super) fn drop_typing_in_what_is_gone(&mut self) {
        if self.typing_box().is_none() {
            self.stop_typing();
        }
    }

    /// Shows what the key that is being typed would do to the routing.
    pub(super) fn preview_typing(&mut self, text: &str) {
        let Some(typing) = &mut self.typing else { return };
        typing.refusal = None;
        if let Subject::Key(_) = typing.subject {
            let edits = Name::new(text).map(|key| self.edits_for(key)).unwrap_or_default();
            let is_possible = self.workbench.design().edited(&edits).is_ok();
            self.workbench.apply(Command::Preview(if is_possible { edits } else { Vec::new() }));
        }
    }

    fn edits_for(&self, text: Name) -> Vec<Edit> {
        self.workbench.design().revise(|revision| match self.typing.as_ref().map(|it| &it.subject) {
            Some(Subject::Name(node)) => {
                let id = node.clone().into();
                let Some((_, mut part)) = revision.scenario().find(&id) else { return };
                part.rename_node(text);
                revision.replace(&id, part);
            }
            Some(Subject::Key(old)) => {
                revision.replace(&old.id(), BindingSpec { routing_key: text, ..old.clone() })
            }
            Some(Subject::Note(_)) | None => {}
        })
    }

    /// Takes a name or a key. If the user `goes_on`, a new node's name is followed by its binding's key.
    pub(super) fn commit(&mut self, text: &str, goes_on: bool) {
        let Some(Typing { subject, is_new, .. }) = self.typing.clone() else { return };
        let edits = match Name::new(text) {
            Ok(text) => self.edits_for(text),
            Err(why) => return self.refuse_typing(Some(GestureRefusal::TooLong(why))),
        };
        let renamed = edits.first().and_then(Edit::renamed);
        if !edits.is_empty() {
            let before = self.workbench.design().clone();
            self.propose(edits);
            if Rc::ptr_eq(&before, self.workbench.design()) {
                let refusal = self.refusal.take();
                return self.refuse_typing(refusal);
            }
            if is_new {
                self.join_last_two_changes();
            }
        }
        self.stop_typing();
        if let (Subject::Name(old), true) = (subject, goes_on && is_new) {
            self.type_key_of(&renamed.map_or(old.clone(), |(_, new)| new), old.name());
        } else if !goes_on {
            self.renamed_by_leaving = renamed;
        }
    }

    fn refuse_typing(&mut self, refusal: Option<GestureRefusal>) {
        if let Some(typing) = &mut self.typing {
            typing.refusal = refusal;
        }
    }

    /// A key that was made from the node's first name is offered under its new one.
    fn type_key_of(&mut self, node: &NodeId, first_name: &Name) {
        let bindings = &self.workbench.design().bindings;
        let Some(binding) = bindings.iter().rfind(|it| it.ends()[1] == *node).cloned() else { return };
        let selection = std::mem::replace(&mut self.selection, Selection::Link(LinkId::Binding(binding)));
        self.type_in_what_is_new();
        match &mut self.typing {
            Some(typing) if typing.offered == *first_name => typing.offered = node.name().clone(),
            Some(_) => {}
            None => self.selection = selection,
        }
    }

    /// A note that is left blank goes.
    pub(super) fn commit_note(&mut self, text: Prose) {
        let Some(Subject::Note(old)) = self.typing.as_ref().map(|it| it.subject.clone()) else { return };
        let is_blank = text.texts().iter().any(|it| it.trim().is_empty());
        let notes = self.notes_mut();
        let index = notes.iter().position(|note| *note == old).unwrap_or(notes.len());
        notes.splice(index..notes.len().min(index + 1), (!is_blank).then_some(TextNote { text, ..old }));
        if !self.are_notes_acceptable() {
            let refusal = self.refusal.take();
            return self.refuse_typing(refusal);
        }
        self.edit(Vec::new(), &[]);
        self.stop_typing();
        self.select(Selection::default());
        self.notes.selected.extend((!is_blank).then_some(index));
        if !is_blank && !self.shows_places_of_the_design() {
            self.catch_up();
            self.bring_into_view(self.note_rect(index));
        }
    }
}
