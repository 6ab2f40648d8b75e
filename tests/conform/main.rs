//! Compares the engine with a real RabbitMQ. `./dev conform` starts one and runs this.

mod exports;
#[path = "../scripts/generator/mod.rs"]
mod generator;
mod misuse;
mod misuse_recorder;
mod node;
mod raw_frames;
#[path = "../scripts/recording.rs"]
mod recording;
mod socket;
mod socket_player;
#[expect(dead_code, reason = "tests/wire.rs and the benchmarks use its encoder")]
mod wire;
mod wire_types;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

use amqp_lab::formats::script::{Player, ScriptStep};
use clap::{Parser, Subcommand};
use node::RabbitMq;
use recording::{expected, recordings};
use serde_json::{Value, value::RawValue};
use socket_player::SocketPlayer;
use wire_types::{with_wire_types, without_wire_types};

/// The silence that ends a step, in milliseconds. A script that differs is played again more slowly.
const QUIET: [u64; 4] = [6, 30, 60, 100];

fn for_recording() -> RabbitMq {
    RabbitMq { quiet: Duration::from_millis(30), ctl: node::rabbitmqctl }
}

/// Plays fresh random scripts against a real RabbitMQ and the engine, and prints the first difference.
/// Unless it is given a seed, it then checks the exports.
#[derive(Parser)]
#[command(name = "./dev conform", bin_name = "./dev conform")]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    /// How many scripts to play
    #[arg(long, default_value_t = 500)]
    count: u32,
    /// The seed of the first script [default: a random one]
    #[arg(long)]
    seed: Option<u32>,
    /// How many scripts to play at a time, each in a virtual host of its own
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Do not stop at the first difference
    #[arg(long)]
    keep_going: bool,
    #[arg(long, hide = true)]
    check_arguments: bool,
}

#[derive(Subcommand)]
enum Task {
    /// Only imports scenarios' definitions into the real broker, and runs their programs against it
    Exports {
        /// Scenario or definitions files, or names [default: the patterns, the gallery and tests/fixtures/exports]
        scenarios: Vec<PathBuf>,
    },
    /// Fills in the `expect` of scripts from the real broker. Three runs must agree
    Record {
        /// [default: all of tests/recordings/cases]
        scripts: Vec<PathBuf>,
    },
    /// Records what the real broker does with the types that a script cannot write, for tests/wire.rs
    RecordWireTypes,
    /// Records what the real broker answers to malformed and out-of-order frames, for tests/live
    RecordMisuse,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let succeeded = match arguments.task {
        _ if arguments.check_arguments => true,
        None => compare_all(&arguments) & (arguments.seed.is_some() || exports::check(&[])),
        Some(Task::Exports { scenarios }) => exports::check(&scenarios),
        Some(Task::RecordMisuse) => misuse_recorder::record(),
        Some(Task::RecordWireTypes) => {
            let mut broker = for_recording();
            let mut player = SocketPlayer::new(&mut broker);
            let answers: String =
                wire_types::steps().into_iter().map(|step| format!("{}\n", player.play(step))).collect();
            fs::write(wire_types::RECORDING, answers).expect("the fixture is writable");
            true
        }
        Some(Task::Record { scripts }) => {
            let scripts = if scripts.is_empty() { recordings("cases") } else { scripts };
            let failures = scripts.iter().filter_map(|path| Some((path, record(path).err()?)));
            let failed =
                failures.inspect(|(path, problem)| eprintln!("{}: {problem}", path.display())).count();
            println!("{} recorded, {failed} left as they were", scripts.len() - failed);
            failed == 0
        }
    };
    ExitCode::from(u8::from(!succeeded))
}

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Same,
    /// The first, fastest run differed, and a slower one did not.
    SameWhenSlower,
    /// No run agreed with the engine, but neither did the runs agree with each other.
    Racy,
    Different,
}

fn compare_all(arguments: &Arguments) -> bool {
    let first = u64::from(arguments.seed.unwrap_or_else(|| fastrand::u32(..)));
    let (next, stop) = (AtomicU64::new(first), AtomicBool::new(false));
    let end = first + u64::from(arguments.count);
    println!("Playing {} scripts from seed {first}", arguments.count);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let verdicts = seeds.take_while(|seed| *seed < end && !stop.load(Relaxed)).map(compare);
        let ends_the_run = |verdict: &Comparison| *verdict == Comparison::Different && !arguments.keep_going;
        verdicts.inspect(|verdict| _ = stop.fetch_or(ends_the_run(verdict), Relaxed)).collect::<Vec<_>>()
    };
    let verdicts: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..arguments.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a script could not be played")).collect()
    });
    let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    println!(
        "{} the same ({} of them on a slower run), {} where RabbitMQ's own runs differ, {} different",
        count(Comparison::Same) + count(Comparison::SameWhenSlower),
        count(Comparison::SameWhenSlower),
        count(Comparison::Racy),
        count(Comparison::Different),
    );
    count(Comparison::Different) == 0
}

fn compare(seed: u64) -> Comparison {
    let script: Vec<_> = generator::script(amqp_lab::broker::Version::V4_2, seed, generator::Races::Avoided)
        .iter()
        .map(Value::to_string)
        .collect();
    let mut player = Player::new(0);
    let play = |step: &String| with_wire_types(&player.play(ScriptStep::parse(step).unwrap()).unwrap());
    let engine: Vec<_> = script.iter().map(play).collect();

    let mut runs = Vec::new();
    for quiet in QUIET {
        let mut broker = RabbitMq { quiet: Duration::from_millis(quiet), ctl: node::quick_ctl };
        let real = socket_player::play(&script, &mut broker);
        node::remove_tenant(&generator::tenant(seed));
        let Some(index) = first_difference(&real, &engine) else {
            return if runs.is_empty() { Comparison::Same } else { Comparison::SameWhenSlower };
        };
        runs.push((index, real));
    }
    // The run that agreed for longest is the one least disturbed by timing.
    let (index, real) = runs.iter().max_by_key(|(index, _)| *index).expect("there were runs");
    let repeats = runs[1..].iter().all(|(_, other)| other[*index] == real[*index]);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random-{seed}.jsonl"));
    let lines: String = script.iter().zip(real).map(|(step, answer)| line(step, answer) + "\n").collect();
    fs::write(&path, lines).expect("the target folder is writable");
    println!(
        "seed {seed}, step {}{}: {}\n  RabbitMQ: {}\n  engine:   {}\n  saved as {}",
        index + 1,
        if repeats { "" } else { " (RabbitMQ's own runs differ)" },
        script[*index],
        real[*index],
        engine[*index],
        path.display(),
    );
    if repeats { Comparison::Different } else { Comparison::Racy }
}

fn first_difference(one: &[Value], other: &[Value]) -> Option<usize> {
    one.iter().zip(other).position(|(one, other)| one != other)
}

/// Rewrites only the lines whose answers have changed.
fn record(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    for (line, number) in lines.iter().zip(1..) {
        let problem = |it| {
            format!("step {number}: {}", amqp_lab::text::script::malformed(&it).plain(Default::default()))
        };
        ScriptStep::parse(line).map_err(problem)?;
    }
    let [answers, repeats @ ..] = [(); 3].map(|()| {
        node::wipe();
        socket_player::play(&lines, &mut for_recording())
    });
    if let Some((index, other)) =
        repeats.iter().find_map(|other| Some((first_difference(&answers, other)?, other)))
    {
        return Err(format!(
            "RabbitMQ's own runs differ at step {}:\n  {}\n  {}",
            index + 1,
            answers[index],
            other[index]
        ));
    }
    let updated = |(step, answer): (&str, &Value)| {
        let old = expected(&serde_json::from_str(step).expect("the step has been read before"));
        if old == without_wire_types(answer) { format!("{step}\n") } else { line(step, answer) + "\n" }
    };
    let updated: String = lines.into_iter().zip(&answers).map(updated).collect();
    fs::write(path, updated).map_err(|error| error.to_string())
}

/// A step with its answer, and its fields in the order in which people read them.
fn line(step: &str, answer: &Value) -> String {
    // Raw values keep the order of the step's tables.
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(step).expect("a step is an object");
    let answer = serde_json::value::to_raw_value(&without_wire_types(answer)).expect("an answer is JSON");
    fields.insert("expect".into(), &answer);
    fields.retain(|name, value| name != "expect" || value.get() != "{}");
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort_by_key(|(name, _)| (name != "on", name != "do", name == "expect"));
    let fields: Vec<_> =
        fields.into_iter().map(|(name, value)| format!("{}:{value}", Value::from(name))).collect();
    format!("{{{}}}", fields.join(","))
}
