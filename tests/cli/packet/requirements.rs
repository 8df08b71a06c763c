//! Acceptance criteria: what they link to, and how their file is read.

use serde_json::{Value, json};

use super::{HANDLER, TASK, TEST, assert_has};
use crate::support::{Outcome, Repo, column, warning_codes};

const ENQUEUE: &str = "app/payouts/worker.py#enqueue_retry";
const CLEAN: &str = "acceptanceCriteria:\n  - id: AC-1\n    text: Retry a failed payout\n    requiredProof:\n      - A test that it queues\n";

fn run(repo: &Repo, text: impl AsRef<[u8]>) -> Outcome {
    repo.write("../criteria.yaml", text);
    repo.run(&["context", TASK, "--requirements=../criteria.yaml", "--format=json"])
}

fn packet(repo: &Repo, text: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&run(repo, text).success()).unwrap()
}

#[test]
fn each_proof_has_a_test_or_is_said_to_lack_one() {
    let packet = Repo::service().json(&["context", TASK, "--requirements=retry-criteria.yaml"]);
    let proofs: Vec<_> = packet["requirements"]
        .as_array()
        .unwrap()
        .iter()
        .map(|criterion| criterion["required_proof"][0]["test"].clone())
        .collect();
    assert_eq!(proofs, [json!(TEST), Value::Null]);
    assert_eq!(packet["requirements"][0]["code"], json!([HANDLER, ENQUEUE]));
    assert_has(
        &column(&packet["warnings"], "code message"),
        &["missing_proof No test matches some of the required proof of `AC-2`."],
    );
    assert!(!packet["files"].to_string().contains("retry-criteria"));
}

#[test]
fn a_file_of_criteria_is_no_match_unless_the_task_names_it() {
    let repo = Repo::service();
    assert!(!repo.json(&["context", TASK])["files"].to_string().contains("retry-criteria"));
    assert_eq!(repo.json(&["context", "retry-criteria.yaml"])["files"][0]["path"], "retry-criteria.yaml");
}

#[test]
fn a_criterion_brings_in_code_that_the_task_does_not() {
    let (repo, other) = (Repo::service(), "app/merchants/routes.py#rename_merchant");
    assert!(!column(&repo.json(&["context", TASK])["symbols"], "id").contains(&other.to_owned()));
    let packet = packet(&repo, "- Only an owner can rename a merchant");
    assert_has(
        &column(&packet["symbols"], "id match"),
        &[&format!("{HANDLER} query"), &format!("{other} query")],
    );
}

#[test]
fn a_criterion_finds_code_that_has_only_some_of_its_words() {
    for (repo, expected) in [(Repo::shop(), "shop/payouts.py#Payout.retry"), (Repo::service(), HANDLER)] {
        let packet = packet(&repo, "- A finance admin can retry a failed payout");
        assert!(packet["requirements"][0]["code"].as_array().unwrap().contains(&json!(expected)), "{packet}");
    }
}

#[test]
fn a_proof_that_names_only_its_kind_asks_for_a_test_of_the_criterion() {
    let text = "- {text: Retry queues a failed payout, requiredProof: An integration test}\n- {text: Rename a merchant, requiredProof: A unit test}";
    let packet = packet(&Repo::service(), text);
    assert_eq!(
        [0, 1].map(|index| packet["requirements"][index]["required_proof"][0]["test"].clone()),
        [json!(TEST), Value::Null]
    );
}

#[test]
fn requirements_can_stand_in_for_the_task_and_all_are_kept_whatever_the_budget() {
    let many: String = (0..40).map(|number| format!("- Retry a failed payout, case {number}\n")).collect();
    let repo = Repo::service();
    let packet: Value = serde_json::from_str(
        &repo.run_with_stdin(&["context", "--requirements=-", "--format=json"], many.clone()).success(),
    )
    .unwrap();
    assert_eq!(packet["requirements"].as_array().unwrap().len(), 40);
    assert_has(&column(&packet["symbols"], "id")[..2], &[ENQUEUE, HANDLER]);
    let markdown = repo.run_with_stdin(&["context", "--requirements=-"], many).success();
    assert!(markdown.len() <= 10_000 && markdown.contains("Criteria only in JSON"), "{markdown}");
    repo.run(&["context", "--requirements=-", "--task-file=-"]).fails(2, "cannot both come from stdin");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let repo = Repo::service();
    let expected = packet(&repo, CLEAN);
    let as_json = "// From the ticket\n{\n\t\"title\": \"x\",\n\t\"acceptanceCriteria\": [{\"id\": \"AC-1\", \"text\": \"Retry a failed payout\", \"requiredProof\": [\"A test that it queues\"],},]\n}";
    let saved: [Vec<u8>; 8] = [
        format!("```yaml\n{}```", CLEAN.replace("  ", "\t").replace(": ", ":\u{a0}")).into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("---\n# From the ticket\n{}", CLEAN.replace("payout\n", "payout  # any\n")).into(),
        CLEAN
            .replace("acceptanceCriteria", "acceptance_criteria")
            .replace("requiredProof", "required_proof")
            .into(),
        CLEAN.replace("acceptanceCriteria", "Acceptance Criteria").replace("text:", "TEXT:").into(),
        CLEAN.replace("id: AC-1\n    ", "").replace("text: ", "text: >\n      ").into(),
        as_json.into(),
    ];
    for text in saved {
        assert_eq!(packet(&repo, &text), expected, "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn plain_strings_get_ids_and_may_have_a_colon() {
    let packet = packet(
        &Repo::service(),
        "acceptanceCriteria:\n- Retry a payout\n- Refunds: never twice\n- {id: AC-1, text: Third}",
    );
    assert_eq!(
        column(&packet["requirements"], "id text"),
        ["AC-2 Retry a payout", "AC-3 Refunds: never twice", "AC-1 Third"]
    );
}

#[test]
fn a_broken_file_gets_its_name_line_and_cause() {
    let repeated = |value: &str| format!("a: &a {value}\nacceptanceCriteria: [{}]", "*a,".repeat(5000));
    let repo = Repo::service();
    let expected = [
        ("acceptanceCriteria:\n  - id: A\n   text: x", "criteria.yaml, line 3: did not find expected"),
        ("{\n  \"acceptanceCriteria\": [\n    \"x\n]}", "criteria.yaml, line 3: Unterminated string"),
        (
            "acceptanceCriteria:\n  - x\n  - id: A\n    txet: x",
            "line 3: item 2 of `acceptanceCriteria` has no `text`\nhint: it has `txet`",
        ),
        ("{\"acceptanceCriteria\": [\n\"x\",\n{\"id\": 1, \"text\": []}]}", "line 3: `text` must be text"),
        ("acceptanceCritera: [x]", "has no `acceptanceCriteria`\nhint: it has `acceptanceCritera`"),
        ("- {id: A, text: x}\n- {id: A, text: y}", "line 2: the id `A` is used twice"),
        ("Just a sentence.", "the file must have keys such as `acceptanceCriteria`"),
        (&"[".repeat(500_000), "line 1: Maximum nesting depth exceeded"),
        (&format!("a: {}", "[']',".repeat(100_000)), "line 1: brackets nest over 128 levels deep"),
        (&repeated(&format!("[{}]", "1,".repeat(5000))), "aliases expand it to over 10 times"),
        (&repeated(&format!("!tag {}", "x".repeat(50_000))), "aliases expand it to over 10 times"),
    ];
    for (text, message) in expected {
        run(&repo, text).fails(1, message);
    }
}

#[test]
fn a_misspelled_key_is_named_and_another_tools_key_is_not() {
    let packet =
        packet(&Repo::service(), CLEAN.replace("requiredProof:", "priority: high\n    requierdProof:"));
    let position = warning_codes(&packet).iter().position(|code| code == "unknown_key").unwrap();
    assert_eq!(
        packet["warnings"][position]["message"],
        "Ignored in `../criteria.yaml`: `requierdProof` at line 5 (did you mean `requiredProof`?)."
    );
}

#[test]
fn a_test_that_lacks_one_telling_word_of_a_proof_hides_no_gap() {
    let packet = packet(
        &Repo::service(),
        "- {text: Retry a failed payout, requiredProof: Retrying a paid payout does not queue it}",
    );
    assert_eq!(packet["requirements"][0]["required_proof"][0]["test"], Value::Null);
}

#[test]
fn a_file_without_criteria_is_a_warning_beside_a_task_and_no_task_on_its_own() {
    let repo = Repo::service();
    for text in ["", "\u{feff}\r\n", "# Later\n", "{}", "[]", "acceptanceCriteria:", "acceptanceCriteria: []"]
    {
        assert!(run(&repo, text).success().contains("no_criteria"), "{text:?}");
        repo.run(&["context", "--requirements=../criteria.yaml"])
            .fails(2, "the requirements have no criteria");
    }
}
