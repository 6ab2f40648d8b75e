//! JavaScript for Node.js, with amqplib's promises, as a module.

mod excerpt;

use heck::ToLowerCamelCase;

use super::{
    CodeComment,
    plan::{Actor, Condition, Plan, Publish, Statement},
    syntax::{Code, decimal, float, quote},
    writer::{Dialect, EXCERPT_WIDTH, ProgramWriter, Style, WIDTH},
};
use crate::{
    amqp::{Table, Value},
    broker::DELAY,
};

pub const DIALECT: Dialect = Dialect {
    title: "Node.js",
    needs: "Node.js 18",
    library: "amqplib",
    file_name: "scenario.mjs",
    comment: "//",
    statement_end: ";",
    list_end: ",",
    gap: 1,
    install: &["npm install amqplib"],
    run: |_| "node",
    imports: &[
        ("randomUUID(", r#"import { randomUUID } from "node:crypto";"#),
        ("sleep(", r#"import { setTimeout as sleep } from "node:timers/promises";"#),
        ("amqp.", r#"import amqp from "amqplib";"#),
    ],
    helpers: include_str!("helpers.txt"),
    body,
    whole: Style { statement, indent: "  ", width: WIDTH, fills_lines: false },
    excerpt: Style { statement: excerpt::statement, indent: "  ", width: EXCERPT_WIDTH, fills_lines: false },
    condition,
};

const KEY: &str = "message.fields.routingKey";
/// Above this a number is not exact.
const SAFE_INTEGER: u64 = (1 << 53) - 1;

fn body(out: &mut ProgramWriter, plan: &Plan) {
    out.statement(r#"const url = process.env.AMQP_URL ?? "amqp://localhost""#);
    out.sections(plan);
    out.helpers_go_here();
}

fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    let Actor { name, connection, channel, function, calls, .. } = who;
    let awaited = |method, given: Vec<Code>| who.call(method, given).after("await ");
    match statement {
        Statement::Connect(None) => out.statement(format!("const {connection} = await connect()")),
        Statement::Connect(Some(vhost)) => {
            out.statement(Code::call(format!("const {connection} = await connectTo"), [Code::text(vhost)]))
        }
        Statement::ConnectWithHeartbeat(seconds, vhost) => {
            let call = Code::call(
                format!("const {connection} = await connectWithHeartbeat"),
                [seconds.to_string().into()],
            );
            out.statement(call.with(vhost.map(|it| Code::text(it))));
        }
        Statement::OpenChannel { confirms } => {
            let kind = if *confirms { "Confirm" } else { "" };
            out.statement(format!("const {channel} = await {connection}.create{kind}Channel()"));
        }
        // With no listener, an error ends the program with the broker's words.
        Statement::ReportErrors => {}
        Statement::Disconnect => out.statement(format!("await {connection}.close()")),
        Statement::Exchange(spec) => {
            let flags = [("autoDelete", spec.auto_delete), ("internal", spec.internal)];
            let call = awaited("assertExchange", vec![Code::text(&spec.name), Code::text(&spec.type_name())]);
            out.statement(call.with([declaration(spec.durable, flags, &spec.arguments)]));
        }
        Statement::Queue { spec, name, exclusive, variable } => {
            let flags = [("exclusive", *exclusive), ("autoDelete", spec.auto_delete)];
            let options = declaration(spec.durable, flags, &spec.arguments);
            let assignment = variable.as_ref().map(|variable| format!("const {{ queue: {variable} }} = "));
            let call = awaited("assertQueue", vec![name.clone(), options]);
            out.statement(call.after(&assignment.unwrap_or_default()));
        }
        Statement::Bind(spec, destination) => {
            let method = if spec.queue().is_some() { "bindQueue" } else { "bindExchange" };
            let given = vec![destination.clone(), Code::text(&spec.source), Code::text(&spec.routing_key)];
            let arguments = (!spec.arguments.is_empty()).then(|| table(&spec.arguments));
            out.statement(awaited(method, given).with(arguments));
        }
        Statement::Prefetch { count, global } => {
            let global = global.then(|| "/* global */ true".into());
            out.statement(awaited("prefetch", vec![count.to_string().into()]).with(global));
        }
        Statement::Callback { overlaps, body } => {
            let (wrapper, close) = if *overlaps { ("oneAtATime(", "});") } else { ("", "};") };
            out.block(format!("const {function} = {wrapper}async (message) => {{"), close, |out| {
                out.annotated("if (message === null) return", Some(&CodeComment::Cancelled));
                out.statements(who, body)
            });
        }
        Statement::Consume { queue, consumer, arguments: given, .. } => {
            let arguments = (!given.is_empty()).then(|| table(given).after("arguments: "));
            let options = [format!("noAck: {}", consumer.auto_ack).into()].into_iter();
            let options = object(options.chain(flags([("exclusive", consumer.exclusive)])).chain(arguments));
            out.statement(awaited("consume", vec![queue.clone(), function.clone().into(), options]));
        }
        Statement::Report => out.statement(format!("report({}, message)", who.did("received"))),
        Statement::Choose(branches) => out.choose_with_braces(who, branches),
        Statement::Conclusion(_, body) | Statement::Chunk(body) => out.statements(who, body),
        Statement::Reply => {
            out.statement("const { replyTo, correlationId } = message.properties");
            out.block("if (replyTo) {", "}", |out| {
                let given = ["replyTo", "Buffer.from(`re: ${message.content}`)", "{ correlationId }"];
                out.statement(who.call("sendToQueue", given.map(Code::from)));
            });
        }
        Statement::Forward { to, drops_user_id } => {
            let key = to.routing_key.as_ref().map_or(KEY.into(), |key| Code::text(key));
            let properties = if *drops_user_id {
                "{ ...message.properties, userId: undefined }"
            } else {
                "message.properties"
            };
            let given = [Code::text(&to.exchange), key, "message.content".into(), properties.into()];
            out.statement(who.call("publish", given));
        }
        Statement::Ack => out.statement(format!("{channel}.ack(message)")),
        Statement::Nack => out.statement(format!("{channel}.nack(message, false, /* requeue */ true)")),
        Statement::Reject { requeue } => {
            out.statement(format!("{channel}.reject(message, /* requeue */ {requeue})"))
        }
        Statement::Comment(comment) => out.comment(comment),
        // The plan notes that amqplib has no transactions.
        Statement::Listen | Statement::SelectTransactions | Statement::Commit => {}
        Statement::ReportReturns => {
            let listener = format!("(message) => report({}, message)", who.did("got back"));
            out.statement(who.call("on", [Code::text("return"), listener.into()]));
        }
        Statement::TrackCalls { queue, timeout } => {
            let given = [Code::text(name), channel.clone().into(), queue.clone(), timeout.to_string().into()];
            out.statement(Code::call(format!("const {calls} = await trackCalls"), given));
        }
        Statement::Publish(it) => {
            let callback = it.confirmed.then(|| Code::call("confirm", [Code::text(name)]));
            out.statement(publish(who, it, &who.start_call(), callback));
        }
        Statement::Work { time, .. } => {
            out.annotated(format!("await sleep({time})"), Some(&CodeComment::Work))
        }
        Statement::Sleep(time, why) => out.annotated(format!("await sleep({time})"), why.as_ref()),
        Statement::SleepAtRandom(most) => out.statement(format!("await sleep({most} * Math.random())")),
        Statement::Repeat { times, counter, body } => {
            let open = format!("for (let {counter} = 0; {counter} < {times}; {counter}++) {{");
            out.block(open, "}", |out| out.statements(who, body));
        }
        Statement::AwaitReplies => out.statement(format!("await {calls}.finish()")),
        Statement::Function(body) => {
            out.block(format!("async function {function}() {{"), "}", |out| out.statements(who, body))
        }
        Statement::Together(functions) => {
            let calls = functions.iter().map(|function| format!("{function}()").into());
            out.statement(Code::list("await Promise.all([", calls, "])"));
        }
        Statement::End(wait) => {
            out.statement(format!("await sleep({wait})"));
            out.statement("process.exit()");
        }
    }
}

fn publish(who: &Actor, it: &Publish, new_id: &str, callback: Option<Code>) -> Code {
    let option = |(name, given): (&str, Code)| given.after(&format!("{}: ", name.to_lower_camel_case()));
    let to_code = |it: &Value| match it {
        Value::Table(headers) => table(headers),
        Value::Timestamp(seconds) => integer((*seconds).into()),
        _ => value(it),
    };
    let options = it.properties_as_code(to_code, new_id).into_iter().map(option);
    let options = object(options.chain(flags([("mandatory", it.mandatory)])));
    let body = Code::call("Buffer.from", [Code::text(&it.draft.body)]);
    let mut given = vec![Code::text(it.exchange), Code::text(&it.draft.routing_key), body];
    given.extend((callback.is_some() || !options.items.is_empty()).then_some(options));
    who.call("publish", given).with(callback)
}

fn condition(condition: &Condition) -> String {
    match condition {
        Condition::KeyIs(key) => format!("{KEY} === {}", quote(key)),
        Condition::KeyMatches(pattern) => format!("matches({}, {KEY})", quote(pattern)),
        Condition::AttemptsUpTo(most) => format!("attempt(message) <= {most}"),
        Condition::Percent(percent) => format!("Math.random() < {}", decimal((*percent).into(), 2)),
    }
}

fn declaration(durable: bool, others: [(&'static str, bool); 2], arguments: &Table) -> Code {
    let arguments = (!arguments.is_empty()).then(|| table(arguments).after("arguments: "));
    object([format!("durable: {durable}").into()].into_iter().chain(flags(others)).chain(arguments))
}

fn flags<const N: usize>(flags: [(&'static str, bool); N]) -> impl Iterator<Item = Code> {
    flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("{name}: true").into())
}

fn object(fields: impl Iterator<Item = Code>) -> Code {
    let object = Code::list("{ ", fields, " }");
    if object.items.is_empty() { "{}".into() } else { object }
}

fn table(table: &Table) -> Code {
    object(table.iter().map(|(name, it)| {
        // Without the brackets, this one would set the object's prototype.
        let key = if name.as_str() == "__proto__" { format!("[{}]", quote(name)) } else { quote(name) };
        // amqplib would send a small number as a signed byte, which the delayed message plugin ignores.
        let is_short_delay =
            name.as_str() == DELAY && it.as_int().is_some_and(|it| (1..=i8::MAX.into()).contains(&it));
        if is_short_delay { typed("int", value(it)) } else { value(it) }.after(&format!("{key}: "))
    }))
}

/// amqplib guesses a value's type, unless an object with a `!` tells it.
fn typed(kind: &str, value: Code) -> Code {
    object([Code::text(kind).after("\"!\": "), value.after("value: ")].into_iter())
}

fn value(it: &Value) -> Code {
    match it {
        Value::Void | Value::Bool(_) => it.to_string().into(),
        Value::Int(number) if number.get().unsigned_abs() > SAFE_INTEGER => {
            typed("long", integer(number.get().into()))
        }
        Value::Int(number) => integer(number.get().into()),
        Value::Timestamp(seconds) => typed("timestamp", integer((*seconds).into())),
        Value::Double(bits) if f64::from_bits(*bits).fract() == 0.0 => typed("double", float(*bits).into()),
        Value::Double(bits) => float(*bits).into(),
        Value::Text(text) => Code::text(text),
        Value::Array(items) => Code::list("[", items.iter().map(value), "]"),
        Value::Table(fields) if fields.contains_key("!") => typed("object", table(fields)),
        Value::Table(fields) => table(fields),
        // A scenario is JSON, which has none of these types.
        Value::Float(_) | Value::Decimal { .. } | Value::NonUtf8Text(_) | Value::Bytes(_) => {
            Code::text(&it.to_string())
        }
    }
}

fn integer(number: i128) -> Code {
    format!("{number}{}", if number.unsigned_abs() > SAFE_INTEGER.into() { "n" } else { "" }).into()
}
