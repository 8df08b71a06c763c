//! What is said at each moment of a conversation, and that it is said once.

use serde_json::json;

use super::{CLAIM, FILE, after, event, prompt, shop};
use crate::support::Repo;

#[test]
fn a_conversation_from_its_start_to_an_edit() {
    let repo = shop();
    repo.commit_files("//- AGENTS.md\nBe kind.\n//- shop/AGENTS.md\n# Money\n\nCount in cents.");
    repo.ctx(&["claim", "add", "Payouts print nothing", "--paths=shop/payouts.py", "--never-match=print"]);
    let mut said = vec![
        repo.hook("claude", &event("SessionStart", json!({"source": "startup"}))),
        repo.hook("claude", &after("Read", FILE)),
    ];
    repo.rewrite(FILE, "attempts < MAX", "attempts <= MAX");
    repo.rewrite(FILE, "def send(self) -> None:", "def transmit(self) -> None:\n        print(self)");
    said.push(repo.hook("claude", &after("Edit", FILE)));
    let ids = regex::Regex::new("[0-9a-f]{12}").unwrap();
    insta::assert_snapshot!(ids.replace_all(&said.join("\n\n---\n\n"), "ID"));
    assert_eq!(repo.hook("claude", &after("Edit", FILE)), "");
    assert_eq!(repo.git(&["status", "--short"]), " M shop/payouts.py");
}

#[test]
fn a_claim_is_told_once_to_each_agent_and_again_after_a_summary() {
    let (repo, read) = (shop(), after("Read", FILE));
    let with = |key: &str, value: &str| {
        let mut changed = read.clone();
        changed[key] = json!(value);
        changed
    };
    for event in [read.clone(), with("session_id", "../../two"), with("agent_id", "helper")] {
        assert!(repo.hook("claude", &event).contains(CLAIM));
        assert_eq!(repo.hook("claude", &event), "");
    }
    repo.hook("claude", &event("SessionStart", json!({"source": "resume"})));
    assert_eq!(repo.hook("claude", &read), "");
    assert!(
        repo.hook("claude", &event("SessionStart", json!({"source": "compact"}))).contains("git ctx context")
    );
    assert!(repo.hook("claude", &read).contains(CLAIM));

    repo.ctx(&["claim", "add", "Sending counts as a try", "--on=Payout.send"]);
    let news = repo.hook("claude", &read);
    assert!(news.contains("Sending counts") && !news.contains(CLAIM), "{news}");
}

#[test]
fn hooks_that_run_together_tell_a_claim_once() {
    let repo = shop();
    let start = |_| {
        repo.write("../event.json", after("Read", FILE).to_string());
        let mut command = repo.ctx_command(&["agent", "hook", "claude"]);
        command.stdout(std::process::Stdio::piped());
        command
    };
    let commands: Vec<_> = (0..6).map(start).collect();
    let input = || std::fs::File::open(repo.path.join("../event.json")).unwrap();
    let children: Vec<_> =
        commands.into_iter().map(|mut command| command.stdin(input()).spawn().unwrap()).collect();
    let spoken = children
        .into_iter()
        .map(|child| child.wait_with_output().unwrap())
        .filter(|done| !done.stdout.is_empty());
    assert_eq!(spoken.count(), 1);
}

#[test]
fn only_a_prompt_that_surely_points_at_code_gets_a_packet() {
    let repo = shop();
    repo.commit_files("//- shop/steps.py\ndef go(): ...\ndef thanks(): ...\ndef proceed(): ...");
    for small_talk in [
        "thanks, go on",
        "proceed",
        "retry",
        "ok, run the tests again",
        "/review shop",
        "what is the weather in Paris",
        "",
    ] {
        assert_eq!(repo.hook("claude", &prompt(small_talk)), "", "{small_talk}");
    }
    let packet = repo.hook("claude", &prompt("who calls Payout.retry?"));
    assert!(
        packet.contains("high confidence") && packet.contains("def nightly") && packet.contains(CLAIM),
        "{packet}"
    );
    assert!(packet.len() < 4200);
    assert_eq!(repo.hook("claude", &prompt("who calls Payout.retry?")), "");
    assert_eq!(repo.hook("claude", &after("Read", FILE)), "");
}

#[test]
fn a_claim_in_doubt_is_not_told_on_reading() {
    let repo = shop();
    repo.rewrite(FILE, "attempts < MAX", "attempts <= MAX");
    assert_eq!(repo.hook("claude", &after("Read", FILE)), "");
}

#[test]
fn an_edit_that_leaves_a_claims_lines_alone_raises_no_alarm() {
    let repo = shop();
    repo.rewrite(FILE, "Send a failed payout again", "Send it again");
    let said = repo.hook("claude", &after("Edit", FILE));
    assert!(said.contains("test_retry_sends_again") && !said.contains("doubt"), "{said}");
}

#[test]
fn a_caller_that_was_mended_unseen_is_not_reported() {
    let repo = shop();
    repo.rewrite(FILE, "def retry", "def resend");
    repo.rewrite("shop/admin.py", ".retry()", ".resend()");
    let said = repo.hook("claude", &after("Edit", FILE));
    assert!(
        said.contains("test_retry_sends_again` calls `shop/payouts.py#Payout.retry`")
            && !said.contains("admin.py"),
        "{said}"
    );
}

#[test]
fn a_new_file_gets_its_rules_before_and_its_violations_after_and_an_ignored_one_nothing() {
    let repo = shop();
    repo.commit_files(
        "//- .gitignore\nbuilt.py\n//- .cursor/rules/money.mdc\n---\nglobs: shop/*.py\n---\nCount in cents.",
    );
    repo.ctx(&["claim", "add", "The shop prints nothing", "--paths=shop", "--never-match=print"]);
    repo.write("shop/built.py", "print(1)\n");
    assert_eq!(repo.hook("claude", &after("Write", "shop/built.py")), "");

    let before =
        event("PreToolUse", json!({"tool_name": "Write", "tool_input": {"file_path": "shop/refunds.py"}}));
    assert!(repo.hook("claude", &before).contains("Count in cents."));
    repo.write("shop/refunds.py", "print(1)\n");
    let said = repo.hook("claude", &after("Write", "shop/refunds.py"));
    assert!(
        said.contains("violated") && said.contains("shop/refunds.py:1") && !said.contains("cents"),
        "{said}"
    );
}

#[test]
fn a_reply_stays_within_what_clients_take() {
    let repo = Repo::shop();
    let entry = |number| json!({"name": format!("Rule {number}"), "description": "word ".repeat(130), "files": [FILE]});
    let memory = json!({"regressions": Vec::from_iter((0..30).map(entry))});
    repo.run_with_stdin(&["import", "-"], memory.to_string()).success();
    repo.ctx(&["index"]);
    let said = repo.hook("claude", &after("Read", FILE));
    assert!(said.len() < 6500 && said.contains("Omitted: 2"), "{said}");
}

#[test]
fn an_alarm_that_was_mended_is_raised_again_and_a_shells_glob_is_seen() {
    let repo = shop();
    let sed = event(
        "PostToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "sed -i s/a/b/ shop/*.py"}}),
    );
    let edits = [
        ("def retry", "def again", true),
        ("def again", "def anew", false),
        ("def anew", "def retry", false),
    ];
    for (old, new, is_raised) in edits.into_iter().chain([edits[0]]) {
        repo.rewrite(FILE, old, new);
        assert_eq!(repo.hook("claude", &sed).contains("still uses"), is_raised, "{new}");
    }
}
