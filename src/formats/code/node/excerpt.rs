//! The statements that an excerpt spells otherwise than a whole program.

use super::{Actor, Code, CodeComment, ProgramWriter, Statement, object, publish};
use crate::amqp::Name;

pub fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    match statement {
        Statement::Connect(vhost) => connect(out, None, *vhost),
        Statement::ConnectWithHeartbeat(seconds, vhost) => connect(out, Some(*seconds), *vhost),
        Statement::Callback { body, .. } => define(out, &who.function, &|out| out.statements(who, body)),
        Statement::Report => {}
        Statement::Work { time, .. } => {
            out.annotated("await work(message.content)", Some(&CodeComment::Takes(*time)))
        }
        Statement::ReportReturns => out.statement(r#"channel.on("return", onReturn)"#),
        Statement::TrackCalls { queue, .. } => {
            let reply = ["message.properties.correlationId", "message.content"];
            define(out, "onReply", &|out| out.statement(Code::call("finish", reply.map(Code::from))));
            let given = [queue.clone(), "onReply".into(), "{ noAck: true }".into()];
            out.statement(who.call("consume", given).after("await "));
        }
        Statement::Publish(it) => {
            out.statement(publish(who, it, "randomUUID()", None));
            if it.confirmed {
                out.statement("await channel.waitForConfirms()");
            }
        }
        other => super::statement(out, who, other),
    }
}

fn connect(out: &mut ProgramWriter, heartbeat: Option<u16>, vhost: Option<&Name>) {
    // amqplib decodes the name as it would that in a URL.
    let vhost = vhost.map(|it| Code::text(&it.replace('%', "%25")).after("vhost: "));
    let heartbeat = heartbeat.map(|seconds| format!("heartbeat: {seconds}").into());
    let address = object([r#"hostname: "localhost""#.into()].into_iter()).with(vhost).with(heartbeat);
    out.statement(Code::call("const connection = await amqp.connect", [address]));
}

fn define(out: &mut ProgramWriter, name: &str, body: &dyn Fn(&mut ProgramWriter)) {
    out.space(1);
    out.block(format!("async function {name}(message) {{"), "}", |out| {
        out.statement("if (message === null) return");
        body(out);
    });
    out.space(1);
}
