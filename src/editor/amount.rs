//! Numbers with units, as people type them: `1.5 min`, `5秒`, `1,000`, `20 GB`.

use super::input::{BadInput, ascii_number};
use crate::{amqp::Millis, sim::Limit};

/// Each size has its names, in lower case, with a space between each and the next.
type Units = [(u64, &'static str)];

const SECOND: Millis = 1000;
const DAY: Millis = 24 * 3600 * SECOND;
const TIME: &Units = &[
    (1, "ms msec millisecond milliseconds 毫秒"),
    (SECOND, "s sec secs second seconds 秒 秒钟"),
    (60 * SECOND, "m min mins minute minutes 分 分钟"),
    (3600 * SECOND, "h hr hrs hour hours 时 小时"),
    (DAY, "d day days 天 日"),
    (7 * DAY, "w week weeks 周"),
];
const BYTES: &Units = &[
    (1, "b byte bytes 字节"),
    (1_000, "kb"),
    (1_000_000, "mb"),
    (1_000_000_000, "gb"),
    (1_000_000_000_000, "tb"),
    (1 << 10, "kib"),
    (1 << 20, "mib"),
    (1 << 30, "gib"),
    (1 << 40, "tib"),
];
const THINGS: &Units = &[(1, "message messages time times 条 个 次"), (1_000, "k 千"), (10_000, "万")];

/// Tells whether the text asks for no value.
pub fn is_none(text: &str) -> bool {
    ["", "none", "never", "无", "从不"].contains(&ascii_number(text).to_lowercase().as_str())
}

/// A number alone is refused, since RabbitMQ counts in milliseconds and people in seconds.
pub fn span(text: &str) -> Result<Millis, BadInput> {
    match (sum(text, TIME, None), sum(text, &[], Some(SECOND))) {
        (Some(span), _) | (_, Some(span @ 0)) => Ok(span),
        (None, Some(_)) => Err(BadInput::NeedsUnit(ascii_number(text))),
        (None, None) => Err(BadInput::NotSpan),
    }
}

/// Reads a span within the limit. A number alone is so many seconds.
pub fn seconds(text: &str, limit: Limit) -> Result<Millis, BadInput> {
    sum(text, TIME, Some(SECOND)).filter(|span| limit.check(*span).is_ok()).ok_or(BadInput::NotSeconds(limit))
}

/// Reads the gap between two batches, as [`seconds`] does or from a rate such as `4/s`.
pub fn interval(text: &str) -> Result<Millis, BadInput> {
    let plain = ascii_number(text);
    let Some((times, unit)) = plain.split_once('/') else { return seconds(text, Limit::Interval) };
    let thousandths = sum(times, &[], Some(1000));
    let gap =
        sum(&format!("1000{unit}"), TIME, None).zip(thousandths).and_then(|(span, it)| span.checked_div(it));
    gap.filter(|gap| Limit::Interval.check(*gap).is_ok()).ok_or(BadInput::NotSeconds(Limit::Interval))
}

pub fn count(text: &str) -> Result<u64, BadInput> {
    sum(text, THINGS, Some(1)).ok_or(BadInput::NotCount)
}

pub fn bytes(text: &str) -> Result<u64, BadInput> {
    sum(text, BYTES, Some(1)).ok_or(BadInput::NotBytes)
}

/// Adds up terms such as `1 min 30 s`. Only a number that stands alone may do without a unit, and counts as `bare`.
fn sum(text: &str, units: &Units, mut bare: Option<u64>) -> Option<u64> {
    let text = ascii_number(text).to_lowercase();
    let is_numeral = |it: char| it.is_ascii_digit() || it == '.' || it == ',';
    let (mut rest, mut total) = (text.as_str(), 0_u64);
    loop {
        let (number, after) = rest.split_at(rest.find(|it| !is_numeral(it)).unwrap_or(rest.len()));
        let (name, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
        let named = units.iter().find(|(_, names)| names.split(' ').any(|it| it == name.trim()));
        let unit = named.map(|(size, _)| *size).or(bare.take().filter(|_| name.is_empty()))?;
        total = total.checked_add(product(number, unit)?).filter(|it| i64::try_from(*it).is_ok())?;
        if after.is_empty() {
            return Some(total);
        }
        rest = after;
    }
}

/// Multiplies without rounding, so the product has to be whole. A comma can only group thousands.
fn product(number: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if let Some((first, others)) = whole.split_once(',')
        && (!(1..=3).contains(&first.len())
            || first.starts_with('0')
            || others.split(',').any(|it| it.len() != 3))
    {
        return None;
    }
    let digits: u64 = (whole.replace(',', "") + fraction).parse().ok()?;
    let (scaled, scale) = (digits.checked_mul(unit)?, 10_u64.checked_pow(fraction.len() as u32)?);
    scaled.is_multiple_of(scale).then(|| scaled / scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_read_in_any_unit_and_either_language() {
        for text in [
            "90 s",
            "90s",
            " 1.5 MIN ",
            "1 min 30 s",
            "90 秒",
            "1分30秒",
            "９０ｓ",
            "１。５分钟",
            "90,000 ms",
        ] {
            assert_eq!(span(text), Ok(90_000), "{text:?}");
        }
        assert_eq!((span("0"), span("5000")), (Ok(0), Err(BadInput::NeedsUnit("5000".into()))));
        for bad in [
            "",
            "s",
            "-5 s",
            "1,5 s",
            "0,500 s",
            "0.5 ms",
            "1e3 s",
            "1 min 30",
            "5 parsecs",
            "999999999999 w",
        ] {
            assert_eq!(span(bad), Err(BadInput::NotSpan), "{bad:?}");
        }
    }

    #[test]
    fn seconds_are_read_to_the_millisecond_and_kept_within_their_limit() {
        assert_eq!(
            ["1.5", "１。５", ".25", "250 ms"].map(|text| seconds(text, Limit::WorkTime)),
            [Ok(1500), Ok(1500), Ok(250), Ok(250)]
        );
        assert_eq!(["0", "", "."].map(|text| seconds(text, Limit::Delay).ok()), [Some(0), None, None]);
        for bad in ["0", "-2", "NaN", "inf", "86401", "1,5", "1.2345x", "1.2.3"] {
            assert_eq!(seconds(bad, Limit::WorkTime), Err(BadInput::NotSeconds(Limit::WorkTime)), "{bad:?}");
        }
    }

    #[test]
    fn a_rate_is_a_gap_or_so_many_in_a_unit() {
        let gaps =
            ["2 s", "4/s", "0.5 / s", "30／分钟", "0/s", "2000/s", "4/"].map(|text| interval(text).ok());
        assert_eq!(gaps, [Some(2000), Some(250), Some(2000), Some(2000), None, None, None]);
    }

    #[test]
    fn counts_and_sizes_are_whole() {
        assert_eq!(["1,000", "１，０００", "1k", "1000 条"].map(count), [const { Ok(1000) }; 4]);
        assert_eq!(["1.5", "1,00", "1 000", "-1"].map(count), [const { Err(BadInput::NotCount) }; 4]);
        assert_eq!(["1.5 GB", "2KiB", "300"].map(bytes), [Ok(1_500_000_000), Ok(2048), Ok(300)]);
    }
}
