//! What moves a file or a symbol up beside its words: history, questions and labels.

use crate::support::{Repo, column};

fn files(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    column(&repo.json(&[&["context"], arguments].concat())["files"], "path")
}

fn edit(repo: &Repo, paths: &[&str], message: &str) {
    for path in paths {
        let text = std::fs::read_to_string(repo.path.join(path)).unwrap();
        repo.write(path, text + "\n");
    }
    repo.git(&["commit", "--all", "--message", message]);
}

fn twins() -> Repo {
    Repo::with(
        "//- a.py\ndef send(): pass\n//- b.py\ndef send(): pass\n//- tests/test_x.py\ndef test_weekend(): pass",
    )
}

#[test]
fn earlier_messages_lead_to_their_files_and_later_ones_never_do() {
    let repo = twins();
    edit(&repo, &["b.py"], "Stop sending twice on a timeout");
    assert_eq!(files(&repo, &["send timeout"]), ["b.py", "a.py"]);
    assert_eq!(files(&repo, &["send timeout", "--at=HEAD~"]), ["a.py", "b.py"]);

    let packet = repo.json(&["context", "timeout"]);
    assert_eq!(column(&packet["files"], "path"), ["b.py"]);
    let reason = format!(
        "its file changed in {}, whose message matches the task",
        &repo.git(&["rev-parse", "HEAD"])[..12]
    );
    assert!(packet["selected"][0]["reasons"].to_string().contains(&reason), "{}", packet["selected"]);
}

#[test]
fn a_file_that_changes_with_the_tasks_tests_comes_first() {
    let repo = twins();
    edit(&repo, &["b.py", "tests/test_x.py"], "One");
    assert_eq!(files(&repo, &["send weekend"])[..2], ["b.py", "a.py"]);
}

#[test]
fn a_moved_file_keeps_its_history() {
    let repo = Repo::with("//- core/a.py\ndef send(): pass\n//- core/b.py\ndef send(): pass");
    edit(&repo, &["core/b.py"], "Mind the timeout");
    std::fs::create_dir(repo.path.join("src")).unwrap();
    repo.git(&["mv", "core", "src/core"]);
    repo.commit();
    assert_eq!(files(&repo, &["timeout"]), ["src/core/b.py"]);
}

#[test]
fn a_history_that_was_kept_up_answers_as_a_fresh_one_does() {
    let repo = twins();
    let ask = ["context", "send late timeout", "--format=json"];
    for step in 0..12 {
        if step == 10 {
            repo.git(&["switch", "--create", "side", "HEAD~3"]);
            repo.commit_files("//- c.py\ndef send_late(): pass");
            repo.git(&["switch", "main"]);
            repo.git(&["merge", "--no-edit", "side"]);
        }
        edit(
            &repo,
            &["a.py", "b.py", "tests/test_x.py"][step % 3..],
            ["Send late", "A timeout, a timeout"][step % 2],
        );
        let kept = repo.ctx(&ask);
        assert_eq!(repo.cloned(&format!("fresh-{step}"), &[]).ctx(&ask), kept, "step {step}");
    }
}

#[test]
fn a_shallow_clone_gains_the_history_that_it_fetches() {
    let repo = twins();
    edit(&repo, &["b.py"], "Mind the timeout");
    let shallow = repo.cloned("shallow", &["--depth=1"]);
    assert_eq!(files(&shallow, &["timeout"]), [""; 0]);
    shallow.git(&["fetch", "--unshallow"]);
    assert_eq!(files(&shallow, &["timeout"]), ["b.py"]);
}

#[test]
fn the_prose_of_a_report_counts_more_than_its_form_and_its_logs() {
    let repo = Repo::with("//- a.py\ndef version(): pass\n//- b.py\ndef refund(): pass");
    for (logged, said, expected) in
        [("version", "refund", ["b.py", "a.py"]), ("refund", "version", ["a.py", "b.py"])]
    {
        for aside in ["### WORD of my setup", "```\nthe WORD is 1\n```", "<!-- Give the WORD here -->"] {
            let report =
                format!("It breaks\n{}\nAfter that the {said} is lost.", aside.replace("WORD", logged));
            assert_eq!(files(&repo, &[&report]), expected, "{report}");
        }
    }
}

#[test]
fn a_question_leads_with_its_answer_and_a_name_with_its_symbol() {
    let repo = Repo::shop();
    let first = |task| {
        let packet = repo.json(&["context", task]);
        let id = packet["symbols"][0]["id"].as_str().unwrap().to_owned();
        assert!(id.starts_with(packet["files"][0]["path"].as_str().unwrap()), "{task}");
        (id, packet["selected"][0]["reasons"][0].as_str().unwrap().to_owned())
    };
    assert_eq!(
        first("Who calls `Payout.retry`?"),
        ("shop/admin.py#nightly".to_owned(), "calls `Payout.retry`".to_owned())
    );
    assert_eq!(first("tests for Payout.retry").0, "tests/test_payouts.py#test_retry_sends_again");
    assert_eq!(first("`Payout.retry`").0, "shop/payouts.py#Payout.retry");
    assert_eq!(files(&repo, &["shop/admin.py"])[0], "shop/admin.py");
}

#[test]
fn a_label_shifts_the_budget_and_is_not_searched_for() {
    let steps: String = (0..150).map(|step| format!("    step_{step}()\n")).collect();
    let users =
        |name: &str| (0..9).map(|number| format!("def {name}_{number}(): pay()\n")).collect::<String>();
    let namesakes: String =
        (0..9).map(|number| format!("//- pay_{number}.py\ndef pay_{number}(): pass\n")).collect();
    let repo = Repo::with(&format!(
        "//- pay.py\ndef pay():\n{steps}//- jobs.py\nfrom pay import pay\n{}//- test_a.py\nfrom pay import pay\n{}{namesakes}",
        users("job"),
        users("test")
    ));
    let [plain, explain, plan, find] = ["", "explain ", "plan-change: ", "find "]
        .map(|label| repo.json(&["context", &format!("{label}to pay")]));
    assert!([&explain, &plan, &find].iter().all(|packet| packet["task"]["query"] == "to pay"));
    let count = |packet: &serde_json::Value, key: &str| packet[key].as_array().unwrap().len();
    let lines = |packet: &serde_json::Value| packet["evidence"][0]["text"].as_str().unwrap().lines().count();
    assert!(
        count(&plan, "tests") > count(&plain, "tests") && count(&explain, "tests") < count(&plain, "tests")
    );
    assert!(lines(&explain) >= lines(&plain) && lines(&plain) > lines(&find));
    assert!(count(&find, "evidence") >= count(&plain, "evidence") && count(&find, "relations") == 0);
    assert_eq!(repo.ctx(&["context", "find to pay"]).matches("```python").count(), 1);
    assert_eq!(repo.json(&["context", "find", "--query=to pay"])["evidence"], find["evidence"]);
}
