//! What a packet holds, and in which order.

use crate::support::{Repo, column, warning_codes};

const TASK: &str = "allow admins to retry failed payouts";

fn best_file(repo: &Repo, task: &str) -> String {
    column(&repo.json(&["context", task])["files"], "path").remove(0)
}

/// Enough code and prose to overflow any small budget.
fn wordy_repo() -> Repo {
    let repo = Repo::shop();
    for file in 0..14 {
        let body: String = (0..60)
            .map(|line| format!("    payout_{line} = retry(failed, {line})  # é ``` \x1b\n"))
            .collect();
        let functions = (0..3).map(|number| {
            format!("def retry_payout_{file}_{number}(failed: Payout):\n    failed.retry()\n{body}")
        });
        repo.write(
            &format!("jobs/a_rather_long_folder_name/job_{file}.py"),
            format!("from shop import Payout\n{}", functions.collect::<String>()),
        );
    }
    repo.commit();
    repo
}

#[test]
fn the_packet_in_markdown() {
    insta::assert_snapshot!(Repo::shop().ctx(&["context", TASK]));
}

#[test]
fn the_packet_in_json() {
    insta::assert_snapshot!(Repo::shop().ctx(&["context", "transfer", "--format=json"]));
}

#[test]
fn matches_have_evidence_and_neighbors_are_one_relation_away() {
    let repo = Repo::shop();
    let packet = repo.json(&["context", "talk to the bank and transfer"]);
    let symbols = column(&packet["symbols"], "match id");
    assert!(symbols.iter().any(|symbol| symbol.starts_with("neighbor")), "{symbols:?}");
    let ends = column(&packet["relations"], "subject object").join(" ");
    for (matched, id) in symbols.iter().filter_map(|symbol| symbol.split_once(' ')) {
        let cited = column(&packet["evidence"], "symbol").contains(&id.to_owned());
        assert!(if matched == "query" { cited } else { !cited && ends.contains(id) }, "{id}");
    }
    for evidence in packet["evidence"].as_array().unwrap() {
        let range = format!(
            "{}:{}-{}",
            evidence["path"].as_str().unwrap(),
            evidence["start_line"],
            evidence["end_line"]
        );
        assert_eq!(
            repo.json(&["read", &range])["files"][0]["text"].as_str().unwrap().trim_end(),
            evidence["text"]
        );
    }
}

#[test]
fn the_budget_bounds_the_markdown_and_json_holds_the_same_selection() {
    let repo = wordy_repo();
    repo.write("shop/payouts.py", "# An edit, for one more warning.");
    let files = repo.json(&["context", TASK])["files"].clone();
    assert_eq!(files.as_array().unwrap().len(), 10);
    for budget in [40, 60, 100, 200, 399, 400, 500, 800, 1300, 2500, 9000] {
        let command = ["context", TASK, &format!("--budget={budget}")];
        let (markdown, packet) = (repo.ctx(&command), repo.json(&command));
        assert!(markdown.len() <= budget * 4, "{budget}: {} bytes", markdown.len());
        let has_excerpt = markdown.contains("```python");
        assert_eq!(has_excerpt, budget >= 100, "{budget}: {markdown}");
        assert_eq!(warning_codes(&packet).contains(&"truncated".to_owned()), !has_excerpt, "{budget}");
        assert_eq!(markdown.contains("truncated"), !has_excerpt, "{budget}: {markdown}");
        assert_eq!(packet["files"], files);
        for id in column(&packet["symbols"], "id").into_iter().chain(column(&packet["tests"], "id")) {
            assert!(markdown.contains(&id), "{budget}: {id}");
        }
    }
    repo.run(&["context", TASK, "--budget=39"]).fails(2, "at least 40");
}

#[test]
fn a_long_function_is_cut_to_the_lines_that_match() {
    let filler = "    step = step + 1\n".repeat(400);
    let repo = Repo::with(&format!(
        "//- a.py\ndef run(step):\n{filler}    raise Overdrawn('insufficient funds')\n{filler}"
    ));
    let evidence = &repo.json(&["context", "insufficient funds"])["evidence"][0];
    assert!(
        evidence["text"].as_str().unwrap().contains("insufficient funds") && evidence["truncated"] == true
    );
    assert!(repo.ctx(&["context", "insufficient funds"]).contains(" of 1-802\nIn `def run(step)`"));
}

#[test]
fn without_a_match_central_symbols_are_offered_and_labelled() {
    let packet = Repo::shop().json(&["context", "zebra"]);
    assert_eq!(warning_codes(&packet), ["no_match"]);
    assert_eq!(column(&packet["symbols"], "name match")[..2], ["Payout fallback", "Gateway fallback"]);
    assert_eq!((column(&packet["files"], "path").len(), column(&packet["evidence"], "path").len()), (0, 0));
}

#[test]
fn language_and_path_narrow_the_matches() {
    let repo = Repo::shop();
    let files =
        |options: &[&str]| column(&repo.json(&[&["context", TASK], options].concat())["files"], "path");
    assert_eq!(files(&["--language", "typescript"]), ["web/src/payouts.ts"]);
    assert_eq!(files(&["--path", "docs/", "--path", "*.ts"]), ["web/src/payouts.ts", "docs/payouts.md"]);
    assert_eq!(files(&["--path", "shop/**/a*.py", "--language=py"]), ["shop/admin.py"]);
    assert_eq!(warning_codes(&repo.json(&["context", TASK, "--language=go"])), ["no_match"]);
    repo.run(&["context", TASK, "--language=cobol"]).fails(2, "unknown language `cobol`");
    repo.run(&["context", TASK, "--path=a["]).fails(2, "not a valid glob");
}

#[test]
fn a_task_comes_from_words_a_flag_a_file_or_stdin() {
    let repo = Repo::shop();
    let expected = repo.ctx(&["context", TASK]);
    repo.write(
        "../task.txt",
        format!("\u{feff}{TASK}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(repo.ctx(&[&["context"], &TASK.split(' ').collect::<Vec<_>>()[..]].concat()), expected);
    assert_eq!(repo.ctx(&["context", "--task", TASK]), expected);
    assert_eq!(repo.ctx(&["context", "--task-file", "../task.txt"]), expected);
    assert_eq!(repo.run_with_stdin(&["context", "--task-file", "-"], TASK).success(), expected);

    let labelled = repo.json(&["context", "explain", "--query", "cart total"]);
    assert_eq!(labelled["task"], serde_json::json!({"id": "explain", "query": "cart total"}));
    assert_eq!(labelled["files"][0]["path"], "shop/cart.py");

    repo.run(&["context"]).fails(2, "no task was given");
    repo.run(&["context", " "]).fails(2, "the task is empty");
    repo.run(&["context", "--task-file", "none.txt"]).fails(1, "cannot read none.txt");
    repo.run_with_stdin(&["context", "--task-file=-"], "a ".repeat(600_000)).fails(2, "stdin is over 1 MiB");
}

#[test]
fn tests_and_docs_come_after_code_unless_the_task_is_about_them() {
    let repo = Repo::shop();
    assert_eq!(best_file(&repo, "retry sends again"), "shop/payouts.py");
    assert_eq!(best_file(&repo, "add a test that payouts are retried"), "tests/test_payouts.py");
    assert_eq!(best_file(&repo, "update the docs on retried payouts"), "docs/payouts.md");
}

#[test]
fn paths_frames_and_names_point_at_their_files() {
    let twin = "def handle(order):\n    return order.total\n";
    let repo = Repo::with(&format!(
        "//- x/one.py\n{twin}//- y/one.py\n{twin}//- y/two.py\n{twin}def parse_order(): pass\n//- z.py\ndef order_parse(): pass"
    ));
    assert_eq!(best_file(&repo, "the order total is wrong in y/one.py"), "y/one.py");
    assert_eq!(best_file(&repo, "y.one.handle gives a wrong order total"), "y/one.py");
    assert_eq!(best_file(&repo, "parse_order fails"), "y/two.py");
    let python =
        "Crash\n  File \"/srv/x/one.py\", line 2, in handle\n  File \"/srv/y/one.py\", line 2, in handle";
    assert_eq!(best_file(&repo, python), "y/one.py");
    assert_eq!(
        best_file(&repo, "Crash\n  at handle (C:\\srv\\y\\one.py:2:5)\n  at handle (C:\\srv\\x\\one.py:2:5)"),
        "y/one.py"
    );
    assert_eq!(repo.json(&["context", "x/one.py#handle"])["symbols"][0]["id"], "x/one.py#handle");
}

#[test]
fn a_main_language_without_a_parser_is_not_passed_over_for_a_script() {
    let others: String =
        (0..9).map(|number| format!("//- lib/m{number}.ex\ndefmodule M{number} do\nend\n")).collect();
    let repo = Repo::with(&format!(
        "//- lib/invoice.ex\ndefmodule Invoice do\n  def void_overdue(invoice), do: cancel(invoice)\nend\n\
         //- assets/app.js\nfunction showInvoice(row) {{ return paint(row) }}\n{others}"
    ));
    assert_eq!(best_file(&repo, "void an overdue invoice"), "lib/invoice.ex");
}

#[test]
fn a_language_without_a_parser_is_found_by_its_words() {
    let repo = Repo::with(
        "//- Pay.zig\nconst Pay = struct {\n  fn retryFailed() void {}\n};\n//- other.py\ndef other(): pass",
    );
    let packet = repo.json(&["context", "retry what failed"]);
    assert_eq!(column(&packet["evidence"], "symbol path start_line end_line"), ["null Pay.zig 1 3"]);
    assert_eq!(warning_codes(&packet), [""; 0]);
}
