//! The console: what it prints, and what it puts on the timeline.

use amqp_lab::{
    amqp::Millis,
    broker::{Broker, Command, Usage},
    editor::{
        self,
        console::{Console, Failure, LONGEST_LINE, MOST_COMMANDS, Response, complete},
        sandbox::{Gesture, Sandbox},
    },
    sim::{Action, Timeline},
    text::{Language, console as words},
};

use crate::run::Run;

struct Session {
    console: Console,
    sandbox: Sandbox,
}

impl Session {
    /// Two messages wait in `orders`, and `worker` reads `jobs`.
    fn new() -> Self {
        let mut run = Run::of(
            r#""queues": [{"name": "orders"}, {"name": "jobs"}, {"name": "old orders"},
                {"name": "own", "exclusive_to": "worker", "server_named": true}],
            "producers": [{"name": "p"}],
            "consumers": [{"name": "worker", "queues": ["jobs"], "login": {"user": "guest"}}]"#,
        );
        run.send("orders").send("orders").send("amq.gen-1");
        Self { console: Console::default(), sandbox: Sandbox::new(run.0) }
    }

    fn act(&mut self, action: Action) {
        self.sandbox.apply(Gesture::Run(editor::Command::Act(action)));
        self.sandbox.apply(Gesture::Run(editor::Command::SetSpeed(8.0)));
        while self.sandbox.workbench().is_moving() {
            self.sandbox.tick(100.0);
        }
    }

    fn enter(&mut self, line: &str) -> Response {
        self.console.line = line.into();
        self.console.enter();
        while self.console.has_waiting() {
            if let Some(action) = self.console.run_next(self.sandbox.workbench()) {
                self.act(action);
            }
        }
        self.console.transcript().back().unwrap().response.clone()
    }

    fn says(&mut self, line: &str) -> String {
        match self.enter(line) {
            Response::Done(_, printout) | Response::PasswordSent(printout) => {
                let header =
                    printout.listing.iter().filter(|_| printout.has_header).map(|it| it.columns.join("\t"));
                let rows = printout.listing.iter().flat_map(|it| &it.rows).map(|row| row.join("\t"));
                printout.lines.iter().cloned().chain(header).chain(rows).collect::<Vec<_>>().join("\n")
            }
            Response::Failed(failure) => words::failure(&failure).plain(Language::English),
            Response::Help(usage) => format!("help {}", usage.map_or("", |it| it.name)),
        }
    }

    fn completed(&self, text: &str) -> Option<(String, String)> {
        complete(text, self.sandbox.simulation().broker()).map(|it| (it.text, it.choices.join(" ")))
    }
}

/// All that the broker can list, except the connections that make edits.
fn everything(broker: &Broker) -> Vec<Vec<Vec<String>>> {
    let lists = "vhosts:name,description,tags,default_queue_type vhost_limits users permissions topic_permissions policies \
        operator_policies exchanges:name,policy queues:name,messages,policy,operator_policy bindings consumers";
    let in_vhosts =
        lists.split(' ').flat_map(|list| ["/", "shop"].map(|vhost| format!("list_{list}:-p:{vhost}")));
    let rows = |line: String| match Command::parse(&line.split(':').collect::<Vec<_>>()) {
        Ok(Command::List(query)) => broker.list(&query).map(|it| it.rows).unwrap_or_default(),
        other => panic!("{other:?}"),
    };
    in_vhosts.map(rows).collect()
}

const CHANGES: &[&str] = &[
    "add_vhost shop --description 'The shop' --tags a,b",
    "add_vhost shop --default-queue-type quorum",
    "update_vhost_metadata shop --tags c",
    r#"set_vhost_limits -p shop '{"max-queues": 3}'"#,
    r#"set_vhost_limits '{"max-queues": 1, "max-connections": 0}'"#,
    "update_vhost_metadata / --description Main",
    "clear_vhost_limits",
    "add_user alice hunter2",
    "set_user_tags alice monitoring",
    "set_permissions -p shop alice '^a' '' '.*'",
    "set_permissions_globally alice a b c",
    "clear_permissions alice",
    "set_topic_permissions alice amq.topic '^eu' '.*'",
    "set_topic_permissions alice other x y",
    "clear_topic_permissions alice other",
    "clear_topic_permissions alice",
    r#"set_policy short '^orders' '{"max-length": 1}' --priority 3 --apply-to queues"#,
    r#"set_operator_policy cap jobs '{"max-length": 5}'"#,
    "clear_policy short",
    "clear_operator_policy cap",
    "change_password alice hunter3",
    "authenticate_user alice hunter3",
    "clear_password alice",
    "purge_queue orders",
    "purge_queue amq.gen-1",
    "delete_queue amq.gen-1",
    "delete_queue 'old orders' --if-empty",
    "close_all_user_connections guest bye",
    "close_all_connections bye --global",
    "delete_vhost shop",
    "delete_user alice",
];

#[test]
fn every_command_does_to_the_run_what_it_does_to_a_broker() {
    let mut session = Session::new();
    for line in CHANGES {
        let mut expected = session.sandbox.simulation().broker().clone();
        let Response::Done(command, _) = session.enter(line) else { panic!("{line} fails") };
        _ = expected.print(session.sandbox.simulation().now(), &command, &[]);
        while expected.work() {}
        assert_eq!(everything(session.sandbox.simulation().broker()), everything(&expected), "{line}");
    }
    let is_tried = |usage: &Usage| CHANGES.iter().any(|line| line.split(' ').next() == Some(usage.name));
    assert!(Usage::ALL.iter().all(|usage| usage.name.starts_with("list_") || is_tried(usage)));
}

#[test]
fn a_link_holds_the_changes_and_no_password() {
    let mut session = Session::new();
    CHANGES.iter().for_each(|line| _ = session.enter(line));
    let written = serde_json::to_string(&session.sandbox.run()).unwrap();
    assert!(written.contains("alice") && !written.contains("hunter"));
    let mut replayed = Timeline::replay(serde_json::from_str(&written).unwrap(), usize::MAX).unwrap();
    replayed.run_until(Millis::MAX, |_| false);
    assert_eq!(everything(replayed.simulation().broker()), everything(session.sandbox.simulation().broker()));
}

#[test]
fn undo_and_back_take_a_change_back_and_lists_make_no_step() {
    let mut session = Session::new();
    let start = session.sandbox.workbench().timeline().position();
    session.enter("rabbitmqctl add_vhost shop");
    assert_eq!(session.says("list_vhosts -s"), "/\nshop");
    session.sandbox.apply(Gesture::Undo);
    assert_eq!(session.says("list_vhosts -s"), "/");
    session.sandbox.apply(Gesture::Run(editor::Command::Back));
    assert_eq!(session.says("list_vhosts -s"), "/\nshop");
    assert_eq!(session.sandbox.workbench().timeline().span(), 0..=start + 2);
}

#[test]
fn it_prints_as_the_real_tool_does() {
    let mut session = Session::new();
    assert_eq!(
        session.says("$ sudo rabbitmqctl list_queues"),
        "Timeout: 60.0 seconds ...\nListing queues for vhost / ...\nname\tmessages\n\
         amq.gen-1\t1\njobs\t0\nold orders\t0\norders\t2"
    );
    assert_eq!(session.says("list_users -q"), "user\ttags\nguest\t[administrator]");
    assert_eq!(session.says("list_policies"), r#"Listing policies for vhost "/" ..."#);
    assert_eq!(
        session.says("delete_queue orders --if-unused"),
        "Deleting queue 'orders' on vhost '/' if queue is unused ...\n\
         Queue was successfully deleted with 2 ready messages"
    );
}

#[test]
fn a_failure_says_why_and_changes_nothing() {
    let mut session = Session::new();
    let before = session.sandbox.run();
    for (line, said) in [
        ("list_qeueus", "The nearest is list_queues."),
        ("help add-user", "The nearest is add_user."),
        ("status", "help lists the commands."),
        ("delete_queue orders --if-empty", "not empty"),
        ("set_permissions bob a b c", "there is no user bob"),
        ("add_user guest x", "exists already"),
        ("add_vhost 'shop", "A quote is not closed"),
        ("add_vhost ''", "name"),
        ("delete_vhost /", "always has"),
    ] {
        let answer = session.says(line);
        assert!(answer.contains(said), "{line}: {answer}");
    }
    assert_eq!(session.enter(&"键".repeat(LONGEST_LINE)), Response::Failed(Failure::TooLong));
    assert_eq!(session.sandbox.run(), before);
}

#[test]
fn passwords_are_checked_and_a_cleared_one_keeps_clients_out() {
    let mut session = Session::new();
    assert_eq!(session.says("authenticate_user -q guest guest"), "Success");
    session.enter("change_password guest new");
    assert!(session.says("authenticate_user guest guest").contains("fails"));
    assert_eq!(session.says("authenticate_user -q guest new"), "Success");
    session.enter("clear_password guest");
    assert!(session.says("authenticate_user guest new").contains("fails"));
    session.enter("close_all_user_connections guest bye");
    session.act(Action::ReconnectAll);
    assert_eq!(session.sandbox.simulation().clients_down().count(), 1);
    session.enter("change_password guest newer");
    session.act(Action::ReconnectAll);
    assert_eq!(session.sandbox.simulation().clients_down().count(), 0);
}

#[test]
fn every_command_has_help_and_every_example_works() {
    for usage in Usage::ALL {
        let mut session = Session::new();
        assert_eq!(session.enter(&format!("help {}", usage.name)), Response::Help(Some(usage)));
        if let (_, Some(example)) = words::about(usage).unwrap() {
            assert!(matches!(session.enter(example), Response::Done(..)), "{example}");
        }
    }
}

#[test]
fn completion_knows_commands_options_columns_and_names() {
    let mut session = Session::new();
    session.enter("add_vhost 商店");
    session.enter("add_vhost 商品");
    session.enter(r#"set_policy short . '{"max-length": 9}'"#);
    for (text, completed, choices) in [
        ("rabbitmqctl list_q", "rabbitmqctl list_queues ", ""),
        ("list_con", "list_con", "list_consumers list_connections"),
        ("help pur", "help purge_queue ", ""),
        ("delete_queue --if", "delete_queue --if-", "--if-unused --if-empty"),
        ("list_queues name messages_u", "list_queues name messages_unacknowledged ", ""),
        ("list_queues -p 商", "list_queues -p 商", "商品 商店"),
        ("set_permissions -p / ", "set_permissions -p / guest ", ""),
        ("purge_queue ol", "purge_queue 'old orders' ", ""),
        ("purge_queue 'old o", "purge_queue 'old orders' ", ""),
        ("clear_policy ", "clear_policy short ", ""),
    ] {
        assert_eq!(session.completed(text), Some((completed.into(), choices.into())));
    }
    for text in ["", "purge_queue -p 商店 o", "purge_queue orders ", "add_user alice "] {
        assert_eq!(session.completed(text), None, "{text}");
    }
}

#[test]
fn history_goes_back_and_returns_to_the_unfinished_line() {
    let mut session = Session::new();
    ["list_users", "help", "help"].into_iter().for_each(|line| _ = session.enter(line));
    let console = &mut session.console;
    console.line = "add".into();
    let (up, down) = (Console::recall_earlier as fn(&mut Console), Console::recall_later as fn(&mut Console));
    let lines = [up, up, up, down, down, down].map(|press| {
        press(console);
        console.line.clone()
    });
    assert_eq!(lines, ["help", "list_users", "list_users", "help", "add", "add"]);
}

#[test]
fn pasted_commands_run_in_turn() {
    for between in
        ["\n", "\r\n", "\r", "\n\n  # Now Bob's turn\n$ ", "; ", ";", " && ", " &&\n  ", " \\\n && "]
    {
        let mut session = Session::new();
        let commands =
            ["add_user alice a", "set_user_tags alice monitoring", "rabbitmqctl add_user bob 'x;y && z#'"];
        session.enter(&format!("{}\n", commands.join(between)));
        assert_eq!(session.console.transcript().len(), 3, "{between:?}");
        assert_eq!(session.says("list_users -s"), "alice\t[monitoring]\nbob\t[]\nguest\t[administrator]");
        assert_eq!(session.says("authenticate_user -s bob 'x;y && z#'"), "Success");
    }
}

#[test]
fn a_backslash_or_an_open_quote_carries_a_command_on() {
    let mut session = Session::new();
    session.enter("set_policy short \\\n  '^orders' \\  \r\n  '{\n\"max-length\": 1\n}' \\\n--priority 3");
    assert_eq!(session.console.transcript().len(), 1);
    assert_eq!(session.says("list_policies -s"), "/\tshort\t^orders\tall\t{\"max-length\":1}\t3");

    session.enter("list_users \\");
    assert_eq!((session.console.line.as_str(), session.console.transcript().len()), ("list_users \\\n", 2));
    assert_eq!(session.says(r"add_vhost a\\"), r#"Adding vhost "a\" ..."#);
}

#[test]
fn a_failure_stops_only_the_commands_that_depend_on_it() {
    let mut session = Session::new();
    session.enter("add_user guest x && add_vhost a && add_vhost b\nadd_vhost c");
    assert_eq!(session.says("list_vhosts -s"), "/\nc");
    let flood = "add_vhost d\n".repeat(MOST_COMMANDS + 1);
    assert_eq!(session.enter(&flood), Response::Failed(Failure::TooManyCommands));
    assert_eq!(session.console.line, flood);
    assert_eq!(session.says("list_vhosts -s"), "/\nc");
}

/// The real `rabbitmqctl` succeeds on each of these, as the recordings show.
#[test]
fn a_name_that_does_not_exist_is_pointed_out() {
    let mut session = Session::new();
    let mut remark = |line: &str| match session.enter(line) {
        Response::Done(_, printout) => {
            printout.unknown.map(|it| words::unknown_name(&it).plain(Language::English))
        }
        other => panic!("{line}: {other:?}"),
    };
    let in_vhost = [
        "list_queues",
        "list_exchanges",
        "list_bindings",
        "list_consumers",
        "clear_permissions guest",
        "clear_topic_permissions guest",
        "close_all_connections why",
    ];
    for line in in_vhost {
        assert!(
            remark(&format!("{line} -p nope")).unwrap().starts_with("There is no virtual host nope."),
            "{line}"
        );
        assert_eq!(remark(line), None, "{line}");
    }
    for line in [
        "clear_permissions nope",
        "clear_topic_permissions nope",
        "delete_user nope",
        "close_all_user_connections nope why",
    ] {
        assert!(remark(line).unwrap().starts_with("There is no user nope."), "{line}");
    }
    assert_eq!(remark("delete_user guest"), None);
}

#[test]
fn in_the_past_a_list_shows_that_step_and_a_change_builds_on_the_design() {
    let mut session = Session::new();
    session.enter("add_user alice secret");
    session.sandbox.apply(Gesture::Run(editor::Command::Seek(1)));
    assert!(!session.says("list_users").contains("alice"));
    assert!(matches!(session.enter("add_user alice again"), Response::Failed(Failure::AfterLaterEdits(_))));
    session.enter("set_user_tags alice monitoring");
    assert!(session.says("list_users").contains("alice\t[monitoring]"));
}

#[test]
fn a_policy_that_would_take_too_long_to_match_is_refused() {
    let queues = (0..50).map(|number| format!(r#"{{"name": "{}{number}"}}"#, "a".repeat(250)));
    let run = Run::of(&format!(r#""queues": [{}]"#, Vec::from_iter(queues).join(",")));
    let mut session = Session { console: Console::default(), sandbox: Sandbox::new(run.0) };
    let answer = session.says(r#"set_policy p '(.?){2400}[yz]' '{"max-length": 1}'"#);
    assert!(answer.contains("would take too long to match"), "{answer}");
    assert_eq!(session.says("list_policies -s"), "");
}
