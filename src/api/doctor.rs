//! Checks what `git ctx` depends on, and says how to mend each part.

use serde::Serialize;

use super::{Paging, Reading, Repository, Revision, sources};
use crate::error::{Error, Result};
use crate::git::{self, Remote};
use crate::index::{Cache, Indexing};
use crate::knowledge::Bundle;
use crate::quote::{self, code, count};
use crate::sync::{self, hook_file};

/// The first that can be told not to fetch what a partial clone lacks.
const OLDEST_GIT: [u32; 2] = [2, 45];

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

/// It changes nothing but the cache's folder, and asks the remote only whether it answers.
pub fn diagnose(repository: Result<Repository>, is_offline: bool) -> Diagnosis {
    let mut checks = vec![check("git", git_version())];
    match repository {
        Err(error) => checks.push(check("repository", Err(error))),
        Ok(repository) => checks.extend([
            check("knowledge", knowledge(&repository)),
            check("cache", Ok(cache(&repository))),
            check("hook", hook(&repository)),
            check("remote", remote(&repository, is_offline)),
            check("sources", registered(&repository)),
        ]),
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
        (Health::Problem, code(&Error { hint: None, ..error }.to_string()), Some(remedy))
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
    let [major, minor] = OLDEST_GIT;
    Ok(match numbers[..] >= OLDEST_GIT[..] {
        true => fine(format!("version {}", code(&version))),
        false => note(
            format!("version {} may fetch unasked in a partial clone", code(&version)),
            &format!("install git {major}.{minor} or later"),
        ),
    })
}

fn knowledge(repository: &Repository) -> Result<Finding> {
    let tip = repository.knowledge_tip()?;
    Bundle::open(repository, tip)?;
    if let Some(lock) = repository.knowledge_lock() {
        return Err(git::left_lock(Error::failure("the knowledge ref is locked"), &lock));
    }
    if repository.refuse_overwritten_ref().is_err() {
        return Ok(note("this clone is a mirror, and can only be read", "write in an ordinary clone"));
    }
    let Some(tip) = tip else {
        return Ok(note(
            "there is none yet",
            "get the team's with `git ctx init`, or begin with `git ctx claim add`",
        ));
    };
    repository.check_connected(tip)?;
    Ok(fine(format!("whole, at {}", crate::hex::short(&tip.id().to_string()))))
}

fn cache(repository: &Repository) -> Finding {
    let place = |directory: &std::path::Path| code(&directory.display().to_string());
    match Cache::of(repository).state() {
        (Some(directory), bytes) if directory.starts_with(repository.common_dir()) => {
            fine(format!("{} MiB in {}", bytes.div_ceil(1 << 20), place(&directory)))
        }
        (Some(directory), _) => note(
            format!("the git directory cannot be written, so it is in {}", place(&directory)),
            "make the git directory writable to share it",
        ),
        (None, _) => (
            Health::Problem,
            "it cannot be written anywhere, so each command indexes anew".to_owned(),
            Some("free some space, or make the git directory or your cache directory writable".to_owned()),
        ),
    }
}

fn hook(repository: &Repository) -> Result<Finding> {
    Ok(match hook_file::is_active(repository)? {
        Some(true) => fine("it checks each push".to_owned()),
        Some(false) => (
            Health::Problem,
            "it is installed where git does not run it".to_owned(),
            Some("make the hook executable, or run `git ctx hook install` again".to_owned()),
        ),
        None => {
            note("none is installed", "run `git ctx hook install` to hear when a push makes knowledge stale")
        }
    })
}

fn remote(repository: &Repository, is_offline: bool) -> Result<Finding> {
    let Some(remote): Option<Remote> = repository.knowledge_remote(None)? else {
        return Ok(note(
            "there is none to share knowledge through",
            "add `origin`, or run `git config ctx.remote NAME`",
        ));
    };
    if !is_offline {
        repository.reach(&remote)?;
    }
    let (name, unsent) = (code(&remote.name), sync::unsent(repository, &remote)?);
    Ok(match unsent.is_empty() {
        _ if repository.refuse_overwritten_ref().is_err() => fine(format!("`git fetch` mirrors {name}")),
        false => note(format!("{name} lacks {unsent}"), "run `git ctx sync`"),
        _ if remote.is_configured && !repository.is_tracking(&remote) => {
            note(format!("`git fetch` does not track the knowledge of {name}"), "run `git ctx init`")
        }
        _ => fine(format!("{name} {}", if is_offline { "was not asked" } else { "answers" })),
    })
}

fn registered(repository: &Repository) -> Result<Finding> {
    let reading = Reading::open(repository, &Revision::default(), Indexing::QUIET)?;
    let bundle = reading.bundle()?;
    bundle.source_names()?.iter().try_for_each(|name| bundle.registration(name).map(drop))?;
    let all = sources::list(&reading, Paging { offset: 0, limit: usize::MAX })?.body.sources;
    let missing: Vec<String> =
        all.iter().filter(|source| !source.available).map(|source| code(&source.name)).collect();
    Ok(match missing.is_empty() {
        true if all.is_empty() => fine("none is registered".to_owned()),
        true => fine(format!("{} here", count(all.len(), "source"))),
        false => note(
            format!("the recorded commit is not here for {}", missing.join(", ")),
            "run `git ctx source fetch`",
        ),
    })
}
