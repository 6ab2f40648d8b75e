//! What watches our server: the real page in Chromium, or only its WebSocket.

use std::{
    io::{BufRead, BufReader, Lines},
    net::{SocketAddr, TcpStream},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use amqp_lab::live::{BUILD, Decoder, FromPage, FromServer};
use tungstenite::Message;

const FRAME: Duration = Duration::from_millis(16);
/// A message of the server that is at least this large is followed by more at once.
const LARGE_BATCH: usize = 100_000;

/// Takes the whole log, which no page could at these rates, and does nothing with it.
pub struct LogReader {
    bytes_read: Arc<AtomicU64>,
}

impl LogReader {
    /// It reads until the server ends.
    pub fn attach(http: SocketAddr) -> Self {
        let stream = TcpStream::connect(http).expect("the server listens");
        stream.set_nodelay(true).unwrap();
        let (mut socket, _) = tungstenite::client(format!("ws://{http}/live/socket"), stream).unwrap();
        socket.send(Message::binary(FromPage::Hello { build: BUILD.into() }.encode())).unwrap();
        socket.read().expect("the server greets");
        let bytes_read = Arc::new(AtomicU64::new(0));
        let counter = bytes_read.clone();
        thread::spawn(move || {
            while let Ok(Message::Binary(bytes)) = socket.read() {
                counter.fetch_add(bytes.len() as u64, Ordering::Relaxed);
                let mut next = FromPage::More;
                if bytes.len() < LARGE_BATCH {
                    // A page asks once in a frame.
                    thread::sleep(FRAME);
                    if bytes.len() == 1 && matches!(Decoder::default().decode(&bytes), Ok(FromServer::Behind))
                    {
                        next = FromPage::StartAfresh;
                    }
                }
                _ = socket.send(Message::binary(next.encode()));
            }
        });
        Self { bytes_read }
    }

    /// Checks that the log was on: it has had at least half of these bytes, whatever it may have skipped.
    pub fn assert_has_read(&self, bytes: u64) {
        let read = self.bytes_read.load(Ordering::Relaxed);
        assert!(read >= bytes / 2, "the page's socket got only {read} of {bytes} bytes");
    }
}

pub struct Browser {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Browser {
    /// Returns once the page is following the server.
    pub fn open(http: SocketAddr) -> Self {
        let mut command = Command::new("node");
        command.arg("benches/serve/browser.js").arg(format!("http://{http}/#/live"));
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node.js is there");
        let mut lines = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        lines.next().expect("the page has opened").unwrap();
        Self { process, lines }
    }

    /// Prints the page's own figures.
    pub fn report(mut self) {
        drop(self.process.stdin.take());
        self.lines.for_each(|line| println!("{}", line.unwrap()));
        assert!(self.process.wait().unwrap().success());
    }
}
