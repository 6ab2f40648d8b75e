//! Small pieces that many sentences share.

use super::{Arg, Phrase};
use crate::{
    amqp::{MessageId, Millis, Name},
    topic,
};

catalogue! {
    pub default_exchange() { "the default exchange", "默认交换机" }
    pub empty_key() { "the empty key", "空键" }
    pub verbatim(text) { "{text}", "{text}" }
    pub as_sentence(clause) { "{^clause}.", "{clause}。" }
    pub labelled(label, text) { "{label}: {text}", "{label}：{text}" }
    pub with_detail(text, detail) { "{text}, {detail}", "{text}，{detail}" }
    pub within(thing, vhost) { "{thing} in {vhost}", "{vhost}中的{thing}" }
    pub in_seconds(number) { "{number} s", "{number}秒" }
    pub in_minutes(number) { "{number} min", "{number}分钟" }
    pub in_hours(number) { "{number} h", "{number}小时" }
    pub in_days(number) { "{number} {number|day|days}", "{number}天" }
    and_smaller(larger, smaller) { "{larger} {smaller}", "{larger}{smaller}" }
    numbered_run(first, last) { "messages {first}–{last}", "消息{first}–{last}" }
    numbered(numbers) { "{numbers|message|messages} {numbers}", "消息{numbers}" }
}

pub fn exchange(name: &Name) -> Arg {
    if name.is_empty() { default_exchange().into() } else { name.into() }
}

pub fn key(key: &str) -> Arg {
    if key.is_empty() { empty_key().into() } else { Arg::code(&visible(key)) }
}

/// Puts a mark for each space at the edge of a word, and for each character that has no shape.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for word in text.split_inclusive('.') {
        let bare = word.strip_suffix('.').unwrap_or(word);
        let inner = bare.len() - bare.trim_start_matches(topic::is_blank).len()
            ..bare.trim_end_matches(topic::is_blank).len();
        shown.extend(word.char_indices().map(|(at, character)| match character {
            ' ' if inner.contains(&at) => ' ',
            _ if topic::is_blank(character) || character.is_control() => '␣',
            _ => character,
        }));
    }
    shown
}

pub fn message(id: MessageId) -> Phrase {
    messages(&[id])
}

pub fn messages(ids: &[MessageId]) -> Phrase {
    match ids {
        [first, _, .., last] if ids.len() > 2 && ids.array_windows().all(|[a, b]| a.0 + 1 == b.0) => {
            numbered_run(*first, *last)
        }
        _ => numbered(Arg::list(ids.iter().copied())),
    }
}

const MINUTE: Millis = 60_000;

/// Words a span to a tenth of a second or, from a minute on, as [`duration`] does.
pub fn seconds(span: Millis) -> Phrase {
    if span < MINUTE { in_tenths(span) } else { duration(span) }
}

fn in_tenths(span: Millis) -> Phrase {
    let tenths = (span + 50) / 100;
    in_seconds(Arg::plain(&format!("{}.{}", tenths / 10, tenths % 10)))
}

/// From this time on, seconds alone are hard to read.
const MANY_SECONDS: Millis = 600_000;

/// Tells the time in a run, as a stopwatch does.
pub fn clock(time: Millis) -> Phrase {
    if time < MANY_SECONDS {
        return in_tenths(time);
    }
    let (hours, minutes, seconds) = (time / 3_600_000, time / 60_000 % 60, time / 1000 % 60);
    verbatim(Arg::plain(&match hours {
        0 => format!("{minutes}:{seconds:02}.{}", time / 100 % 10),
        _ => format!("{hours}:{minutes:02}:{seconds:02}"),
    }))
}

/// In its largest unit and, unless that gives it whole, the next smaller one. Milliseconds show under 10 s only.
pub fn duration(span: Millis) -> Phrase {
    const HOUR: Millis = 60 * MINUTE;
    const DAY: Millis = 24 * HOUR;
    let (larger, rest, smaller_unit) = match span {
        DAY.. => (in_days(span / DAY), span % DAY, HOUR),
        HOUR.. => (in_hours(span / HOUR), span % HOUR, MINUTE),
        MINUTE.. => (in_minutes(span / MINUTE), span % MINUTE, 1000),
        10_000.. if !span.is_multiple_of(1000) => return in_tenths(span),
        _ => return exact_seconds(span),
    };
    if rest < smaller_unit { larger } else { and_smaller(larger, duration(rest - rest % smaller_unit)) }
}

pub fn exact_seconds(span: Millis) -> Phrase {
    in_seconds(Arg::plain(
        format!("{}.{:03}", span / 1000, span % 1000).trim_end_matches('0').trim_end_matches('.'),
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_message_is_singular_whatever_its_number() {
        assert_eq!(super::message(super::MessageId(2)).plain(crate::text::Language::English), "message 2");
    }

    #[test]
    fn a_duration_has_at_most_two_units() {
        let said = [0, 10_000, 1250, 1_800_000, 1_801_200, 3_725_000, 90_000_000]
            .map(|span| super::duration(span).plain(crate::text::Language::English));
        assert_eq!(said, ["0 s", "10 s", "1.25 s", "30 min", "30 min 1 s", "1 h 2 min", "1 day 1 h"]);
    }

    #[test]
    fn a_long_span_has_one_wording() {
        use crate::text::Language::{Chinese, English};
        for word in [super::seconds, super::duration] {
            let said = [49_496, 90_000, 600_000].map(|span| word(span).plain(English));
            assert_eq!(said, ["49.5 s", "1 min 30 s", "10 min"]);
            assert_eq!(word(600_000).plain(Chinese), "10 分钟");
        }
    }

    #[test]
    fn the_clock_turns_to_minutes_and_then_to_hours() {
        let said = [61_000, 1_801_200, 3_725_900]
            .map(|time| super::clock(time).plain(crate::text::Language::English));
        assert_eq!(said, ["61.0 s", "30:01.2", "1:02:05"]);
    }

    #[test]
    fn only_spaces_that_could_hide_are_marked() {
        assert_eq!(super::visible(" new york. .a\u{200b}b "), "␣new york.␣.a␣b␣");
    }
}
