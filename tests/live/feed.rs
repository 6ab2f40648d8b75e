//! What pages are sent: whenever they come and however they read, they agree with the server.

use amqp_lab::{
    amqp::{Address, Millis, Table, Value},
    broker::Version,
    formats::script::ScriptStep,
    live::{
        BUILD, BadMessage, Decoder, FromPage, FromServer, MOST_BYTES_FROM_PAGE, MOST_BYTES_TO_PAGE,
        MOST_LOG_BYTES, MOST_OPENING_BYTES, MOST_PAGES, PageId, PageRequest,
    },
    sim::{Action, Event, Scenario, Step, Timeline},
};

use crate::{
    generator::{Races, script},
    run::Run,
};

const MEGABYTE: usize = 1 << 20;
const HOUR: Millis = 3_600_000;

struct Page {
    id: PageId,
    decoder: Decoder,
    timeline: Option<Timeline>,
    /// The server had taken so many steps at the page's latest snapshot.
    steps_missed: u64,
    times_behind: usize,
}

impl Page {
    fn open(run: &mut Run) -> Self {
        let mut page = Self::connect(run);
        page.send(run, FromPage::Hello { build: BUILD.into() });
        assert!(matches!(page.read(run), Some(FromServer::Hello { build, .. }) if build == BUILD));
        page
    }

    fn connect(run: &mut Run) -> Self {
        let id = run.feed.open();
        Self { id, decoder: Decoder::default(), timeline: None, steps_missed: 0, times_behind: 0 }
    }

    fn send(&self, run: &mut Run, message: FromPage) -> Option<PageRequest> {
        run.feed.handle_message(self.id, &message.encode())
    }

    fn read(&mut self, run: &mut Run) -> Option<FromServer> {
        let bytes = run.feed.next_message(self.id, run.simulation.now(), &run.simulation)?;
        assert!(bytes.len() < MOST_BYTES_TO_PAGE + 100);
        Some(self.decoder.decode(&bytes).unwrap())
    }

    /// Reads and asks for more until the server has nothing for it.
    fn catch_up(&mut self, run: &mut Run) {
        while let Some(message) = self.read(run) {
            let is_behind = matches!(message, FromServer::Behind);
            match message {
                FromServer::Snapshot(simulation) => {
                    self.steps_missed = simulation.steps();
                    self.timeline = Some(Timeline::live(*simulation));
                }
                FromServer::Log { entries, now } => {
                    let timeline = self.timeline.as_mut().unwrap();
                    entries.into_iter().for_each(|(time, action)| timeline.append(time, action));
                    timeline.extend_to(now);
                }
                FromServer::Part => {}
                FromServer::Behind => self.times_behind += 1,
                FromServer::Hello { .. } | FromServer::TooManyPages => panic!("{message:?} is out of turn"),
            }
            self.send(run, if is_behind { FromPage::StartAfresh } else { FromPage::More });
        }
    }

    #[track_caller]
    fn assert_agrees(&mut self, run: &mut Run) {
        self.catch_up(run);
        let timeline = self.timeline.as_mut().unwrap();
        timeline.run_until(Millis::MAX, |_| false);
        let told = |step: &Step| -> (Millis, Event) { (step.time, step.event.clone()) };
        let own: Vec<_> = timeline.steps(timeline.span()).map(|step| told(&step)).collect();
        let of_server: Vec<_> = run.outcomes.steps[self.steps_missed as usize..].iter().map(told).collect();
        assert_eq!(own.len(), of_server.len());
        // A failure would print megabytes of bodies.
        assert!(own == of_server, "the steps differ");
    }
}

/// The queue is filled, and the log is too long for a new page to get all of it.
fn run_with_megabytes_waiting(megabytes: usize) -> Run {
    let mut run = Run::new(Scenario::default());
    run.declare("q", Table::new());
    (0..megabytes).for_each(|_| run.publish("", "q", MEGABYTE));
    run.publish("", "nowhere", MOST_OPENING_BYTES as usize);
    run
}

#[test]
fn pages_that_come_at_any_time_agree_with_the_server() {
    for (version, seed) in [(Version::V4_2, 1), (Version::V4_2, 2), (Version::V4_3, 3), (Version::V4_3, 4)] {
        let mut scenario = Scenario::default();
        scenario.rabbitmq = version;
        let mut run = Run::new(scenario);
        let (mut following, mut restarted) = (Page::open(&mut run), Page::open(&mut run));
        for (index, step) in script(version, seed, Races::Allowed).iter().enumerate() {
            run.play(ScriptStep::parse(&step.to_string()).unwrap());
            following.catch_up(&mut run);
            if index == 50 {
                restarted.send(&mut run, FromPage::StartAfresh);
                restarted.catch_up(&mut run);
            }
        }
        run.wait(HOUR);
        let mut late = Page::open(&mut run);
        for page in [&mut following, &mut restarted, &mut late] {
            page.assert_agrees(&mut run);
        }
        assert!(restarted.steps_missed > 0);
        assert_eq!(late.steps_missed, 0, "a short log can be rewound to its start");
    }
}

#[test]
fn a_page_that_comes_an_hour_after_a_flood_starts_from_now() {
    let mut run = run_with_megabytes_waiting(3);
    run.wait(HOUR);
    assert_eq!(run.feed.bytes_held(), 0, "nobody can need the log");

    let mut page = Page::open(&mut run);
    page.catch_up(&mut run);
    assert_eq!(page.steps_missed, run.simulation.steps());
    run.act(Action::Purge(Address::in_default_vhost("q".into())));
    page.assert_agrees(&mut run);

    run.feed.close(page.id);
    run.publish("", "q", 10);
    assert_eq!(run.feed.bytes_held(), 0);
}

#[test]
fn a_page_that_stops_reading_costs_bounded_memory_and_then_starts_afresh() {
    let mut run = Run::new(Scenario::default());
    let (mut reading, mut stopped) = (Page::open(&mut run), Page::open(&mut run));
    stopped.catch_up(&mut run);
    for _ in 0..MOST_LOG_BYTES / MEGABYTE + 3 {
        run.publish("", "nowhere", MEGABYTE);
        reading.catch_up(&mut run);
        assert!(run.feed.bytes_held() < MOST_LOG_BYTES + MEGABYTE);
    }
    stopped.catch_up(&mut run);
    run.declare("q", Table::new());
    reading.assert_agrees(&mut run);
    stopped.assert_agrees(&mut run);
    assert_eq!((reading.times_behind, stopped.times_behind), (0, 1));
}

#[test]
fn the_largest_message_gets_through() {
    let mut run = Run::new(Scenario::default());
    let mut page = Page::open(&mut run);
    run.declare("q", Table::new());
    run.publish("", "q", 16 * MEGABYTE);
    page.assert_agrees(&mut run);
    assert_eq!((page.times_behind, page.steps_missed), (0, 0));
    assert_eq!(page.timeline.unwrap().simulation().broker().queues().next().unwrap().ready_count(), 1);
}

#[test]
fn a_page_gets_one_message_for_each_that_it_asks_for() {
    let mut run = run_with_megabytes_waiting(3);
    let mut page = Page::open(&mut run);
    for _ in 0..2 {
        assert!(matches!(page.read(&mut run), Some(FromServer::Part)));
        assert!(page.read(&mut run).is_none());
        page.send(&mut run, FromPage::More);
    }
}

#[test]
fn a_timer_moves_the_page_s_clock_and_an_idle_server_sends_nothing() {
    let mut run = Run::new(Scenario::default());
    let mut page = Page::open(&mut run);
    run.declare("q", [("x-message-ttl".into(), Value::int(500))].into());
    run.publish("", "q", 10);
    page.catch_up(&mut run);
    run.wait(499);
    assert!(page.read(&mut run).is_none());
    run.wait(1);
    assert!(matches!(page.read(&mut run), Some(FromServer::Log { entries, now: 500 }) if entries.is_empty()));
    page.send(&mut run, FromPage::More);
    run.wait(HOUR);
    assert!(page.read(&mut run).is_none());
    assert_eq!(run.feed.deadline(), None);
}

#[test]
fn the_larger_a_snapshot_the_longer_until_the_next() {
    let pauses = [0, 8].map(|megabytes| {
        let mut run = run_with_megabytes_waiting(megabytes);
        let mut page = Page::open(&mut run);
        page.catch_up(&mut run);
        page.send(&mut run, FromPage::StartAfresh);
        let pause = run.feed.deadline().unwrap();
        run.wait(pause - 1);
        assert!(page.read(&mut run).is_none());
        run.wait(1);
        assert!(matches!(page.read(&mut run), Some(FromServer::Part | FromServer::Snapshot(_))));
        pause
    });
    assert!(pauses[0] >= 100 && pauses[1] > 4 * pauses[0], "{pauses:?}");
}

#[test]
fn pages_that_stop_in_the_middle_of_snapshots_keep_only_two_alive() {
    let mut run = run_with_megabytes_waiting(2);
    let mut pages = Vec::new();
    for _ in 0..5 {
        run.wait(1000);
        let mut page = Page::open(&mut run);
        assert!(matches!(page.read(&mut run), Some(FromServer::Part)));
        assert!(run.feed.bytes_held() < 5 * MEGABYTE);
        pages.push(page);
    }
    run.wait(1000);
    pages[0].send(&mut run, FromPage::More);
    pages[0].assert_agrees(&mut run);
    assert_eq!(pages[0].times_behind, 1);
}

#[test]
fn a_page_of_another_build_learns_the_server_s_and_gets_nothing_else() {
    let mut run = Run::new(Scenario::default());
    let mut page = Page::connect(&mut run);
    // Every build has to write and to read these two alike.
    run.feed.handle_message(page.id, b"\0\x03\0\0\0old");
    let hello = run.feed.next_message(page.id, 0, &run.simulation).unwrap();
    assert_eq!(hello, [b"\0\x10\0\0\0", BUILD.as_bytes(), b"\x0e\0\0\x00127.0.0.1:5672"].concat());
    assert_eq!(FromPage::Hello { build: "old".into() }.encode(), b"\0\x03\0\0\0old");

    assert!(run.feed.is_finished(page.id));
    assert_eq!(page.send(&mut run, FromPage::Act(Action::Restart)), None);
    page.send(&mut run, FromPage::StartAfresh);
    assert!(page.read(&mut run).is_none());
}

#[test]
fn one_page_too_many_is_told_so_until_another_closes() {
    let mut run = Run::new(Scenario::default());
    let pages: Vec<_> = (0..MOST_PAGES).map(|_| Page::open(&mut run)).collect();
    let mut extra = Page::open(&mut run);
    assert!(matches!(extra.read(&mut run), Some(FromServer::TooManyPages)));
    assert!(run.feed.is_finished(extra.id));

    run.feed.close(pages[0].id);
    assert!(matches!(Page::open(&mut run).read(&mut run), Some(FromServer::Snapshot(_))));
}

#[test]
fn a_page_acts_only_after_its_hello_and_its_password_is_never_shown() {
    let mut run = Run::new(Scenario::default());
    let (known, unknown) = (Page::open(&mut run), Page::connect(&mut run));
    let restart = || FromPage::Act(Action::Restart);
    assert_eq!(known.send(&mut run, restart()), Some(PageRequest::Act(Action::Restart)));
    assert_eq!(unknown.send(&mut run, restart()), None);

    let message = FromPage::SetPassword { user: "ann".into(), password: "open sesame".into() };
    let request = known.send(&mut run, message.clone());
    assert!(
        matches!(&request, Some(PageRequest::SetPassword { password, .. }) if &**password == "open sesame")
    );
    assert!(!format!("{message:?} {request:?}").contains("sesame"));
}

#[test]
fn a_malformed_message_ends_the_page() {
    let act = |json: &str| [&[3], &(json.len() as u32).to_le_bytes()[..], json.as_bytes()].concat();
    assert_eq!(FromPage::decode(&act(r#""restart""#)), Ok(FromPage::Act(Action::Restart)));
    let long_name = [&[4, 0, 1, 0, 0], &[b'a'; 256][..], &[0; 4]].concat();
    let messages = [
        vec![],
        vec![9],
        vec![1, 0],
        vec![0, 255, 255, 255, 255],
        act("{"),
        act(&"[".repeat(100_000)),
        act(r#"{"remote": {"hangs_up": 0}}"#),
        long_name,
    ];
    let mut run = Run::new(Scenario::default());
    for message in messages {
        assert_eq!(FromPage::decode(&message), Err(BadMessage::Malformed));
        let page = Page::open(&mut run);
        assert_eq!(run.feed.handle_message(page.id, &message), None);
        assert!(run.feed.is_finished(page.id));
    }
    assert_eq!(FromPage::decode(&vec![1; MOST_BYTES_FROM_PAGE + 1]), Err(BadMessage::TooLarge));
}
