//! Administering the real broker that `scripts/conform.sh` has started.

use std::{env, net::SocketAddr, process, time::Duration};

use amqp_lab::broker::{Command, PolicyTier, VhostMetadata};
use serde_json::{Value, json};
use ureq::{Agent, http};

use crate::socket_player::BrokerUnderTest;

/// guest:guest
const LOGIN: &str = "Basic Z3Vlc3Q6Z3Vlc3Q=";

pub struct RabbitMq {
    /// This is the silence that ends a step.
    pub quiet: Duration,
    pub ctl: fn(&[String]) -> Value,
}

impl BrokerUnderTest for RabbitMq {
    fn address(&self) -> SocketAddr {
        address("CONFORM_AMQP_PORT")
    }

    fn ctl(&mut self, args: &[String]) -> Value {
        (self.ctl)(args)
    }

    fn restart(&mut self) {
        ["stop_app", "start_app"].into_iter().for_each(|verb| drop(rabbitmqctl(&[verb])));
    }

    fn quiet(&self) -> Option<Duration> {
        Some(self.quiet)
    }
}

pub fn setting(name: &str) -> String {
    env::var(name).expect("this tool is run by ./dev conform")
}

pub fn address(port_setting: &str) -> SocketAddr {
    ([127, 0, 0, 1], setting(port_setting).parse().expect("it is a port")).into()
}

/// The answer to a `ctl` step.
pub fn rabbitmqctl(args: &[impl AsRef<str>]) -> Value {
    let mut command = process::Command::new("rabbitmqctl");
    command.env("HOME", setting("CONFORM_HOME")).arg("--silent").args(args.iter().map(AsRef::as_ref));
    let output = command.stdin(process::Stdio::null()).output().expect("rabbitmqctl is on PATH");
    let printed = String::from_utf8_lossy(&output.stdout);
    let is_list = args.iter().any(|word| word.as_ref().starts_with("list_"));
    let mut rows: Vec<_> = printed.lines().filter(|_| is_list).collect();
    rows.sort_unstable();
    outcome(output.status.success(), &rows)
}

fn outcome(succeeded: bool, rows: &[&str]) -> Value {
    json!({ "method": if succeeded { "ctl.ok" } else { "ctl.failed" }, "rows": rows })
}

/// The same through the management API where it can, which spares starting an Erlang node each time.
pub fn quick_ctl(args: &[String]) -> Value {
    let section = |tier| if tier == PolicyTier::User { "policies" } else { "operator-policies" };
    let answer = match Command::parse(args) {
        Ok(Command::AddVhost { vhost, metadata: VhostMetadata { default_queue_type, .. } }) => api(
            "PUT",
            &["vhosts", &vhost],
            json!({ "default_queue_type": default_queue_type.unwrap_or("classic".into()) }),
        ),
        Ok(Command::AddUser { user, password }) => {
            api("PUT", &["users", &user], json!({ "password": password, "tags": "" }))
        }
        Ok(Command::SetPermissions { vhost: Some(vhost), user, permissions: it }) => {
            let body = json!({ "configure": it.configure.as_str(), "write": it.write.as_str(), "read": it.read.as_str() });
            api("PUT", &["permissions", &vhost, &user], body)
        }
        Ok(Command::SetTopicPermissions { vhost, user, exchange, permissions: it }) => {
            let body = json!({ "exchange": exchange, "write": it.write.as_str(), "read": it.read.as_str() });
            api("PUT", &["topic-permissions", &vhost, &user], body)
        }
        Ok(Command::SetPolicy { vhost, policy }) => {
            let (pattern, apply_to) = (policy.pattern.as_str(), policy.apply_to.name());
            let body = json!({ "pattern": pattern, "apply-to": apply_to, "priority": policy.priority, "definition": policy.definition });
            api("PUT", &[section(policy.tier), &vhost, &policy.name], body)
        }
        Ok(Command::ClearPolicy { vhost, tier, name }) => {
            api("DELETE", &[section(tier), &vhost, &name], Value::Null)
        }
        _ => return rabbitmqctl(args),
    };
    outcome(answer.is_some(), &[])
}

/// Removes the virtual host and the user of this name.
pub fn remove_tenant(name: &str) {
    for section in ["vhosts", "users"] {
        api("DELETE", &[section, name], Value::Null);
    }
}

/// Makes it like a new broker.
pub fn wipe() {
    for section in ["vhosts", "users"] {
        let listed = api("GET", &[section], Value::Null).expect("guest is an administrator");
        let names = listed.as_array().into_iter().flatten().filter_map(|it| it["name"].as_str());
        for name in names.filter(|name| (section, *name) != ("users", "guest")) {
            api("DELETE", &[section, name], Value::Null);
        }
    }
    api("PUT", &["vhosts", "/"], json!({})).expect("the default virtual host can be made");
}

/// `None` if the broker refuses.
pub fn api(verb: &str, path: &[&str], body: Value) -> Option<Value> {
    let escaped = |part: &&str| part.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
    let path = path.iter().map(escaped).collect::<Vec<_>>().join("/");
    let request = http::Request::builder()
        .method(verb)
        .uri(format!("http://{}/api/{path}", address("CONFORM_HTTP_PORT")))
        .header("authorization", LOGIN)
        .header("content-type", "application/json")
        .body(if body.is_null() { String::new() } else { body.to_string() });
    let agent = Agent::from(Agent::config_builder().proxy(None).http_status_as_error(false).build());
    let mut response = agent.run(request.expect("the request is well formed")).expect("the broker answers");
    let text = response.body_mut().read_to_string().unwrap_or_default();
    response.status().is_success().then(|| serde_json::from_str(&text).unwrap_or_default())
}
