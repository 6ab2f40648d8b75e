//! How the time of a command grows with its file, and what policies add to it.
//!
//! Arguments pick among `policies` and `shapes`, and with none it does both.

// It plays none of the scenarios that the others share.
#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod shapes;

use std::{
    fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    rc::Rc,
    time::Duration,
};

use amqp_lab::{formats::import, sim::Simulation};
use common::{Figure, grouped, milliseconds};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};
use serde_json::Value;

const ROUNDS: usize = 7;

fn main() {
    let arguments = common::arguments();
    let is_wanted = |name: &str| arguments.is_empty() || arguments.iter().any(|it| it == name);
    if is_wanted("policies") {
        policies();
    }
    if is_wanted("shapes") {
        ten_times_the_size();
    }
}

fn policies() {
    let file = |name, policies, pattern| write(name, &shapes::broker(10_000, policies, pattern));
    let none = file("no-policies", 0, shapes::by_prefix);
    let by_prefix = file("by-prefix", 100, shapes::by_prefix);
    let by_inner_word = file("by-inner-word", 100, shapes::by_inner_word);
    for (kind, with) in [("by prefix", &by_prefix), ("by an inner word", &by_inner_word)] {
        let times = best_of([with, &none], |file| run("lint", file));
        print(&format!("lint, 100 policies {kind} over 10,000 queues"), times, "with none", 2.0);
    }
    let open = |file| Rc::new(import::read(&fs::read(file).expect("it was written")).expect("it is sound"));
    let times = best_of([open(&by_inner_word), open(&none)], |it| _ = black_box(Simulation::new(it.clone())));
    print("Setting them up again, as the page does", times, "with none", 2.0);
}

fn ten_times_the_size() {
    let broker = |size| shapes::broker(size, 100, shapes::by_prefix);
    measure("A broker", "queues", broker, 1000, "lint");
    measure("A broker", "queues", broker, 1000, "export --to definitions");
    measure("A chain of dead letters", "queues", shapes::dead_letter_chain, 2000, "run");
    measure("One consumer", "queues", shapes::one_consumer, 2000, "run");
    measure("A chain of bindings", "exchanges", shapes::exchange_chain, 2000, "route --exchange x0");
    measure("A chain of alternates", "exchanges", shapes::alternate_chain, 2000, "route --exchange x0");
}

fn measure(title: &str, unit: &str, shape: impl Fn(usize) -> Value, small: usize, command: &str) {
    let files = [write("large", &shape(10 * small)), write("small", &shape(small))];
    let [large, small] = [10 * small, small].map(|size| grouped(size as u64));
    let what = format!("{title}, {large} {unit}: {command}");
    print(&what, best_of(files, |file| run(command, file)), &format!("for {small}"), 15.0);
}

/// The two take turns, so that a busy spell of the machine hits both.
fn best_of<T>(inputs: [T; 2], work: impl Fn(&T)) -> [Duration; 2] {
    (0..ROUNDS)
        .fold([Duration::MAX; 2], |best, _| [0, 1].map(|at| best[at].min(cpu_time_of(|| work(&inputs[at])))))
}

/// With that of the commands which it runs. Unlike the clock, it leaves out what else the machine is doing.
fn cpu_time_of(work: impl FnOnce()) -> Duration {
    let so_far = || {
        let usages =
            [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(|who| getrusage(who).expect("it is Unix"));
        usages.iter().map(|it| (it.user_time() + it.system_time()).num_microseconds()).sum::<i64>()
    };
    let before = so_far();
    work();
    Duration::from_micros((so_far() - before).unsigned_abs())
}

fn write(name: &str, contents: &Value) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.json"));
    fs::write(&path, contents.to_string()).expect("the build folder can be written to");
    path
}

fn run(command: &str, file: &Path) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_amqp-lab"));
    let ending =
        program.args(command.split(' ')).arg(file).stdout(Stdio::null()).output().expect("it was built");
    assert!(ending.status.success(), "{command}: {}", String::from_utf8_lossy(&ending.stderr));
}

fn print(what: &str, [ours, baseline]: [Duration; 2], baseline_is: &str, most: f64) {
    let ratio = ours.div_duration_f64(baseline);
    Figure {
        what,
        ours: milliseconds(ours),
        baseline: format!("{} {baseline_is}", milliseconds(baseline)),
        result: format!("{ratio:.1}×"),
        target: &format!("within {most}×"),
        is_met: ratio <= most,
    }
    .print();
}
