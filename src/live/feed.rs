//! What each page is sent: a snapshot of the server's run, and then the log from there on.

use std::{collections::BTreeMap, rc::Rc};

use super::{BUILD, FromPage, MOST_BYTES_TO_PAGE, log::Log, messages::Packet};
use crate::{
    amqp::{Millis, Name},
    encoding::to_bytes,
    sim::{Action, RemoteInput, Simulation},
};

pub const MOST_PAGES: usize = 32;
/// The largest message that RabbitMQ takes fills half of it.
pub const MOST_LOG_BYTES: usize = 32 << 20;
/// While the whole log is no longer than this, a new page gets all of it, and so can rewind to the start.
pub const MOST_OPENING_BYTES: u64 = 4 << 20;
/// A page decodes this much of the log within a frame.
const BATCH_BYTES: usize = 256 << 10;
/// Pages may be in the middle of so many snapshots at once.
const MOST_SNAPSHOTS: usize = 2;
/// The pause after a snapshot grows with its size, and is many times as long as writing it takes.
const SHORTEST_PAUSE: Millis = 100;
const BYTES_PER_MILLISECOND_OF_PAUSE: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId(u64);

/// What a page of the right build wants of the server, which decides whether to do it.
#[derive(Clone, derive_more::Debug, PartialEq)]
pub enum PageRequest {
    Act(Action),
    SetPassword {
        user: Name,
        #[debug(skip)]
        password: Name,
    },
}

/// The server's side of all its pages, with no clock and no I/O.
///
/// # How to call it
///
/// 1. [`record`](Self::record) all that changes the run, just before doing it.
/// 2. [`open`](Self::open) a page for each WebSocket, give its messages to [`handle_message`](Self::handle_message),
///    and [`close`](Self::close) it when the socket ends.
/// 3. Ask for each page's [`next_message`](Self::next_message) after any of these, after a timer of the run, and at
///    the [`deadline`](Self::deadline). Skip a page whose last message is still being written, so that one which
///    does not read costs only that message.
/// 4. Close the socket of a page that [`is_finished`](Self::is_finished).
///
/// The run that it is shown has to be between two inputs: all its outcomes up to its own time have been taken.
#[derive(Debug)]
pub struct Feed {
    amqp_address: String,
    log: Log,
    /// No page needs anything earlier. While it is `None`, nothing is logged.
    needed_from: Option<u64>,
    /// This is the run as it began, until the log has grown too long.
    opening: Option<Rc<Snapshot>>,
    next_snapshot_at: Millis,
    pages: BTreeMap<PageId, Page>,
    last_page: u64,
}

#[derive(derive_more::Debug)]
struct Snapshot {
    #[debug(skip)]
    bytes: Vec<u8>,
    taken_at: Millis,
    bookmark: Bookmark,
}

/// How far a page knows the run.
#[derive(Clone, Copy, Debug)]
struct Bookmark {
    position: u64,
    /// Timers are in no log, and show only in the number of steps.
    steps: u64,
}

#[derive(Debug)]
struct Page {
    is_greeted: bool,
    is_asking: bool,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    /// It has yet to name its build.
    Unknown,
    WantsSnapshot,
    ReadsSnapshot {
        snapshot: Rc<Snapshot>,
        sent: usize,
    },
    Follows(Bookmark),
    /// It is told so whenever it asks for more.
    Behind,
    /// It has yet to be told that there are too many pages.
    TurnedAway,
    Finished,
}

impl Snapshot {
    fn take(simulation: &Simulation, now: Millis, position: u64) -> Rc<Self> {
        debug_assert!(simulation.is_between_inputs(), "the last input has yet to have all its effects");
        let bookmark = Bookmark { position, steps: simulation.steps() };
        Rc::new(Self { bytes: to_bytes(simulation), taken_at: now, bookmark })
    }
}

impl Stage {
    fn snapshot(&self) -> Option<&Rc<Snapshot>> {
        if let Self::ReadsSnapshot { snapshot, .. } = self { Some(snapshot) } else { None }
    }

    /// Returns where in the log the page will go on.
    fn position(&self) -> Option<u64> {
        match self {
            Self::ReadsSnapshot { snapshot, .. } => Some(snapshot.bookmark.position),
            Self::Follows(bookmark) => Some(bookmark.position),
            Self::Unknown | Self::WantsSnapshot | Self::Behind | Self::TurnedAway | Self::Finished => None,
        }
    }

    fn is_refused(&self) -> bool {
        matches!(self, Self::TurnedAway | Self::Finished)
    }
}

impl Feed {
    /// The run is one that has had no input yet. Pages tell their users to connect to `amqp_address`.
    pub fn new(simulation: &Simulation, amqp_address: String) -> Self {
        Self {
            amqp_address,
            log: Log::new(MOST_LOG_BYTES),
            needed_from: Some(0),
            opening: Some(Snapshot::take(simulation, 0, 0)),
            next_snapshot_at: 0,
            pages: BTreeMap::new(),
            last_page: 0,
        }
    }

    pub fn record(&mut self, now: Millis, action: &Action) {
        self.add_to_log(|log| log.add_action(now, action));
    }

    /// Records [`Action::Remote`] without having to make one.
    pub fn record_remote(&mut self, now: Millis, input: &RemoteInput) {
        self.add_to_log(|log| log.add_remote(now, input));
    }

    fn add_to_log(&mut self, add: impl FnOnce(&mut Log)) {
        let Some(needed_from) = self.needed_from else { return };
        add(&mut self.log);
        let ends_opening = self.opening.take_if(|_| self.log.end() > MOST_OPENING_BYTES).is_some();
        if ends_opening || self.log.start() > needed_from {
            self.trim_log();
        }
    }

    fn trim_log(&mut self) {
        let of_pages = self.pages.values().filter_map(|page| page.stage.position());
        let positions = of_pages.chain(self.opening.as_ref().map(|opening| opening.bookmark.position));
        self.needed_from = positions.filter(|position| *position >= self.log.start()).min();
        match self.needed_from {
            Some(position) => self.log.forget_before(position),
            None if self.pages.is_empty() => self.log.free(),
            // In a flood a page falls behind again and again, and growing the log anew each time would be slow.
            None => self.log.forget_before(self.log.end()),
        }
    }

    pub fn open(&mut self) -> PageId {
        let served = self.pages.values().filter(|page| !page.stage.is_refused()).count();
        let stage = if served < MOST_PAGES { Stage::Unknown } else { Stage::TurnedAway };
        self.last_page += 1;
        let id = PageId(self.last_page);
        self.pages.insert(id, Page { is_greeted: false, is_asking: false, stage });
        id
    }

    pub fn close(&mut self, page: PageId) {
        self.pages.remove(&page);
        self.trim_log();
    }

    /// A page is refused if its message is malformed or out of turn, or if its build is another.
    pub fn handle_message(&mut self, page: PageId, message: &[u8]) -> Option<PageRequest> {
        let page = self.pages.get_mut(&page).filter(|page| !page.stage.is_refused())?;
        match (FromPage::decode(message), &page.stage) {
            (Ok(FromPage::Hello { build }), Stage::Unknown) if build == BUILD => {
                page.stage = match self.opening.clone() {
                    Some(snapshot) => Stage::ReadsSnapshot { snapshot, sent: 0 },
                    None => Stage::WantsSnapshot,
                };
            }
            (Err(_) | Ok(FromPage::Hello { .. }), _) | (_, Stage::Unknown) => page.stage = Stage::Finished,
            (Ok(FromPage::More), _) => {}
            (Ok(FromPage::StartAfresh), _) => page.stage = Stage::WantsSnapshot,
            (Ok(FromPage::Act(action)), _) => return Some(PageRequest::Act(action)),
            (Ok(FromPage::SetPassword { user, password }), _) => {
                return Some(PageRequest::SetPassword { user, password });
            }
        }
        page.is_asking = true;
        self.trim_log();
        None
    }

    /// Returns what is to be sent to the page now, if anything.
    pub fn next_message(&mut self, id: PageId, now: Millis, simulation: &Simulation) -> Option<Vec<u8>> {
        if matches!(self.pages.get(&id)?.stage, Stage::WantsSnapshot) && now >= self.next_snapshot_at {
            self.hand_out_snapshot(now, simulation);
        }
        let page = self.pages.get_mut(&id)?;
        if !page.is_greeted {
            page.is_greeted = true;
            let hello = Packet::Hello { build: BUILD.into(), amqp_address: self.amqp_address.clone() };
            return Some(to_bytes(&hello));
        }
        let packet = page.next_packet(now, &self.log, simulation)?;
        page.is_asking = false;
        self.trim_log();
        Some(to_bytes(&packet))
    }

    /// One snapshot serves all the pages that wait for one.
    fn hand_out_snapshot(&mut self, now: Millis, simulation: &Simulation) {
        let mut in_use: Vec<_> =
            self.pages.values().filter_map(|page| Some(page.stage.snapshot()?.taken_at)).collect();
        in_use.sort();
        in_use.dedup();
        let too_old = &in_use[..in_use.len().saturating_sub(MOST_SNAPSHOTS - 1)];
        for page in self.pages.values_mut() {
            if page.stage.snapshot().is_some_and(|snapshot| too_old.contains(&snapshot.taken_at)) {
                page.stage = Stage::Behind;
            }
        }

        let snapshot = Snapshot::take(simulation, now, self.log.end());
        let pause = snapshot.bytes.len() as u64 / BYTES_PER_MILLISECOND_OF_PAUSE;
        self.next_snapshot_at = now + pause.max(SHORTEST_PAUSE);
        for page in self.pages.values_mut().filter(|page| matches!(page.stage, Stage::WantsSnapshot)) {
            page.stage = Stage::ReadsSnapshot { snapshot: snapshot.clone(), sent: 0 };
        }
        self.trim_log();
    }

    /// Returns when the next snapshot may be taken, if a page waits for one.
    pub fn deadline(&self) -> Option<Millis> {
        let is_wanted = self.pages.values().any(|page| matches!(page.stage, Stage::WantsSnapshot));
        is_wanted.then_some(self.next_snapshot_at)
    }

    /// Tells whether the page has been refused, and has had its last message.
    pub fn is_finished(&self, page: PageId) -> bool {
        self.pages.get(&page).is_none_or(|page| page.is_greeted && matches!(page.stage, Stage::Finished))
    }

    /// Returns the memory that the log and the snapshots take.
    pub fn bytes_held(&self) -> usize {
        let snapshots = self.pages.values().filter_map(|page| page.stage.snapshot()).chain(&self.opening);
        let sizes: BTreeMap<_, _> = snapshots.map(|it| (Rc::as_ptr(it), it.bytes.len())).collect();
        self.log.bytes_held() + sizes.values().sum::<usize>()
    }
}

impl Page {
    fn next_packet(&mut self, sent_at: Millis, log: &Log, simulation: &Simulation) -> Option<Packet> {
        match &mut self.stage {
            Stage::TurnedAway => {
                self.stage = Stage::Finished;
                Some(Packet::TooManyPages)
            }
            _ if !self.is_asking => None,
            Stage::Unknown | Stage::WantsSnapshot | Stage::Finished => None,
            Stage::ReadsSnapshot { snapshot, sent } => {
                let (is_first, rest) = (*sent == 0, &snapshot.bytes[*sent..]);
                let bytes = rest[..rest.len().min(MOST_BYTES_TO_PAGE)].to_vec();
                *sent += bytes.len();
                let is_last = *sent == snapshot.bytes.len();
                if is_last {
                    self.stage = Stage::Follows(snapshot.bookmark);
                }
                Some(Packet::Snapshot { sent_at, is_first, is_last, bytes })
            }
            Stage::Follows(bookmark) if bookmark.position >= log.start() => {
                let bytes = log.bytes_from(bookmark.position, BATCH_BYTES).to_vec();
                if bytes.is_empty() && bookmark.steps == simulation.steps() {
                    return None;
                }
                bookmark.position += bytes.len() as u64;
                let bytes_left = log.end() - bookmark.position;
                if bytes_left == 0 {
                    bookmark.steps = simulation.steps();
                }
                Some(Packet::Log { sent_at, now: simulation.now(), bytes_left, bytes })
            }
            Stage::Follows(_) | Stage::Behind => Some(Packet::Behind),
        }
    }
}
