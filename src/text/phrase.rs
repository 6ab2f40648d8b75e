//! Phrases that are made once and shown in either language.
//!
//! [`catalogue!`] turns each entry into a function. In its two templates:
//!
//! - `{name}` is an argument, and `{^name}` one that begins the sentence;
//! - `{name|one|many}` picks a word by a number, or by the length of a list;
//! - backticks mark code.
//!
//! Arguments are never read as templates, so users' text stays text. Chinese templates need no spaces
//! around arguments: they are put in where Chinese meets anything else.

use std::rc::Rc;

use crate::amqp::{MessageId, Name};

/// An entry without both languages, or whose templates do not use exactly its arguments, does not compile.
macro_rules! catalogue {
    ($($(#[$about:meta])* $visibility:vis $name:ident($($argument:ident),*) { $english:literal, $chinese:literal })*) => {$(
        $(#[$about])*
        $visibility fn $name($($argument: impl Into<$crate::text::Arg>),*) -> $crate::text::Phrase {
            const _: () = $crate::text::phrase::check(&[$(stringify!($argument)),*], $english, $chinese);
            let entry = concat!($english, "\0", $chinese $(, "\0", stringify!($argument))*);
            $crate::text::Phrase::new(entry, [$($argument.into()),*])
        }
    )*};
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// From a language tag or a locale, such as `zh`, `zh-CN` or `en_GB.UTF-8`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_', '.']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// The two templates and the arguments' names, with a NUL between each and the next. One string
    /// makes a much smaller download than a table of pointers.
    entry: &'static str,
    arguments: Vec<Arg>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Text(Style, Rc<str>),
    Number(u64),
    Phrase(Phrase),
    /// Shown as "a, b and c".
    List(Vec<Arg>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// A queue, an exchange or a client.
    Name,
    Code,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub style: Style,
    pub text: String,
}

/// A longer list is cut to this many items and a count of the rest.
const LONGEST_LIST: usize = 5;

catalogue! {
    list_comma() { ", ", "、" }
    list_and() { " and ", "和" }
    list_rest(count) { " and {count} more", "以及另外{count}项" }
    two_sentences(first, second) { "{first} {second}", "{first}{second}" }
}

impl Phrase {
    #[inline(never)]
    pub(super) fn new<const N: usize>(entry: &'static str, arguments: [Arg; N]) -> Self {
        Self { entry, arguments: arguments.into() }
    }

    /// This sentence, followed by another if there is one.
    pub fn then(self, next: impl Into<Option<Self>>) -> Self {
        match next.into() {
            Some(next) => two_sentences(self, next),
            None => self,
        }
    }

    pub fn spans(&self, language: Language) -> Vec<Span> {
        let mut writer = Writer { language, spans: Vec::new(), capital: false };
        writer.phrase(self);
        writer.spans
    }

    pub fn plain(&self, language: Language) -> String {
        self.spans(language).into_iter().map(|span| span.text).collect()
    }
}

impl Arg {
    pub fn code(text: &str) -> Self {
        Self::Text(Style::Code, text.into())
    }

    pub fn plain(text: &str) -> Self {
        Self::Text(Style::Plain, text.into())
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    fn is_one(&self) -> bool {
        match self {
            Self::Number(number) => *number == 1,
            Self::List(items) => items.len() == 1,
            Self::Text(..) | Self::Phrase(_) => true,
        }
    }
}

impl From<&Name> for Arg {
    fn from(name: &Name) -> Self {
        Self::Text(Style::Name, name.clone().into())
    }
}

impl From<Phrase> for Arg {
    fn from(phrase: Phrase) -> Self {
        Self::Phrase(phrase)
    }
}

impl From<u64> for Arg {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<u16> for Arg {
    fn from(number: u16) -> Self {
        Self::Number(number.into())
    }
}

impl From<usize> for Arg {
    fn from(number: usize) -> Self {
        Self::Number(number as u64)
    }
}

impl From<MessageId> for Arg {
    fn from(id: MessageId) -> Self {
        Self::Number(id.0)
    }
}

struct Writer {
    language: Language,
    spans: Vec<Span>,
    /// The next text begins a sentence.
    capital: bool,
}

impl Writer {
    fn phrase(&mut self, Phrase { entry, arguments }: &Phrase) {
        let template = entry.split('\0').nth(self.language as usize).unwrap_or_default();
        let names = entry.split('\0').skip(2);
        for (index, part) in template.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                part.split('`')
                    .zip([Style::Plain, Style::Code].into_iter().cycle())
                    .for_each(|(text, style)| self.text(style, text));
                continue;
            }
            self.capital |= part.starts_with('^');
            let mut fields = part.trim_start_matches('^').split('|');
            let name = fields.next();
            let Some((_, argument)) = names.clone().zip(arguments).find(|(it, _)| Some(*it) == name) else {
                continue;
            };
            match fields.nth(usize::from(!argument.is_one())) {
                Some(word) => self.text(Style::Plain, word),
                None => self.argument(argument),
            }
        }
    }

    fn argument(&mut self, argument: &Arg) {
        match argument {
            Arg::Text(style, text) => self.text(*style, text),
            Arg::Number(number) => self.text(Style::Plain, &number.to_string()),
            Arg::Phrase(phrase) => self.phrase(phrase),
            Arg::List(items) => self.list(items),
        }
    }

    fn list(&mut self, items: &[Arg]) {
        for (index, item) in items.iter().take(LONGEST_LIST).enumerate() {
            if index > 0 {
                self.phrase(&if index + 1 == items.len() { list_and() } else { list_comma() });
            }
            self.argument(item);
        }
        if items.len() > LONGEST_LIST {
            self.phrase(&list_rest(items.len() - LONGEST_LIST));
        }
    }

    fn text(&mut self, style: Style, text: &str) {
        let Some(first) = text.chars().next() else { return };
        let last = self.spans.last().and_then(|span| span.text.chars().next_back());
        if self.language == Language::Chinese && last.is_some_and(|last| wants_space(last, first)) {
            self.append(Style::Plain, " ");
        }
        if std::mem::take(&mut self.capital) && style == Style::Plain && first.is_ascii_lowercase() {
            self.append(style, &format!("{}{}", first.to_ascii_uppercase(), &text[1..]));
        } else {
            self.append(style, text);
        }
    }

    fn append(&mut self, style: Style, text: &str) {
        match self.spans.last_mut() {
            Some(last) if last.style == style => last.text.push_str(text),
            _ => self.spans.push(Span { style, text: text.into() }),
        }
    }
}

fn wants_space(before: char, after: char) -> bool {
    let is_han = |character| ('\u{4e00}'..='\u{9fff}').contains(&character);
    (is_han(before) && after.is_ascii_graphic()) || (before.is_ascii_graphic() && is_han(after))
}

pub(super) const fn check(arguments: &[&str], english: &str, chinese: &str) {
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
    use super::{Language::*, *};

    catalogue! {
        reaches(sender, queues) { "{^sender} reaches {queues|queue|queues} {queues} by `#`.", "{sender}通过`#`到达{queues}。" }
        nobody() { "nobody", "没有人" }
    }

    fn names(count: usize) -> Arg {
        Arg::list((1..=count).map(|number| Arg::plain(&format!("q{number}"))))
    }

    #[test]
    fn english_agrees_in_number_and_begins_with_a_capital() {
        assert_eq!(reaches(nobody(), names(1)).plain(English), "Nobody reaches queue q1 by #.");
        assert_eq!(reaches(nobody(), names(3)).plain(English), "Nobody reaches queues q1, q2 and q3 by #.");
        assert_eq!(
            reaches(nobody(), names(9)).plain(English),
            "Nobody reaches queues q1, q2, q3, q4, q5 and 4 more by #."
        );
    }

    #[test]
    fn chinese_is_spaced_only_where_it_meets_other_script() {
        assert_eq!(reaches(nobody(), names(3)).plain(Chinese), "没有人通过 # 到达 q1、q2 和 q3。");
    }

    #[test]
    fn a_name_is_neither_capitalised_nor_read_as_a_template() {
        let spans = reaches(&Name::from("a`{queues}`"), names(1)).spans(English);
        assert_eq!(spans[0], Span { style: Style::Name, text: "a`{queues}`".into() });
    }

    #[test]
    fn templates_must_use_exactly_their_arguments() {
        assert!(uses_exactly("{^a} {bc|x|y}", &["a", "bc"]));
        assert!(!uses_exactly("{a}", &["a", "bc"]));
        assert!(!uses_exactly("{a} {b}", &["a"]));
    }
}
