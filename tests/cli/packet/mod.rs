//! The whole task packet, on `fixtures/service` and on small repositories.

mod changes;
mod code;
mod confidence;
mod config;
mod docs;
mod hunks;
mod owners;
mod packages;
mod proof;
mod requirements;
mod rules;
mod scratch;
mod selection;

use serde_json::Value;

use crate::support::{Repo, column};

const TASK: &str = "Allow finance admins to retry failed payouts";
const HANDLER: &str = "app/payouts/routes.py#retry_payout";
const WORKER: &str = "app/payouts/worker.py#enqueue_retry";
const TEST: &str = "tests/test_payouts.py#test_retry_queues_a_failed_payout";

/// Gives its id.
fn approved_invariant(repo: &Repo, text: &str, on: &str) -> String {
    let claim = repo.json(&["claim", "add", text, "--on", on, "--kind=invariant", "--origin=human"]);
    let id = claim["claim"]["id"].as_str().unwrap().to_owned();
    repo.ctx(&["review", "approve", &id, "-m", "It holds", "--reviewer=Test"]);
    id
}

fn edges(packet: &Value) -> Vec<String> {
    column(&packet["graph"]["edges"], "from kind to")
}

#[track_caller]
fn assert_has(found: &[String], wanted: &[&str]) {
    for item in wanted {
        assert!(found.iter().any(|known| known == item), "no `{item}` in {found:#?}");
    }
}

fn replace(repo: &Repo, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(repo.path.join(path)).unwrap();
    assert!(text.contains(old), "{path} has no `{old}`");
    repo.write(path, text.replace(old, new));
}

#[test]
fn a_task_on_a_service_selects_all_that_bears_on_it_and_no_decoy() {
    let repo = Repo::service();
    let claim = approved_invariant(&repo, "A payout reaches the bank once for each attempt", WORKER);
    let command = ["context", TASK, "--requirements=retry-criteria.yaml"];
    let (packet, markdown) = (repo.json(&command), repo.ctx(&command));
    let route = "route:POST /api/v1/payouts/{payout_id}/retry";
    let (current, superseded) = (
        "doc:docs/adr/0005-retry-payouts-through-the-queue.md",
        "doc:docs/adr/0002-retry-payouts-in-the-request.md",
    );
    assert_has(
        &column(&packet["graph"]["nodes"], "kind id trust_class"),
        &[
            &format!("route {route} current-revision-fact"),
            &format!("symbol {HANDLER} current-revision-fact"),
            &format!("symbol {WORKER} current-revision-fact"),
            &format!("test {TEST} current-revision-fact"),
            "owner owner:@example/payments current-revision-fact",
            &format!("doc {current} historical-context"),
            &format!("doc {superseded} stale-context"),
            &format!("claim claim:{claim} memory"),
            "requirement requirement:AC-1 memory",
            "contract contract:payout-idempotency current-revision-fact",
        ],
    );
    assert_has(
        &edges(&packet),
        &[
            &format!("{HANDLER} serves {route}"),
            &format!("{HANDLER} depends-on {WORKER}"),
            &format!("{TEST} tests {HANDLER}"),
            &format!("owner:@example/payments owns {HANDLER}"),
            &format!("{current} documents {WORKER}"),
            &format!("{current} supersedes {superseded}"),
            &format!("claim:{claim} documents {WORKER}"),
            &format!("{HANDLER} satisfies requirement:AC-1"),
        ],
    );
    assert!(!packet["graph"].to_string().contains("webhook") && !markdown.contains("webhook"));
    assert_has(&column(&packet["rejected"], "id"), &["app/webhooks/routes.py#retry_failed_webhooks"]);
    insta::assert_snapshot!(markdown);
}
