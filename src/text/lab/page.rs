//! The lab's headings, labels and buttons.

use crate::{
    editor::Experiment,
    editor::lab::Side,
    text::{Phrase, patterns::Introduction},
};

catalogue! {
    pub title() { "Wildcard lab", "通配符实验室" }
    pub purpose() {
        "Type patterns across the top and routing keys down the side. Pick any cell to see why.",
        "在顶部输入模式，在左侧输入路由键。点任意一格，看看为什么。"
    }
    pub run() { "Run these as a topology", "生成拓扑并运行" }
    pub puzzles() { "Puzzles", "闯关练习" }
    pub try_in_lab() { "Try these bindings in the wildcard lab", "到通配符实验室里试这些绑定" }

    pub grid() { "Keys against patterns", "路由键与模式对照表" }
    pub corner() { "key ╲ pattern", "路由键 ╲ 模式" }
    pub matches(key, pattern) { "{key} matches {pattern}", "{key}匹配{pattern}" }
    pub does_not_match(key, pattern) { "{key} does not match {pattern}", "{key}不匹配{pattern}" }
    pub to_catch() { "catch", "要匹配" }
    pub to_avoid() { "avoid", "要避开" }
    pub keyboard() {
        "Arrows move between cells, and `↑` `↓` between text boxes. `Enter` in an empty box adds the empty key or pattern.",
        "方向键在格子间移动，`↑` `↓`在输入框间移动。在空的输入框里按回车，可添加空键或空模式。"
    }
    pub undo() { "Undo", "撤销" }
    pub clear() { "Clear", "清空" }
    pub fix_all(count) { "Fix all {count}", "修正全部{count}处" }
    pub more_warnings(count) { "{count} more {count|warning|warnings}", "另有{count}条警告" }

    pattern_number(number) { "Pattern {number}", "模式{number}" }
    key_number(number) { "Key {number}", "路由键{number}" }
    pub remove(entry) { "Remove {entry}", "删除{entry}" }
    pub add_to_grid(entry) { "Add {entry} to the grid", "把{entry}加入表中" }

    pub why_it_matches() { "Why it matches", "为什么匹配" }
    pub why_it_does_not() { "Why it does not match", "为什么不匹配" }
    pub why() { "Why", "为什么" }
    pub nothing_to_explain() {
        "With a pattern and a key in the grid, their words are lined up here.",
        "表里有了模式和路由键之后，这里会把它们的词逐个对齐。"
    }
    pub step_of(step, steps) { "step {step} of {steps}", "第{step}步，共{steps}步" }
    pub nearest() { "Nearest patterns that would match", "最接近且能匹配的模式" }
    pub samples() { "This pattern matches", "这个模式能匹配" }
    pub near_misses() { "And just misses", "差一点就匹配" }

    pub relations() { "How the patterns relate", "模式之间的关系" }
    pub more_pairs(count) { "More pairs ({count})", "更多组合（{count}）" }
    pub trie() { "The trie that the exchange builds", "交换机建立的字典树" }
    pub trie_root() { "start", "起点" }
    pub trie_paths(key) {
        "The exchange follows every path for {key} at once.",
        "交换机同时沿着{key}能走的所有路径前进。"
    }
    pub trie_legend() {
        "Thick lines lead to a match (✓), dashed ones to a dead end. A pattern ends at each ●.",
        "粗线通向匹配（✓），虚线是死路。每个 ● 是一个模式的终点。"
    }
    pub draw_trie(count) { "Draw all {count} nodes", "画出全部{count}个节点" }

    pub hint() { "Hint", "提示" }
    pub next_puzzle() { "Next puzzle", "下一题" }
    pub leave_puzzles() { "Back to my grid", "回到我的表" }
    pub solved(puzzle) { "{puzzle} (solved)", "{puzzle}（已解出）" }

    topology() { "Your patterns as a topology", "由你的模式生成的拓扑" }
    topology_purpose() {
        "Each pattern has a queue. Nothing consumes, so what a pattern catches stays in sight.",
        "每个模式各有一个队列。没有消费者，所以每个模式收到了什么都留在眼前。"
    }
    topology_step() { "Press Step to send your keys one after another.", "按“单步”，依次发送你的各个路由键。" }
    topology_merge() {
        "Give one queue two patterns that overlap. How many copies does it get?",
        "给同一个队列绑定两个有重叠的模式。它会收到几份？"
    }
}

/// The words that differ between the patterns' side of the grid and the keys'.
pub struct SideWords {
    pub entry: fn(usize) -> Phrase,
    pub add: fn() -> Phrase,
    pub prompt: fn() -> Phrase,
    pub idle: fn() -> Phrase,
    pub earlier: fn() -> Phrase,
    pub later: fn() -> Phrase,
}

pub fn side(side: Side) -> SideWords {
    match side {
        Side::Pattern => SideWords {
            entry: pattern_number,
            add: || phrase!("Add pattern", "添加模式"),
            prompt: || phrase!("+ pattern", "+ 模式"),
            idle: || phrase!("catches nothing", "没有命中"),
            earlier: || phrase!("Move left", "左移"),
            later: || phrase!("Move right", "右移"),
        },
        Side::Key => SideWords {
            entry: key_number,
            add: || phrase!("Add key", "添加路由键"),
            prompt: || phrase!("+ add or paste keys", "+ 输入或粘贴路由键"),
            idle: || phrase!("reaches nothing", "无处可去"),
            earlier: || phrase!("Move up", "上移"),
            later: || phrase!("Move down", "下移"),
        },
    }
}

pub fn introduce_topology() -> Introduction {
    Introduction {
        short_title: title(),
        title: topology(),
        purpose: topology_purpose(),
        things_to_try: vec![
            (Experiment::TopologyStep, topology_step()),
            (Experiment::TopologyMerge, topology_merge()),
        ],
    }
}
