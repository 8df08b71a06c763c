//! Whatever is done to claims and to their code, no verdict lets a withheld one reach an agent.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::RETRY;
use crate::support::Repo;
use crate::support::client::Client;

/// Between them, these lead to each verdict.
const FORMS: [&[&str]; 4] = [
    &["--on", RETRY, "--quote=self.send()"],
    &["--on", RETRY, "--quote=self.attempts < MAX_ATTEMPTS"],
    &["--on", RETRY, "--never-match=print"],
    &["--paths=shop", "--never-match=print"],
];
const EDITS: [(&str, &str); 4] = [
    ("a failed payout", "a failed payout or"),
    ("self.failed and", "self.failed and self.due and"),
    ("            self.send()", "            self.send()\n            print(self)"),
    ("MAX_ATTEMPTS = ", "MAX_ATTEMPTS = 1 + "),
];
const DECISIONS: [&str; 4] = ["approve", "reject", "defer", "retire"];

#[derive(Clone, Debug)]
enum Step {
    Add { form: usize, needs_review: bool },
    Decide { claim: usize, decision: usize },
    Reword(usize),
    Reconfirm(usize),
    EditCode(usize),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (0..FORMS.len(), any::<bool>()).prop_map(|(form, needs_review)| Step::Add { form, needs_review }),
        2 => (0..8usize, 0..DECISIONS.len()).prop_map(|(claim, decision)| Step::Decide { claim, decision }),
        1 => (0..8usize).prop_map(Step::Reword),
        1 => (0..8usize).prop_map(Step::Reconfirm),
        1 => (0..EDITS.len()).prop_map(Step::EditCode),
    ]
}

fn claims(repo: &Repo) -> Vec<Value> {
    serde_json::from_value(repo.json(&["claim", "list"])["claims"].take()).unwrap()
}

/// A step may be refused, as the reconfirming of a retired claim is.
fn take(repo: &Repo, step: &Step, words: &str) {
    let all = claims(repo);
    let id = |number: usize| all.get(number % all.len().max(1)).map(super::id_of).unwrap_or_default();
    match *step {
        Step::Add { form, needs_review } => {
            let kind = if needs_review { "--kind=invariant" } else { "--kind=note" };
            repo.run(&[&["claim", "add", words, kind], FORMS[form]].concat())
        }
        Step::Decide { claim, decision } => {
            let group = if DECISIONS[decision] == "retire" { "claim" } else { "review" };
            repo.run(&[group, DECISIONS[decision], &id(claim), "-m", "Because", "--reviewer=Reviewer"])
        }
        Step::Reword(claim) => repo.run(&["claim", "edit", &id(claim), "--text", words]),
        Step::Reconfirm(claim) => repo.run(&["claim", "reconfirm", &id(claim)]),
        Step::EditCode(edit) => {
            repo.replace("shop/payouts.py", EDITS[edit].0, EDITS[edit].1);
            repo.run(&["index"])
        }
    };
}

/// By the table of docs/knowledge.md, with nothing of the gate's own answer.
fn is_withheld(claim: &Value) -> bool {
    let status = claim["status"].as_str().unwrap();
    ["rejected", "retired", "superseded"].contains(&status) || (claim["tier"] == 4 && status != "approved")
}

/// What the hooks and the core tools say, with all edits since `base` uncommitted.
fn unasked(repo: &Repo, base: &str) -> Vec<String> {
    let head = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["reset", "--quiet", base]);
    repo.ctx(&["index"]);
    let file = json!({"file_path": "shop/payouts.py"});
    let events = [
        json!({"hook_event_name": "SessionStart"}),
        json!({"hook_event_name": "UserPromptSubmit", "prompt": "Payout.retry"}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": file}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": file}),
    ];
    let mut said = Vec::from_iter(events.iter().map(|event| repo.hook("claude", event)));
    assert!(said[..2].iter().all(|text| text.starts_with("git ctx")), "{said:?}");
    let mut client = Client::start(repo, &["--follow", "--tools=core"]);
    said.push(client.try_call("read", json!({"path": "shop/payouts.py"})).unwrap());
    said.push(client.try_call("impact", json!({})).unwrap());
    repo.git(&["reset", "--quiet", &head]);
    said
}

#[test]
fn no_verdict_serves_a_withheld_claim() {
    let config =
        Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let verdicts = std::cell::RefCell::new(BTreeSet::new());
    let property = |steps: Vec<Step>| {
        let repo = Repo::shop();
        let base = repo.git(&["rev-parse", "HEAD"]);
        let start = (0..FORMS.len()).map(|form| Step::Add { form, needs_review: true });
        for (number, step) in start.chain(steps).chain([Step::EditCode(0)]).enumerate() {
            take(&repo, &step, &format!("Retry failed payouts zebra{number}x"));
        }
        let push = format!("HEAD {} refs/heads/main {base}\n", repo.git(&["rev-parse", "HEAD"]));
        let hook = ["--format=json", "--format=markdown"].map(|format| {
            repo.run_with_stdin(&["hook", "run", "pre-push", format], push.clone()).to_string()
        });
        let of_change =
            [repo.ctx(&["context", "retry", "--base", &base]), repo.ctx(&["change-impact", "--base", &base])];
        let answers =
            [repo.agent_answers(&[]), hook.into(), of_change.into(), unasked(&repo, &base)].concat().concat();

        let all = claims(&repo);
        for claim in all.iter().filter(|claim| is_withheld(claim)) {
            verdicts.borrow_mut().insert(claim["verdict"].to_string());
            let has_served_twin =
                all.iter().any(|other| other["text"] == claim["text"] && !is_withheld(other));
            prop_assert!(claim["usable"] == false);
            prop_assert!(has_served_twin || !answers.contains(claim["text"].as_str().unwrap()), "{claim}");
        }
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(step(), 8..14), property).unwrap();
    assert_eq!(verdicts.borrow().len(), 4, "{verdicts:?}");
}
