//! A prompt that takes `rabbitmqctl` lines. A line is tried on a copy of the broker, and what it changes
//! is handed back as an action for the timeline.

mod change;
mod completion;
mod lines;
mod secrets;

use std::{
    collections::{HashMap, VecDeque},
    rc::Rc,
};

pub use completion::{Completion, complete};
use lines::Line;

use super::{Workbench, live::ConnectionState, sandbox::GestureRefusal};
use crate::{
    amqp::{Login, Name},
    broker::{Broker, Command, Printout, Refusal, Usage},
    sim::{Action, Problem, Simulation},
};

pub const LONGEST_LINE: usize = 10_000;
/// The most commands that run from one paste.
pub const MOST_COMMANDS: usize = 1000;
/// How many lines the transcript and the history each keep.
const KEPT: usize = 200;
const HELP: &str = "help";
const CLEAR: &str = "clear";

#[derive(Clone, Debug, PartialEq)]
pub struct TranscriptEntry {
    /// Counts from 1.
    pub number: u64,
    pub line: String,
    pub response: Response,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    Done(Command, Printout),
    /// A server has been given a password, which is forgotten here.
    PasswordSent(Printout),
    Failed(Failure),
    /// On one command, or on all.
    Help(Option<&'static Usage>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the command failed: {self:?}")]
pub enum Failure {
    TooLong,
    TooManyCommands,
    /// It comes after `&&`, and the command before it failed.
    Skipped,
    OpenQuote,
    /// With the commands that it may have meant.
    UnknownCommand(String, Vec<&'static str>),
    Refused(Refusal),
    /// The password is wrong, and none has been typed here for this user.
    PasswordNeverTyped(Name),
    /// The broker would do it, but a scenario cannot hold the result.
    Unfit(GestureRefusal),
    DefaultVhost,
    /// The timeline is rewound, and the command failed on the design rather than on the step that is shown.
    AfterLaterEdits(Box<Failure>),
    /// A change is asked of a server that is not there.
    NoServer,
    /// The page has stopped taking a server's log until the user goes back to live.
    PresentUnknown,
    OnlyTheServerKnows,
}

#[derive(Debug, Default)]
pub struct Console {
    /// What is on the prompt. It may be several lines.
    pub line: String,
    /// Commands that have been entered and have yet to run.
    waiting: VecDeque<Line>,
    transcript: VecDeque<Rc<TranscriptEntry>>,
    entered: u64,
    /// The latest first.
    history: VecDeque<String>,
    /// The place in the history that is on the prompt, and the line that it has put aside.
    recalled: Option<(usize, String)>,
    /// The last one typed for each user. They never leave the console.
    passwords: HashMap<Name, Name>,
    /// A user and a password that are for a server.
    unsent_password: Option<(Name, Name)>,
}

/// The words after `rabbitmqctl`, which a line from a manual may have behind a prompt or `sudo`.
fn words(line: &str) -> Option<Vec<String>> {
    let is_prefix = |word: &String| ["$", "sudo", "rabbitmqctl"].contains(&word.as_str());
    Some(shlex::split(line)?.into_iter().skip_while(is_prefix).collect())
}

fn command_names() -> impl Iterator<Item = &'static str> {
    Usage::ALL.iter().map(|usage| usage.name).chain([HELP, CLEAR])
}

fn unknown(word: &str) -> Failure {
    let plain = word.to_lowercase();
    let distances = command_names().map(|name| (strsim::osa_distance(&plain, name), name));
    let mut near: Vec<_> = distances
        .filter(|(distance, name)| *distance <= name.len() / 3 || (plain.len() > 2 && name.contains(&plain)))
        .collect();
    near.sort_by_cached_key(|(distance, _)| *distance);
    let count = if near.first().is_some_and(|(distance, _)| *distance <= 1) { 1 } else { 3 };
    Failure::UnknownCommand(word.into(), near.into_iter().take(count).map(|(_, name)| name).collect())
}

impl Console {
    pub fn transcript(&self) -> &VecDeque<Rc<TranscriptEntry>> {
        &self.transcript
    }

    /// Takes the commands off the prompt, for [`Console::run_next`]. After a backslash it starts a new line.
    pub fn enter(&mut self) {
        self.recalled = None;
        if lines::is_unfinished(&self.line) {
            return self.line.push('\n');
        }
        let lines = lines::split(&self.line);
        if lines.len() > MOST_COMMANDS {
            return self.record(lines[0].text.clone(), Response::Failed(Failure::TooManyCommands));
        }
        self.line.clear();
        self.waiting.extend(lines);
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Tells whether a command waits and can run. On a server, the one before has to have come back first.
    pub fn can_run_next(&self, workbench: &Workbench) -> bool {
        self.has_waiting() && !workbench.live().is_some_and(|live| live.awaits_action())
    }

    /// Gives the user and the password that go to a server just before the last command's action.
    pub fn take_password(&mut self) -> Option<(Name, Name)> {
        self.unsent_password.take()
    }

    /// Runs one command. Gives the action that makes its change, which must be made before the next one runs.
    pub fn run_next(&mut self, workbench: &Workbench) -> Option<Action> {
        let Line { text, is_conditional } = self.waiting.pop_front()?;
        let line = text.trim_start().to_owned();
        let harmless = secrets::before_password(&line).filter(|_| workbench.is_live());
        let recallable = harmless.as_ref().unwrap_or(&line);
        if self.history.front() != Some(recallable) {
            self.history.push_front(recallable.clone());
            self.history.truncate(KEPT);
        }
        let has_failed = self.transcript.back().is_some_and(|it| matches!(it.response, Response::Failed(_)));
        let outcome = if is_conditional && has_failed {
            Err(Failure::Skipped)
        } else if line.trim() == CLEAR {
            self.transcript.clear();
            return None;
        } else {
            self.respond(&line, workbench).map_err(|failure| match failure {
                // A password that begins with a hyphen is taken for an option.
                Failure::Refused(Refusal::UnknownOption(_, usage)) if harmless.is_some() => {
                    Failure::Refused(Refusal::WrongArguments(usage))
                }
                other => other,
            })
        };
        let shown = harmless.map_or(line, |start| start + secrets::HIDDEN);
        let (response, action) = outcome.unwrap_or_else(|failure| (Response::Failed(failure), None));
        self.record(shown, response);
        action
    }

    fn record(&mut self, mut line: String, response: Response) {
        line.truncate(line.floor_char_boundary(LONGEST_LINE));
        self.entered += 1;
        self.transcript.push_back(Rc::new(TranscriptEntry { number: self.entered, line, response }));
        self.transcript.drain(..self.transcript.len().saturating_sub(KEPT));
    }

    fn respond(&mut self, line: &str, workbench: &Workbench) -> Result<(Response, Option<Action>), Failure> {
        if line.len() > LONGEST_LINE {
            return Err(Failure::TooLong);
        }
        let words = words(line).ok_or(Failure::OpenQuote)?;
        if words.first().is_none_or(|first| first == HELP) || words.iter().any(|word| word == "--help") {
            let subject = words.iter().find(|word| ![HELP, CLEAR, "--help"].contains(&word.as_str()));
            let usage = subject.map(|name| Usage::named(name).ok_or_else(|| unknown(name))).transpose()?;
            return Ok((Response::Help(usage), None));
        }
        let command = Command::parse(&words).map_err(|refusal| match refusal {
            Refusal::UnknownCommand(word) => unknown(&word),
            other => Failure::Refused(other),
        })?;

        // A list only looks, and so shows the current step. A change would come after the design's later edits.
        // On a server, both are about the present.
        let only_looks = matches!(command, Command::List(_));
        if let Some(live) = workbench.live() {
            match command {
                Command::Authenticate { .. } => return Err(Failure::OnlyTheServerKnows),
                _ if !only_looks && live.state() != ConnectionState::Open => return Err(Failure::NoServer),
                _ if live.is_held() => return Err(Failure::PresentUnknown),
                _ => {}
            }
        }
        let simulation = if only_looks && !workbench.is_live() {
            workbench.timeline().simulation()
        } else {
            workbench.with_later_edits()
        };
        let mut copy = simulation.clone();
        if !only_looks {
            // An action comes after all else of its instant.
            while copy.step(simulation.now()).is_some() {}
        }
        // The broker's refusal is the better one to show, but it would first do all the slow matching.
        let action = match change::action(&command, &copy) {
            Err(slow @ Failure::Unfit(GestureRefusal::Refused(Problem::SlowPatterns))) => return Err(slow),
            other => other,
        };
        let is_ahead_of_the_picture = !only_looks && !workbench.later_edits().is_empty();
        let printout = self.run_on_a_copy(&command, &words, &copy).map_err(|failure| {
            if is_ahead_of_the_picture { Failure::AfterLaterEdits(Box::new(failure)) } else { failure }
        })?;
        let action = action?;
        if let Command::AddUser { user, password } | Command::SetPassword { user, password: Some(password) } =
            &command
        {
            if workbench.is_live() {
                self.unsent_password = Some((user.clone(), password.clone()));
                return Ok((Response::PasswordSent(printout), action));
            }
            self.passwords.insert(user.clone(), password.clone());
        }
        Ok((Response::Done(command, printout), action))
    }

    fn run_on_a_copy(
        &self,
        command: &Command,
        words: &[String],
        run: &Simulation,
    ) -> Result<Printout, Failure> {
        let mut broker = run.broker().clone();
        let print = |broker: &mut Broker, command: &Command| broker.print(run.now(), command, words);
        let Command::Authenticate { user, .. } = command else {
            return print(&mut broker, command).map_err(Failure::Refused);
        };
        // In a run, every user who has a password has that of `guest`.
        let stand_in = Command::Authenticate { user: user.clone(), password: Login::guest().password };
        print(&mut broker, &stand_in).map_err(Failure::Refused)?;
        let Some(typed) = self.passwords.get(user).cloned() else {
            return print(&mut broker, command).map_err(|_| Failure::PasswordNeverTyped(user.clone()));
        };
        print(&mut broker, &Command::SetPassword { user: user.clone(), password: Some(typed) })
            .and_then(|_| print(&mut broker, command))
            .map_err(Failure::Refused)
    }

    pub fn recall_earlier(&mut self) {
        let place = self.recalled.as_ref().map_or(0, |(place, _)| place + 1);
        let Some(earlier) = self.history.get(place).cloned() else { return };
        let shown = std::mem::replace(&mut self.line, earlier);
        self.recalled = Some((place, self.recalled.take().map_or(shown, |(_, aside)| aside)));
    }

    pub fn recall_later(&mut self) {
        match self.recalled.take() {
            Some((0, aside)) => self.line = aside,
            Some((place, aside)) => {
                self.line.clone_from(&self.history[place - 1]);
                self.recalled = Some((place - 1, aside));
            }
            None => {}
        }
    }
}
