//! Keeping work: saves, files and the links that are opened.

use super::{Arg, Phrase, scenario::unreadable};
use crate::{
    amqp::Name,
    formats::import::{BadFile, MAX_MEGABYTES},
    saving::{BadRecord, NodeNames, SaveError, StoreFault},
};

catalogue! {
    pub untitled() { "Untitled", "未命名" }
    pub menu(name) { "File: {name}", "文件：{name}" }
    pub is_saved() { "Saved", "已保存" }
    pub new() { "New", "新建" }
    pub close() { "Close", "关闭" }
    pub kept_previous() { "What you had open is kept in Saves, under Recent.", "之前打开的内容保留在“存档”的“最近”里。" }
    pub lost_run() { "The run was too long to keep, or its topology too large, so this is its scenario, with no messages.", "那次运行太长或拓扑太大，无法保留，所以这里只有场景，没有消息。" }
    pub nothing_lost() { "Your work is as it was.", "你的内容保持原样。" }

    pub gallery() { "Gallery", "示例库" }
    pub examples() { "Examples", "示例" }
    pub patterns() { "The six patterns", "六种模式" }

    pub saves() { "Saves", "存档" }
    pub where_saves_are() {
        "Saves are kept in this browser only. To take work elsewhere, use Export or Share.",
        "存档只保存在这个浏览器里。要带到别处，请使用“导出”或“分享”。"
    }
    pub save_as() { "Save as", "存档名称" }
    pub save() { "Save", "保存" }
    pub saved(name) { "Saved as {name}.", "已保存为{name}。" }
    pub saved_without_run() {
        "The run is too long to keep, or its topology too large, so the save has the scenario, with no messages.",
        "这次运行太长或拓扑太大，无法保留，所以存档里只有场景，没有消息。"
    }
    pub named_saves() { "Named saves", "已命名的存档" }
    pub no_saves() { "Nothing has been saved under a name yet.", "还没有已命名的存档。" }
    pub recent() { "Recent", "最近" }
    pub about_recent() { "Whatever you work on is saved here by itself.", "你做过的内容都会自动保存在这里。" }
    time_and_nodes(time, nodes) { "{time} · {nodes}", "{time} · {nodes}" }
    blank() { "empty", "空白" }
    pub open_now() { "open now", "正在使用" }
    pub unstored() { "not stored: it may be lost when this page closes", "未能存储：关闭页面后可能丢失" }
    pub open() { "Open", "打开" }
    pub rename() { "Rename", "重命名" }
    pub new_name() { "New name", "新名称" }
    pub download() { "Download", "下载" }
    pub replace() { "Replace", "替换" }
    pub act_on(action, name) { "{action} {name}", "{action}{name}" }
    pub really_delete(name) { "Delete {name} for good?", "要永久删除{name}吗？" }
    pub name_too_long(most) { "A name may have at most {most} bytes.", "名称最多{most}字节。" }
    nameless() { "Type a name first.", "请先输入名称。" }
    name_taken(name) { "There is already a save called {name}.", "已经有一个名为{name}的存档。" }
    not_saved(cause) { "Not saved: {cause}.", "未保存：{cause}。" }
    not_autosaved(cause) { "Your work is not being saved: {cause}.", "你的内容没有被自动保存：{cause}。" }
    make_room() { "Delete something in Saves, or use Export to keep it as a file.", "请在“存档”里删除一些内容，或用“导出”把它存为文件。" }
    use_export() { "Use Export or Share to keep it.", "请用“导出”或“分享”把它保留下来。" }
    full() { "the browser's storage is full", "浏览器的存储空间已满" }
    blocked() { "the browser blocks storage for this page", "浏览器禁止这个页面使用存储" }
    newer(version) { "it is in format {version}, from a newer AMQP Lab", "它使用第{version}版格式，来自更新版本的 AMQP Lab" }
    cannot_open(cause) { "This cannot be opened: {cause}.", "无法打开：{cause}。" }
    not_resumed(cause) {
        "Your last work cannot be opened: {cause}. It is left as it is in Saves, under Recent.",
        "无法打开上次的内容：{cause}。它原样保留在“存档”的“最近”里。"
    }

    pub import() { "Import", "导入" }
    pub import_a_file() { "Import…", "导入…" }
    pub drop_here() { "Drop the file to open it", "松开即可打开文件" }
    pub one_at_a_time() { "Drop one file at a time.", "一次只能拖入一个文件。" }
    not_imported(file, cause) { "{file} was not opened: {cause}.", "未能打开{file}：{cause}。" }
    cannot_read() { "the browser could not read it", "浏览器无法读取它" }
    too_large(megabytes) { "it is larger than the limit of {megabytes} MB", "文件超过了{megabytes} MB 的上限" }
    not_text() { "it is not text in UTF-8, or in UTF-16 with a byte-order mark", "它不是 UTF-8 文本，也不是带字节顺序标记的 UTF-16 文本" }

    pub export() { "Export", "导出" }
    pub scenario_file() { "Scenario file", "场景文件" }
    pub about_scenario_file() { "JSON, for Import and `amqp-lab run`", "JSON，可用于“导入”和`amqp-lab run`" }
    pub svg() { "Diagram as SVG", "SVG 图" }
    pub about_svg() { "Sharp at any size", "任意缩放都清晰" }
    pub png() { "Diagram as PNG", "PNG 图" }
    pub about_png() { "For slides and chat", "适合幻灯片和聊天" }
    pub picture_of_latest_step() { "The picture will show your latest design at the last step, not this earlier one.", "导出的图是最后一步时的最新设计，而不是当前这一步。" }
    pub clean_picture() { "Without messages, counters and previews", "不含消息、计数和预览" }
    pub not_exported() { "The browser could not make the file.", "浏览器未能生成文件。" }
}

pub fn title(name: &Name) -> Arg {
    if name.is_empty() { untitled().into() } else { name.into() }
}

pub fn node_names(time: &str, NodeNames { nodes, has_more }: &NodeNames) -> Phrase {
    let names = nodes.iter().map(Name::as_str).chain(has_more.then_some("…")).collect::<Vec<_>>();
    let nodes = if names.is_empty() { blank().into() } else { Arg::plain(&names.join(", ")) };
    time_and_nodes(Arg::plain(time), nodes)
}

pub fn bad_file(why: &BadFile) -> Phrase {
    match why {
        BadFile::TooLarge => too_large(MAX_MEGABYTES),
        BadFile::NotText => not_text(),
        BadFile::Scenario(why) => unreadable(why),
        BadFile::OtherKind((line, column)) => super::import::other_kind(*line, *column),
        BadFile::OtherForm(form) => super::other_forms::explain(*form),
    }
}

/// With no cause, the file never got as far as being looked at.
pub fn import_failed(file: &str, why: Option<&BadFile>) -> Phrase {
    not_imported(Arg::code(file), why.map_or_else(cannot_read, bad_file)).then(nothing_lost())
}

fn store_fault(fault: StoreFault, sentence: fn(Phrase) -> Phrase) -> Phrase {
    match fault {
        StoreFault::Full => sentence(full()).then(make_room()),
        StoreFault::Blocked => sentence(blocked()).then(use_export()),
    }
}

pub fn autosave_failed(fault: StoreFault) -> Phrase {
    store_fault(fault, not_autosaved)
}

fn bad_record(why: BadRecord) -> Phrase {
    match why {
        BadRecord::Gone => phrase!("it has been deleted in another tab", "它已在另一个标签页中被删除"),
        BadRecord::Damaged => phrase!("its record is damaged", "它的记录已损坏"),
        BadRecord::Newer { version } => newer(version),
    }
}

pub fn resume_failed(why: BadRecord) -> Phrase {
    not_resumed(bad_record(why))
}

pub fn save_error(save_error: &SaveError) -> Phrase {
    match save_error {
        SaveError::Nameless => nameless(),
        SaveError::NameTaken(name) => name_taken(name),
        SaveError::Store(fault) => store_fault(*fault, not_saved),
        SaveError::Record(why) => cannot_open(bad_record(*why)),
    }
}
