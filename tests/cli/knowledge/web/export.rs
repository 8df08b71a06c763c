//! The static site.

use std::fs;

use crate::knowledge::{RETRY, section};
use crate::support::Repo;

/// The names and the text of all its files.
fn exported(repo: &Repo) -> String {
    let files = fs::read_dir(repo.at("../site").path).unwrap().map(|entry| entry.unwrap().path());
    files.map(|file| format!("{}\n{}", file.display(), fs::read_to_string(&file).unwrap())).collect()
}

#[test]
fn it_holds_the_usable_knowledge_and_nothing_that_is_withheld() {
    let repo = Repo::shop();
    repo.commit_files("//- .ctx.yaml\nreview:\n  agent_claims: review\n");
    let on_send = ["--on=Payout.send"];
    let earlier = repo.claim("Counts HIDDEN attempts", &on_send);
    let usable = repo.edit(&earlier, &["--text=Counts each attempt"]);
    repo.decide("approve", &usable);
    repo.ctx(&["review", "comment", &usable, "-m", "Unlike the HIDDEN one"]);
    let waiting = [
        repo.edit(&usable, &["--text=Counts HIDDEN tries"]),
        repo.claim("Counts each HIDDEN attempt", &on_send),
    ];
    repo.decide("reject", &repo.claim("HIDDEN and wrong", &on_send));
    repo.decide(
        "approve",
        &repo.claim("HIDDEN in doubt", &["--on", RETRY, "--quote=attempts < MAX_ATTEMPTS"]),
    );
    repo.page("open.md", &format!("# Open\n\n[Other](closed.md)\n\n{}", section("job", "Runs at night.")));
    repo.ctx(&["page", "cite", "open.md", "job", "--on=nightly"]);
    repo.decide("approve", "open.md");
    repo.page("closed.md", "# HIDDEN title\n");
    repo.page("HIDDEN-name.md", "Text\n");
    repo.replace("shop/payouts.py", "attempts < MAX", "attempts <= MAX");

    let answer = repo.json(&["web", "--export", "../site"]);
    assert_eq!([&answer["claims"], &answer["pages"], &answer["left_out"]], [1, 1, 3]);
    let site = exported(&repo);
    for shown in ["Counts each attempt", "gateway.transfer", "Runs at night.", "pending.retry"] {
        assert!(site.contains(shown), "{shown}");
    }
    for hidden in ["HIDDEN", &earlier[..12], &waiting[0][..12], &waiting[1][..12], r#"href="/"#, r#"src="/"#]
    {
        assert!(!site.contains(hidden), "{hidden}");
    }
}

#[test]
fn a_folder_with_files_is_refused_and_no_knowledge_is_an_empty_site() {
    let repo = Repo::shop();
    assert!(repo.ctx(&["web", "--export", "../site"]).starts_with("# Exported 0 claims"));
    assert!(exported(&repo).contains("Nothing is usable yet"));
    repo.run(&["web", "--export", "../site"]).fails(1, "is not empty");
    repo.run(&["web", "--export", "payouts.toml"]).fails(1, "cannot create the directory");
}
