//! Reading the user's files and writing results.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Read, StdoutLock, Write},
    path::Path,
    process::ExitCode,
};

use amqp_lab::{
    broker::Version,
    formats::{Example, Pattern, import},
    sim::Scenario,
    text::{Arg, Language, Phrase, cli, common::labelled, files},
};

pub type Outcome = Result<ExitCode, Failure>;

pub enum Failure {
    Problem(Phrase),
    /// Whoever read the output, such as `head`, has seen enough.
    ReaderLeft,
}

impl Failure {
    pub fn in_file(path: &Path, problem: Phrase) -> Self {
        Self::Problem(labelled(Arg::plain(&path.display().to_string()), problem))
    }

    fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Problem(cli::cannot_write(Arg::plain(&error.to_string()))),
        }
    }
}

/// A scenario file, a broker's definitions, or a pattern or an example by its name. A `version` overrides its own.
pub fn open(source: &Path, version: Option<Version>) -> Result<Scenario, Failure> {
    open_with_bytes(source, version).map(|(scenario, _)| scenario)
}

/// Does the same, and also returns the file as it was read. What is built in has none.
pub fn open_with_bytes(source: &Path, version: Option<Version>) -> Result<(Scenario, Vec<u8>), Failure> {
    let name = source.to_str().unwrap_or_default();
    if let Some(pattern) = Pattern::named(name) {
        return Ok((pattern.scenario().moved_to(version), Vec::new()));
    }
    if let Some(example) = Example::named(name).filter(|_| !source.is_file()) {
        return Ok((example.scenario().moved_to(version), Vec::new()));
    }
    if source != Path::new("-") && !source.exists() {
        let patterns =
            [&Pattern::ALL.map(Pattern::name)[..], &Example::ALL.map(Example::name)].concat().join(", ");
        return Err(Failure::in_file(source, cli::neither_file_nor_pattern(Arg::plain(&patterns))));
    }
    let bytes = bytes(source)?;
    let scenario = import::read_for(&bytes, version);
    Ok((scenario.map_err(|why| Failure::in_file(source, files::bad_file(&why)))?, bytes))
}

/// Reads the text of a file: UTF-8, or UTF-16 with a byte-order mark.
pub fn read(path: &Path) -> Result<String, Failure> {
    import::text(&bytes(path)?).map_err(|why| Failure::in_file(path, files::bad_file(&why)))
}

/// Reads a file, or standard input for `-`. It stops just past the limit of size.
fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let unreadable =
        |error: io::Error| Failure::in_file(path, cli::unreadable(Arg::plain(&error.to_string())));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(import::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Tells whether a terminal would obey it, break the line at it, or reorder the text around it.
fn steers_a_terminal(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes one line, with all that would steer a terminal escaped.
pub fn harmless(text: &str) -> String {
    let shown = |it: char| if steers_a_terminal(it) { it.escape_default().collect() } else { it.to_string() };
    text.chars().map(shown).collect()
}

/// Does the same, but keeps line breaks and tabs. Its escapes mean the same in a string of JSON, Python,
/// Java or JavaScript as the characters did.
pub fn harmless_lines(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_a_terminal(character) && !matches!(character, '\n' | '\t') {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Writes a problem or a note to standard error.
pub fn warn(sentence: &Phrase, language: Language) {
    eprintln!("amqp-lab: {}", harmless(&sentence.plain(language)));
}

pub struct Console {
    pub language: Language,
    output: BufWriter<StdoutLock<'static>>,
}

impl Console {
    /// Runs a command, and writes out its results, so that they come before any problem.
    pub fn with(language: Language, command: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let mut console = Self { language, output: BufWriter::new(io::stdout().lock()) };
        let outcome = command(&mut console);
        let flushed = console.output.flush().map_err(Failure::writing);
        outcome.and_then(|status| flushed.map(|()| status))
    }

    /// A sentence after a label. It may have users' names in it, so it is made [`harmless`].
    pub fn say(&mut self, label: impl Display, sentence: &Phrase) -> Result<(), Failure> {
        self.print(format_args!("{label}  {}", harmless(&sentence.plain(self.language))))
    }

    /// Prints a [`harmless`] sentence, indented by so many steps.
    pub fn line(&mut self, depth: usize, sentence: &Phrase) -> Result<(), Failure> {
        self.print(format_args!("{}{}", "  ".repeat(depth), harmless(&sentence.plain(self.language))))
    }

    /// All output comes through here, so none of it can steer the terminal.
    pub fn print(&mut self, lines: impl Display) -> Result<(), Failure> {
        writeln!(self.output, "{}", harmless_lines(&lines.to_string())).map_err(Failure::writing)
    }
}
