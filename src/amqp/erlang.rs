//! Values as Erlang prints them, which is how they appear in RabbitMQ's errors.

use super::Value;

pub fn term(value: &Value) -> String {
    match value {
        Value::Void => "undefined".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.get().to_string(),
        Value::Timestamp(seconds) => seconds.to_string(),
        Value::Float(bits) => float(f32::from_bits(*bits).into()),
        Value::Decimal { scale, digits } => format!("{{{scale},{digits}}}"),
        Value::NonUtf8Text(bytes) | Value::Bytes(bytes) => {
            str::from_utf8(bytes).map_or_else(|_| latin1_binary(bytes), binary)
        }
        Value::Double(bits) => float(f64::from_bits(*bits)),
        Value::Text(text) => binary(text),
        Value::Array(items) => {
            list(items.iter().map(|item| format!("{{{},{}}}", item.type_name(), term(item))))
        }
        Value::Table(table) => list(
            table
                .iter()
                .map(|(name, value)| format!("{{{},{},{}}}", binary(name), value.type_name(), term(value))),
        ),
    }
}

/// Reads an integer as Erlang does: a sign, if any, and any number of digits. One that does not fit is clamped.
pub fn parse_integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_integer = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
    is_integer.then(|| text.parse().unwrap_or(if text.starts_with('-') { i64::MIN } else { i64::MAX }))
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// Writes a list of characters: quoted if all of them are printable Latin-1, and as numbers otherwise.
pub fn string(text: &str) -> String {
    let quoted = quoted(text).filter(|_| text.chars().all(|letter| u8::try_from(letter).is_ok()));
    quoted.unwrap_or_else(|| list(text.chars().map(|letter| u32::from(letter).to_string())))
}

pub fn binary(text: &str) -> String {
    let inside = match quoted(text) {
        Some(quoted) if !text.is_ascii() => quoted + "/utf8",
        Some(quoted) if !text.is_empty() => quoted,
        _ => numbers(text.as_bytes()),
    };
    format!("<<{inside}>>")
}

/// Erlang reads bytes that are not UTF-8 as one character each.
pub fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn latin1_binary(bytes: &[u8]) -> String {
    format!("<<{}>>", quoted(&latin1(bytes)).unwrap_or_else(|| numbers(bytes)))
}

pub fn numbers(bytes: &[u8]) -> String {
    bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}

fn quoted(text: &str) -> Option<String> {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\"\\\n\r\t\x0b\x08\x0c\x1b".find(character) {
            Some(index) => quoted.extend(['\\', char::from(br#""\nrtvbfe"#[index])]),
            None if character.is_control() => return None,
            None => quoted.push(character),
        }
    }
    Some(quoted + "\"")
}

/// Writes the shorter of the plain and the scientific form, each with a decimal point.
fn float(number: f64) -> String {
    let pointed = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    let plain = pointed(&number.to_string());
    let scientific = format!("{number:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return plain };
    let scientific = format!("{}e{exponent}", pointed(digits));
    if scientific.len() < plain.len() { scientific } else { plain }
}
