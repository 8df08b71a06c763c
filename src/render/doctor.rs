//! Renders the results of `doctor`.

use super::document::Document;
use crate::api::doctor::{Check, Diagnosis, Health};

pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let line = |Check { name, status, detail, remedy }: &Check| {
        let status = match status {
            Health::Ok => "ok",
            Health::Note => "note",
            Health::Problem => "PROBLEM",
        };
        let remedy = remedy.as_ref().map(|remedy| format!("\n  - {remedy}")).unwrap_or_default();
        format!("{name} ({status}): {detail}{remedy}")
    };
    let mut document = Document::default();
    document.list(diagnosis.checks.iter().map(line));
    document.into_text()
}
