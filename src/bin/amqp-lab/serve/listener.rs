//! Listening on a port.

use std::{
    future::poll_fn,
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    task::Poll,
    time::{Duration, Instant},
};

use amqp_lab::text::{Arg, serve as words};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time::sleep,
};

use super::Shared;
use crate::io::Failure;

/// So many connections may wait to be accepted.
const BACKLOG: u32 = 1024;
/// A free port of IPv4 may be taken in IPv6, so this many are tried.
const MOST_TRIES: usize = 10;
/// Without a pause, a lack of file descriptors would be met again at once, and for ever.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const PAUSE_BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

pub struct Listener {
    pub address: SocketAddr,
    sockets: Vec<TcpListener>,
    warned_at: Option<Instant>,
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix it allows a restart at once, but on Windows it would take the port from its owner.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

impl Listener {
    /// `flag` is the one that chooses the port.
    pub fn open(host: IpAddr, port: u16, flag: &str) -> Result<Self, Failure> {
        let address = SocketAddr::new(host, port);
        let retry = |tried: io::Result<Self>, _| tried.or_else(|_| Self::bind(address));
        let retries = if port == 0 { MOST_TRIES } else { 0 };
        (0..retries).fold(Self::bind(address), retry).map_err(|error| {
            let (address, cause) = (Arg::plain(&address.to_string()), Arg::plain(&error.to_string()));
            Failure::Problem(match error.kind() {
                ErrorKind::AddrInUse => words::port_in_use(port, Arg::code(flag)),
                _ => words::cannot_listen(address, cause, Arg::code(flag)),
            })
        })
    }

    /// Some clients take `localhost` to be `::1`, so whatever serves 127.0.0.1 serves that too.
    fn bind(address: SocketAddr) -> io::Result<Self> {
        let mut sockets = vec![listen(address)?];
        let address = sockets[0].local_addr()?;
        if [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED].map(IpAddr::from).contains(&address.ip()) {
            match listen((Ipv6Addr::LOCALHOST, address.port()).into()) {
                Ok(socket) => sockets.push(socket),
                // Those clients would reach the other program, and nobody would know why.
                Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
                // The machine has no IPv6.
                Err(_) => {}
            }
        }
        Ok(Self { address, sockets, warned_at: None })
    }

    /// Waits for the next connection.
    pub async fn accept(&mut self, shared: &Shared) -> (TcpStream, SocketAddr) {
        // They take turns to be asked first.
        self.sockets.rotate_left(1);
        loop {
            let accepted = poll_fn(|context| {
                let mut polled = self.sockets.iter().map(|socket| socket.poll_accept(context));
                polled.find(Poll::is_ready).unwrap_or(Poll::Pending)
            });
            match accepted.await {
                Ok((stream, peer)) => {
                    // It fails only if the peer has gone, which the first read will show.
                    _ = stream.set_nodelay(true);
                    return (stream, peer);
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if self.warned_at.is_none_or(|time| time.elapsed() > PAUSE_BETWEEN_WARNINGS) {
                        self.warned_at = Some(Instant::now());
                        shared.say(&words::cannot_accept(Arg::plain(&error.to_string())));
                    }
                    sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    }
}
