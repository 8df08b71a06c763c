//! `doctor`: checks what `git ctx` depends on, and says how to fix each problem.

use serde::Serialize;

use super::policy_warnings::ignored_rejection_warning;
use super::{Indexing, PinnedRepo, ReadOptions, Repository, sources};
use crate::git::{self, Remote};
use crate::index::Cache;
use crate::knowledge::KnowledgeStore;
use crate::message::error::{Error, Result};
use crate::message::quote::{self, code, count};
use crate::sync::hook_file::State;
use crate::sync::{self, hook_file};

/// For each series of git, the first release that can be told not to fetch what a partial clone lacks. Every later
/// series can.
const OLDEST_GITS: [[u32; 3]; 7] =
    [[2, 39, 4], [2, 40, 2], [2, 41, 1], [2, 42, 2], [2, 43, 4], [2, 44, 1], [2, 45, 0]];

#[derive(Serialize)]
pub struct Diagnosis {
    pub checks: Vec<Check>,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Health,
    /// In Markdown, as is the remedy.
    pub detail: String,
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Something is not set up, which may be as wanted.
    Note,
    Problem,
}

type Finding = (Health, String, Option<String>);

/// Changes nothing except the cache directory, and contacts the remote only to see that it responds.
pub fn diagnose(repository: Result<Repository>, is_offline: bool) -> Diagnosis {
    let mut checks = vec![check("git", git_version())];
    match repository {
        Err(error) => checks.push(check("repository", Err(error))),
        Ok(repository) => {
            checks.extend([
                check("knowledge", knowledge(&repository)),
                check("cache", Ok(cache(&repository))),
                check("hook", hook(&repository)),
                check("remote", remote(&repository, is_offline)),
                check("sources", registered(&repository)),
            ]);
            checks.extend(policy(&repository).transpose().map(|finding| check("policy", finding)));
        }
    }
    Diagnosis { checks }
}

impl Diagnosis {
    pub fn problems(&self) -> usize {
        self.checks.iter().filter(|check| check.status == Health::Problem).count()
    }
}

fn check(name: &'static str, finding: Result<Finding>) -> Check {
    let (status, detail, remedy) = finding.unwrap_or_else(|error| {
        let remedy = error.hint.as_deref().unwrap_or("check the repository with `git fsck`");
        let remedy = quote::line(remedy).into_owned();
        (Health::Problem, code(&Error { hint: None, ..error }.one_line_summary()), Some(remedy))
    });
    Check { name, status, detail, remedy }
}

fn fine(detail: String) -> Finding {
    (Health::Ok, detail, None)
}

fn note(detail: impl Into<String>, remedy: &str) -> Finding {
    (Health::Note, detail.into(), Some(remedy.to_owned()))
}

fn git_version() -> Result<Finding> {
    let version = git::version()?;
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    let same_series = OLDEST_GITS.iter().find(|oldest| numbers.starts_with(&oldest[..2]));
    let oldest = same_series.unwrap_or(&OLDEST_GITS[0]);
    if numbers[..] >= oldest[..] {
        return Ok(fine(format!("version {}", code(&version))));
    }
    Ok(note(
        format!(
            "version {} may fetch missing objects of a partial clone, even with `--offline`",
            code(&version)
        ),
        &format!("install git {} or later", oldest.map(|number| number.to_string()).join(".")),
    ))
}

fn knowledge(repository: &Repository) -> Result<Finding> {
    let tip = repository.knowledge_tip()?;
    KnowledgeStore::open(repository, tip)?;
    if let Some(lock) = repository.knowledge_lock() {
        return Err(git::left_lock(Error::failure("the knowledge ref is locked"), &lock));
    }
    if repository.is_mirror() {
        return Ok(note("this clone is a mirror, and can only be read", "write in an ordinary clone"));
    }
    let Some(tip) = tip else {
        return Ok(note(
            "there is none yet",
            "fetch the team's with `git ctx init`, or start one with `git ctx claim add`",
        ));
    };
    repository.check_connected(tip)?;
    Ok(fine(format!("intact, at {}", crate::codec::hex::short(&tip.id().to_string()))))
}

/// `None` if `HEAD` has none.
fn policy(repository: &Repository) -> Result<Option<Finding>> {
    let Ok(head) = PinnedRepo::open(repository, &ReadOptions::default(), Indexing::QUIET) else {
        return Ok(None);
    };
    let Some(policy) = head.policy()? else { return Ok(None) };
    if let Some(revived) =
        head.with_local_code_and_knowledge(|opened| ignored_rejection_warning(&opened.knowledge))?
    {
        return Ok(Some(note(revived.message, "reject or retire those claims again, or approve them")));
    }
    Ok(Some(match policy.wants_signatures().then(|| repository.check_signing_key()) {
        None => fine("decisions need no signature".to_owned()),
        Some(Ok(())) => fine(
            "decisions must be signed, and a signing key is set; the key must also be in the signers file"
                .to_owned(),
        ),
        Some(Err(error)) => {
            note("decisions must be signed, and no signing key is set", &error.hint.unwrap_or(error.message))
        }
    }))
}

fn cache(repository: &Repository) -> Finding {
    let place = |directory: &std::path::Path| code(&directory.display().to_string());
    match Cache::of(repository).state() {
        (Some(directory), bytes) if directory.starts_with(repository.common_dir()) => {
            fine(format!("{} MiB in {}", bytes.div_ceil(1 << 20), place(&directory)))
        }
        (Some(directory), _) => note(
            format!("the git directory cannot be written, so the cache is in {}", place(&directory)),
            "make the git directory writable to share the cache",
        ),
        (None, _) => (
            Health::Problem,
            "it cannot be written anywhere, so each command rebuilds the index".to_owned(),
            Some("free some space, or make the git directory or your cache directory writable".to_owned()),
        ),
    }
}

fn hook(repository: &Repository) -> Result<Finding> {
    let problem = |detail: &str, remedy: String| (Health::Problem, detail.to_owned(), Some(remedy));
    let reinstall = "run `git ctx hook install` again".to_owned();
    Ok(match hook_file::state(repository)? {
        State::Active => fine("it checks each push".to_owned()),
        State::Absent => note(
            "none is installed",
            "run `git ctx hook install` to be warned when a push makes knowledge doubtful",
        ),
        State::Legacy => note(
            "pre-commit has moved it to `pre-push.legacy`, and runs it from there until `pre-commit install -f` deletes it",
            "run it from `.pre-commit-config.yaml` instead, with the entry `git ctx hook run pre-push`",
        ),
        State::Overwritten => problem(
            "it was installed, and has been overwritten or deleted since",
            format!("{reinstall}, or `git ctx hook uninstall` if that was intended"),
        ),
        State::Outdated if hook_file::leaves_out_lfs(repository) => {
            problem("an earlier version wrote it, and it uploads no Git LFS files", reinstall)
        }
        State::Outdated => note("it checks each push, but an earlier version wrote it", &reinstall),
        State::Displaced => problem("it is installed where git does not run it", reinstall),
        State::Damaged => problem("its lines have been changed since it was installed", reinstall),
        State::NotExecutable(file) => {
            let command = format!("chmod +x {}", quote::shell(&file.display().to_string()));
            problem("it is not executable", format!("run {}", code(&command)))
        }
    })
}

fn remote(repository: &Repository, is_offline: bool) -> Result<Finding> {
    let Some(remote): Option<Remote> = repository.knowledge_remote(None)? else {
        return Ok(note(
            "there is no remote to share knowledge through",
            "add `origin`, or run `git config ctx.remote NAME`",
        ));
    };
    if !is_offline {
        repository.reach(&remote)?;
    }
    let (name, unsent) = (code(&remote.name), sync::unsent(repository, &remote)?);
    Ok(match unsent.is_empty() {
        _ if repository.is_mirror() => fine(format!("`git fetch` mirrors {name}")),
        false => note(format!("{name} lacks {unsent}"), "run `git ctx sync`"),
        _ if remote.is_configured && !repository.is_tracking(&remote) => {
            note(format!("`git fetch` does not track the knowledge of {name}"), "run `git ctx init`")
        }
        _ => fine(format!("{name} {}", if is_offline { "was not contacted" } else { "is reachable" })),
    })
}

fn registered(repository: &Repository) -> Result<Finding> {
    let store = KnowledgeStore::open(repository, repository.knowledge_tip()?)?;
    let (names, mut missing) = (store.source_names()?, Vec::new());
    for name in &names {
        if !sources::record(repository, name, store.registration(name)?, None).available {
            missing.push(name);
        }
    }
    Ok(match missing[..] {
        [] if names.is_empty() => fine("none is registered".to_owned()),
        [] => fine(format!("{} available locally", count(names.len(), "source"))),
        [first, ..] => note(
            format!(
                "the registered commit is not available locally for {}",
                missing.iter().map(|name| code(name)).collect::<Vec<_>>().join(", ")
            ),
            &format!(
                "run `git ctx source fetch {first}`{}",
                if missing.len() > 1 { ", and so on" } else { "" }
            ),
        ),
    })
}
