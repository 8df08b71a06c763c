//! Renders the findings of `check` as SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::annotations::{Annotation, Kind, Level, Location, annotations};
use crate::api::Answer;
use crate::api::check::Report;
use crate::knowledge::format::digest;
use crate::message::quote;

/// GitHub rejects a result without a location, so a finding without a file uses this one.
const NO_FILE: &str = ".";

pub fn sarif(answer: &Answer<Report>) -> String {
    let all = annotations(&answer.body);
    let kinds: BTreeSet<Kind> = all.iter().map(|annotation| annotation.kind).collect();
    let rules: Vec<Value> = kinds
        .into_iter()
        .map(|kind| json!({"id": rule_id(kind), "shortDescription": {"text": kind.title()}}))
        .collect();
    let notes = answer
        .warnings
        .iter()
        .map(|warning| warning.message.clone())
        .chain(super::check::unlisted(&answer.body));
    let notifications: Vec<Value> =
        notes.map(|text| json!({"level": "note", "message": message(&text)})).collect();
    super::json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "git-ctx", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "results": Vec::from_iter(all.iter().map(result)),
            "properties": {"pins": answer.pins},
        }],
    }))
}

fn result(annotation: &Annotation) -> Value {
    let Location { path, lines } = annotation.location.clone().unwrap_or_default();
    let uri = if path.is_empty() { NO_FILE.to_owned() } else { quote::url_path(&path).to_string() };
    let (start, end) = lines.unwrap_or((1, 1));
    json!({
        "ruleId": rule_id(annotation.kind),
        "level": match annotation.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        },
        "message": message(&annotation.message),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": start, "endLine": end}}}],
        "partialFingerprints": {"gitCtxFinding/v1": digest(&annotation.identity)},
    })
}

fn rule_id(kind: Kind) -> String {
    kind.title().to_lowercase().replace(' ', "-")
}

/// In a message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let placeholder = regex::Regex::new(r"\{\d+\}").expect("the pattern is valid");
    json!({"text": placeholder.replace_all(&text.replace("](", "\\]("), "{$0}")})
}
