//! `redact`: what goes, what stays, and how it reaches other clones.

use super::super::sharing::{note, sync_all, team, texts, tip};
use super::super::{REF, RETRY, section};
use super::{INVARIANT, SIGNED, decision, share_code};
use crate::support::{Repo, column, warning_codes};

const PRIVATE: &str = "Retries are for the customer zanzibar";
const WORD: &str = "zanzibar";

fn redact(repo: &Repo, id: &str) -> serde_json::Value {
    repo.json(&["redact", id, "-m", "It names a customer"])
}

#[test]
fn the_text_leaves_every_clone_and_the_remote_and_all_else_stays() {
    let (remote, [a, b, c]) = team();
    let (kept, id) = (note(&a, "Before"), note(&a, PRIVATE));
    a.ctx(&["review", "approve", &id, &kept, "-m", "Both hold", "--reviewer=Ann"]);
    a.ctx(&["review", "comment", &id, "-m", "Ask zanzibar"]);
    a.page("notes.md", "One\n\n\n\nTwo\n");
    sync_all(&[&a, &b, &c]);
    a.git(&["worktree", "add", "--quiet", "../linked"]);
    [&a, &a.at("../linked"), &b]
        .iter()
        .for_each(|clone| assert!(clone.ctx(&["context", "retry payouts"]).contains(WORD)));

    // These build on the old history, and know nothing of the redaction.
    note(&b, "Meanwhile");
    b.page("notes.md", "One, by b\n\n\n\nTwo\n");
    b.replace("shop/payouts.py", "self.failed and ", "");
    b.ctx(&["claim", "reconfirm", &id]);
    c.ctx(&["review", "comment", &id, "-m", "zanzibar agrees"]);
    c.ctx(&["sync"]);

    assert!(a.ctx(&["redact", &id[..8], "-m", "It names a customer"]).contains("unreachable objects"));
    a.page("notes.md", "One\n\n\n\nTwo, by a\n");
    assert!(!a.keeps(WORD));
    assert_eq!(warning_codes(&a.json(&["sync", "--pull"])), ["not_erased"]);
    assert!(!a.keeps(WORD) && remote.keeps(WORD));
    assert_eq!(warning_codes(&a.json(&["sync"])), [""; 0]);
    b.run(&["sync", "--push"]).fails(1, "merges first");
    let told = b.json(&["sync"]);
    assert_eq!((column(&told["redactions"], "target"), warning_codes(&told)), (vec![id.clone()], vec![]));

    sync_all(&[&c, &a, &b]);
    for clone in [&a, &b, &c, &remote] {
        assert!(!clone.keeps(WORD), "{}", clone.path.display());
        clone.git(&["fsck", "--strict"]);
    }
    assert_eq!(
        (texts(&c), c.state(&kept, "status")),
        (vec!["Before".to_owned(), "Meanwhile".to_owned()], "approved".to_owned())
    );
    assert_eq!(c.stored("knowledge/notes.md"), "One, by b\n\n\n\nTwo, by a\n");
    let subjects = c.git(&["log", "--format=%s", REF]);
    assert_eq!(subjects.matches("Add page notes.md").count(), 1, "the histories are one: {subjects}");
}

#[test]
fn what_is_redacted_is_explained_and_does_not_come_back() {
    let repo = Repo::shop();
    let id = note(&repo, PRIVATE);
    repo.ctx(&["export", "../old"]);
    repo.write(&format!(".ctx/proposals/{id}.yaml"), repo.stored(&super::super::claim_path(&id)));
    repo.commit();
    redact(&repo, &id);
    assert!(repo.usable().is_empty());
    repo.run(&["claim", "show", &id[..6]]).fails(1, "was redacted");
    assert!(column(&repo.json(&["log", &id[..6]])["entries"], "body")[0].starts_with("It names a customer"));
    repo.refuses(&["claim", "add", PRIVATE, "--on=Payout.retry"], "", 1, "was redacted");
    assert_eq!(warning_codes(&repo.json(&["import", "../old"])), ["unchanged", "withdrawn"]);
    assert_eq!(warning_codes(&repo.json(&["import", "--proposals"])), ["unchanged"]);
    assert_eq!(warning_codes(&redact(&repo, &id)), ["unchanged"]);
    repo.refuses(&["redact", "abcdef", "-m", "Why"], "", 1, "no claim, review or page is named");
    repo.refuses(&["redact", "never.md", "-m", "Why"], "", 1, "there is no page");

    // A tombstone works from an export too.
    repo.ctx(&["export", "../new"]);
    let other = Repo::shop();
    note(&other, PRIVATE);
    other.ctx(&["import", repo.at("../new").path.to_str().unwrap()]);
    assert!(!other.keeps(WORD));
}

#[test]
fn it_names_what_stays_and_has_the_text_too() {
    let repo = Repo::shop();
    let id = note(&repo, PRIVATE);
    let (twin, edited) =
        (repo.claim(PRIVATE, &["--on=Payout.send"]), repo.edit(&id, &["--text=For one customer"]));
    repo.page("notes.md", &format!("Note: {PRIVATE}.\n"));
    let warning = redact(&repo, &id)["warnings"][0]["message"].to_string();
    assert!([&twin[..12], &edited[..12], "notes.md"].iter().all(|name| warning.contains(name)), "{warning}");
    repo.ctx(&["redact", &twin, "notes.md", "-m", "Those too"]);
    assert_eq!((repo.usable(), repo.keeps(WORD)), (vec!["For one customer".to_owned()], false));
}

#[test]
fn a_redacted_rejection_still_rejects() {
    let repo = Repo::shop();
    let id = note(&repo, "Wrong");
    repo.ctx(&["review", "reject", &id, "-m", PRIVATE, "--reviewer=Ann"]);
    let review = super::super::id_of(&repo.reviews(&id)[0]);
    assert!(repo.ctx(&["claim", "show", &id]).contains(&format!("(review {})", &review[..12])));
    redact(&repo, &review[..12]);
    assert_eq!((repo.state(&id, "status"), repo.keeps(WORD)), ("rejected".to_owned(), false));
}

#[test]
fn a_page_goes_with_all_its_versions_and_conflicts() {
    let (remote, [a, b]) = team();
    a.page("notes.md", &section("who", WORD));
    a.ctx(&["page", "cite", "notes.md", "who", "--on", RETRY]);
    b.page("notes.md", "Also zanzibar\n");
    a.page("old.md", "Once zanzibar\n");
    a.ctx(&["page", "rm", "old.md"]);
    sync_all(&[&a, &b]);
    b.page("notes.md", "And again zanzibar\n");
    a.ctx(&["redact", "notes.md", "old.md", "-m", "They name a customer"]);
    sync_all(&[&a, &b]);
    assert!([&a, &b, &remote].iter().all(|clone| !clone.keeps(WORD)));
    b.ctx(&["check"]);
    b.refuses(&["page", "put", "notes.md", "-"], "New", 1, "another name");
}

#[test]
fn both_refs_of_a_remote_are_rewritten_and_a_refused_force_is_explained() {
    let (remote, [a, b]) = team();
    b.git(&["config", "ctx.remoteRef", "refs/heads/ctx/knowledge"]);
    let id = note(&b, PRIVATE);
    b.ctx(&["sync"]);
    a.ctx(&["sync"]);
    a.git(&["fetch", "--quiet"]);
    redact(&a, &id);
    remote.git(&["config", "receive.denyNonFastForwards", "true"]);
    a.run(&["sync"]).fails(1, "the remote still has redacted text");
    remote.git(&["config", "receive.denyNonFastForwards", "false"]);
    a.ctx(&["sync"]);
    assert!(!remote.keeps(WORD) && !a.keeps(WORD));
    sync_all(&[&b, &a]);
    assert!(!b.keeps(WORD));
}

#[test]
fn under_signers_only_a_signed_tombstone_removes_anything() {
    let (remote, [a, mallory]) = team();
    let ann = a.key("ann");
    a.adopt(SIGNED, &[("ann@example.com", &ann)]);
    a.signs_with(&ann);
    share_code(&a, &[]);
    let id = a.claim(PRIVATE, &INVARIANT);
    a.ctx(&decision("approve", &id));
    sync_all(&[&a, &mallory]);
    redact(&mallory, &id);
    mallory.ctx(&["sync"]);
    assert!(!remote.keeps(WORD));

    // Even on a branch from before the policy, the remote's default branch has it.
    a.git(&["switch", "--quiet", "--detach", "HEAD~"]);
    assert_eq!(warning_codes(&a.json(&["sync"])), ["remote_rewound", "ignored_decision"]);
    a.git(&["switch", "--quiet", "main"]);
    assert!(a.usable() == [PRIVATE] && remote.keeps(WORD));

    mallory.git(&["pull", "--quiet"]);
    sync_all(&[&mallory, &a]);
    assert_eq!(mallory.usable(), [PRIVATE]);
    a.ctx(&["redact", &id, "-m", "It names a customer", "--reviewer=Ann"]);
    sync_all(&[&a, &mallory]);
    assert!([&a, &mallory, &remote].iter().all(|clone| !clone.keeps(WORD)));
}

#[test]
fn a_dry_run_says_what_would_go_and_removes_nothing() {
    let (_, [a, b]) = team();
    let id = note(&a, PRIVATE);
    sync_all(&[&a, &b]);
    redact(&a, &id);
    a.ctx(&["sync"]);
    let before = tip(&b);
    assert_eq!(column(&b.json(&["sync", "--dry-run"])["redactions"], "target"), [id]);
    assert_eq!((tip(&b), texts(&b)), (before, vec![PRIVATE.to_owned()]));
}

#[test]
fn the_log_of_a_claim_has_its_forms_and_reviews_and_nothing_else() {
    let repo = Repo::shop();
    let id = note(&repo, "First");
    note(&repo, "Unrelated");
    repo.decide("approve", &id);
    let heir = repo.edit(&id, &["--text=Second"]);
    repo.page("notes.md", "Text\n");
    let verbs = |id: &str| {
        let subjects = column(&repo.at("shop").json(&["log", id])["entries"], "subject");
        Vec::from_iter(subjects.iter().map(|subject| subject.split(' ').next().unwrap().to_owned()))
    };
    assert_eq!([verbs(&id[..6]), verbs(&heir)], [["Edit", "Approve", "Add"]; 2]);
    assert_eq!(verbs("notes.md"), ["Add"]);
    repo.run(&["log", "ffffff"]).fails(1, "no claim's id starts with");
    repo.run(&["log", "missing.md"]).fails(1, "there is no page");
}

#[test]
fn a_removed_page_goes_once_its_signers_key_is_known() {
    let (remote, [a, b]) = team();
    let (ann, newcomer) = (a.key("ann"), a.key("newcomer"));
    a.adopt(SIGNED, &[("ann@example.com", &ann)]);
    share_code(&a, &[&b]);
    a.page("old.md", PRIVATE);
    a.ctx(&["page", "rm", "old.md"]);
    sync_all(&[&a, &b]);
    a.signs_with(&newcomer);
    a.adopt(SIGNED, &[("new@example.com", &newcomer)]);
    let command = ["redact", "old.md", "-m", "Private", "--reviewer=New"];
    a.run(&command).fails(1, "other clones would ignore");
    share_code(&a, &[]);
    a.ctx(&command);
    a.ctx(&["sync"]);
    assert!(warning_codes(&b.json(&["sync"])).contains(&"ignored_decision".to_owned()));
    b.git(&["fetch", "--quiet"]);
    b.ctx(&["sync"]);
    assert!(!b.keeps(WORD) && !remote.keeps(WORD));
}

#[test]
fn no_checked_out_branch_and_no_junk_makes_a_tombstone_count() {
    let (_, [a, mallory]) = team();
    let (ann, own) = (a.key("ann"), a.key("mallory"));
    let id = note(&a, PRIVATE);
    a.adopt(SIGNED, &[("ann@example.com", &ann)]);
    share_code(&a, &[]);
    sync_all(&[&a, &mallory]);
    mallory.signs_with(&own);
    mallory.ctx(&["redact", &id, "-m", "Away", "--sign"]);
    mallory.ctx(&["sync"]);

    a.git(&["remote", "set-head", "origin", "--delete"]);
    a.git(&["switch", "--quiet", "--create", "pull-request"]);
    a.adopt(SIGNED, &[("mallory@example.com", &own)]);
    a.ctx(&["sync", "--pull"]);
    assert_eq!(texts(&a), [PRIVATE]);

    let proposed =
        super::super::id_of(&a.json(&["claim", "add", "Proposed", "--on", RETRY, "--propose"])["claim"]);
    a.commit();
    a.store(&format!("redactions/{proposed}/junk.yaml"), "junk");
    assert_eq!(a.usable(), ["Proposed", PRIVATE]);
    a.ctx(&decision("comment", &proposed));
}

#[test]
fn a_form_that_was_replaced_stays_out_when_the_link_to_its_heir_goes() {
    let repo = Repo::shop();
    let first = note(&repo, "First");
    let private = repo.edit(&first, &["--text", PRIVATE]);
    repo.edit(&private, &["--text=Last"]);
    redact(&repo, &private);
    assert_eq!(
        (repo.usable(), repo.state(&first, "status")),
        (vec!["Last".to_owned()], "retired".to_owned())
    );
}

#[test]
fn a_page_takes_its_reviews_along_and_a_late_citation_breaks_nothing() {
    let (remote, [a, b]) = team();
    a.adopt(super::HOLD_AGENTS, &[]);
    a.page("notes.md", &section("who", "First"));
    a.page("other.md", "Stays\n");
    a.ctx(&["page", "cite", "notes.md", "who", "--on", RETRY]);
    a.ctx(&["review", "reject", "notes.md", "-m", PRIVATE, "--reviewer=Ann"]);
    a.decide("approve", "other.md");
    a.page("notes.md", &section("who", "Second"));
    sync_all(&[&a, &b]);
    b.ctx(&["page", "cite", "notes.md", "who", "--on=Payout.send"]);
    a.ctx(&["redact", "notes.md", "-m", "Private", "--reviewer=Ann"]);
    sync_all(&[&a, &b]);
    assert_eq!(
        (remote.keeps(WORD), column(&a.json(&["page", "list"])["pages"], "path")),
        (false, vec!["knowledge/other.md".to_owned()])
    );
    a.ctx(&["check"]);
}

#[test]
fn a_redaction_that_was_signed_afterwards_raises_no_warning() {
    let (_, [a, b]) = team();
    let (ann, id) = (a.key("ann"), note(&a, PRIVATE));
    sync_all(&[&a, &b]);
    redact(&a, &id);
    a.signs_with(&ann);
    a.ctx(&["redact", &id, "-m", "Again", "--sign"]);
    a.adopt(SIGNED, &[("ann@example.com", &ann)]);
    share_code(&a, &[&b]);
    assert!(a.ctx(&["sync", "--dry-run"]).contains("would be forced") && a.json(&["sync"])["forced"] == true);
    assert_eq!((warning_codes(&b.json(&["sync"])), b.keeps(WORD)), (vec![], false));
}
