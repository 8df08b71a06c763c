//! The forms that write.

use super::Site;
use crate::knowledge::{REF, RETRY, section};
use crate::support::{Repo, column};

const INVARIANT: [&str; 3] = ["--on", RETRY, "--kind=invariant"];

#[test]
fn each_decision_is_recorded_as_a_persons() {
    let repo = Repo::shop();
    let site = Site::open(&repo, &["--reviewer=Owner"]);
    let decisions = [
        ("approve", "approved"),
        ("reject", "rejected"),
        ("defer", "deferred"),
        ("retire", "retired"),
        ("comment", "proposed"),
    ];
    for (action, status) in decisions {
        let id = repo.claim(&format!("To {action}"), &INVARIANT);
        let done = site.submit(&site.get("/review"), &format!("action={action}&id={id}&reason=-Why+%C3%A9"));
        site.get(done.header("location")).has(200, &format!(" 1 claim: “To {action}”"));
        assert_eq!(repo.state(&id, "status"), status);
        let reviews = &repo.json(&["claim", "show", &id])["reviews"];
        assert_eq!(column(reviews, "decision reviewer rationale"), [format!("{action} Owner -Why é")]);
    }
}

#[test]
fn a_refused_write_keeps_what_was_typed() {
    let repo = Repo::shop();
    let id = repo.claim("Tried three times", &INVARIANT);
    let (site, before) = (Site::open(&repo, &[]), repo.git(&["rev-parse", REF]));
    let (review, code) = (site.get("/review"), site.get("/code?path=shop/payouts.py"));
    site.submit(&review, &format!("action=approve&id={id}&reason=+")).has(422, "needs a reason");
    let edit = format!("action=edit&id={id}&text=Other+words&kind=invariant&anchor=Nowhere");
    site.submit(&review, &edit).has(422, "Nowhere</code>").has(422, ">Other words</textarea>");
    site.submit(&code, "action=add&text=Past+the+end&first_line=1&last_line=99")
        .has(422, "only 25 lines")
        .has(422, ">Past the end</textarea>");
    site.submit(&code, "action=add&text=Odd&kind=other").has(422, ">Odd</textarea>");
    site.submit(&code, &format!("action=add&text=ghp_{}", "aB3".repeat(12))).has(422, "token");
    site.submit(&review, "action=other").has(400, "not valid");
    assert_eq!(repo.git(&["rev-parse", REF]), before);
}

#[test]
fn a_tab_is_stale_once_the_knowledge_or_its_head_has_moved() {
    let repo = Repo::shop();
    let site = Site::open(&repo, &[]);
    let without_knowledge = site.get("/code?path=shop/cart.py");
    let id = repo.claim("Tried three times", &INVARIANT);
    site.submit(&without_knowledge, "action=add&text=Kept")
        .has(409, "Tried three times")
        .has(409, ">Kept</textarea>");

    let (review, code) = (site.get("/review"), site.get("/code?path=shop/payouts.py"));
    let (old, approve) = (repo.git(&["rev-parse", "HEAD"]), format!("action=approve&id={id}&reason=Fine"));
    let new = repo.replace("shop/payouts.py", "\"\"\"Money", "\n\n\"\"\"Money");
    let refused = site.submit(&review, &approve);
    refused.has(409, "The code has changed").has(409, &new[..12]).has(409, r#"value="Fine""#);
    assert_eq!(repo.state(&id, "status"), "proposed");

    // A new claim cites the lines that were shown.
    assert_eq!(site.submit(&code, "action=add&text=Three&first_line=5").status, 303);
    let added = &repo.json(&["claim", "list", "--origin=human"])["claims"][0]["anchors"][0];
    assert_eq!((&added["commit"], &added["current"]["start_line"]), (&old.as_str().into(), &7.into()));

    // Whoever has chosen an older commit may decide there.
    let older = site.get(&format!("/review?at={old}"));
    assert_eq!(site.submit(older.has(200, "This is about commit"), &approve).status, 303);
    assert_eq!(repo.state(&id, "status"), "approved");
}

#[test]
fn an_edit_changes_only_what_was_typed_over() {
    let repo = Repo::shop();
    let id = repo.claim("One line\nand \u{202e}another", &["--on", RETRY, "--quote=self.send()"]);
    let site = Site::open(&repo, &[]);
    let form = format!(
        "action=edit&id={id}&text=One+line%0D%0Aand+%5Cu%7B202e%7Danother&kind=safety&quote=self.send()"
    );
    let done = site.submit(&site.get(&format!("/claim?id={id}")), &form);
    site.get(done.header("location")).has(200, "until it is approved");
    let edited = &repo.json(&["claim", "list", "--kind=safety"])["claims"][0];
    assert_eq!(
        [&edited["text"], &edited["quote"], &edited["supersedes"]],
        ["One line\nand \u{202e}another", "self.send()", &id]
    );
}

#[test]
fn under_a_policy_claims_and_pages_are_approved_with_a_signature() {
    let repo = Repo::shop();
    let key = repo.home().with_file_name("key").display().to_string();
    assert!(
        repo.command("ssh-keygen")
            .args(["-q", "-t", "ed25519", "-N", "", "-f", &key])
            .status()
            .unwrap()
            .success()
    );
    repo.write(".ctx.yaml", "review:\n  agent_claims: review\n  signers: signers\n");
    repo.write(
        "signers",
        format!("me@example.com {}", std::fs::read_to_string(format!("{key}.pub")).unwrap()),
    );
    repo.commit();
    let id = repo.claim("Tried three times", &["--on", RETRY]);
    repo.page("bank.md", "# The bank\n\n[Seen](https://example.com \"Unseen title\")\n");
    let site = Site::open(&repo, &[]);
    let review = site.get("/review?id=knowledge/bank.md");
    review.has(200, "signed with your SSH key").has(200, "Unseen title");
    assert_eq!(review.queue(), [&id, "knowledge/bank.md"]);

    let form = format!("action=approve&ids={id}&ids=knowledge/bank.md&reason=Read");
    site.submit(&review, &form).has(422, "no SSH signing key");
    repo.git(&["config", "user.signingkey", &key]);
    site.get(site.submit(&review, &form).header("location"))
        .has(200, "Approved 1 claim and 1 page")
        .has(200, "Nothing to review");
    assert_eq!(
        column(&repo.json(&["claim", "show", &id])["reviews"], "verified signer"),
        ["true me@example.com"]
    );
    assert!(repo.ctx(&["page", "read", "bank.md"]).contains("The bank"));
}

#[test]
fn an_edit_that_moves_along_with_a_reconfirmed_claim_is_not_said_to_be_approved() {
    let repo = Repo::shop();
    let id = repo.claim("Tried three times", &INVARIANT);
    repo.decide("approve", &id);
    repo.edit(&id, &["--text=Tried thrice"]);
    repo.replace("shop/payouts.py", "attempts < MAX", "attempts <= MAX");
    let site = Site::open(&repo, &[]);
    let done = site.submit(&site.get("/review"), &format!("action=reconfirm&id={id}&reason=Holds"));
    site.get(done.header("location"))
        .has(200, "approved 1 claim: “Tried three times” Re-anchored, but not approved: 1 edit.");
}

#[test]
fn the_queue_leads_to_a_section_in_doubt_which_can_be_reconfirmed() {
    let repo = Repo::shop();
    repo.commit_files("//- mail/send.py\ndef post(): ...\n");
    repo.page(
        "bank.md",
        &(section("tries", "While `attempts < MAX_ATTEMPTS`.") + &section("mail", "By post.")),
    );
    repo.ctx(&["page", "cite", "bank.md", "tries", "--on", RETRY]);
    repo.ctx(&["page", "cite", "bank.md", "mail", "--on=post"]);
    repo.replace("shop/payouts.py", "attempts < MAX", "attempts <= MAX");
    assert_eq!(column(&repo.json(&["knowledge", "overview"])["doubtful"], "path"), ["shop"]);
    let site = Site::open(&repo, &[]);
    let list = site.get(&site.get("/review").all(r#"href="([^"]+)">1 page<"#)[0]);
    let page = site.get(&list.all(r#"href="(/page[^"]+)""#)[0]);
    let done = site.submit(page.has(200, "Reconfirm it"), "action=cite&id=knowledge/bank.md&section=tries");
    site.get(done.header("location")).has(200, "Reconfirmed the section tries");
    repo.ctx(&["check"]);
}
