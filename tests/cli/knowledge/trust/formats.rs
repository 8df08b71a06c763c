//! A bundle has format 2 only once it needs it, and then keeps it.

use std::path::Path;

use super::super::sharing::{note, sync_all, team};
use super::super::{RETRY, section};
use super::{HOLD_AGENTS, decision};
use crate::support::{Repo, column};

fn version(repo: &Repo) -> String {
    repo.stored("manifest.yaml").trim().replace("git-ctx-bundle: ", "")
}

#[test]
fn only_a_signature_or_a_tombstone_raises_the_format() {
    for is_signed in [true, false] {
        let repo = Repo::shop();
        repo.adopt(HOLD_AGENTS, &[]);
        repo.page("notes.md", &section("who", "Text"));
        repo.ctx(&["claim", "add", "Proposed", "--on", RETRY, "--propose"]);
        repo.ctx(&["import", "--proposals", "--worktree"]);
        let id = note(&repo, "Note");
        [&id, "notes.md"].iter().for_each(|id| repo.decide("approve", id));
        assert_eq!(version(&repo), "1");

        repo.signs_with(&repo.key("ann"));
        repo.ctx(&if is_signed {
            [&decision("defer", &id)[..], &["--sign"]].concat()
        } else {
            vec!["redact", &id, "-m", "Private", "--reviewer=Ann"]
        });
        note(&repo, "Later");
        assert_eq!(version(&repo), "2");

        repo.ctx(&["export", "../export"]);
        let other = repo.cloned("other", &[]);
        other.ctx(&["import", "../export"]);
        assert_eq!(
            other.git(&["rev-parse", "refs/ctx/knowledge^{tree}"]),
            repo.git(&["rev-parse", "refs/ctx/knowledge^{tree}"])
        );
    }
}

#[test]
fn a_merge_takes_the_later_format_without_a_conflict() {
    let (_, [a, b]) = team();
    note(&b, "Began on its own");
    a.signs_with(&a.key("ann"));
    a.ctx(&[&decision("approve", &note(&a, "Signed"))[..], &["--sign"]].concat());
    sync_all(&[&b, &a]);
    b.store("manifest.yaml", "git-ctx-bundle: 1\n");
    sync_all(&[&b, &a]);
    assert_eq!(version(&b), "2");
    b.ctx(&["check"]);
}

/// `fixtures/format-2` never changes.
#[test]
fn format_2_opens_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format-2");
    let repo = Repo::shop().with_knowledge_of(&fixture.join("bundle"));
    repo.write(super::SIGNERS, std::fs::read(fixture.join("allowed_signers")).unwrap());
    repo.write(".ctx.yaml", super::STRICT);
    repo.commit();
    repo.ctx(&["check"]);
    let claims = repo.json(&["claim", "list"])["claims"].take();
    assert_eq!(
        column(&claims, "text status"),
        ["Approved with ECDSA approved", "Approved with Ed25519 approved", "Rejected with RSA rejected"]
    );
    assert_eq!(column(&repo.json(&["page", "list"])["pages"], "path"), ["knowledge/retries.md"]);
    repo.refuses(&["claim", "add", "Redacted", "--on", RETRY], "", 1, "was redacted");
}
