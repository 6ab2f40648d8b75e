//! The statements that an excerpt spells otherwise than a whole program.

use super::{Actor, Code, CodeComment, ProgramWriter, Statement, named, publish, text};
use crate::amqp::Name;

pub fn statement(out: &mut ProgramWriter, who: &Actor, statement: &Statement) {
    match statement {
        Statement::Connect(vhost) => connect(out, None, *vhost),
        Statement::ConnectWithHeartbeat(seconds, vhost) => connect(out, Some(*seconds), *vhost),
        Statement::Callback { body, .. } => define(out, &who.function, &|out| out.statements(who, body)),
        Statement::Report => {}
        Statement::Work { time, .. } => {
            out.annotated("work(delivery.getBody())", Some(&CodeComment::Takes(*time)))
        }
        Statement::ReportReturns => out.statement("channel.addReturnListener(it -> onReturn(it))"),
        Statement::TrackCalls { queue, .. } => {
            let reply = ["delivery.getProperties().getCorrelationId()", "delivery.getBody()"];
            define(out, "answer", &|out| out.statement(Code::call("finish", reply.map(Code::from))));
            let given = [queue.clone(), named("autoAck", true), "answer".into(), "tag -> {}".into()];
            out.statement(who.call("basicConsume", given));
        }
        Statement::Publish(it) => {
            out.statement(publish(who, it, "UUID.randomUUID().toString()"));
            if it.confirmed {
                out.statement("channel.waitForConfirmsOrDie()");
            }
        }
        other => super::statement(out, who, other),
    }
}

fn connect(out: &mut ProgramWriter, heartbeat: Option<u16>, vhost: Option<&Name>) {
    out.statement("var factory = new ConnectionFactory()");
    if let Some(vhost) = vhost {
        out.statement(Code::call("factory.setVirtualHost", [text(vhost)]));
    }
    if let Some(seconds) = heartbeat {
        out.statement(format!("factory.setRequestedHeartbeat({seconds})"));
    }
    out.statement("Connection connection = factory.newConnection()");
}

fn define(out: &mut ProgramWriter, name: &str, body: &dyn Fn(&mut ProgramWriter)) {
    out.space(1);
    out.block(format!("DeliverCallback {name} = (tag, delivery) -> {{"), "};", body);
    out.space(1);
}
