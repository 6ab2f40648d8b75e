//! Editing on the canvas: notes, menus, fields in place and the clipboard.

use super::{Arg, Phrase, common, sandbox};
use crate::{broker::ExchangeKind, editor::sandbox::Addition, picture::Kind, sim::NodeId};

catalogue! {
    pub note() { "Note", "便签" }
    pub add_note() { "Add note", "添加便签" }
    pub palette_hint() { "Click, or drag to the canvas", "点击，或拖到画布上" }
    note_with(text) { "Note: {text}", "便签：{text}" }
    pub note_text() { "Text of the note", "便签内容" }
    pub note_keys() { "Enter ends the note, and Shift+Enter begins a new line.", "Enter 完成，Shift+Enter 换行。" }
    pub note_invitation() { "Type a note", "输入便签" }
    pub new_name() { "New name", "新名字" }
    pub new_key() { "New key", "新绑定键" }

    pub selection_menu() { "Menu of the selection", "所选内容的菜单" }
    pub canvas_menu() { "Menu of the canvas", "画布菜单" }
    pub add_here() { "Add", "添加" }
    link_to_new(node) { "Link {node} to a new", "把{node}连到新的" }
    pub rename() { "Rename", "重命名" }
    pub change_key() { "Change the key", "修改绑定键" }
    pub edit_text() { "Edit the text", "编辑文字" }
    pub add_node() { "Add…", "添加…" }
    pub add_linked() { "Connect to a new…", "连接到新的…" }
    pub cut() { "Cut", "剪切" }
    pub copy() { "Copy", "复制" }
    pub paste() { "Paste", "粘贴" }
    pub no_clipboard() {
        "The browser keeps the clipboard from this menu. Use `Ctrl+C`, `Ctrl+X` and `Ctrl+V`, or Duplicate.",
        "浏览器不允许此菜单使用剪贴板。请用`Ctrl+C`、`Ctrl+X`和`Ctrl+V`，或“创建副本”。"
    }
    pub nothing_to_paste() { "The clipboard has no copied nodes or notes.", "剪贴板里没有复制的节点或便签。" }

    pub open_menu() { "Open the menu", "打开菜单" }
    pub new_node() { "Add a node or a note. On a node: add a linked one", "添加节点或便签；在节点上则添加与它相连的节点" }
    pub with_a_pointer() { "With a pointer", "用鼠标或手指" }
    pub drag() { "Drag", "拖动" }
    pub double_click() { "Double-click", "双击" }
    pub right_click() { "Right click", "右键" }
    pub from_palette() { "From the palette: add it there", "从工具栏拖出：添加到那里" }
    pub from_dot() { "From a node's dot: link it to another node, or to a new one", "从节点的圆点拖出：连到另一个节点或新节点" }
    pub type_or_add() { "Type a name, a key or a note. On the canvas: add a node", "输入名字、绑定键或便签；在空白处则添加节点" }
    pub menu_by_touch() { "Open the menu. By touch, press and hold", "打开菜单；触屏上长按" }
}

pub fn note_label(text: &str) -> Phrase {
    note_with(Arg::plain(text))
}

pub fn new_node_title(from: Option<&NodeId>) -> Phrase {
    from.map_or_else(add_here, |node| link_to_new(common::exchange(node.name())))
}

pub fn addition(what: Addition) -> Phrase {
    match what {
        Addition::Node(kind) => sandbox::kind(kind),
        Addition::Exchange(ExchangeKind::Direct) => phrase!("Direct exchange", "direct 交换机"),
        Addition::Exchange(ExchangeKind::Topic) => phrase!("Topic exchange", "topic 交换机"),
        Addition::Exchange(ExchangeKind::Fanout) => phrase!("Fanout exchange", "fanout 交换机"),
        Addition::Exchange(ExchangeKind::Headers) => phrase!("Headers exchange", "headers 交换机"),
        Addition::Exchange(_) => sandbox::kind(Kind::Exchange),
        Addition::Note => note(),
    }
}

/// Says what a link is for, where that is not the obvious.
pub fn purpose(from: Kind, to: Kind) -> Option<Phrase> {
    Some(match (from, to) {
        (Kind::Producer, Kind::Queue) => phrase!("by its name", "按名字"),
        (Kind::Queue, Kind::Queue | Kind::Exchange) => phrase!("dead letters", "死信"),
        (Kind::Queue, Kind::Producer) => phrase!("awaits replies", "等待回复"),
        (Kind::Consumer, Kind::Exchange) => phrase!("publishes onward", "继续发布"),
        _ => return None,
    })
}
