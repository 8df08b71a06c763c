//! The remote that knowledge is shared through: its names for the ref, and fetching from and pushing to it.

use std::io::Write;

use bstr::ByteSlice;
use sha2::{Digest, Sha256};

use super::knowledge_ref::KNOWLEDGE_REF;
use super::{KnowledgeCommit, Prompts, Repository, binary, without_credentials};
use crate::message::error::{Error, Result};

/// For hosts that accept only branches. It is merged whether or not it is pushed to, so that a team cannot split.
pub const KNOWLEDGE_BRANCH: &str = "refs/heads/ctx/knowledge";
/// One less than `--unshallow` asks for, since that would bring all of the code's history too.
const WHOLE_HISTORY: &str = "--depth=2147483646";

pub struct Remote {
    /// What git is given: a remote's name, or a URL.
    address: String,
    /// For messages, and so without credentials.
    pub name: String,
    pub is_configured: bool,
    /// Its directory among the tracking refs.
    key: String,
    /// Its refs that may hold knowledge. The first is the one that is pushed to.
    pub refs: Vec<String>,
}

pub enum Pushed {
    Yes,
    /// Another push won the race, or the remote rejected this one. Holds git's message.
    Refused(String),
}

impl Repository {
    /// The argument, else `ctx.remote`, else `origin`. `None` if that last one does not exist.
    pub fn knowledge_remote(&self, argument: Option<&str>) -> Result<Option<Remote>> {
        let named = argument.map(str::to_owned).or_else(|| self.config("ctx.remote"));
        let address = named.clone().unwrap_or_else(|| "origin".to_owned());
        let is_configured = self.remote_url(&address).is_some();
        if !is_configured && named.is_none() {
            return Ok(None);
        }
        if !is_configured && !address.contains(['/', ':', '\\']) {
            let names = self.fetch_refspecs().into_iter().map(|(name, _)| name).collect::<Vec<_>>();
            let lead = if names.is_empty() { "" } else { "; the remotes are" };
            return Err(Error::failure(format!("no remote is named `{address}`{lead}"))
                .candidates(names)
                .hint(match argument {
                    Some(_) => "give a remote's name, or a URL",
                    None => "set ctx.remote to a remote's name, or a URL",
                }));
        }
        let target = self.config("ctx.remoteRef").unwrap_or_else(|| KNOWLEDGE_REF.to_owned());
        if !target.starts_with("refs/") || gix::validate::reference::name(target.as_str().into()).is_err() {
            return Err(Error::failure(format!("ctx.remoteRef is `{target}`, which is not a full ref name"))
                .hint(format!("set it to a name such as {KNOWLEDGE_BRANCH}")));
        }
        let mut refs = vec![target.clone()];
        refs.extend(
            [KNOWLEDGE_REF, KNOWLEDGE_BRANCH].map(str::to_owned).into_iter().filter(|other| *other != target),
        );
        let key = if is_configured {
            address.clone()
        } else {
            crate::codec::hex::encode(&Sha256::digest(&address)[..8])
        };
        Ok(Some(Remote { name: without_credentials(&address), address, is_configured, key, refs }))
    }

    /// Whether its knowledge is shared through another repository than `origin`: by its config, or else in practice.
    pub fn has_foreign_knowledge(&self) -> bool {
        if let Some(named) = self.config("ctx.remote") {
            return !self.recognizer()(&self.remote_url(&named).unwrap_or(named));
        }
        let has_tracked = |prefix: &str| {
            let local = self.local();
            let references = local.references().ok();
            references.is_some_and(|all| all.prefixed(prefix).is_ok_and(|mut found| found.next().is_some()))
        };
        has_tracked("refs/ctx/remotes/") && !has_tracked("refs/ctx/remotes/origin/")
    }

    /// What each of its refs was when it was last fetched or pushed.
    pub fn tracked_knowledge(&self, remote: &Remote) -> Result<Vec<Option<KnowledgeCommit>>> {
        remote
            .refs
            .iter()
            .map(|name| Ok(self.find_ref(&remote.tracking(name))?.map(KnowledgeCommit::new)))
            .collect()
    }

    /// Whether the remote has knowledge, as far as that can be told without the network.
    pub fn remote_has_knowledge(&self, remote: &Remote) -> Option<bool> {
        let has = |holder: &Self, name: &str| holder.find_ref(name).is_ok_and(|found| found.is_some());
        let as_branch =
            |name: &str| Some(format!("refs/remotes/{}/{}", remote.key, name.strip_prefix("refs/heads/")?));
        if remote.refs.iter().filter_map(|name| as_branch(name)).any(|branch| has(self, &branch)) {
            return Some(true);
        }
        let address = self.remote_url(&remote.address).unwrap_or_else(|| remote.address.clone());
        let local = self.local();
        let url = local.remote_at(address.as_str()).ok()?.url(gix::remote::Direction::Fetch)?.clone();
        let folder = Some(url.path.to_path_lossy()).filter(|_| url.scheme == gix::url::Scheme::File)?;
        let holder = Self::open(&self.work_dir().unwrap_or(self.common_dir()).join(folder));
        Some(holder.is_ok_and(|holder| remote.refs.iter().any(|name| has(&holder, name))))
    }

    /// Moves only the tracking refs. It never makes this clone shallow or partial.
    pub fn fetch_knowledge(&self, remote: &Remote) -> Result<Vec<Option<KnowledgeCommit>>> {
        let fetched = self.fetch_knowledge_with(remote, None)?;
        if !self.is_knowledge_cut(&fetched)? {
            return Ok(fetched);
        }
        let fetched = self.fetch_knowledge_with(remote, Some(WHOLE_HISTORY))?;
        if self.is_knowledge_cut(&fetched)? {
            return Err(Error::failure(
                "a shallow fetch has truncated the history of the knowledge ref, so nothing was merged",
            )
            .hint("run `git fetch --unshallow` on a remote that has the full history, and sync again"));
        }
        Ok(fetched)
    }

    /// The user's own `git fetch --depth` truncates the tracked knowledge history too. A merge would then find no base,
    /// and undo what the team has edited or removed since.
    fn is_knowledge_cut(&self, fetched: &[Option<KnowledgeCommit>]) -> Result<bool> {
        if !self.is_shallow() {
            return Ok(false);
        }
        let tips = fetched.iter().copied().chain([self.knowledge_tip()?]).flatten();
        let tips: String = tips.map(|tip| format!("{}\n", tip.id())).collect();
        let roots = self
            .git(&["rev-list", "--max-parents=0", "--stdin"])
            .input(tips)
            .text("cannot read the history")?;
        let local = self.local();
        let mut roots = roots.lines().filter_map(|hex| gix::ObjectId::from_hex(hex.as_bytes()).ok());
        Ok(roots.any(|id| local.find_commit(id).is_ok_and(|commit| commit.parent_ids().next().is_some())))
    }

    fn fetch_knowledge_with(
        &self,
        remote: &Remote,
        option: Option<&str>,
    ) -> Result<Vec<Option<KnowledgeCommit>>> {
        let refspecs: Vec<String> = remote.refs.iter().map(|name| remote.refspec(name)).collect();
        let mut arguments = vec![
            "-c",
            "core.filesRefLockTimeout=2000",
            "-c",
            "core.fsync=objects,reference",
            "fetch",
            "--quiet",
            "--refmap=",
            "--no-filter",
            "--prune",
            "--no-prune-tags",
        ];
        arguments.extend(option);
        arguments.extend([
            "--no-write-fetch-head",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-auto-gc",
            "--",
            &remote.address,
        ]);
        arguments.extend(refspecs.iter().map(String::as_str));
        self.git(&arguments).prompts(Prompts::OnTerminal).reply()?.map_err(|said| {
            self.unwritable().unwrap_or_else(|| remote.unreachable("fetch knowledge from", &said))
        })?;
        self.tracked_knowledge(remote)
    }

    /// Pushes to its ref `name`. It forces only over the commit `replaced`, and only while the ref is still there. It
    /// skips the pre-push hook, which is about code, and would otherwise run again inside itself.
    pub fn push_knowledge(
        &self,
        remote: &Remote,
        name: &str,
        commit: KnowledgeCommit,
        replaced: Option<KnowledgeCommit>,
    ) -> Result<Pushed> {
        let (id, no_mirror) = (commit.id().to_string(), format!("remote.{}.mirror=false", remote.key));
        let refspec = format!("{id}:{name}");
        let lease = replaced.map(|old| format!("--force-with-lease={name}:{}", old.id()));
        let options = [
            "-c",
            &no_mirror,
            "push",
            "--porcelain",
            "--no-verify",
            "--no-follow-tags",
            "--recurse-submodules=no",
        ];
        let output = self
            .git(&[&options[..], lease.as_deref().as_slice(), &["--", &remote.address, &refspec]].concat())
            .prompts(Prompts::OnTerminal)
            .output()?;
        let said = output.stderr.to_str_lossy();
        if output.status.success() {
            self.git(&["update-ref", &remote.tracking(name), &id]).reply().map(drop)?;
            return Ok(Pushed::Yes);
        }
        match output.stdout.lines().find(|line| line.starts_with(b"!")) {
            Some(line) => Ok(Pushed::Refused(format!(
                "{}\n{}",
                line.to_str_lossy().rsplit('\t').next().unwrap_or_default(),
                remote.scrubbed(&said)
            ))),
            None => Err(remote.unreachable("push knowledge to", &said)),
        }
    }

    /// Lets a plain `git fetch` move the tracking ref of one of its refs.
    pub fn track_knowledge(&self, remote: &Remote, name: &str) -> Result<()> {
        let refspec = remote.refspec(name);
        if !self.fetches(remote, &refspec) {
            let key = format!("remote.{}.fetch", remote.key);
            self.git(&["config", "--local", "--add", "--", &key, &refspec])
                .text(&format!("cannot set {key} in git's config"))?;
        }
        Ok(())
    }

    pub fn is_tracking(&self, remote: &Remote) -> bool {
        self.fetches(remote, &remote.refspec(&remote.refs[0]))
    }

    /// Fails unless the remote responds. Nothing is fetched.
    pub fn reach(&self, remote: &Remote) -> Result<()> {
        let asked =
            self.git(&["ls-remote", "--", &remote.address, &remote.refs[0]]).prompts(Prompts::OnTerminal);
        asked.reply()?.map(drop).map_err(|said| remote.unreachable("reach", &said))
    }

    /// A fetch also fails if this clone lacks disk space or write permission, which is not the remote's fault.
    fn unwritable(&self) -> Option<Error> {
        let folder = self.common_dir().join("objects");
        let cause = tempfile::tempfile_in(&folder).and_then(|mut file| file.write_all(b"?")).err()?;
        let error = Error::failure(format!("cannot write to {}, so nothing was fetched", folder.display()));
        Some(error.cause(&cause).hint("free some space or make the git directory writable, and sync again"))
    }

    fn fetches(&self, remote: &Remote, refspec: &String) -> bool {
        self.fetch_refspecs()
            .iter()
            .any(|(known, refspecs)| *known == remote.key && refspecs.contains(refspec))
    }
}

impl Remote {
    pub(super) fn address(&self) -> &str {
        &self.address
    }

    /// Whether a push to this name or address goes to this remote.
    pub fn is(&self, repository: &Repository, name: &str) -> bool {
        name == self.address || repository.remote_url(&self.key).is_some_and(|url| url == name)
    }

    /// The refs that may track its default branch, the likeliest first. Only `git clone` creates the first.
    pub fn default_branches(&self) -> [String; 3] {
        ["HEAD", "main", "master"].map(|branch| format!("refs/remotes/{}/{branch}", self.key))
    }

    /// A name for a file of this clone's own notes about it.
    pub fn file_name(&self) -> String {
        crate::codec::hex::encode(&Sha256::digest(format!("{}\n{}", self.key, self.refs[0]))[..8])
    }

    fn tracking(&self, name: &str) -> String {
        let rest = name.strip_prefix("refs/ctx/").or(name.strip_prefix("refs/")).unwrap_or(name);
        format!("refs/ctx/remotes/{}/{rest}", self.key)
    }

    /// With a glob, since a refspec for one ref makes every fetch fail while the remote lacks it.
    fn refspec(&self, name: &str) -> String {
        format!("+{name}*:{}*", self.tracking(name))
    }

    fn unreachable(&self, action: &str, said: &str) -> Error {
        binary::refusal(&format!("cannot {action} {}", self.name), &self.scrubbed(said)).hint(format!(
            "local knowledge is kept; check that `git ls-remote {}` works, and try again",
            crate::message::quote::shell(&self.name)
        ))
    }

    fn scrubbed(&self, said: &str) -> String {
        said.replace(&self.address, &self.name)
    }
}
