//! Pages stand behind the same gate as claims.

use serde_json::json;

use super::super::{RETRY, id_of, section};
use super::{HOLD_AGENTS, STRICT, decision};
use crate::support::client::Client;
use crate::support::{Repo, column, warning_codes};

const PAGE: &str = "retries.md";

fn put(repo: &Repo, word: &str, origin: &str) -> Vec<String> {
    let text = format!(
        "# Retry failed payouts {word}\n\n{}",
        section("limits", &format!("Admins retry failed payouts {word}."))
    );
    let printed =
        repo.run_with_stdin(&["page", "put", PAGE, "-", "--origin", origin, "--format=json"], text).success();
    warning_codes(&serde_json::from_str(&printed).unwrap())
}

/// In how many of the ways to read a page an agent gets the word.
fn reach(repo: &Repo, word: &str) -> usize {
    let reads: [&[&str]; 6] = [
        &["context", "allow admins to retry failed payouts"],
        &["symbols", "get", RETRY],
        &["page", "list"],
        &["page", "read", PAGE],
        &["read", "knowledge/retries.md", "--source=knowledge"],
        &["grep", ".", "--source=knowledge"],
    ];
    let mut said = Vec::from_iter(reads.iter().map(|read| repo.run(read).to_string()));
    let reply =
        Client::start(repo, &[]).try_call("search", json!({"query": "Admins", "source": "knowledge"}));
    said.push(reply.unwrap_or_else(|error| error));
    said.iter().filter(|answer| answer.contains(word)).count()
}

#[test]
fn an_agents_page_reaches_no_agent_until_that_version_is_approved() {
    let repo = Repo::shop();
    put(&repo, "weekly", "agent");
    repo.ctx(&["page", "cite", PAGE, "limits", "--on", RETRY]);
    assert_eq!(reach(&repo, "weekly"), 7);
    repo.refuses(&decision("approve", PAGE), "", 1, "only under a review policy");

    repo.adopt(HOLD_AGENTS, &[]);
    assert_eq!(reach(&repo, "weekly"), 0);
    assert_eq!(column(&repo.json(&["ls", "-r", "--source=knowledge"])["entries"], "path"), [""; 0]);
    assert!(repo.ctx(&["symbols", "get", RETRY]).contains("Withheld until a person approves: 1 page"));
    let waiting = repo.json(&["review"])["pages"][0].take();
    assert!(waiting["text"].as_str().unwrap().contains("weekly"));
    repo.decide("approve", &id_of(&waiting)[..8]);
    assert_eq!(reach(&repo, "weekly"), 7);

    assert_eq!(put(&repo, "hourly", "agent"), ["review_required"]);
    assert_eq!(reach(&repo, "hourly"), 0);
    repo.refuses(&decision("approve", &id_of(&waiting)), "", 1, "no claim's id");
    assert!(
        repo.run_with_stdin(&["review", "--reviewer=Ann"], "r Too often\n")
            .success()
            .contains("Decided 1 of 1 page")
    );
    assert_eq!((reach(&repo, "hourly"), &repo.json(&["review"])["pages"]), (0, &json!([])));
    assert_eq!(put(&repo, "weekly", "agent"), [""; 0]);
    assert_eq!(reach(&repo, "weekly"), 7);
}

#[test]
fn an_approval_covers_what_the_page_cites() {
    let repo = Repo::shop();
    repo.adopt(HOLD_AGENTS, &[]);
    assert_eq!(put(&repo, "weekly", "human"), [""; 0]);
    let cite = |symbol, origin| {
        warning_codes(&repo.json(&["page", "cite", PAGE, "limits", "--on", symbol, "--origin", origin]))
    };
    assert_eq!((cite(RETRY, "human"), reach(&repo, "weekly")), (vec![], 7));
    assert_eq!(cite("Payout.send", "agent"), ["review_required"]);
    repo.refuses(&["page", "rm", PAGE], "", 2, "a person's decision");
    let queued = |path| repo.json(&["review", path])["pages"].as_array().unwrap().len();
    assert_eq!(["shop", PAGE, "web"].map(queued), [1, 1, 0]);
    assert_eq!(repo.json(&["log", PAGE])["total"], 5, "a write, two citations and two approvals");
    assert_eq!(cite("nightly", "human"), ["review_required"], "to cite is not to have read the page");
    assert_eq!(reach(&repo, "weekly"), 0);
    assert!(
        repo.ctx(&["check", "--base=HEAD"])
            .contains("withheld until approved: 1 page (`knowledge/retries.md`)")
    );
}

#[test]
fn under_signers_a_page_needs_a_signature_to_come_and_to_go() {
    let repo = Repo::shop();
    let ann = repo.key("ann");
    repo.adopt(STRICT, &[("ann@example.com", &ann)]);
    assert_eq!(put(&repo, "weekly", "human"), ["review_required"]);
    repo.write("../wiki/other.md", "Admins retry failed payouts weekly.\n");
    assert_eq!(warning_codes(&repo.json(&["import", "../wiki", "--origin=human"])), ["review_required"]);
    repo.store("knowledge/aside.txt", "Admins retry weekly\n");
    assert_eq!(reach(&repo, "weekly"), 0);

    repo.signs_with(&ann);
    assert_eq!(
        column(&repo.json(&decision("approve", "retries"))["pages"], "path usable"),
        ["knowledge/retries.md true"]
    );
    assert_eq!(column(&repo.json(&["page", "list"])["pages"], "path"), ["knowledge/retries.md"]);
    repo.refuses(&["page", "rm", PAGE], "", 2, "a person's decision");
    repo.ctx(&["page", "rm", PAGE, "--reviewer=Ann"]);
    put(&repo, "weekly", "human");
    assert_eq!(reach(&repo, "weekly"), 0);
}
