//! Java, with amqp-client, as one source file that needs no build.

mod excerpt;
mod values;

use heck::ToLowerCamelCase;

use super::{
    CodeComment,
    plan::{Actor, Condition, Plan, Publish, Statement},
    syntax::{Code, decimal, quote},
    writer::{Dialect, EXCERPT_WIDTH, ProgramWriter, Style, WIDTH},
};
use crate::amqp::Table;
use values::{table, text, value};

pub const DIALECT: Dialect = Dialect {
    title: "Java",
    needs: "Java 17",
    library: "amqp-client",
    file_name: "Scenario.java",
    comment: "//",
    statement_end: ";",
    list_end: "",
    gap: 1,
    install: &[
        "curl -O https://repo1.maven.org/maven2/com/rabbitmq/amqp-client/5.21.0/amqp-client-5.21.0.jar",
        "curl -O https://repo1.maven.org/maven2/org/slf4j/slf4j-api/1.7.36/slf4j-api-1.7.36.jar",
    ],
    run: |is_ascii| if is_ascii { r#"java -cp "*""# } else { r#"java -Dfile.encoding=UTF-8 -cp "*""# },
    imports: &[
        ("UTF_8", "import static java.nio.charset.StandardCharsets.UTF_8;"),
        ("", ""),
        ("AMQP.", "import com.rabbitmq.client.AMQP;"),
        (".createChannel(", "import com.rabbitmq.client.Channel;"),
        (".newConnection(", "import com.rabbitmq.client.Connection;"),
        ("ConnectionFactory(", "import com.rabbitmq.client.ConnectionFactory;"),
        ("DeliverCallback ", "import com.rabbitmq.client.DeliverCallback;"),
        ("(Delivery ", "import com.rabbitmq.client.Delivery;"),
        ("ArrayList<", "import java.util.ArrayList;"),
        ("Arrays.", "import java.util.Arrays;"),
        ("new Date(", "import java.util.Date;"),
        ("new HashMap<", "import java.util.HashMap;"),
        ("List.of(|List<", "import java.util.List;"),
        ("Map.of(|Map<", "import java.util.Map;"),
        ("Objects.", "import java.util.Objects;"),
        ("UUID.", "import java.util.UUID;"),
        ("Callable<", "import java.util.concurrent.Callable;"),
        ("CompletableFuture<", "import java.util.concurrent.CompletableFuture;"),
        ("ConcurrentHashMap<", "import java.util.concurrent.ConcurrentHashMap;"),
        ("Executors.", "import java.util.concurrent.Executors;"),
        ("TimeUnit.", "import java.util.concurrent.TimeUnit;"),
        ("Pattern.", "import java.util.regex.Pattern;"),
    ],
    helpers: include_str!("helpers.txt"),
    body,
    whole: Style { statement, indent: "    ", width: WIDTH, fills_lines: false },
    excerpt: Style { statement: excerpt::statement, indent: "  ", width: EXCERPT_WIDTH, fills_lines: true },
    condition,
};

const KEY: &str = "delivery.getEnvelope().getRoutingKey()";
const TAG: &str = "delivery.getEnvelope().getDeliveryTag()";

fn body(out: &mut ProgramWriter, plan: &Plan) {
    out.block("public class Scenario {", "}", |out| {
        out.line(
            r#"static final String URL = System.getenv().getOrDefault("AMQP_URL", "amqp://localhost");"#,
        );
        out.space(1);
        out.block("public static void main(String[] args) throws Exception {", "}", |out| out.sections(plan));
        out.helpers_go_here();
    });
}

fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    let Actor { name, connection, channel, function, calls, .. } = who;
    match statement {
        Statement::Connect(None) => out.statement(format!("Connection {connection} = connect()")),
        Statement::Connect(Some(vhost)) => {
            out.statement(Code::call(format!("Connection {connection} = connectTo"), [text(vhost)]))
        }
        Statement::ConnectWithHeartbeat(seconds, vhost) => {
            let given = [seconds.to_string().into(), vhost.map_or("null".into(), |it| text(it))];
            out.statement(Code::call(format!("Connection {connection} = connectWithHeartbeat"), given));
        }
        Statement::OpenChannel { confirms } => {
            out.statement(format!("Channel {channel} = {connection}.createChannel()"));
            if *confirms {
                out.statement(who.call("confirmSelect", []));
            }
        }
        Statement::ReportErrors => {
            out.statement(who.call("addShutdownListener", ["System.err::println".into()]))
        }
        Statement::Disconnect => out.statement(format!("{connection}.close()")),
        Statement::Exchange(spec) => {
            let given = [text(&spec.name), text(&spec.type_name()), flag("durable", spec.durable)];
            let mut call = who.call("exchangeDeclare", given);
            if spec.auto_delete || spec.internal || !spec.arguments.is_empty() {
                let flags = [flag("autoDelete", spec.auto_delete), flag("internal", spec.internal)];
                call = call.with(flags).with([arguments(&spec.arguments)]);
            }
            out.statement(call);
        }
        Statement::Queue { spec, name, exclusive, variable } => {
            let call = who
                .call("queueDeclare", [name.clone(), flag("durable", spec.durable)])
                .with([flag("exclusive", *exclusive), flag("autoDelete", spec.auto_delete)])
                .with([arguments(&spec.arguments)]);
            out.statement(match variable {
                Some(variable) => call.after(&format!("String {variable} = ")).then(".getQueue()"),
                None => call,
            });
        }
        Statement::Bind(spec, destination) => {
            let method = if spec.queue().is_some() { "queueBind" } else { "exchangeBind" };
            let call = who.call(method, [destination.clone(), text(&spec.source), text(&spec.routing_key)]);
            out.statement(call.with((!spec.arguments.is_empty()).then(|| table(&spec.arguments))));
        }
        Statement::Chunk(body) => task(out, who, "((Callable<Void>) () -> {", "}).call();", body),
        Statement::Prefetch { count, global } => {
            let global = global.then(|| flag("global", true));
            out.statement(who.call("basicQos", [count.to_string().into()]).with(global));
        }
        Statement::Callback { body, .. } => {
            out.block(format!("DeliverCallback {function} = (tag, delivery) -> {{"), "};", |out| {
                out.statements(who, body)
            });
        }
        Statement::Consume { queue, consumer, arguments: table, .. } => {
            let mut given = vec![queue.clone(), named("autoAck", consumer.auto_ack)];
            if consumer.exclusive {
                given.extend([text(""), flag("noLocal", false), flag("exclusive", true)]);
            }
            given.extend((consumer.exclusive || !table.is_empty()).then(|| arguments(table)));
            given.extend([function.clone().into(), "tag -> {}".into()]);
            out.statement(who.call("basicConsume", given));
        }
        Statement::Listen => {}
        Statement::Report => {
            let given = [&who.did("received"), KEY, "delivery.getBody()"];
            out.statement(Code::call("report", given.map(Code::from)));
        }
        Statement::Choose(branches) => out.choose_with_braces(who, branches),
        Statement::Conclusion(_, body) => out.statements(who, body),
        Statement::Reply => out.block("if (delivery.getProperties().getReplyTo() != null) {", "}", |out| {
            out.statement("var request = delivery.getProperties()");
            let reply = builder([".correlationId(request.getCorrelationId())".into()]);
            out.statement(reply.after("var reply = "));
            out.statement(r#"String body = "re: " + new String(delivery.getBody(), UTF_8)"#);
            let given = [r#""""#, "request.getReplyTo()", "reply", "body.getBytes(UTF_8)"];
            out.statement(who.call("basicPublish", given.map(Code::from)));
        }),
        Statement::Forward { to, drops_user_id } => {
            let key = to.routing_key.as_ref().map_or(KEY.into(), |key| text(key));
            let change = if *drops_user_id { ".builder().userId(null).build()" } else { "" };
            let properties = format!("delivery.getProperties(){change}").into();
            let given = [text(&to.exchange), key, properties, "delivery.getBody()".into()];
            out.statement(who.call("basicPublish", given));
        }
        Statement::Ack => out.statement(who.call("basicAck", [TAG.into(), flag("multiple", false)])),
        Statement::Nack => {
            out.statement(
                who.call("basicNack", [TAG.into(), flag("multiple", false), flag("requeue", true)]),
            );
        }
        Statement::Reject { requeue } => {
            out.statement(who.call("basicReject", [TAG.into(), named("requeue", *requeue)]))
        }
        Statement::Comment(comment) => out.comment(comment),
        Statement::SelectTransactions => out.statement(who.call("txSelect", [])),
        Statement::ReportReturns => {
            let listener = format!("it -> report({}, it.getRoutingKey(), it.getBody())", who.did("got back"));
            out.statement(who.call("addReturnListener", [listener.into()]));
        }
        Statement::TrackCalls { queue, timeout } => {
            let given = [text(name), channel.clone().into(), queue.clone(), timeout.to_string().into()];
            out.statement(Code::call(format!("var {calls} = new Calls"), given));
        }
        Statement::Publish(it) => {
            out.statement(publish(who, it, &who.start_call()));
            if it.confirmed {
                out.statement(Code::call("confirm", [text(name), channel.clone().into()]));
            }
        }
        Statement::Commit => out.statement(who.call("txCommit", [])),
        Statement::Work { time, .. } => out.annotated(format!("pause({time})"), Some(&CodeComment::Work)),
        Statement::Sleep(time, why) => out.annotated(format!("pause({time})"), why.as_ref()),
        Statement::SleepAtRandom(most) => out.statement(format!("pause((long) ({most} * Math.random()))")),
        Statement::Repeat { times, counter, body } => {
            // A producer may send more batches than an `int` can count.
            let (kind, suffix) = if i32::try_from(*times).is_ok() { ("int", "") } else { ("long", "L") };
            let open = format!("for ({kind} {counter} = 0; {counter} < {times}{suffix}; {counter}++) {{");
            out.block(open, "}", |out| out.statements(who, body));
        }
        Statement::AwaitReplies => out.statement(format!("{calls}.finish()")),
        Statement::Function(body) => {
            task(out, who, &format!("Callable<Void> {function} = () -> {{"), "};", body)
        }
        Statement::Together(functions) => {
            out.statement("var pool = Executors.newCachedThreadPool()");
            let all = Code::call("List.of", functions.iter().map(|it| it.clone().into()));
            out.statement(Code::call("var sending = pool.invokeAll", [all]));
            out.statement("pool.shutdown()");
            out.block("for (var producer : sending) {", "}", |out| out.statement("producer.get()"));
        }
        Statement::End(wait) => out.statement(format!("pause({wait})")),
    }
}

fn task(out: &mut ProgramWriter, who: &Actor, open: &str, close: &str, body: &[Statement]) {
    out.block(open, close, |out| {
        out.statements(who, body);
        out.statement("return null");
    });
}

fn publish(who: &Actor, it: &Publish, new_id: &str) -> Code {
    let setter =
        |(name, given): (&str, Code)| Code::call(format!(".{}", name.to_lower_camel_case()), [given]);
    let setters: Vec<_> = it.properties_as_code(value, new_id).into_iter().map(setter).collect();
    let mut given = vec![text(it.exchange), text(&it.draft.routing_key)];
    given.extend(it.mandatory.then(|| flag("mandatory", true)));
    given.push(if setters.is_empty() { "null".into() } else { builder(setters) });
    given.push(text(&it.draft.body).then(".getBytes(UTF_8)"));
    who.call("basicPublish", given)
}

fn builder(setters: impl IntoIterator<Item = Code>) -> Code {
    let chain = Code::list("new AMQP.BasicProperties.Builder()", setters, "").with([".build()".into()]);
    Code { separator: "", ..chain }
}

fn condition(condition: &Condition) -> String {
    match condition {
        Condition::KeyIs(key) => format!("{KEY}.equals({})", quote(key)),
        Condition::KeyMatches(pattern) => format!("matches({}, {KEY})", quote(pattern)),
        Condition::AttemptsUpTo(most) => format!("attempt(delivery) <= {}", (*most).min(i32::MAX as u32)),
        Condition::Percent(percent) => format!("Math.random() < {}", decimal((*percent).into(), 2)),
    }
}

/// Java has no named arguments, so one that is on says what it is.
fn flag(name: &str, is_set: bool) -> Code {
    if is_set { named(name, true) } else { "false".into() }
}

fn named(name: &str, is_set: bool) -> Code {
    format!("/* {name} */ {is_set}").into()
}

fn arguments(arguments: &Table) -> Code {
    if arguments.is_empty() { "null".into() } else { table(arguments) }
}
