//! Files that keep a topology in a form that the lab does not read.

use crate::call;

#[test]
fn each_is_named_with_the_way_to_get_definitions() {
    for (file, form) in [
        ("api-bindings.json", "one list from the management API"),
        ("asyncapi.yaml", "an AsyncAPI document"),
        ("configmap.yaml", "a Kubernetes manifest"),
        ("helm-values.yaml", "the values or a template of a Helm chart"),
        ("list-bindings.txt", "a list that rabbitmqctl"),
        ("operator.yaml", "Kubernetes resources for RabbitMQ's Topology Operator"),
        ("rabbitmqadmin.sh", "a shell script"),
        ("terraform.tf", "a Terraform file"),
    ] {
        let lint = || call("lint", &[&format!("tests/fixtures/other-forms/{file}")], "");
        lint().assert_bad_input(&format!("it seems to be {form}"));
        lint().assert_bad_input("rabbitmqctl export_definitions definitions.json");
    }
}

#[test]
fn so_are_their_json_forms_and_the_labs_own_other_files() {
    for (text, form) in [
        (r#"{"version": 4, "terraform_version": "1.9.0"}"#, "a Terraform file"),
        (r#"{"asyncapi": "3.0.0"}"#, "an AsyncAPI document"),
        (r#"{"items": [], "item_count": 0}"#, "one list from the management API"),
        ("[{rabbit, [{default_user, <<\"a\">>}]}].", "the broker's configuration"),
        ("# ours\nqueues:\n  - name: q\n", "YAML"),
        ("orders, payments", "text other than JSON"),
        (include_str!("../fixtures/scripts/why-priority.jsonl"), "a script"),
        (include_str!("../fixtures/lesson-v1-fix.json"), "a lesson"),
    ] {
        call("lint", &["-"], text).assert_bad_input(&format!("it seems to be {form}"));
    }
}

#[test]
fn faulty_definitions_keep_their_own_mistake_whatever_they_mention() {
    call("lint", &["-"], "// from rabbitmqctl\n{\"queues\": []}").assert_bad_input("JSON has no comments");
    call("lint", &["-"], r#"{"queues": [{"name": "rabbitmqctl"},]}"#).assert_bad_input("trailing comma");
}
