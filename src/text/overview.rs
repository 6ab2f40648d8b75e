//! The list of parts that a large topology opens on.

use super::{Language, Phrase, common, picture};
use crate::{picture::GraphPart, sim::NodeId};

catalogue! {
    pub title() { "Overview", "总览" }
    pub why() { "Too large to read as one picture. Choose a part.", "一张图里看不清，请选择其中一部分。" }
    pub whole() { "Show it all", "显示全图" }
    pub more_parts(count) { "{count} smaller {count|part is|parts are} not listed.", "另有{count}个较小的部分未列出。" }
    empty() { "empty", "空" }
    the_rest() { "Without bindings", "没有绑定的节点" }
    pub vhost(name) { "Virtual host {name}", "虚拟主机{name}" }
    part_with(node) { "The part with {node}", "{node}所在的部分" }
    producers(count) { "{count} {count|producer|producers}", "{count}个生产者" }
    exchanges(count) { "{count} {count|exchange|exchanges}", "{count}个交换机" }
    queues(count) { "{count} {count|queue|queues}", "{count}个队列" }
    consumers(count) { "{count} {count|consumer|consumers}", "{count}个消费者" }
}

pub fn part_shown(node: &NodeId) -> Phrase {
    part_with(common::exchange(node.name()))
}

pub fn name(part: &GraphPart, language: Language) -> String {
    match part.hub.name() {
        _ if part.is_the_rest => the_rest().plain(language),
        name if name.is_empty() => picture::default_name().plain(language),
        name => name.to_string(),
    }
}

/// Says how many nodes there are of each kind that has any.
pub fn counts(counts: [usize; 4], language: Language) -> String {
    let phrases = [producers(counts[0]), exchanges(counts[1]), queues(counts[2]), consumers(counts[3])];
    let said =
        phrases.into_iter().zip(counts).filter(|(_, count)| *count > 0).map(|(it, _)| it.plain(language));
    let said: Vec<_> = said.collect();
    if said.is_empty() { empty().plain(language) } else { said.join(" · ") }
}
