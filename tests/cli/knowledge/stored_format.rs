//! Knowledge that a release has stored opens, whole, in every later version. `fixtures/format-1` never changes.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::{REF, RETRY};
use crate::support::{Repo, column};

/// The shop, with the fixture put into the ref by plain git.
fn with_format_1() -> Repo {
    Repo::shop().with_knowledge_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format-1"))
}

#[test]
fn format_1_opens_whole() {
    let repo = with_format_1();
    let mut opened =
        column(&repo.json(&["claim", "list"])["claims"], "id kind tier origin status freshness usable text");
    opened.extend(column(
        &repo.json(&["claim", "list", "--origin=mined", "shop/admin.py"])["claims"],
        "id status text",
    ));
    opened.extend(column(&repo.json(&["source", "list"])["sources"], "name remote commit subpath forge"));
    let page = repo.json(&["page", "read", "payouts/retries.md"])["files"][0].take();
    opened.extend(column(&page["references"], "source path start_line end_line freshness"));
    opened.push(format!("{} {}", page["sections"], page["other_references"]));
    insta::assert_snapshot!(opened.join("\n"));

    let report = super::findings(&repo, &["check"]);
    assert_eq!(
        (column(&report["broken"], "path"), column(&report["conflicts"], "path")),
        (vec![], vec!["knowledge/payouts/retries.md".to_owned()])
    );
    repo.claim("It can be written to", &["--on", RETRY]);
    assert_eq!(repo.git(&["diff", "--name-status", &format!("{REF}~1"), REF]).lines().count(), 1);
}

/// The ids are computed here from the text of docs/format.md, with nothing of the product's own code.
#[test]
fn the_documented_test_vectors_hold() {
    let docs = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/format.md")).unwrap();
    let stored = with_format_1().git(&["ls-tree", "-r", "--name-only", REF]);
    let vectors: Vec<&str> = docs
        .split("```text\n")
        .filter(|block| block.starts_with("git-ctx ") && block.contains(" 1\n"))
        .collect();
    assert_eq!(vectors.len(), 3);
    for vector in vectors {
        let (encoding, after) = vector.split_once("```").unwrap();
        let id: String = Sha256::digest(encoding).iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(after.contains(&id) && stored.contains(&format!("/{id}.yaml")), "{id} of:\n{encoding}");
    }
}
