//! The statements that an excerpt spells otherwise than a whole program.

use super::{Actor, Code, CodeComment, ProgramWriter, Statement, flags, properties};
use crate::amqp::Name;

pub fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    match statement {
        Statement::Connect(vhost) => connect(out, None, *vhost),
        Statement::ConnectWithHeartbeat(seconds, vhost) => connect(out, Some(*seconds), *vhost),
        Statement::Callback { body, .. } => define(out, &who.function, &|out| out.statements(who, body)),
        Statement::Report => {}
        Statement::Work { time, blocks } => {
            let takes = if *blocks { CodeComment::TakesAndBlocks } else { CodeComment::Takes };
            out.annotated("work(body)", Some(&takes(*time)));
        }
        Statement::Listen => out.line("channel.start_consuming()"),
        Statement::ReportReturns => out.line("channel.add_on_return_callback(on_return)"),
        Statement::TrackCalls { queue, .. } => {
            define(out, "on_reply", &|out| out.line("finish(properties.correlation_id, body)"));
            out.statement(
                who.call("basic_consume", [queue.clone(), "on_reply".into(), "auto_ack=True".into()]),
            );
        }
        Statement::Publish(it) => {
            if it.confirmed {
                out.comment(&CodeComment::RaisesUnlessConfirmed);
            }
            let message = [
                ("exchange=", it.exchange.as_str()),
                ("routing_key=", &it.draft.routing_key),
                ("body=", &it.draft.body),
            ];
            let call = who.call("basic_publish", message.map(|(name, text)| Code::text(text).after(name)));
            let properties = properties(it, "str(uuid.uuid4())").map(|it| it.after("properties="));
            out.statement(call.with(properties).with(flags([("mandatory", it.mandatory)])));
            // pika hears nothing unless it is given the time.
            if it.reply_to.is_some() {
                out.line("channel.start_consuming()");
            }
        }
        other => super::statement(out, who, other),
    }
}

fn connect(out: &mut ProgramWriter, heartbeat: Option<u16>, vhost: Option<&Name>) {
    let vhost = vhost.map(|it| Code::text(it).after("virtual_host="));
    let heartbeat = heartbeat.map(|seconds| format!("heartbeat={seconds}").into());
    let parameters = Code::call("pika.ConnectionParameters", []).with(vhost).with(heartbeat);
    out.statement(Code::call("connection = pika.BlockingConnection", [parameters]));
}

fn define(out: &mut ProgramWriter, name: &str, body: &dyn Fn(&mut ProgramWriter)) {
    out.space(1);
    out.block(format!("def {name}(ch, method, properties, body):"), "", body);
    out.space(1);
}
