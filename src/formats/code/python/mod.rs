//! Python, with pika's blocking connections. Each client has a connection and a thread of its own.

mod excerpt;

use super::{
    CodeComment,
    plan::{Actor, Condition, Plan, Publish, Statement},
    syntax::{Code, decimal, float, quote},
    writer::{Dialect, EXCERPT_WIDTH, ProgramWriter, Style, WIDTH},
};
use crate::amqp::{Table, Value};

pub const DIALECT: Dialect = Dialect {
    title: "Python",
    needs: "Python 3",
    library: "pika",
    file_name: "scenario.py",
    comment: "#",
    statement_end: "",
    list_end: ",",
    gap: 2,
    install: &[r#"pip install "pika<2""#],
    run: |is_ascii| if is_ascii { "python3" } else { "python3 -X utf8" },
    imports: &[
        ("os.environ", "import os"),
        ("random.random(", "import random"),
        ("re.fullmatch(", "import re"),
        ("time.sleep(", "import time"),
        ("uuid.uuid4(", "import uuid"),
        ("warnings.", "import warnings"),
        ("ThreadPoolExecutor(", "from concurrent.futures import ThreadPoolExecutor"),
        ("@contextmanager", "from contextlib import contextmanager"),
        ("datetime.fromtimestamp(", "from datetime import datetime, timezone"),
        ("Thread(", "from threading import Thread"),
        ("", ""),
        ("pika.", "import pika"),
    ],
    helpers: include_str!("helpers.txt"),
    body,
    whole: Style { statement, indent: "    ", width: WIDTH, fills_lines: false },
    excerpt: Style {
        statement: excerpt::statement,
        indent: "    ",
        width: EXCERPT_WIDTH,
        fills_lines: false,
    },
    condition,
};

fn body(out: &mut ProgramWriter, plan: &Plan) {
    out.line(r#"URL = os.environ.get("AMQP_URL", "amqp://localhost")"#);
    if !plan.sections.is_empty() {
        // Its successor has no transactions, and only the latest pika has it.
        let filter = r#"warnings.filterwarnings("ignore", "BlockingConnection")"#;
        out.annotated(filter, Some(&CodeComment::Deprecation));
        out.helpers_go_here();
        out.space(DIALECT.gap);
        out.sections(plan);
    }
}

fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    let Actor { name, connection, channel, function, calls, .. } = who;
    match statement {
        Statement::Connect(None) => out.line(format!("{connection} = connect()")),
        Statement::Connect(Some(vhost)) => {
            out.statement(Code::call(format!("{connection} = connect_to"), [Code::text(vhost)]))
        }
        Statement::ConnectWithHeartbeat(seconds, vhost) => {
            let call =
                Code::call(format!("{connection} = connect_with_heartbeat"), [seconds.to_string().into()]);
            out.statement(call.with(vhost.map(|it| Code::text(it))));
        }
        Statement::OpenChannel { confirms } => {
            out.line(format!("{channel} = {connection}.channel()"));
            if *confirms {
                out.statement(who.call("confirm_delivery", []));
            }
        }
        // pika raises it.
        Statement::ReportErrors => {}
        Statement::Disconnect => out.line(format!("{connection}.close()")),
        Statement::Exchange(spec) => {
            let call = who
                .call("exchange_declare", [Code::text(&spec.name), Code::text(&spec.type_name())])
                .with(flags([("durable", spec.durable), ("auto_delete", spec.auto_delete)]))
                .with(flags([("internal", spec.internal)]));
            out.statement(call.with(arguments(&spec.arguments)));
        }
        Statement::Queue { spec, name, exclusive, variable } => {
            // RabbitMQ 4.3 refuses a queue that is neither exclusive nor durable.
            let is_shared = spec.exclusive_to.is_some() && !exclusive;
            let (durable, auto_delete) = (spec.durable || is_shared, spec.auto_delete || is_shared);
            let flags =
                flags([("durable", durable), ("exclusive", *exclusive), ("auto_delete", auto_delete)]);
            let call = who.call("queue_declare", [name.clone()]).with(flags).with(arguments(&spec.arguments));
            out.statement(match variable {
                Some(variable) => call.after(&format!("{variable} = ")).then(".method.queue"),
                None => call,
            });
        }
        Statement::Bind(spec, destination) => {
            let method = if spec.queue().is_some() { "queue_bind" } else { "exchange_bind" };
            // Left out, the key would be the queue's name.
            let key = Code::text(&spec.routing_key).after("routing_key=");
            let call = who.call(method, [destination.clone(), Code::text(&spec.source), key]);
            out.statement(call.with(arguments(&spec.arguments)));
        }
        Statement::Prefetch { count, global } => {
            let count = format!("prefetch_count={count}").into();
            out.statement(who.call("basic_qos", [count]).with(flags([("global_qos", *global)])));
        }
        Statement::Callback { body, .. } => define(out, who, "channel, method, properties, body", body),
        Statement::Consume { queue, consumer, arguments: table, .. } => {
            let options = flags([("auto_ack", consumer.auto_ack), ("exclusive", consumer.exclusive)]);
            let call = who.call("basic_consume", [queue.clone(), function.clone().into()]).with(options);
            out.statement(call.with(arguments(table)));
        }
        Statement::Listen => {
            out.line(format!("Thread(target={channel}.start_consuming, daemon=True).start()"))
        }
        Statement::Report => out.line(format!("report({}, method, body)", who.did("received"))),
        Statement::Choose(branches) => {
            for (index, branch) in branches.iter().enumerate() {
                let open = match out.conditions(branch, " and ") {
                    test if test.is_empty() => "else:".into(),
                    test => format!("{} {test}:", if index == 0 { "if" } else { "elif" }),
                };
                out.block(open, "", |out| {
                    out.statements(who, &branch.body);
                    if branch.body.iter().all(Statement::does_nothing) {
                        out.line("pass");
                    }
                });
            }
        }
        Statement::Conclusion(_, body) | Statement::Chunk(body) => out.statements(who, body),
        Statement::Reply => out.block("if properties.reply_to:", "", |out| {
            out.statement(Code::call(
                "reply = pika.BasicProperties",
                ["correlation_id=properties.correlation_id".into()],
            ));
            let given = [r#""""#, "properties.reply_to", r#"b"re: " + body"#, "reply"];
            out.statement(Code::call("channel.basic_publish", given.map(Code::from)));
        }),
        Statement::Forward { to, drops_user_id } => {
            if *drops_user_id {
                out.line("properties.user_id = None");
            }
            let key = to.routing_key.as_ref().map_or("method.routing_key".into(), |key| Code::text(key));
            let given = [Code::text(&to.exchange), key, "body".into(), "properties".into()];
            out.statement(Code::call("channel.basic_publish", given));
        }
        Statement::Ack => out.line("channel.basic_ack(method.delivery_tag)"),
        Statement::Nack => out.line("channel.basic_nack(method.delivery_tag, requeue=True)"),
        Statement::Reject { requeue } => out.statement(Code::call(
            "channel.basic_reject",
            ["method.delivery_tag".into(), value(&Value::Bool(*requeue)).after("requeue=")],
        )),
        Statement::Comment(comment) => out.comment(comment),
        Statement::SelectTransactions => out.statement(who.call("tx_select", [])),
        Statement::ReportReturns => {
            let report = format!("report({}, method, body)", who.did("got back"));
            let callback = format!("lambda channel, method, properties, body: {report}");
            out.statement(who.call("add_on_return_callback", [callback.into()]));
        }
        Statement::TrackCalls { queue, timeout } => {
            let timeout = format!("timeout={}", seconds(*timeout)).into();
            let given = [Code::text(name), channel.clone().into(), queue.clone(), timeout];
            out.statement(Code::call(format!("{calls} = Calls"), given));
        }
        Statement::Publish(it) if it.confirmed => {
            out.block(format!("with confirm({}):", quote(name)), "", |out| out.statement(publish(who, it)));
        }
        Statement::Publish(it) => out.statement(publish(who, it)),
        Statement::Commit => out.statement(who.call("tx_commit", [])),
        Statement::Work { time, blocks } => {
            let (sleeper, why) = if *blocks {
                ("time", CodeComment::BlockingWork)
            } else {
                (&**connection, CodeComment::Work)
            };
            out.annotated(format!("{sleeper}.sleep({})", seconds(*time)), Some(&why))
        }
        Statement::Sleep(time, why) => {
            out.annotated(format!("{connection}.sleep({})", seconds(*time)), why.as_ref())
        }
        Statement::SleepAtRandom(most) => {
            out.line(format!("{connection}.sleep({} * random.random())", seconds(*most)))
        }
        Statement::Repeat { times, body, .. } => {
            out.block(format!("for _ in range({times}):"), "", |out| out.statements(who, body));
        }
        Statement::AwaitReplies => out.line(format!("{calls}.finish()")),
        Statement::Function(body) => define(out, who, "", body),
        Statement::Together(functions) => {
            out.statement(Code::list("producers = [", functions.iter().map(|it| it.clone().into()), "]"));
            out.block("with ThreadPoolExecutor(len(producers)) as pool:", "", |out| {
                out.block("for sending in [pool.submit(it) for it in producers]:", "", |out| {
                    out.line("sending.result()")
                });
            });
        }
        Statement::End(wait) => out.line(format!("time.sleep({})", seconds(*wait))),
    }
}

fn define(out: &mut ProgramWriter, who: &Actor, parameters: &str, body: &[Statement]) {
    out.space(DIALECT.gap);
    out.block(format!("def {}({parameters}):", who.function), "", |out| out.statements(who, body));
    out.space(DIALECT.gap);
}

fn publish(who: &Actor, it: &Publish) -> Code {
    let message = [it.exchange.as_str(), &it.draft.routing_key, &it.draft.body].map(Code::text);
    let call = who.call("basic_publish", message).with(properties(it, &who.start_call()));
    call.with(flags([("mandatory", it.mandatory)]))
}

fn properties(it: &Publish, new_id: &str) -> Option<Code> {
    // The `timestamp` property is a number, though a timestamp in a table is not.
    let to_code = |it: &Value| if let Value::Timestamp(_) = it { it.to_string().into() } else { value(it) };
    let properties = it.properties_as_code(to_code, new_id);
    let properties: Vec<_> = properties.into_iter().map(|(name, it)| it.after(&format!("{name}="))).collect();
    (!properties.is_empty()).then(|| Code::call("pika.BasicProperties", properties))
}

fn condition(condition: &Condition) -> String {
    match condition {
        Condition::KeyIs(key) => format!("method.routing_key == {}", quote(key)),
        Condition::KeyMatches(pattern) => format!("matches({}, method.routing_key)", quote(pattern)),
        Condition::AttemptsUpTo(most) => format!("attempt(method, properties) <= {most}"),
        Condition::Percent(percent) => format!("random.random() < {}", decimal((*percent).into(), 2)),
    }
}

fn seconds(milliseconds: u64) -> String {
    decimal(milliseconds, 3)
}

fn flags<const N: usize>(flags: [(&'static str, bool); N]) -> impl Iterator<Item = Code> {
    flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("{name}=True").into())
}

fn arguments(arguments: &Table) -> Option<Code> {
    (!arguments.is_empty()).then(|| table(arguments).after("arguments="))
}

fn table(table: &Table) -> Code {
    Code::list("{", table.iter().map(|(name, it)| value(it).after(&format!("{}: ", quote(name)))), "}")
}

fn value(it: &Value) -> Code {
    match it {
        Value::Void => "None".into(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Int(number) => number.get().to_string().into(),
        Value::Timestamp(seconds) => format!("datetime.fromtimestamp({seconds}, timezone.utc)").into(),
        Value::Double(bits) => float(*bits).into(),
        Value::Text(text) => Code::text(text),
        Value::Array(items) => Code::list("[", items.iter().map(value), "]"),
        Value::Table(fields) => table(fields),
        // A scenario is JSON, which has none of these types.
        Value::Float(_) | Value::Decimal { .. } | Value::NonUtf8Text(_) | Value::Bytes(_) => {
            Code::text(&it.to_string())
        }
    }
}
