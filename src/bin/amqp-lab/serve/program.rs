//! The sockets of programs that speak AMQP.

use std::{io::ErrorKind, rc::Rc, time::Duration};

use amqp_lab::{
    amqp::Millis,
    live::server::{Needs, Server, SocketId},
};
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    select,
    sync::Notify,
    task::{spawn_local, yield_now},
    time::timeout,
};

use super::{Listener, Shared};

/// A connection reads no more than this in a turn.
const READ_SIZE: usize = 64 * 1024;
/// Nor does it write more than so many batches in a turn.
const WRITES_IN_A_TURN: usize = 8;
const TIME_TO_HANG_UP: Duration = Duration::from_secs(1);

pub async fn accept_all(mut listener: Listener, shared: Rc<Shared>) {
    loop {
        let (stream, peer) = listener.accept(&shared).await;
        if let Some(socket) = shared.with(|server, now| server.accept(now, peer)) {
            spawn_local(serve(stream, socket, shared.clone()));
        }
    }
}

async fn serve(mut stream: TcpStream, socket: SocketId, shared: Rc<Shared>) {
    let changed = Rc::new(Notify::new());
    shared.sockets.borrow_mut().insert(socket, changed.clone());
    exchange(&mut stream, socket, &changed, &shared).await;
    shared.sockets.borrow_mut().remove(&socket);
    // To close with bytes unread is to reset the connection, and the program might never see why it ended.
    _ = stream.shutdown().await;
    _ = timeout(TIME_TO_HANG_UP, io::copy(&mut stream, &mut io::sink())).await;
    shared.with(|server, now| server.remove(now, socket));
}

/// Passes bytes both ways until the server is done with the socket.
async fn exchange(stream: &mut TcpStream, socket: SocketId, changed: &Notify, shared: &Shared) {
    let (mut reader, writer) = stream.split();
    let mut input = Vec::with_capacity(READ_SIZE);
    loop {
        let needs = shared.with(|server, now| {
            server.handle_bytes(now, socket, &input);
            write(server, now, socket, writer.as_ref());
            server.needs(now, socket)
        });
        let Some(Needs { reads, writes, deadline }) = needs else { return };
        if input.len() == READ_SIZE || writes {
            // It may be able to go on at once, so the others go first.
            yield_now().await;
        }
        input.clear();
        select! {
            biased;
            read = reader.read_buf(&mut input), if reads => {
                if !matches!(read, Ok(1..)) {
                    shared.with(|server, now| server.handle_end(now, socket));
                }
            }
            _ = writer.writable(), if writes => {}
            () = changed.notified() => {}
            () = shared.sleep_until(deadline) => {}
        }
    }
}

fn write(server: &mut Server, now: Millis, socket: SocketId, stream: &TcpStream) {
    for _ in 0..WRITES_IN_A_TURN {
        let output = server.output(socket);
        if output.is_empty() {
            return;
        }
        match stream.try_write(output) {
            Ok(count) => server.written(now, socket, count),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return,
            Err(_) => return server.handle_write_failure(socket),
        }
    }
}
