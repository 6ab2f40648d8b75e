//! Filtering the list of events, which goes by what their sentences say.

use super::{Language, Phrase, common, run};
use crate::{
    amqp::{MessageId, Name},
    picture::named_nodes,
    sim::{NodeId, Simulation, Step},
};

catalogue! {
    pub search() { "Search events", "搜索事件" }
    pub only_message(number) { "Only message {number}", "只看消息{number}" }
    only(node) { "Only {node}", "只看{node}" }
    pub how_to_filter() { "Click a node or a message to see only its events.", "点击节点或消息，即可只看它的事件。" }
    pub searching(percent) { "Searching: {percent}%", "正在搜索：{percent}%" }
    pub none_found() { "No event of this run matches.", "这次运行中没有符合条件的事件。" }
}

pub fn only_node(name: &Name) -> Phrase {
    only(common::exchange(name))
}

/// A step has to meet each condition that is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EventFilter {
    /// The sentence names this node.
    pub node: Option<NodeId>,
    pub message: Option<MessageId>,
    /// The sentence has these words, in any case.
    pub words: String,
    pub language: Language,
}

impl EventFilter {
    pub fn is_empty(&self) -> bool {
        self.node.is_none() && self.message.is_none() && self.words.trim().is_empty()
    }

    pub fn accepts(&self, step: &Step, simulation: &Simulation) -> bool {
        self.message.is_none_or(|message| step.event.messages().contains(&message))
            && self.node.as_ref().is_none_or(|node| named_nodes(simulation, step).contains(node))
            && comparable(&run::narrate(step).plain(self.language)).contains(&comparable(&self.words))
    }
}

/// Chinese has spaces around numbers and names, which nobody types.
fn comparable(text: &str) -> String {
    text.replace(char::is_whitespace, "").to_lowercase()
}
