//! Autosaves and named saves, as tabs use them.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering},
};

use amqp_lab::{
    editor::{
        Command,
        diagram::Kind,
        sandbox::{Gesture, Sandbox},
    },
    formats::Pattern,
    keeping::{BadRecord, Keeper, Opened, Place, Store, StoreFault, Trouble},
    sim::Timeline,
};

use crate::{narration, scenario};

#[derive(Clone, Default)]
struct Memory {
    items: Rc<RefCell<BTreeMap<String, String>>>,
    fault: Rc<Cell<Option<StoreFault>>>,
}

impl Store for Memory {
    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.items.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreFault> {
        self.fault
            .get()
            .map_or(Ok(()), Err)
            .map(|()| _ = self.items.borrow_mut().insert(key.into(), value.into()))
    }

    fn remove(&self, key: &str) {
        self.items.borrow_mut().remove(key);
    }
}

fn tick() -> u64 {
    static CLOCK: AtomicU64 = AtomicU64::new(1_800_000_000_000);
    CLOCK.fetch_add(1, Ordering::Relaxed)
}

struct Tab {
    browser: Memory,
    session: Memory,
    keeper: Keeper,
    sandbox: Sandbox,
    /// Whether a run was lost when the page loaded, or why the work was.
    resumed: Option<Result<bool, BadRecord>>,
}

impl Tab {
    fn new(browser: &Memory) -> Self {
        Self::load(browser, Memory::default())
    }

    fn load(browser: &Memory, session: Memory) -> Self {
        let keeper = Keeper::new(Box::new(browser.clone()), Box::new(session.clone()), tick(), tick);
        let mut tab =
            Self { browser: browser.clone(), session, keeper, sandbox: Sandbox::default(), resumed: None };
        tab.resumed =
            tab.keeper.resume(&tab.sandbox).map(|it| it.map(|opened| (opened.lost_run, tab.show(opened)).0));
        tab.autosave();
        tab
    }

    /// A reload, or a duplicate if this one stays.
    fn again(&self) -> Self {
        let items = Rc::new(RefCell::new(self.session.items.borrow().clone()));
        Self::load(&self.browser, Memory { items, ..Memory::default() })
    }

    fn autosave(&mut self) {
        self.keeper.autosave(&self.sandbox);
    }

    fn make(&mut self, gesture: Gesture) -> &mut Self {
        self.sandbox.apply(gesture);
        self.autosave();
        self
    }

    fn add_queues(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| _ = self.make(Gesture::Add(Kind::Queue)));
        self
    }

    /// Tells whether it shelved what was open.
    fn show(&mut self, opened: Opened) -> bool {
        self.make(Gesture::Open(Box::new(opened.timeline)));
        opened.shelved
    }

    fn begin(&mut self, name: &'static str, timeline: Timeline) -> bool {
        let opened = self.keeper.begin(&self.sandbox, name.into(), timeline);
        self.show(opened)
    }

    fn open_example(&mut self) -> bool {
        self.begin("example", Timeline::new(Rc::new(Pattern::Simple.scenario())))
    }

    fn reopen(&mut self, place: &Place) -> Result<usize, BadRecord> {
        let opened = self.keeper.reopen(&self.sandbox, place)?;
        self.show(opened);
        Ok(self.queues())
    }

    fn save(&mut self, name: &'static str, may_replace: bool) -> Result<(), Trouble> {
        self.keeper.save(&self.sandbox, name.into(), may_replace)
    }

    fn queues(&self) -> usize {
        self.sandbox.scenario().queues.len()
    }

    fn recent(&self) -> Vec<Place> {
        self.keeper
            .shelf
            .entries()
            .into_iter()
            .map(|it| it.place)
            .filter(|it| matches!(it, Place::Recent(_)))
            .collect()
    }
}

fn save(name: &'static str) -> Place {
    Place::Save(name.into())
}

#[test]
fn records_of_version_1_open() {
    let browser = Memory::default();
    *browser.items.borrow_mut() = serde_json::from_str(include_str!("../fixtures/storage-v1.json")).unwrap();
    let mut tab = Tab::new(&browser);
    let state = |tab: &Tab| {
        (tab.keeper.name().to_string(), tab.queues(), tab.sandbox.workbench().timeline().position())
    };
    assert_eq!((tab.resumed, state(&tab)), (Some(Ok(false)), ("订单".into(), 3, 2)));
    tab.reopen(&save("订单")).unwrap();
    assert_eq!(state(&tab), ("订单".into(), 2, 1));
}

#[test]
fn a_reload_finds_the_run_the_places_and_the_steps_that_were_gone_back_over() {
    let mut tab = Tab::new(&Memory::default());
    tab.open_example();
    tab.make(Gesture::Run(Command::Send))
        .add_queues(2)
        .make(Gesture::Nudge(amqp_lab::editor::picture::point(40, 60)));
    let whole = tab.sandbox.scenario();
    tab.make(Gesture::Run(Command::Seek(1)));
    let mut again = tab.again();
    let told = |tab: &Tab| narration(tab.sandbox.workbench().timeline());
    assert_eq!((told(&again), again.queues(), again.keeper.name().as_str()), (told(&tab), 1, "example"));
    assert_eq!(again.make(Gesture::Run(Command::Seek(99))).sandbox.scenario(), whole);
    assert_eq!(again.recent().len(), 1);
}

#[test]
fn a_run_too_long_to_keep_leaves_its_scenario() {
    let mut timeline = Timeline::new(scenario(
        r#"{"version": 1, "producers": [{"name": "p", "rate": {"every_ms": 1}}], "network_delay_ms": 0}"#,
    ));
    timeline.run_until(60_000, |_| false);
    let mut tab = Tab::new(&Memory::default());
    tab.begin("long", timeline);
    let again = tab.add_queues(1).again();
    assert_eq!((again.resumed, again.queues(), again.sandbox.simulation().steps()), (Some(Ok(true)), 1, 0));
}

#[test]
fn opening_something_keeps_changed_work_and_drops_an_untouched_copy() {
    let mut tab = Tab::new(&Memory::default());
    assert_eq!(tab.recent(), []);
    tab.add_queues(2).sandbox.apply(Gesture::Add(Kind::Queue));
    assert_eq!([tab.open_example(), tab.open_example()], [true, false]);
    tab = tab.again();
    assert!(!tab.begin("", Timeline::new(Rc::default())));
    assert_eq!(tab.again().queues(), 0);
    let [mine] = &tab.recent()[..] else { panic!("{:?}", tab.recent()) };
    assert_eq!(tab.reopen(mine), Ok(3));
    assert!(tab.open_example());
}

#[test]
fn a_duplicated_tab_and_a_new_one_each_go_their_own_way() {
    let browser = Memory::default();
    let mut first = Tab::new(&browser);
    first.add_queues(1);
    let (mut twin, mut newcomer) = (first.again(), Tab::new(&browser));
    twin.add_queues(1);
    newcomer.add_queues(2);
    assert!(first.keeper.is_displaced() && !twin.keeper.is_displaced());
    first.autosave();
    assert_eq!([&first, &twin, &newcomer].map(|tab| tab.again().queues()), [1, 2, 3]);
    assert_eq!(first.recent().len(), 3);

    twin.keeper.shelf.delete(&first.keeper.place().unwrap());
    first.autosave();
    assert_eq!(first.again().queues(), 1);
}

#[test]
fn a_save_is_replaced_only_with_consent_and_opened_as_a_copy() {
    let browser = Memory::default();
    let (mut one, mut other) = (Tab::new(&browser), Tab::new(&browser));
    assert_eq!(one.add_queues(1).save("", false), Err(Trouble::Nameless));
    one.save("a", false).unwrap();
    assert_eq!(other.add_queues(2).save("a", false), Err(Trouble::NameTaken("a".into())));
    other.save("b", false).unwrap();
    assert_eq!(other.keeper.rename(&"b".into(), "a".into()), Err(Trouble::NameTaken("a".into())));
    other.keeper.rename(&"b".into(), "c".into()).unwrap();
    assert_eq!(other.again().keeper.name().as_str(), "c");
    assert_eq!(["b", "c", "a"].map(|name| one.reopen(&save(name))), [Err(BadRecord::Gone), Ok(2), Ok(1)]);
    assert_eq!(one.add_queues(4).reopen(&save("a")), Ok(1));
    other.save("a", true).unwrap();
    assert_eq!(one.reopen(&save("a")), Ok(2));
}

#[test]
fn what_the_storage_refuses_is_held_until_there_is_room() {
    for fault in [StoreFault::Full, StoreFault::Blocked] {
        let browser = Memory::default();
        let mut tab = Tab::new(&browser);
        tab.add_queues(1).save("a", false).unwrap();
        browser.fault.set(Some(fault));
        assert_eq!(tab.add_queues(1).keeper.fault(), Some(fault));
        assert_eq!(tab.save("a", true), Err(Trouble::Store(fault)));
        assert_eq!(tab.keeper.rename(&"a".into(), "b".into()), Err(Trouble::Store(fault)));
        let mine = tab.keeper.place().unwrap();
        assert_eq!((tab.reopen(&save("a")), tab.reopen(&mine)), (Ok(1), Ok(2)));
        assert!(tab.open_example() && tab.keeper.shelf.has_stranded_work());

        browser.fault.set(None);
        tab.keeper.shelf.delete(&save("a"));
        tab.autosave();
        assert!(!tab.keeper.shelf.has_stranded_work() && tab.keeper.fault().is_none());
        assert_eq!(tab.again().reopen(&mine), Ok(2));
    }
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_left_as_it_is() {
    type Harm = fn(&str) -> String;
    let harms: [(Harm, _); 3] = [
        (|it| it[..20].into(), BadRecord::Damaged),
        (|it| it[..it.len() - 5].into(), BadRecord::Damaged),
        (|_| r#"{"version": 2, "novel": true}"#.into(), BadRecord::Newer { version: 2 }),
    ];
    for (harm, why) in harms {
        let browser = Memory::default();
        let mut tab = Tab::new(&browser);
        let place = tab.add_queues(1).keeper.place().unwrap();
        browser.items.borrow_mut().values_mut().for_each(|record| *record = harm(record));
        let (harmed, mut again) = (tab.keeper.shelf.record(&place), tab.again());
        again.add_queues(2).open_example();
        assert_eq!((again.resumed, again.keeper.shelf.record(&place)), (Some(Err(why)), harmed));
        assert_eq!((again.reopen(&place), again.keeper.name().as_str()), (Err(why), "example"));
    }
}
