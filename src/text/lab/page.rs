//! The lab's headings, labels and buttons.

catalogue! {
    pub matches(key, pattern) { "{key} matches {pattern}", "{key}匹配{pattern}" }
    pub does_not_match(key, pattern) { "{key} does not match {pattern}", "{key}不匹配{pattern}" }
    pub nearest() { "Nearest patterns that would match", "最接近且能匹配的模式" }
}
