//! Claims that ride in a pull request.

use super::super::sharing::{team, tip};
use super::super::{RETRY, findings, id_of, written};
use super::{HOLD_AGENTS, INVARIANT};
use crate::support::{Outcome, Repo, column, warning_codes};

/// Gives the id and the file.
fn propose(repo: &Repo, text: &str, options: &[&str]) -> (String, String) {
    let id = id_of(&repo.json(&[&["claim", "add", text, "--propose"], options].concat())["claim"]);
    (id.clone(), format!(".ctx/proposals/{id}.yaml"))
}

#[test]
fn a_proposal_is_a_claim_at_the_commits_that_have_it() {
    let repo = Repo::shop();
    let (id, file) = propose(&repo, "Retried by the zeppelin", &["--on", RETRY]);
    assert_eq!(
        (tip(&repo), repo.git(&["status", "--short", "-uall"])),
        (String::new(), format!("?? {file}"))
    );
    assert!(repo.usable().is_empty());
    let served = |option| written(&repo.json(&["symbols", "get", RETRY, option])["code_knowledge"]).len();
    assert_eq!(served("--worktree"), 1);
    repo.commit();
    assert_eq!([served("--at=HEAD"), served("--at=HEAD~")], [1, 0]);
    assert_eq!(repo.state(&id, "status proposal"), "proposed true");
    assert!(repo.ctx(&["context", "zeppelin"]).contains("Retried by the zeppelin"));

    repo.decide("reject", &id);
    assert_eq!(served("--at=HEAD"), 0);
}

#[test]
fn a_withheld_proposal_is_not_read_as_source_either() {
    let repo = Repo::shop();
    repo.adopt(HOLD_AGENTS, &[]);
    repo.git(&["switch", "--quiet", "--create", "change"]);
    let (_, file) = propose(&repo, "Admins retry failed payouts by zeppelin", &["--on", RETRY]);
    repo.write(".ctx/proposals/deep/notes.py", "def zeppelin(): pass\n");
    for option in ["--worktree", "--at=HEAD"] {
        let reads: [&[&str]; 7] = [
            &["grep", "zep+elin"],
            &["grep", "zep+elin", ".ctx"],
            &["read", &file],
            &["ls", "-r"],
            &["symbols", "search", "zep"],
            &["context", "retry failed payouts", "--base=main", "--format=json"],
            &["change-impact", "--base=main", "--format=json"],
        ];
        let answers = reads.iter().map(|read| repo.run(&[read, &[option][..]].concat()).to_string());
        for answer in answers.chain(repo.agent_answers(&[option])) {
            assert!(!answer.contains("zeppelin") && !answer.contains("notes.py"), "{answer}");
        }
        repo.commit();
    }
}

#[test]
fn a_proposal_that_was_edited_is_reported_and_nothing_is_imported() {
    let repo = Repo::shop();
    let ((_, saved), (_, edited)) =
        (propose(&repo, "Saved on Windows", &["--on", RETRY]), propose(&repo, "Edited", &["--on", RETRY]));
    repo.write(".ctx/proposals/renamed.yml", format!("\u{feff}{}", repo.read(&saved).replace('\n', "\r\n")));
    std::fs::remove_file(repo.path.join(saved)).unwrap();
    repo.rewrite(&edited, "text: Edited", "text: Reworded");
    repo.commit();
    assert_eq!(repo.usable(), ["Saved on Windows"]);
    assert_eq!(warning_codes(&repo.json(&["symbols", "get", RETRY])), ["broken_record"]);
    assert_eq!(column(&findings(&repo, &["check", "--base=HEAD~"])["broken"], "path"), [edited.as_str()]);
    repo.refuses(&["import", "--proposals"], "", 1, &format!("{edited} is malformed"));
    repo.commit();
    repo.ctx(&["check", "--base=HEAD~"]);
}

#[test]
fn a_proposal_cannot_supersede_a_claim() {
    let repo = Repo::shop();
    let other = repo.cloned("other", &[]);
    let [id, _] =
        [&repo, &other].map(|clone| clone.claim("Never prints", &["--on", RETRY, "--never-match=print"]));
    let heir = other.edit(&id, &["--no-assertion"]);
    repo.write(&format!(".ctx/proposals/{heir}.yaml"), other.stored(&super::super::claim_path(&heir)));
    repo.commit();
    assert_eq!(repo.state(&id, "status"), "proposed");
    assert_eq!(
        column(&findings(&repo, &["check"])["broken"], "reason"),
        ["a proposal cannot supersede a claim"]
    );
}

#[cfg(unix)]
#[test]
fn a_proposal_is_written_only_into_the_work_tree() {
    let repo = Repo::shop();
    repo.cloned("bare.git", &["--bare"]).run(&["claim", "add", "Text", "--propose"]).fails(1, "is bare");
    std::os::unix::fs::symlink("..", repo.path.join(".ctx")).unwrap();
    repo.run(&["claim", "add", "Text", "--propose"]).fails(1, "symbolic link");
}

/// Runs the `git ctx` lines of one job of the recipe, as it is documented.
fn run_job(repo: &Repo, job: &str) -> String {
    let docs = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/proposals.md")).unwrap();
    let lines = docs
        .lines()
        .skip_while(|line| *line != format!("  {job}:"))
        .skip(1)
        .take_while(|line| line.starts_with("    "));
    let script = Vec::from_iter(lines.map(str::trim).filter(|line| line.starts_with("git "))).join("\n");
    let mut shell = repo.command("sh");
    shell.args(["-ec", &script]).env("GITHUB_BASE_REF", "main").env("GITHUB_STEP_SUMMARY", "../summary");
    Outcome::from(shell.output().unwrap()).success()
}

#[cfg(unix)]
#[test]
fn the_recipe_shows_a_forks_proposal_and_takes_it_in_after_a_squash_merge() {
    let (remote, [fork, maintainer]) = team();
    fork.git(&["switch", "--quiet", "--create", "change"]);
    fork.replace("shop/payouts.py", "self.failed and ", "self.failed and self.due and ");
    let (id, _) = propose(&fork, "Only what is due is retried", &INVARIANT);
    fork.commit();
    fork.git(&["push", "--quiet", "origin", "change"]);

    let job = remote.cloned("pull-request", &["--branch=change"]);
    assert!(
        run_job(&job, "check").contains(
            "::notice file=shop/payouts.py,line=22,endLine=25,title=Proposed claim::Only what is due"
        )
    );
    assert!(job.read("../summary").contains("Would import 1 claim") && tip(&job).is_empty());

    maintainer.git(&["pull", "--quiet", "--squash", "origin", "change"]);
    maintainer.commit();
    maintainer.git(&["push", "--quiet"]);
    let job = remote.cloned("merged", &[]);
    run_job(&job, "import");
    assert_eq!(warning_codes(&job.json(&["import", "--proposals"])), ["unchanged"]);

    maintainer.ctx(&["sync"]);
    maintainer.git(&["rm", "--quiet", "-r", ".ctx/proposals"]);
    maintainer.commit();
    assert_eq!(maintainer.state(&id, "status origin freshness usable"), "proposed agent fresh false");
    assert_eq!(column(&maintainer.json(&["import", "--proposals", "--at=HEAD~"])["claims"], "id"), [""; 0]);
}
