//! Guessing what a file is that the lab cannot read, so that the user can be told what to do instead.

use std::collections::HashMap;

use serde_json::{Deserializer, Value, value::RawValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherForm {
    Terraform,
    /// Resources of RabbitMQ's operators for Kubernetes.
    Operator,
    Kubernetes,
    HelmValues,
    AsyncApi,
    Compose,
    Ansible,
    /// Calls of `rabbitmqadmin` or `rabbitmqctl`.
    Commands,
    /// This is what one of those commands prints for a list.
    Listing,
    /// This is what the management API answers about one kind of thing.
    ApiList,
    BrokerSettings,
    Program,
    Yaml,
    Markup,
    /// Text that is none of the others, and does not begin as JSON does.
    Text,
    LabScript,
    LabLesson,
}

/// A form is taken to be the first of these of whose marks the text has any.
const MARKS: [(OtherForm, &[&str]); 12] = [
    (OtherForm::Terraform, &["resource \"", "provider \"rabbitmq\""]),
    (OtherForm::Operator, &["rabbitmq.com/v1"]),
    (OtherForm::AsyncApi, &["asyncapi:"]),
    (OtherForm::Kubernetes, &["apiVersion:"]),
    (OtherForm::HelmValues, &["extraSecrets:", "loadDefinition:", "extraConfiguration:", ".Values."]),
    (
        OtherForm::Ansible,
        &["rabbitmq_queue:", "rabbitmq_exchange:", "rabbitmq_binding:", "community.rabbitmq"],
    ),
    (OtherForm::Compose, &["image: rabbitmq", "image: \"rabbitmq", "image: 'rabbitmq"]),
    (OtherForm::Listing, &["Listing ", "source_name\t", "name\tmessages", "name\ttype", "+----", "┌──"]),
    (OtherForm::Commands, &["rabbitmqadmin", "rabbitmqctl"]),
    (OtherForm::BrokerSettings, &["load_definitions", "listeners.tcp", "loopback_users", "{rabbit,"]),
    (OtherForm::Program, &["queue_declare", "queueDeclare", "QueueDeclare", "assertQueue", "QueueBuilder"]),
    (OtherForm::Markup, &["<?xml", "<html", "<beans", "<rabbit:"]),
];

impl OtherForm {
    /// Returns `None` if the text looks like a scenario or definitions, whose own mistake is then the better answer.
    pub fn of(text: &str) -> Option<Self> {
        let is_remark = |line: &str| line.is_empty() || line.starts_with(['#', '/', '*']);
        let first = text.lines().map(str::trim).find(|line| !is_remark(line))?;
        let marked =
            || MARKS.iter().find(|(_, marks)| marks.iter().any(|it| text.contains(it))).map(|it| it.0);
        if first.starts_with('{') && !first.starts_with("{{") {
            Self::of_object(text)
        } else if first.starts_with('[') {
            serde_json::from_str::<Vec<Value>>(text)
                .map_or_else(|_| marked(), |it| Self::of_entry(it.first()?))
        } else {
            let is_yaml = first == "---" || first.ends_with(':') || first.contains(": ");
            marked().or(Some(if is_yaml { Self::Yaml } else { Self::Text }))
        }
    }

    fn of_object(text: &str) -> Option<Self> {
        let fields: HashMap<String, &RawValue> = Deserializer::from_str(text).into_iter().next()?.ok()?;
        let telling = [
            ("terraform_version", Self::Terraform),
            ("resource", Self::Terraform),
            ("asyncapi", Self::AsyncApi),
            ("apiVersion", Self::Kubernetes),
            ("item_count", Self::ApiList),
            ("do", Self::LabScript),
            ("task", Self::LabLesson),
        ];
        telling.into_iter().find(|(field, _)| fields.contains_key(*field)).map(|(_, form)| form)
    }

    fn of_entry(entry: &Value) -> Option<Self> {
        let has = |field| entry.get(field).is_some();
        if has("do") {
            Some(Self::LabScript)
        } else if has("source_name") {
            Some(Self::Listing)
        } else {
            (has("vhost") || has("messages") || has("routing_key")).then_some(Self::ApiList)
        }
    }
}
