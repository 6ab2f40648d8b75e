//! A lesson's words. Their markup can stress, quote code and name a term, and can do nothing else.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Plain(&'a str),
    /// `**bold**`
    Bold(&'a str),
    /// Code stands in backticks.
    Code(&'a str),
    /// `[words](term)`, or `[term]` where they are the same.
    Term {
        words: &'a str,
        id: &'a str,
    },
}

/// Each line is a paragraph. A mark that is never closed is plain text, and so are brackets that name no term.
pub fn paragraphs(text: &str, is_term: impl Fn(&str) -> bool) -> impl Iterator<Item = Vec<Piece<'_>>> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| pieces(line, &is_term))
}

fn pieces<'a>(mut line: &'a str, is_term: &dyn Fn(&str) -> bool) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    while let Some((at, (piece, rest))) =
        line.match_indices(['`', '*', '[']).find_map(|(at, _)| Some((at, marked(&line[at..], is_term)?)))
    {
        pieces.extend([Piece::Plain(&line[..at]), piece]);
        line = rest;
    }
    pieces.push(Piece::Plain(line));
    pieces.retain(|piece| *piece != Piece::Plain(""));
    pieces
}

/// The marked piece at the start of the text, and what follows it.
fn marked<'a>(text: &'a str, is_term: &dyn Fn(&str) -> bool) -> Option<(Piece<'a>, &'a str)> {
    if let Some((code, rest)) = between(text, "`", "`") {
        return Some((Piece::Code(code), rest));
    }
    if let Some((bold, rest)) = between(text, "**", "**") {
        return Some((Piece::Bold(bold), rest));
    }
    let (words, rest) = between(text, "[", "]")?;
    let (id, rest) = between(rest, "(", ")").unwrap_or((words, rest));
    is_term(id).then_some((Piece::Term { words, id }, rest))
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    // The search for the closing mark is bounded, so that a page of opening ones takes no time.
    const LONGEST: usize = 400;
    let inner = text.strip_prefix(open)?;
    let end = inner[..inner.floor_char_boundary(LONGEST)].find(close)?;
    Some((&inner[..end], &inner[end + close.len()..]))
}

#[cfg(test)]
mod tests {
    use super::{Piece::*, *};

    #[test]
    fn marks_work_beside_chinese_and_not_inside_code() {
        let all: Vec<_> =
            paragraphs("**注意：**`a.*.**`到[队列](queue)。\n\n[exchange] 2 * 3 [", |_| true).collect();
        let queue = Term { words: "队列", id: "queue" };
        assert_eq!(all[0], [Bold("注意："), Code("a.*.**"), Plain("到"), queue, Plain("。")]);
        assert_eq!(all[1], [Term { words: "exchange", id: "exchange" }, Plain(" 2 * 3 [")]);
    }

    #[test]
    fn brackets_that_name_no_term_stay_as_they_are_written() {
        let all: Vec<_> = paragraphs("[1, 2, 3] [a](b) [see `c`] [queue]", |id| id == "queue").collect();
        let queue = Term { words: "queue", id: "queue" };
        assert_eq!(all, [[Plain("[1, 2, 3] [a](b) [see "), Code("c"), Plain("] "), queue]]);
    }
}
