//! Keeping work: saves, files and links.

use super::{Arg, Phrase, scenario::unreadable};
use crate::formats::import::{BadFile, MAX_MEGABYTES};

catalogue! {
    pub import() { "Import", "导入" }
    not_imported(file, cause) { "{file} was not opened: {cause}. Your work is as it was.", "未能打开{file}：{cause}。你的工作保持原样。" }
    too_large(megabytes) { "it is larger than the limit of {megabytes} MB", "文件超过了{megabytes} MB 的上限" }
    not_text() { "it is not text in UTF-8, or in UTF-16 with a byte-order mark", "它不是 UTF-8 文本，也不是带字节顺序标记的 UTF-16 文本" }
}

pub fn bad_file(file: &str, why: &BadFile) -> Phrase {
    let cause = match why {
        BadFile::TooLarge => too_large(MAX_MEGABYTES),
        BadFile::NotText => not_text(),
        BadFile::Scenario(why) => unreadable(why),
    };
    not_imported(Arg::code(file), cause)
}
