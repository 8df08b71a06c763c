//! `doctor`, completions, manual pages, and what a terminal is shown.

use std::fs;

#[cfg(unix)]
use crate::support::Outcome;
use crate::support::{Repo, column};

fn statuses(repo: &Repo) -> Vec<String> {
    let answer: serde_json::Value =
        serde_json::from_str(&repo.run(&["doctor", "--format=json"]).stdout).unwrap();
    for check in answer["checks"].as_array().unwrap() {
        assert_eq!(check["remedy"].is_null(), check["status"] == "ok", "{check}");
    }
    column(&answer["checks"], "name status")
}

#[test]
fn the_doctor_is_content_once_its_remedies_are_followed() {
    let repo = Repo::shop().cloned("remote.git", &["--bare"]).cloned("clone", &[]);
    assert_eq!(
        statuses(&repo),
        ["git ok", "knowledge note", "cache ok", "hook note", "remote note", "sources ok"]
    );
    for remedy in [&["init"][..], &["hook", "install"], &["claim", "add", "A", "--on=Payout"]] {
        repo.ctx(remedy);
    }
    assert!(repo.ctx(&["doctor"]).contains("lacks 1 claim"));
    repo.ctx(&["sync"]);
    assert!(statuses(&repo).iter().all(|check| check.ends_with(" ok")));
    assert!(!repo.cloned("mirror.git", &["--mirror"]).ctx(&["doctor"]).contains("git ctx sync"));
}

#[test]
fn the_doctor_fails_for_what_is_broken() {
    let repo = Repo::shop();
    repo.ctx(&["claim", "add", "A", "--on=Payout"]);
    repo.ctx(&["hook", "install"]);
    repo.git(&["config", "core.hooksPath", "elsewhere"]);
    repo.git(&["remote", "add", "origin", "../nowhere"]);
    let claims = repo.git(&["rev-parse", "refs/ctx/knowledge:claims"]);
    fs::remove_file(repo.path.join(".git/objects").join(&claims[..2]).join(&claims[2..])).unwrap();
    assert_eq!(statuses(&repo)[1..5], ["knowledge problem", "cache ok", "hook problem", "remote problem"]);
    repo.run(&["doctor"]).fails_with_answer("found 3 problems");
    assert_eq!(statuses(&repo.at("..")), ["git ok", "repository problem"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_git_ctx_through_gits_own_completion() {
    let repo = Repo::init(&[]);
    let script = r#"eval "$(git ctx completions bash)"
        words=(git ctx claim rec) cword=3 cur=rec prev=claim; _git_ctx; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        Outcome::from(repo.command("bash").args(["-c", script]).output().unwrap()).success(),
        "reconfirm\n"
    );
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(repo.ctx(&["completions", shell]).contains("change-impact"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn manual_pages_go_where_man_looks() {
    let repo = Repo::init(&[]);
    repo.ctx(&["man", "--install"]);
    let page = |name| fs::read_to_string(repo.home().join(".local/share/man/man1").join(name)).unwrap();
    assert!(page("git-ctx.1").contains(".TH git-ctx 1") && repo.ctx(&["man"]).contains(".TH git-ctx 1"));
    assert!(page("git-ctx-claim-add.1").contains("Example"));
}

#[cfg(unix)]
#[test]
fn man_pages_go_next_to_the_programs_directory_only_if_that_is_on_path() {
    let repo = Repo::shop();
    let bin = repo.home().join("package/bin");
    fs::create_dir_all(&bin).unwrap();
    // A child makes the copy. One that this process wrote could be inherited, still open, by another test's child.
    Outcome::from(
        repo.command("sh").args(["-c", "cp \"$(command -v git-ctx)\" \"$0\""]).arg(&bin).output().unwrap(),
    )
    .success();
    let install = |path: &std::path::Path| {
        let mut command = repo.command(bin.join("git-ctx").to_str().unwrap());
        Outcome::from(command.args(["man", "--install"]).env("PATH", path).output().unwrap()).success()
    };
    assert!(install(&repo.home()).contains(".local/share/man/man1"));
    assert!(install(&bin).contains("package/share/man/man1"));
}

/// What it prints to a terminal of ten rows.
#[cfg(target_os = "linux")]
fn on_terminal(repo: &Repo, command: &str) -> String {
    let line = format!("stty rows 10 cols 80; TERM=xterm {command}");
    Outcome::from(
        repo.command("script")
            .args(["--quiet", "--return", "--command", &line, "/dev/null"])
            .output()
            .unwrap(),
    )
    .success()
    .replace('\r', "")
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_and_gits_pager() {
    let repo = Repo::shop();
    repo.git(&["config", "core.pager", "sed s/^/paged:/"]);
    let (short, long) = (repo.ctx(&["read", "shop/payouts.py:3"]), repo.ctx(&["read", "shop/payouts.py"]));
    assert!(!long.contains('\x1b') && !long.contains("paged:"));
    let coloured = on_terminal(&repo, "git ctx read shop/payouts.py:3");
    assert!(coloured.starts_with("\x1b[1m# "), "{coloured:?}");
    assert_eq!(
        ["\x1b[1m", "\x1b[2m", "\x1b[36m", "\x1b[0m"]
            .iter()
            .fold(coloured, |text, escape| text.replace(escape, "")),
        short
    );
    assert_eq!(on_terminal(&repo, "git -c color.ui=never ctx read shop/payouts.py:3"), short);
    assert_eq!(on_terminal(&repo, "NO_COLOR=1 git --no-pager ctx read shop/payouts.py"), long);
    assert_eq!(
        on_terminal(&repo, "NO_COLOR=1 git ctx read shop/payouts.py").replace("paged:", "").len()
            + 6 * long.lines().count(),
        on_terminal(&repo, "NO_COLOR=1 git ctx read shop/payouts.py").len()
    );
    assert!(!on_terminal(&repo, "git ctx read shop/payouts.py --format=json").contains(['\x1b']));
}

#[cfg(unix)]
#[test]
fn the_doctor_notes_a_git_that_cannot_be_kept_from_fetching() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::shop();
    let real = format!("{}/git", repo.git(&["--exec-path"]).trim());
    let remedy = |version: &str| {
        let script =
            format!("#!/bin/sh\n[ \"$1\" = version ] && echo git version {version} || exec {real} \"$@\"\n");
        repo.write("../old/git", &script);
        std::fs::set_permissions(repo.path.join("../old/git"), PermissionsExt::from_mode(0o755)).unwrap();
        let old = repo.with_variable("PATH", repo.path.join("../old").to_str().unwrap());
        old.json(&["doctor"])["checks"][0]["remedy"].as_str().map(str::to_owned)
    };
    assert_eq!(["2.39.5", "2.43.4", "2.47.1.windows.1", "3.0.0"].map(remedy), [const { None }; 4]);
    assert_eq!(remedy("2.34.1").unwrap(), "install git 2.39.4 or later");
    assert_eq!(remedy("2.43.0").unwrap(), "install git 2.43.4 or later");
}
