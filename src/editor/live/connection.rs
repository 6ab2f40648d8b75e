//! The page's side of the WebSocket: when it asks for more of the log, and when it gives up and starts afresh.

use crate::{
    amqp::Millis,
    editor::Notice,
    live::{BUILD, Decoder, FromPage, FromServer},
    sim::{Action, Simulation},
};

/// A page that has not gained on the server in this time cannot keep up.
const TIME_TO_GAIN: f64 = 3000.0;
/// It starts afresh no more often than this.
const TIME_BETWEEN_STARTS: f64 = 2000.0;

#[derive(Clone, Debug)]
pub enum SocketEvent {
    Opened,
    Message(Vec<u8>),
    Closed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConnectionState {
    #[default]
    Connecting,
    Open,
    Closed,
    /// The server is of another build, so trying again is no use.
    OtherBuild,
    TooManyPages,
}

pub(super) enum News {
    /// The run starts again, and the user may have to be told why.
    Start(Box<Simulation>, Option<Notice>),
    Log(Vec<(Millis, Action)>, Millis),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Connection {
    pub state: ConnectionState,
    pub amqp_address: Option<String>,
    pub outbox: Vec<FromPage>,
    decoder: Decoder,
    /// The server has answered the last request.
    is_answered: bool,
    /// The log no longer leads to the present, so the page needs a snapshot.
    is_lost: bool,
    /// The page has had to start afresh, and has not reached the end of the log since.
    has_skipped: bool,
    /// These are the server's time, and the time of day here, at its last message.
    last_message: (Millis, f64),
    /// The time of day of the last snapshot.
    started_at: f64,
    /// These are how many bytes the page was behind, and the time of day, when that was last judged.
    lag: Option<(u64, f64)>,
    /// The server's time when the socket's first snapshot came.
    opened_at: Option<Millis>,
}

impl Connection {
    pub fn hear(&mut self, event: SocketEvent, now: f64) -> Option<News> {
        let message = match event {
            SocketEvent::Opened => {
                let (amqp_address, state) = (self.amqp_address.take(), self.state);
                *self = Self { amqp_address, state, last_message: self.last_message, ..Self::default() };
                self.outbox.push(FromPage::Hello { build: BUILD.into() });
                return None;
            }
            SocketEvent::Closed => {
                if matches!(self.state, ConnectionState::Connecting | ConnectionState::Open) {
                    self.state = ConnectionState::Closed;
                }
                return None;
            }
            SocketEvent::Message(bytes) => self.decoder.decode(&bytes),
        };
        let server_time = self.decoder.server_time();
        match message {
            Ok(FromServer::Hello { build, amqp_address }) if build == BUILD => {
                self.amqp_address = Some(amqp_address)
            }
            Ok(FromServer::Hello { .. }) | Err(_) => self.state = ConnectionState::OtherBuild,
            Ok(FromServer::TooManyPages) => self.state = ConnectionState::TooManyPages,
            Ok(FromServer::Part) => self.outbox.push(FromPage::More),
            Ok(FromServer::Behind) if self.opened_at.is_none() => self.outbox.push(FromPage::StartAfresh),
            Ok(FromServer::Behind) => (self.is_answered, self.is_lost) = (true, true),
            Ok(FromServer::Snapshot(simulation)) => {
                let notice = self.why_it_starts(server_time, now);
                self.opened_at.get_or_insert(server_time);
                (self.state, self.is_answered, self.is_lost) = (ConnectionState::Open, true, false);
                (self.last_message, self.started_at, self.lag) = ((server_time, now), now, None);
                return Some(News::Start(simulation, notice));
            }
            Ok(FromServer::Log { entries, now: until }) => {
                (self.is_answered, self.last_message) = (true, (server_time, now));
                self.judge_lag(self.decoder.bytes_left(), now);
                return Some(News::Log(entries, until));
            }
        }
        None
    }

    fn why_it_starts(&self, server_time: Millis, now: f64) -> Option<Notice> {
        let (earlier_time, heard_at) = self.last_message;
        // A server that was running when the page last heard has been running for at least as long as that is ago.
        let is_new = heard_at > 0.0 && (server_time < earlier_time || (server_time as f64) < now - heard_at);
        if self.opened_at.is_some() {
            Some(Notice::SkippedAhead)
        } else {
            is_new.then_some(Notice::NewBroker)
        }
    }

    /// It goes by bytes and not by time, since a page that is reading a burst which has ended will catch up.
    fn judge_lag(&mut self, lag: u64, now: f64) {
        match self.lag {
            _ if lag == 0 => (self.lag, self.has_skipped) = (None, false),
            Some((_, since)) if now - since < TIME_TO_GAIN => {}
            Some((earlier, _)) if lag >= earlier => self.is_lost = true,
            _ => self.lag = Some((lag, now)),
        }
    }

    pub fn may_ask(&self) -> bool {
        self.is_answered && self.state == ConnectionState::Open
    }

    /// Asks for what follows. Only a page that `may_skip` gives up its history for a snapshot.
    pub fn ask(&mut self, now: f64, may_skip: bool, must_skip: bool) {
        self.is_lost |= must_skip;
        if self.is_lost && (!may_skip || now - self.started_at < TIME_BETWEEN_STARTS) {
            return;
        }
        self.has_skipped |= self.is_lost;
        self.is_answered = false;
        self.outbox.push(if self.is_lost { FromPage::StartAfresh } else { FromPage::More });
    }

    /// Estimates the server's clock. It stands still while there is no server.
    pub fn server_time(&self, now: f64) -> f64 {
        let (time, heard_at) = self.last_message;
        time as f64 + if self.state == ConnectionState::Open { (now - heard_at).max(0.0) } else { 0.0 }
    }

    /// Tells whether this time of the server's was before the page came.
    pub fn is_history(&self, time: Millis) -> bool {
        self.opened_at.is_some_and(|opened_at| time < opened_at)
    }

    pub fn has_more(&self) -> bool {
        self.lag.is_some()
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost && self.state == ConnectionState::Open
    }

    pub fn is_flooded(&self) -> bool {
        self.state == ConnectionState::Open && (self.is_lost || self.has_skipped && self.has_more())
    }
}
