//! Queries on commit history: merge bases, ancestry, and the files that commits changed.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use gix::ObjectId;

use super::objects::Objects;
use super::{Repository, Scope, SourceCommit, binary, path};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote;

pub struct LoggedCommit {
    pub id: ObjectId,
    pub author: String,
    /// In RFC 3339 form.
    pub time: String,
    pub message: String,
}

impl LoggedCommit {
    pub fn subject_and_body(&self) -> (&str, &str) {
        self.message.split_once('\n').map_or((&self.message, ""), |(subject, body)| (subject, body.trim()))
    }
}

impl Repository {
    /// The merge base of `head` and the revision `base`.
    pub fn fork_point(&self, base: &str, head: SourceCommit) -> Result<SourceCommit> {
        let with_remedy = |error: Error| match self.fetch_hint(base) {
            Some(hint) => error.hint(hint),
            None => error,
        };
        let (local, base_commit) = (self.local(), self.resolve(base).map_err(with_remedy)?);
        let found = local.merge_base(base_commit.id(), head.id());
        let found = found
            .or_fail(|| format!("cannot compare the history of `{base}` with this commit's"))
            .map_err(with_remedy)?;
        let found = found.ok_or_else(|| {
            with_remedy(
                Error::failure(format!("`{base}` and this commit have no common ancestor in this clone"))
                    .hint("name the branch that this work started from"),
            )
        })?;
        Ok(SourceCommit::new(found.detach()))
    }

    /// Says how to get `base` and the history down to it. A CI checkout is often shallow, and has one branch only.
    fn fetch_hint(&self, base: &str) -> Option<String> {
        if self.is_store() {
            return Some("a fetched commit has no history; use a clone that has both commits".to_owned());
        }
        let remotes: Vec<String> = self.fetch_refspecs().into_iter().map(|(name, _)| name).collect();
        let name = base.split(['~', '^']).next().unwrap_or(base);
        let tracked = remotes.iter().find_map(|remote| {
            Some((
                remote.as_str(),
                name.trim_start_matches("refs/remotes/").strip_prefix(remote.as_str())?.strip_prefix('/')?,
            ))
        });
        let usual = remotes
            .iter()
            .find(|remote| *remote == "origin")
            .or(remotes.first())
            .map_or("origin", String::as_str);
        let (remote, refspec) = match tracked {
            Some((remote, branch)) => (remote, format!("{branch}:refs/remotes/{remote}/{branch}")),
            None if crate::codec::hex::is_digits(name) || self.resolve(name).is_ok() => {
                (usual, name.to_owned())
            }
            None => (usual, format!("{name}:{name}")),
        };
        let what = format!("{} {}", quote::shell(remote), quote::shell(&refspec));
        if self.is_shallow() {
            return Some(format!("this clone is shallow: run `git fetch --unshallow {what}`"));
        }
        (tracked.is_some() && self.resolve(name).is_err())
            .then(|| format!("check the spelling, or run `git fetch {what}`"))
    }

    /// The ancestors of `new` that neither `old` nor a branch of `remote` has, and the commits that those build on.
    /// If `remote` is a fork, what the team's own remote has is published too.
    pub fn unpublished(
        &self,
        new: SourceCommit,
        old: Option<SourceCommit>,
        remote: &str,
    ) -> Result<(Vec<SourceCommit>, Vec<SourceCommit>)> {
        let (local, tip) = (self.local(), new.to_string());
        let upstream =
            self.team_remote().filter(|team| team != remote).map(|team| format!("--remotes={team}"));
        if let Some(upstream) = &upstream {
            let unreached = self.git(&["rev-list", "--max-count=1", &tip, "--not", upstream, "--"]);
            if unreached.text("cannot read the history")?.is_empty() {
                return Ok((Vec::new(), vec![new]));
            }
        }
        let parents = local
            .find_commit(new.id())
            .map(|commit| commit.parent_ids().map(gix::Id::detach).collect::<Vec<_>>());
        if let Some(old) = old.filter(|old| parents.is_ok_and(|parents| parents == [old.id()])) {
            return Ok((vec![new], vec![old]));
        }
        // A commit that any remote has is not new, even on a first push to a fork.
        let is_known = !self
            .git(&["for-each-ref", "--count=1", "--", &format!("refs/remotes/{remote}/")])
            .text("cannot read the refs")?
            .is_empty();
        let remotes = if is_known { format!("--remotes={remote}") } else { "--remotes".to_owned() };
        let old = old.map(|old| old.to_string());
        let arguments: Vec<&str> = ["rev-list", "--boundary", &tip, "--not", &remotes]
            .into_iter()
            .chain(upstream.as_deref())
            .chain(old.as_deref())
            .chain(["--"])
            .collect();
        let listed = self.git(&arguments).text("cannot read the history")?;
        let commit = |line: &str| ObjectId::from_hex(line.as_bytes()).ok().map(SourceCommit::new);
        Ok((
            listed.lines().filter_map(commit).collect(),
            listed.lines().filter_map(|line| commit(line.strip_prefix('-')?)).collect(),
        ))
    }

    fn team_remote(&self) -> Option<String> {
        let mut names =
            self.config("ctx.remote").into_iter().chain(["upstream", "origin"].map(str::to_owned));
        names.find(|name| self.remote_url(name).is_some())
    }

    /// A commit is its own ancestor. A commit that this clone lacks is not an ancestor of anything.
    pub fn is_ancestor(&self, ancestor: ObjectId, descendant: ObjectId) -> bool {
        let local = self.local();
        ancestor == descendant
            || (local.has_object(ancestor) && local.is_ancestor(ancestor, descendant).unwrap_or(false))
    }

    /// Remote-tracking branches count too.
    pub fn is_on_branch_or_tag(&self, commit: SourceCommit) -> Result<bool> {
        let prefix = self.namespace().unwrap_or_default();
        let [branches, tags, remotes] =
            ["heads", "tags", "remotes"].map(|kind| format!("--glob={prefix}refs/{kind}"));
        let unreached = self.git(&[
            "rev-list",
            "--max-count=1",
            &commit.to_string(),
            "--not",
            &branches,
            &tags,
            &remotes,
            "--",
        ]);
        Ok(unreached.text("cannot read the history")?.is_empty())
    }

    pub fn is_stashed(&self, commit: SourceCommit) -> Result<bool> {
        let stashes = self
            .git(&["log", "--walk-reflogs", "--format=%H %P", "refs/stash", "--"])
            .reply()?
            .unwrap_or_default();
        // A stash's first parent is the commit that it was made on, and the others hold staged and untracked files.
        let (stashes, commit) = (stashes.to_str_lossy(), commit.to_string());
        Ok(stashes
            .lines()
            .any(|line| line.split(' ').enumerate().any(|(position, id)| position != 1 && id == commit)))
    }

    /// The paths that any commit after `base` and up to `tip` has changed.
    pub fn paths_changed_between(&self, base: SourceCommit, tip: SourceCommit) -> Result<BTreeSet<String>> {
        let failure = "cannot read the history since the base";
        let commits =
            self.git_at_root(&["rev-list", &tip.to_string(), &format!("^{base}"), "--"]).text(failure)?;
        let options = ["diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id"];
        let names = self.git_at_root(&options).input(commits + "\n").reply()?;
        let names = names.map_err(|said| binary::refusal(failure, &said))?;
        Ok(names
            .split_str("\0")
            .map(|name| path::from_bytes(name).trim_matches('\n').to_owned())
            .filter(|name| !name.is_empty())
            .collect())
    }

    /// Every blob that each of `paths` has ever held in the history of `commit`, newest first.
    pub fn versions(
        &self,
        commit: SourceCommit,
        paths: &BTreeSet<&str>,
    ) -> Result<BTreeMap<String, Vec<ObjectId>>> {
        // Git takes one path a line, and an empty one would mean all.
        let paths = paths.iter().filter(|path| !path.is_empty() && !path.contains(['\n', '\r']));
        let lines: String = paths.map(|path| format!("{path}\n")).collect();
        if lines.is_empty() {
            return Ok(BTreeMap::new());
        }
        let commits = self.git_at_root(&["rev-list", "--full-history", "--stdin"]);
        let failure = "cannot read the history of the cited files";
        let commits = commits.input(format!("{commit}\n--\n{lines}")).text(failure)?;
        let options = ["diff-tree", "--stdin", "-r", "-c", "-z", "--root", "--raw", "--no-commit-id"];
        let changes = self.git_at_root(&options).input(commits + "\n").reply()?;
        let changes = changes.map_err(|said| binary::refusal(failure, &said))?;

        let wanted: BTreeSet<&str> = lines.lines().collect();
        let mut versions: BTreeMap<String, Vec<ObjectId>> = BTreeMap::new();
        // Each change is `:modes ids status`, whose last id is the new one, and then its path.
        let mut fields = changes.split_str("\0");
        while let (Some(change), Some(path)) = (fields.next(), fields.next()) {
            let id = change.rsplit_str(" ").nth(1).and_then(|hex| ObjectId::from_hex(hex).ok());
            let path = path::from_bytes(path);
            if let Some(id) = id.filter(|id| !id.is_null() && wanted.contains(&*path)) {
                let known = versions.entry(path.into_owned()).or_default();
                known.extend(Some(id).filter(|id| !known.contains(id)));
            }
        }
        Ok(versions)
    }

    /// `tip` and its ancestors, newest first and never a parent before its child. With `paths`, only those that change
    /// one of them and are no merges.
    pub fn ancestry(&self, tip: ObjectId, paths: &[String]) -> Result<Vec<ObjectId>> {
        let limits = if paths.is_empty() { &[][..] } else { &["--full-history", "--no-merges"] };
        let lines: String = paths.iter().map(|path| format!("{path}\n")).collect();
        let listing = self.git_at_root(&[&["rev-list", "--date-order"], limits, &["--stdin"]].concat());
        let listed = listing.input(format!("{tip}\n--\n{lines}")).text("cannot read the history")?;
        Ok(listed.lines().filter_map(|hex| ObjectId::from_hex(hex.as_bytes()).ok()).collect())
    }

    pub fn logged_commit(&self, id: ObjectId) -> Result<LoggedCommit> {
        let (local, unreadable) = (self.local(), || format!("cannot read commit {id}"));
        let commit = local.find_commit(id).or_fail(unreadable)?;
        let author = commit.author().or_fail(unreadable)?;
        Ok(LoggedCommit {
            id,
            author: format!("{} <{}>", author.name, author.email),
            time: super::identity::rfc_3339(author.time),
            message: commit.message_raw_sloppy().to_str_lossy().trim().to_owned(),
        })
    }

    /// The files that differ from its first parent's.
    pub fn paths_changed_by(&self, id: ObjectId, scope: &Scope) -> Result<Vec<String>> {
        let objects = Objects::new(self, scope.clone());
        let commit = objects.local.find_commit(id).or_fail(|| format!("cannot read commit {id}"))?;
        let parent = commit.parent_ids().next().and_then(|parent| objects.root_tree(parent.detach()).ok());
        Ok(objects.diff("", parent, objects.root_tree(id)?)?.into_keys().collect())
    }

    /// Each file that one of many commits changed, with that commit. A merge changes none.
    #[cfg(feature = "web")]
    pub fn changes_of(&self, commits: &BTreeSet<ObjectId>) -> Result<Vec<(ObjectId, String)>> {
        let lines: String = commits.iter().map(|commit| format!("{commit}\n")).collect();
        let listing =
            self.git_at_root(&["diff-tree", "--stdin", "--root", "-r", "--no-renames", "--name-only", "-z"]);
        let (mut changes, mut current) = (Vec::new(), None);
        for field in listing.input(lines).text("cannot read the history")?.split_terminator('\0') {
            match ObjectId::from_hex(field.as_bytes()).ok().filter(|id| commits.contains(id)) {
                Some(commit) => current = Some(commit),
                None => changes.extend(current.map(|commit| (commit, field.to_owned()))),
            }
        }
        Ok(changes)
    }
}
