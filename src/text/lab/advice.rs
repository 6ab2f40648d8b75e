//! Warnings about patterns and keys, and what the lab refuses.

use super::brief;
use crate::{
    amqp::Name,
    editor::lab::{Concern, MAX_ENTRY_BYTES, Notice, SheetLimit, Side},
    formats::link::{BadLink, MAX_UNPACKED_BYTES},
    text::{Arg, Phrase},
    topic::Hazard,
};

catalogue! {
    full_width(text) {
        "{text} has a full-width character. Only the ASCII `.`, `*` and `#` are special; `。`, `＊` and `＃` are ordinary text.",
        "{text}里有全角字符。只有半角的`.`、`*`、`#`有特殊含义，`。`、`＊`、`＃`只是普通文字。"
    }
    stray_space(text) {
        "{text} has a space at the edge of a word. It is part of the word, and must match too.",
        "{text}里有词的开头或结尾带着空格。空格也是词的一部分，同样要对得上。"
    }
    alternatives(text) {
        "In {text} the braces are ordinary characters. A pattern has no “or”: bind one pattern for each word, or use `*` for any word.",
        "{text}里的花括号只是普通字符。模式里没有“或”：请为每个词各绑定一个模式，或者用`*`代表任意一个词。"
    }
    regex(text) {
        "{text} looks like a regular expression. RabbitMQ knows only whole words, `*` and `#`.",
        "{text}看起来是正则表达式。RabbitMQ 只认完整的词、`*`和`#`。"
    }
    slash(text) {
        "In {text} the `/` is an ordinary character. It separates words in MQTT; here only a dot does.",
        "{text}里的`/`只是普通字符。用它分词的是 MQTT，这里只能用点号。"
    }
    plus() {
        "`+` is MQTT's wildcard for one word; here that is `*`.",
        "`+`是 MQTT 里代表一个词的通配符，这里要写`*`。"
    }
    greater() {
        "`>` is the wildcard of NATS and ActiveMQ for the rest of a key; the nearest here is `#`.",
        "`>`是 NATS 和 ActiveMQ 里代表其余各词的通配符，这里最接近的是`#`。"
    }
    double_star(text) {
        "In {text} the `**` is not a wildcard. Any number of words is `#`.",
        "{text}里的`**`不是通配符。任意多个词要写`#`。"
    }
    in_word(text, wildcard) {
        "In {text} the {wildcard} is part of a word, so it is an ordinary character.",
        "{text}里的{wildcard}是词的一部分，所以只是普通字符。"
    }
    repeated_hash() { "`#.#` matches just what one `#` does.", "`#.#`和一个`#`的效果完全一样。" }
    too_many_hashes(text, most) {
        "RabbitMQ 4.3 refuses to bind {text}: a pattern may have `#` at most {most} times. 4.2 takes it.",
        "RabbitMQ 4.3 会拒绝绑定{text}：一个模式最多只能有{most}个`#`，4.2 则不限。"
    }
    fix_matches_more() { "The fix matches more keys.", "修正后的模式会匹配更多的键。" }
    wildcard_in_key(text) {
        "The key {text} has a wildcard, but in a routing key that is an ordinary word. Wildcards work only in patterns.",
        "路由键{text}里有通配符，但在路由键里它只是普通的词。通配符只在模式里起作用。"
    }
    too_long(text, bytes, limit) {
        "{text} is {bytes} bytes long. AMQP allows {limit}, so no client can send it.",
        "{text}长{bytes}字节。AMQP 最多允许{limit}字节，客户端发不出去。"
    }
    only_case(key, pattern) {
        "{key} misses {pattern} only by letter case.",
        "{key}没有匹配{pattern}，只是因为大小写不同。"
    }
    change_to(text) { "Change to {text}", "改为{text}" }

    patterns(count) { "{count} {count|pattern|patterns}", "{count}个模式" }
    keys(count) { "{count} {count|key|keys}", "{count}个路由键" }
    added(entries) { "Added {entries}.", "已添加{entries}。" }
    repeated(entries) { "Already in the grid: {entries}.", "有{entries}已经在表里了。" }
    merged(count) {
        "Removed {count} {count|entry whose fix is|entries whose fixes are} already in the grid.",
        "有{count}项修正后与表里已有的相同，已删除。"
    }
    too_many(entries) { "the grid holds at most {entries}", "表里最多放{entries}" }
    too_many_bytes(bytes, limit) {
        "an entry is {bytes} bytes long, and the grid holds none over {limit}",
        "有一项长{bytes}字节，而表里每项最多{limit}字节"
    }
    refused(reason) { "Nothing was changed: {reason}.", "没有做任何改动：{reason}。" }

    cannot_open(reason) { "This link cannot be opened: {reason}.", "这个链接打不开：{reason}。" }
    cut_off() { "its end is missing, so copy the whole of it again", "它的结尾不完整，请重新复制整个链接" }
    damaged() { "it was changed on its way here", "它的内容在传递过程中被改动了" }
    newer(version) {
        "it is in format {version}, from a newer AMQP Lab",
        "它使用第{version}版格式，来自更新版本的 AMQP Lab"
    }
    too_costly() { "it asks for a run that is endless, or would take too long to replay", "它要求的运行没有尽头，或者重放起来耗时过长" }
    too_large(megabytes) { "it holds more than {megabytes} MB", "它的内容超过了{megabytes} MB" }
}

pub fn concern(side: Side, text: &str, concern: &Concern) -> Option<Phrase> {
    let each = |hazards: &[Hazard]| hazards.iter().map(|&it| hazard(side, text, it)).reduce(Phrase::then);
    match concern {
        Concern::Hazards(hazards) => each(hazards),
        Concern::TooManyHashes(most, hazards) => Some(
            too_many_hashes(brief(side, text), *most).then(each(hazards).unwrap_or_else(fix_matches_more)),
        ),
        Concern::Case(pattern) => Some(only_case(brief(side, text), brief(Side::Pattern, pattern))),
    }
}

pub fn hazard(side: Side, text: &str, hazard: Hazard) -> Phrase {
    let shown = brief(side, text);
    match hazard {
        Hazard::FullWidth => full_width(shown),
        Hazard::StraySpace => stray_space(shown),
        Hazard::Alternatives => alternatives(shown),
        Hazard::Regex => regex(shown),
        Hazard::Slash => slash(shown),
        Hazard::Plus => plus(),
        Hazard::Greater => greater(),
        Hazard::DoubleStar => double_star(shown),
        Hazard::HashInWord => in_word(shown, Arg::code("#")),
        Hazard::StarInWord => in_word(shown, Arg::code("*")),
        Hazard::RepeatedHash => repeated_hash(),
        Hazard::WildcardInKey => wildcard_in_key(shown),
        Hazard::TooLong => too_long(shown, text.len(), Name::MAX_BYTES),
    }
}

pub fn fix(side: Side, text: &str) -> Phrase {
    change_to(brief(side, text))
}

pub fn notice(notice: Notice) -> Phrase {
    match notice {
        Notice::Added { side, new: 0, repeated: again @ 1.. } => repeated(count(side, again)),
        Notice::Added { side, new, repeated: again } => {
            added(count(side, new)).then((again > 0).then(|| repeated(count(side, again))))
        }
        Notice::Merged(count) => merged(count),
        Notice::Refused(problem) => refused(excess(problem)),
    }
}

pub fn bad_link(problem: BadLink) -> Phrase {
    cannot_open(match problem {
        BadLink::CutOff => cut_off(),
        BadLink::Damaged => damaged(),
        BadLink::Newer { version } => newer(version),
        BadLink::TooLarge => too_large(MAX_UNPACKED_BYTES / 1_000_000),
        BadLink::SheetLimit(problem) => excess(problem),
        BadLink::TooCostly => too_costly(),
    })
}

fn excess(excess: SheetLimit) -> Phrase {
    match excess {
        SheetLimit::Entries(side) => too_many(count(side, side.capacity())),
        SheetLimit::Bytes(bytes) => too_many_bytes(bytes, MAX_ENTRY_BYTES),
    }
}

fn count(side: Side, count: usize) -> Phrase {
    match side {
        Side::Pattern => patterns(count),
        Side::Key => keys(count),
    }
}
