//! How bodies and header values are shown.

use amqp_lab::{
    amqp::{Excerpt, Value},
    text::{Language, body},
};

fn line(body: &[u8]) -> String {
    body::line(body).plain(Language::English)
}

#[test]
fn text_is_quoted_and_anything_else_is_hexadecimal_with_its_size() {
    assert_eq!(line("你好\nworld".as_bytes()), "“你好 world”");
    assert_eq!(line(b"\x1f\x8b\x08"), "3 bytes: 1F 8B 08");
    assert_eq!(
        line(b"\x08\x01\x12\x02hi"),
        "6 bytes: 08 01 12 02 68 69",
        "Protocol Buffers can be valid UTF-8"
    );
    assert_eq!(line(b"\x1b[2J"), "4 bytes: 1B 5B 32 4A");
    assert_eq!(line(&"你".as_bytes()[..2]), "2 bytes: E4 BD");
    assert_eq!(body::line(b"\xff").plain(Language::Chinese), "1 字节：FF");
}

#[test]
fn only_the_beginning_of_a_large_body_is_read() {
    let mut body = "你".repeat((16 << 20) / 3).into_bytes();
    body[2000] = 0xff;
    for most in 1000..1003 {
        let excerpt = Excerpt::of(&body, most);
        assert!(excerpt.is_text && excerpt.is_cut && excerpt.shown.ends_with("你…"), "{excerpt:?}");
    }
    assert!(line(&body).len() < 400);
    assert_eq!(line(&vec![0; 16 << 20]), format!("16777216 bytes: {}00…", "00 ".repeat(15)));
    assert!(Excerpt::of(&body, 1 << 14).shown.len() < 800);
}

#[test]
fn json_is_indented_with_nothing_but_its_spaces_changed() {
    let indented = |text: &str, most| Excerpt::of(text.as_bytes(), most).indented();
    let json = r#" {"z":1.10, "a":[ ],"s":"a, \"[b]\\","n":[12345678901234567890123,{}]}"#;
    let lines = r#"{
  "z": 1.10,
  "a": [],
  "s": "a, \"[b]\\",
  "n": [
    12345678901234567890123,
    {}
  ]
}"#;
    assert_eq!(indented(json, 1000).unwrap(), lines);
    for most in 2..json.len() {
        let cut = indented(json, most).unwrap_or_else(|| panic!("{most}"));
        assert!(lines.starts_with(cut.strip_suffix('…').unwrap()), "{cut}");
    }
    for other in ["[INFO] started", "{\"a\":", "42", "{} and more"] {
        assert_eq!(indented(other, 1000), None, "{other}");
    }
    assert!(indented(&"[".repeat(5000), 1000).unwrap().len() < 30_000);
}

#[test]
fn a_header_that_is_no_text_is_hexadecimal_at_any_depth() {
    let bytes = |bytes: &[u8]| Value::Bytes(bytes.into());
    let items = Value::Array(vec![Value::NonUtf8Text(b"\xff\x00"[..].into()), bytes(b"ok"), Value::int(1)]);
    let table = Value::Table([("trace".into(), items)].into_iter().collect());
    assert_eq!(table.shown(), r#"{"trace":[<FF 00, 2 B>,"ok",1]}"#);
}
