//! Checking a catalogue's entry as it is compiled.

pub const fn check(arguments: &[&str], english: &str, chinese: &str) {
    assert!(!english.is_empty() && !chinese.is_empty(), "a translation is missing");
    assert!(uses_exactly(english, arguments), "the English template and the arguments differ");
    assert!(uses_exactly(chinese, arguments), "the Chinese template and the arguments differ");
}

const fn uses_exactly(template: &str, arguments: &[&str]) -> bool {
    let mut used = 0_u32;
    let mut rest = template.as_bytes();
    while let [first, tail @ ..] = rest {
        rest = tail;
        if *first != b'{' {
            continue;
        }
        if let [b'^', tail @ ..] = rest {
            rest = tail;
        }
        let mut index = 0;
        while index < arguments.len() && !begins_with_name(rest, arguments[index].as_bytes()) {
            index += 1;
        }
        used |= 1 << index;
    }
    used == (1 << arguments.len()) - 1
}

const fn begins_with_name(text: &[u8], name: &[u8]) -> bool {
    match (text, name) {
        ([b'}' | b'|', ..], []) => true,
        ([a, text @ ..], [b, name @ ..]) => *a == *b && begins_with_name(text, name),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::uses_exactly;

    #[test]
    fn templates_must_use_exactly_their_arguments() {
        assert!(uses_exactly("{^a} {bc|x|y}", &["a", "bc"]));
        assert!(!uses_exactly("{a}", &["a", "bc"]));
        assert!(!uses_exactly("{a} {b}", &["a"]));
    }
}
