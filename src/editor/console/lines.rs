//! Cutting what is on the prompt into commands, where a shell would.

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Line {
    pub text: String,
    /// It comes after `&&`, so it runs only if the one before succeeded.
    pub is_conditional: bool,
}

/// A command ends at a line break, `;` or `&&` outside quotes. Comments and blank lines are left out.
pub(super) fn split(text: &str) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    let (mut rest, mut quote) = (text, None);
    while let Some(next) = rest.chars().next() {
        if let Some(after) = after_continuation(rest) {
            rest = after;
            continue;
        }
        let mut length = next.len_utf8();
        let is_at_word = line.text.chars().next_back().is_none_or(char::is_whitespace);
        match (quote, next) {
            (None, '#') if is_at_word => {
                rest = rest.trim_start_matches(|it| it != '\n' && it != '\r');
                continue;
            }
            (None, '\n' | '\r' | ';' | '&') if next != '&' || rest.starts_with("&&") => {
                if !line.text.trim().is_empty() {
                    lines.push(std::mem::take(&mut line));
                }
                line = Line { text: String::new(), is_conditional: line.is_conditional || next == '&' };
                rest = rest.trim_start_matches(next);
                continue;
            }
            (None | Some('"'), '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            (None, '"' | '\'') => quote = Some(next),
            _ if quote == Some(next) => quote = None,
            _ => {}
        }
        line.text.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    lines.extend(Some(line).filter(|it| !it.text.trim().is_empty()));
    lines
}

/// Whether the last line ends in a backslash, and so waits for another.
pub(super) fn is_unfinished(text: &str) -> bool {
    let text = text.trim_end_matches([' ', '\t']);
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

/// Copying from a web page often leaves spaces between the backslash and the line break.
fn after_continuation(text: &str) -> Option<&str> {
    let after = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']);
    after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\n', '\r']))
}
