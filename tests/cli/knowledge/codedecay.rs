//! CodeDecay's files, imported and read where they lie.

use serde_json::json;

use super::id_of;
use crate::support::{Repo, column, warning_codes};

const MEMORY: &str = ".codedecay/memory.json";

fn with_memory() -> Repo {
    let event = |title: &str, status: &str| json!({"kind": "confirmed-regression", "title": title, "summary": "Paid twice", "proofRecipe": "pytest", "reviewStatus": status, "scope": {"files": ["shop/*"]}});
    let memory = json!({
        "invariants": [{"name": "Cap", "description": "Three tries", "severity": "high", "files": ["shop/payouts.py"]}],
        "learningEvents": [event("Approved", "approved"), event("Proposed", "proposed"), event("Revoked", "revoked")],
    });
    let repo = Repo::shop();
    repo.write(MEMORY, memory.to_string());
    repo.commit();
    repo
}

fn declared(repo: &Repo) -> Vec<String> {
    column(&repo.json(&["context", "Payout.retry"])["declared"], "kind name file")
}

#[test]
fn an_import_keeps_severity_and_the_learning_events_that_stand() {
    let repo = with_memory();
    assert_eq!(warning_codes(&repo.json(&["import", MEMORY])), ["review_required", "withdrawn"]);
    let mut claims = column(&repo.json(&["claim", "list"])["claims"], "text kind usable paths");
    claims.sort();
    let event = |title, usable| {
        format!(
            "{title}: Paid twice\nProof: pytest\nEvent: confirmed-regression regression {usable} [\"shop/*\"]"
        )
    };
    let cap = "Cap: Three tries\nSeverity: high invariant false [\"shop/payouts.py\"]";
    assert_eq!(claims, [event("Approved", true), cap.to_owned(), event("Proposed", false)]);
    assert!(warning_codes(&repo.json(&["import", MEMORY])).contains(&"unchanged".to_owned()));
}

#[test]
fn an_entry_that_was_imported_without_its_severity_is_not_added_again() {
    let repo = with_memory();
    repo.claim("Cap: Three tries", &["--kind=invariant", "--paths=shop/payouts.py"]);
    assert_eq!(repo.json(&["import", MEMORY])["written"]["claims"], 2);
}

#[test]
fn the_memory_and_the_commands_are_read_in_place_until_a_review_can_decide() {
    let repo = with_memory();
    repo.commit_files("//- .codedecay/config.yml\nversion: 1\ncommands:\n  test: [pytest]\n  build: []\nprobes:\n- {name: Payout retry, command: ./probe}\nsafety: {allowCommands: false}");
    let commands = ["command test .codedecay/config.yml", "probe Payout retry .codedecay/config.yml"];
    assert_eq!(
        declared(&repo),
        [&["memory Cap .codedecay/memory.json", "memory Approved .codedecay/memory.json"][..], &commands]
            .concat()
    );
    assert!(repo.ctx(&["context", "Payout.retry"]).contains("Three tries; Severity: high"));
    repo.ctx(&["import", MEMORY]);
    repo.json(&["claim", "list"])["claims"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|claim| repo.decide("reject", &id_of(claim)));
    assert_eq!(declared(&repo), commands);
}

#[test]
fn a_broken_file_costs_a_warning_and_not_the_answer() {
    let repo = Repo::shop();
    repo.commit_files("//- .codedecay/memory.json\n{\"flows\": 3}");
    let packet = repo.json(&["context", "Payout.retry"]);
    assert!(
        column(&packet["warnings"], "code message")[0].contains("'flows' is not an array")
            && packet["evidence"][0].is_object(),
        "{packet}"
    );
}

#[test]
fn an_event_that_has_expired_or_was_superseded_is_left_out_and_its_earlier_claim_is_named() {
    let repo = Repo::shop();
    let event = |id: &str, more: &str| {
        format!(
            r#"{{"id": "{id}", "title": "{id}", "reviewStatus": "approved", "scope": {{"files": ["shop"]}}{more}}}"#
        )
    };
    let commit = |events: &[String]| {
        repo.commit_files(&format!("//- {MEMORY}\n{{\"learningEvents\": [{}]}}", events.join(",")))
    };
    let events = [
        event("Old", ""),
        event("New", r#", "supersedes": ["Old"], "expiresAt": "2026-06-01T00:00:00Z""#),
        event("Past", r#", "expiresAt": "2025-06-01T00:00:00Z""#),
    ];
    commit(&events);
    assert_eq!(declared(&repo), ["memory New .codedecay/memory.json"]);
    commit(&events[..1]);
    repo.ctx(&["import", MEMORY]);
    let old = id_of(&repo.json(&["claim", "list"])["claims"][0]);
    commit(&events);
    let said = repo.json(&["import", MEMORY])["warnings"].to_string();
    assert!(
        said.contains("2 learning events") && said.contains(&format!("claim retire {} -m", &old[..12])),
        "{said}"
    );
}
