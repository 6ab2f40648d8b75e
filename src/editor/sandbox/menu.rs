//! Which menu is open on the canvas, and for what.

use super::{GestureRefusal, NoLink, Pixel, Sandbox, Selection, Target};
use crate::{picture::Point, sim::NodeId};

#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    pub kind: MenuKind,
    pub at: Point,
    /// A pointer chose the place, so what is added or pasted goes there.
    pub is_pointed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MenuKind {
    Selection,
    Canvas,
    /// It offers the kinds of node that can be linked to this one, or all kinds.
    NewNode(Option<NodeId>),
}

impl Sandbox {
    pub fn menu(&self) -> Option<&Menu> {
        self.menu.as_ref()
    }

    /// Selects the target, unless it is part of the selection already.
    pub(super) fn aim_at(&mut self, target: Target) {
        match target {
            Target::Node(node) | Target::Port(node) if !self.selection.nodes().contains(&node) => {
                self.select(node.into())
            }
            Target::Note(note) if !self.selected_notes().contains(&note) => self.select_note(note),
            Target::Link(link) => self.select(Selection::Link(link)),
            Target::Background => self.select(Selection::default()),
            _ => {}
        }
    }

    pub(super) fn open_menu(&mut self, target: Option<Target>, at: Option<Pixel>) {
        self.abandon_drag();
        self.linking = None;
        target.into_iter().for_each(|target| self.aim_at(target));
        self.show_menu(if self.has_selection() { MenuKind::Selection } else { MenuKind::Canvas }, at);
    }

    pub(super) fn offer_nodes(&mut self, from: Option<NodeId>, at: Option<Pixel>) {
        self.linking = None;
        let is_default = |from: &NodeId| from.name().is_empty().then_some(NoLink::DefaultExchange);
        match from.as_ref().and_then(|from| self.why_not_editable(from).or(is_default(from))) {
            Some(why) => self.refusal = Some(GestureRefusal::NoLink(why)),
            None => self.show_menu(MenuKind::NewNode(from), at),
        }
    }

    /// By keyboard, the menu opens at what is selected.
    fn show_menu(&mut self, kind: MenuKind, at: Option<Pixel>) {
        let beside_selection = || match &self.selection {
            Selection::Link(link) => Some(self.layout.links.get(link)?.label),
            Selection::Nodes(nodes) => {
                let node = nodes.first().and_then(|node| self.layout.nodes.get(node).copied());
                Some(node.or_else(|| self.note_rect(*self.selected_notes().first()?))?.right_port(0))
            }
        };
        let place = at.map(|at| self.viewport.to_picture(at)).or_else(beside_selection);
        let menu =
            Menu { kind, at: place.unwrap_or_else(|| self.middle_of_view()), is_pointed: at.is_some() };
        self.menu = self.is_editable().then_some(menu);
    }
}
