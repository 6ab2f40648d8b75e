//! What may come next on a line that is still being typed.

use super::{Usage, parse::Line};
use crate::amqp::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub usage: &'static Usage,
    /// What the usage calls the next word, such as `USER`. It is empty if no more is taken.
    pub placeholder: &'static str,
    pub vhost: Name,
}

impl Prompt {
    /// `None` if the words name no command.
    pub fn after(words: &[String]) -> Option<Self> {
        let line = Line::split(words.iter().map(String::as_str));
        let usage = Usage::named(line.arguments.first()?)?;
        let mut with_values = usage.all_options().filter_map(|option| option.split_once(' '));
        let value = with_values.find(|(option, _)| words.last().is_some_and(|last| last == option));
        let repeated = usage.arguments.last().filter(|argument| argument.contains("..."));
        let argument = usage.arguments.get(line.arguments.len() - 1).or(repeated);
        let placeholder = value.map(|(_, value)| value).or(argument.copied()).unwrap_or_default();
        Some(Self {
            usage,
            placeholder: placeholder.trim_matches(['[', '.', ']']),
            vhost: line.vhost().ok()?,
        })
    }
}
