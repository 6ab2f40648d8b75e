//! Takes scenarios to the real broker: as definitions, and as a program in each language.

mod cancel;
mod definitions;
mod expectation;
mod round_trip;

use std::{
    fs, iter,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
    thread,
};

use amqp_lab::{
    amqp::{Address, Name},
    broker::Version,
    formats::{Example, Pattern, code::Target, import, scenario},
    sim::Scenario,
    text::{Language, code::program},
};
use serde_json::{Value, json};

use crate::node;
use expectation::{Expectation, PATIENCE};

/// Programs mostly sleep, so more run at a time than there are cores.
const AT_A_TIME: usize = 6;

struct Case {
    name: String,
    scenario: Scenario,
}

impl Case {
    fn judge(&self, export: &str, outcome: Result<(), String>) -> bool {
        judge(&format!("{} as {export}", self.name), outcome)
    }
}

fn judge(subject: &str, outcome: Result<(), String>) -> bool {
    println!("{subject}: {}", outcome.as_ref().map_or_else(|why| &**why, |()| "the same"));
    outcome.is_ok()
}

/// With no sources: the patterns, the gallery and the fixtures. Returns whether all agree.
pub fn check(sources: &[PathBuf]) -> bool {
    let (mut verdicts, mut waiting) = (round_trip::check(), Vec::new());
    verdicts.push(judge("A Node.js program whose queue is deleted", cancel::check()));
    let sources = if sources.is_empty() { &every_source() } else { sources };
    println!("Exporting {} scenarios", sources.len());
    let mut left_out = 0;
    for source in sources {
        let case = open(source);
        if let Some(kind) = missing_exchange_type(&case.scenario) {
            println!("{}: left out, as this broker has no exchange type {kind}", case.name);
            left_out += 1;
            continue;
        }
        let import = || definitions::import(&case.scenario);
        verdicts.push(case.judge("definitions", import().and_then(|it| definitions::compare(&it))));
        if case.scenario.vhosts.is_empty() && case.scenario.policies.is_empty() {
            waiting.extend(Target::ALL.map(|target| (source, target)));
        } else {
            // As its first lines say, its program needs the definitions, and so the broker to itself.
            verdicts.extend(
                Target::ALL
                    .map(|it| case.judge(it.dialect().title, import().and_then(|_| run(&case, it, "/")))),
            );
        }
    }
    verdicts.extend(run_side_by_side(waiting));
    let different = verdicts.iter().filter(|agrees| !**agrees).count();
    println!(
        "{} exports the same, {different} different; scenarios left out: {left_out}",
        verdicts.len() - different
    );
    different == 0
}

/// Finds a type that the scenario needs and the real broker lacks, as it does the delayed message plugin.
fn missing_exchange_type(scenario: &Scenario) -> Option<Name> {
    let overview = node::api("GET", &["overview"], json!(null)).expect("the broker gives an overview");
    let known = overview["exchange_types"].as_array().expect("the overview lists the exchange types");
    let declared = scenario.exchanges.iter().filter(|it| !it.is_typeless());
    let mut needed = declared.flat_map(|it| [it.type_name()].into_iter().chain(it.plugin_types()));
    needed.find(|kind| known.iter().all(|it| it["name"] != kind.as_str()))
}

/// Each in an empty virtual host of its own.
fn run_side_by_side(programs: Vec<(&PathBuf, Target)>) -> Vec<bool> {
    node::wipe();
    let waiting = Mutex::new(programs.into_iter().enumerate());
    let run_one = |(number, (source, target)): (usize, (&PathBuf, Target))| {
        let (case, vhost) = (open(source), format!("export-{number}"));
        node::api("PUT", &["vhosts", &vhost], json!({})).expect("a virtual host can be made");
        let outcome = run(&case, target, &vhost);
        node::remove_tenant(&vhost);
        case.judge(target.dialect().title, outcome)
    };
    let work = || iter::from_fn(|| waiting.lock().unwrap().next()).map(run_one).collect::<Vec<_>>();
    thread::scope(|scope| {
        let workers = [(); AT_A_TIME].map(|()| scope.spawn(work));
        workers.into_iter().flat_map(|worker| worker.join().expect("a program could not be run")).collect()
    })
}

fn every_source() -> Vec<PathBuf> {
    let fixtures = fs::read_dir("tests/fixtures/exports").expect("it is run from the checkout");
    let mut fixtures: Vec<_> = fixtures.map(|entry| entry.unwrap().path()).collect();
    fixtures.sort();
    let names = Pattern::ALL.map(Pattern::name).into_iter().chain(Example::ALL.map(Example::name));
    names.map(PathBuf::from).chain(fixtures).collect()
}

fn open(source: &Path) -> Case {
    let name = source.to_string_lossy();
    let built_in =
        Pattern::named(&name).map(Pattern::scenario).or(Example::named(&name).map(Example::scenario));
    let scenario = built_in.unwrap_or_else(|| {
        let bytes = fs::read(source).unwrap_or_else(|error| panic!("{name}: {error}"));
        import::read(&bytes).unwrap_or_else(|why| panic!("{name}: {why:?}"))
    });
    // The real broker is a 4.2, whichever version the scenario names.
    let scenario = scenario.moved_to(Some(Version::V4_2));
    Case { name: source.file_stem().unwrap_or_default().to_string_lossy().into(), scenario }
}

/// Returns the file.
fn write_program(case: &Case, target: Target) -> PathBuf {
    // Node.js finds amqplib in a folder above the program's.
    let folder = Path::new(&node::setting("CONFORM_CLIENTS")).join("programs").join(&case.name);
    let (file, language) = (folder.join(target.dialect().file_name), language_of(case));
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&file, program(&case.scenario, target, language).to_string()))
        .unwrap();
    file
}

fn url_of(vhost: &str) -> String {
    format!("amqp://guest:guest@{}/{}", node::address("CONFORM_AMQP_PORT"), vhost.replace('/', "%2F"))
}

/// `vhost` takes the place of the scenario's default one.
fn run(case: &Case, target: Target, vhost: &str) -> Result<(), String> {
    let (file, url) = (write_program(case, target), url_of(vhost));
    let (linter, runner): (&[_], &[_]) = match target {
        Target::Python => (
            &["ruff", "check", "--isolated", "--no-cache", "--select=E4,E7,E9,F,B,I,W"],
            &["python3", "-X", "utf8"],
        ),
        Target::Java => (
            &["javac", "-Xlint:all,-path", "-Werror", "-encoding", "UTF-8"],
            &["java", "-Dfile.encoding=UTF-8"],
        ),
        Target::Node => (&["node", "--check"], &["node"]),
    };
    execute(linter, &file, &url)?;
    let printed = execute(runner, &file, &url)?;
    let expectation = Expectation::new(&case.scenario);
    let outcome = expectation
        .check_output(&printed)
        .and_then(|()| expectation.check_queues(target, |queue| take_all(queue, vhost)));
    outcome.map_err(|why| format!("{why}\n  saved as {}", file.display()))
}

fn take_all(queue: &Address, default_vhost: &str) -> Vec<Value> {
    let vhost = if queue.vhost.as_str() == Address::DEFAULT_VHOST { default_vhost } else { &queue.vhost };
    let request = json!({ "count": 10_000, "ackmode": "ack_requeue_false", "encoding": "auto" });
    let got = node::api("POST", &["queues", vhost, &queue.name, "get"], request).unwrap_or_default();
    let message = |it: &Value| json!({ "routing_key": it["routing_key"], "body": it["payload"], "properties": it["properties"] });
    got.as_array().into_iter().flatten().map(message).collect()
}

/// A scenario with Chinese names gets Chinese comments, so that those are run too.
fn language_of(case: &Case) -> Language {
    if scenario::write(&case.scenario).is_ascii() { Language::English } else { Language::Chinese }
}

fn execute(command: &[&str], file: &Path, url: &str) -> Result<String, String> {
    let output = Command::new("timeout")
        .arg(PATIENCE.to_string())
        .args(command)
        .arg(file)
        .env("AMQP_URL", url)
        .output();
    let output = output.expect("./dev conform has installed the tools");
    let [printed, complaints] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
    if output.status.success() && complaints.is_empty() {
        return Ok(printed);
    }
    Err(format!("{} {} ended with {}\n{printed}{complaints}", command[0], file.display(), output.status))
}
