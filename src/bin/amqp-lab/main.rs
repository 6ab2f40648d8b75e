//! The command line.

mod export;
mod hints;
mod io;
mod lint;
mod matching;
mod route;
mod run;
mod script;
mod serve;

use std::{path::PathBuf, process::ExitCode};

use amqp_lab::{broker::Version, text::Language};
use clap::{Parser, Subcommand};

use io::{Console, Failure};

/// Simulates RabbitMQ, and says why each message goes where it does.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The language of narration and problems: en or zh
    #[arg(long, global = true, default_value = "en", value_parser = language)]
    lang: Language,
    /// The version of RabbitMQ: 4.2 or 4.3 [default: the file's, or else 4.2]
    #[arg(long, global = true, value_name = "VERSION")]
    rabbitmq: Option<Version>,
}

#[derive(Subcommand)]
enum Command {
    /// Prints a scenario as a program, or as definitions, for a real broker
    Export(export::ExportArgs),
    /// Lists what looks wrong in a topology; exits 1 if any finding is an error
    Lint {
        /// A definitions file or a scenario file, or - for standard input
        file: PathBuf,
    },
    /// Lines up a routing key with a topic pattern; exits 0 on a match, 1 otherwise
    Match {
        /// A binding key, such as 'order.#'. Quote it, or the shell will read the wildcards
        #[arg(allow_hyphen_values = true)]
        pattern: String,
        /// A routing key, such as order.eu.paid
        #[arg(allow_hyphen_values = true)]
        key: String,
        /// Show every step, word by word
        #[arg(long)]
        steps: bool,
    },
    /// Says which queues a message reaches, and why not the others
    Route(route::RouteArgs),
    /// Plays a scenario, and prints what happens and why
    Run {
        /// A scenario file, - for standard input, or simple, work, pubsub, routing, topic or rpc
        #[arg(value_name = "FILE|PATTERN")]
        source: PathBuf,
    },
    /// Plays a script of AMQP methods, and prints the broker's answers to each line
    Script {
        /// A file of JSON Lines or a JSON array, or - for standard input
        file: PathBuf,
        /// Print what the broker did and why, in place of its answers
        #[arg(long)]
        explain: bool,
    },
    /// Runs a broker for your own programs, and a page that shows what it does and why
    Serve(serve::ServeArgs),
}

fn language(tag: &str) -> Result<Language, &'static str> {
    Language::from_tag(tag).ok_or("use en or zh")
}

fn main() -> ExitCode {
    let Arguments { command, lang, rabbitmq } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        // It may quote an argument.
        Err(mistake) => {
            eprint!("{}", io::harmless_lines(&mistake.to_string()));
            return ExitCode::from(2);
        }
    };
    let outcome = match command {
        Command::Export(args) => Console::with(lang, |console| export::print(&args, rabbitmq, console)),
        Command::Lint { file } => Console::with(lang, |console| lint::report(&file, rabbitmq, console)),
        Command::Match { pattern, key, steps } => {
            Console::with(lang, |console| matching::explain(&pattern, &key, steps, console))
        }
        Command::Route(args) => Console::with(lang, |console| route::answer(&args, rabbitmq, console)),
        Command::Run { source } => Console::with(lang, |console| run::play(&source, rabbitmq, console)),
        Command::Script { file, explain } => {
            Console::with(lang, |console| script::play(&file, rabbitmq.unwrap_or_default(), explain, console))
        }
        Command::Serve(args) => serve::run(&args, rabbitmq, lang),
    };
    match outcome {
        Ok(status) => status,
        Err(Failure::ReaderLeft) => ExitCode::SUCCESS,
        Err(Failure::Problem(problem)) => {
            io::warn(&problem, lang);
            ExitCode::from(2)
        }
    }
}
