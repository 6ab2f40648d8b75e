//! `amqp-lab serve`: the sockets, the clock and the terminal around a [`Server`], all on one thread.

mod file;
mod http;
mod listener;
mod page;
mod program;
mod shared;
mod site;
mod terminal;

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    panic,
    path::PathBuf,
    process::{self, ExitCode},
    rc::Rc,
    time::{Duration, SystemTime},
};

use amqp_lab::{
    amqp::Millis,
    broker::Version,
    live::server::{Gate, Server, is_loopback},
    text::{Arg, Language, Phrase, serve as words},
};
use tokio::{
    runtime, select,
    task::{LocalSet, spawn_local},
    time::{sleep, timeout},
};

use crate::io::{Failure, Outcome};
use file::Start;
use listener::Listener;
use shared::Shared;
use site::Site;
use terminal::Terminal;

/// Programs have this long to answer `connection.close` when the server stops.
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct ServeArgs {
    /// The topology to start with: a scenario, definitions, - for standard input, or a pattern's name
    #[arg(value_name = "FILE|PATTERN")]
    source: Option<PathBuf>,
    /// The address to listen on. With 0.0.0.0, other machines can connect
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port for AMQP, or 0 for any free one
    #[arg(long, default_value_t = 5672)]
    port: u16,
    /// The port for the page, or 0 for any free one
    #[arg(long, value_name = "PORT", default_value_t = 15672)]
    http_port: u16,
    /// Do not narrate
    #[arg(long)]
    quiet: bool,
    /// Serve the page from this folder, such as the dist/ of `./dev build`
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

pub fn run(args: &ServeArgs, version: Option<Version>, language: Language) -> Outcome {
    let site = Site::open(args.site.as_deref())?;
    let start = Start::read(args.source.as_deref(), version)?;
    let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    end_on_panic();
    let (terminal, writer) = Terminal::open(language);
    let served = LocalSet::new().block_on(&runtime, serve(args, start, site, terminal));
    writer.finish();
    served.map(|()| ExitCode::SUCCESS)
}

/// Tokio would end only the task, and the others would go on with a broker that is left halfway through a change.
fn end_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::exit(101);
    }));
}

fn cannot_start(cause: impl ToString) -> Failure {
    Failure::Problem(words::cannot_start(Arg::plain(&cause.to_string())))
}

async fn serve(args: &ServeArgs, start: Start, site: Site, terminal: Terminal) -> Result<(), Failure> {
    let host = resolve(&args.host)?;
    let amqp = Listener::open(host, args.port, "--port")?;
    let web = Listener::open(host, args.http_port, "--http-port")?;
    let stop = stop_signal().map_err(cannot_start)?;
    let token = new_token().map_err(cannot_start)?;

    let Start { simulation, accounts, report } = start;
    let greeting = greeting(simulation.scenario().rabbitmq, amqp.address, web.address, &token, &site);
    greeting.iter().chain(&report).for_each(|sentence| terminal.say(sentence));
    let gate = Gate::new(&args.host, web.address.port(), &token);
    let settings = http::Settings { gate, site, language: terminal.language };
    let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Millis;
    let server = Server::new(simulation.started_at(date), accounts, reachable(amqp.address), args.quiet);
    let shared = Rc::new(Shared::new(server, terminal));

    let listening = [
        spawn_local(program::accept_all(amqp, shared.clone())),
        spawn_local(http::accept_all(web, settings, shared.clone())),
    ];
    select! {
        () = stop => {}
        () = shared.keep_time() => {}
    }
    listening.iter().for_each(|task| task.abort());
    shared.with(Server::shut_down);
    let all_closed = async {
        while shared.with(|server, _| server.socket_count()) > 0 {
            sleep(Duration::from_millis(5)).await;
        }
    };
    _ = timeout(TIME_TO_CLOSE, all_closed).await;
    shared.say(&words::stopped());
    Ok(())
}

fn resolve(host: &str) -> Result<IpAddr, Failure> {
    let addresses = (host, 0).to_socket_addrs().into_iter().flatten();
    // `localhost` has two, and 127.0.0.1 brings the other with it.
    let first = addresses.map(|address| address.ip()).min_by_key(IpAddr::is_ipv6);
    first.ok_or_else(|| Failure::Problem(words::unknown_host(Arg::code(host))))
}

fn new_token() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

/// Nothing can connect to the address that stands for all of them.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        ip if !ip.is_unspecified() => {}
        IpAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

/// The first two lines end with the two addresses, for scripts to read.
fn greeting(version: Version, amqp: SocketAddr, web: SocketAddr, token: &str, site: &Site) -> Vec<Phrase> {
    let is_open = !is_loopback(web.ip());
    let query = if is_open { format!("?token={token}") } else { String::new() };
    let mut lines = vec![
        words::broker_at(Arg::plain(&format!("amqp://{}", reachable(amqp)))),
        words::page_at(Arg::plain(&format!("http://{}/{query}#/live", reachable(web)))),
        words::no_production_broker(Arg::plain(version.name())),
    ];
    lines.extend(is_open.then(words::open_to_others));
    lines.extend(web.ip().is_unspecified().then(words::use_own_address));
    lines.extend((!site.has_page()).then(words::no_page));
    lines
}

/// The signals are caught from this call on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
