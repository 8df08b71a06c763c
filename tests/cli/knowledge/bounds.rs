//! Lists that grow with the knowledge, or with a change.

use serde_json::{Value, json};

use crate::support::Repo;

const MANY: usize = 300;

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn one_large_write_does_not_flood_the_log_or_the_queue() {
    let repo = Repo::shop();
    let rules: Vec<Value> =
        (0..MANY).map(|number| json!({"name": format!("Rule {number}"), "files": ["shop"]})).collect();
    repo.run_with_stdin(&["import", "-"], json!({"invariants": rules}).to_string()).success();
    let (log, queue) = (repo.ctx(&["log"]), repo.ctx(&["review"]));
    assert!(log.len() < 2000 && queue.len() < 5000 && queue.contains("--offset 10"), "{log}{queue}");
    assert!(length(&repo.json(&["log"])["entries"][0]["paths"]) >= MANY);
    assert_eq!(length(&repo.json(&["log", "--max-paths=3"])["entries"][0]["paths"]), 3);
    assert_eq!(
        [&["review"][..], &["review", "--offset=290"]].map(|command| length(&repo.json(command)["queue"])),
        [200, 10]
    );
}

#[test]
fn check_shows_a_page_in_markdown_and_counts_the_rest() {
    let functions =
        |result: u8| (0..30).map(|number| format!("def f{number}(): return {result}\n")).collect::<String>();
    let repo = Repo::with(&format!("//- a.py\n{}", functions(1)));
    (0..30)
        .for_each(|number| _ = repo.claim(&format!("Gives one {number}"), &["--on", &format!("f{number}")]));
    repo.commit_files(&format!("//- a.py\n{}", functions(2)));
    let report = repo.run(&["check"]);
    assert!(
        report.stdout.matches("Gives one").count() == 20 && report.stdout.contains("--offset 20"),
        "{report}"
    );
    assert!(report.stderr.contains("30 findings"), "{report}");
    assert_eq!(length(&super::findings(&repo, &["check"])["stale_claims"]), 30);
}

#[test]
fn the_change_of_a_packet_can_be_paged_in_json() {
    let repo = Repo::shop();
    repo.commit_files(
        &(0..MANY).map(|number| format!("//- new/{number:03}.py\ndef f(): pass\n")).collect::<String>(),
    );
    let ask = |more: &[&str]| repo.json(&[&["context", "--base=HEAD~"], more].concat());
    let (whole, page) = (ask(&[]), ask(&["--limit=5", "--offset=10"]));
    assert_eq!(length(&whole["change"]["files"]), MANY);
    assert_eq!(
        page["change"]["files"].as_array().unwrap()[..],
        whole["change"]["files"].as_array().unwrap()[10..15]
    );
    assert!(page["warnings"].to_string().contains("--offset 15"), "{page}");
}

#[test]
fn the_log_cuts_a_long_reason_in_markdown_and_says_where_the_rest_is() {
    let (repo, reason) = (Repo::shop(), "Because. ".repeat(1000) + "End.");
    let id = repo.claim("Three tries", &["--on=Payout.retry"]);
    repo.ctx(&["review", "comment", &id, "-m", &reason]);
    let log = repo.ctx(&["log"]);
    assert!(log.len() < 1000 && log.contains("`git show --no-patch "), "{log}");
    assert!(repo.json(&["log"])["entries"][0]["body"].as_str().unwrap().starts_with(&reason));
}
