//! The knowledge ref: finding its commit, and moving it by compare-and-swap.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use gix::ObjectId;

use super::durable::{self, NewObjects};
use super::{Change, KnowledgeCommit, Repository, Trees, binary, identity};
use crate::message::error::{Error, OrFail, Result};

pub const KNOWLEDGE_REF: &str = "refs/ctx/knowledge";
/// Writers queue on a lock, so a race is only ever lost to plain git, or to a writer that cannot take the lock.
const MAX_ATTEMPTS: u32 = 40;

/// One commit's worth of changes.
#[derive(Default)]
pub struct Draft {
    pub message: String,
    /// By path. `None` deletes.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
}

/// How to update the ref from its tip.
pub enum RefUpdate {
    Stay,
    /// To a commit that is there already, with a reason for the reflog.
    To(KnowledgeCommit, String),
    Commit {
        tree: ObjectId,
        parents: Vec<KnowledgeCommit>,
        message: String,
    },
}

impl Repository {
    /// `None` until the first write.
    pub fn knowledge_tip(&self) -> Result<Option<KnowledgeCommit>> {
        Ok(self.find_ref(KNOWLEDGE_REF)?.map(KnowledgeCommit))
    }

    /// The lock file that keeps the ref from moving, if there is one.
    pub fn knowledge_lock(&self) -> Option<PathBuf> {
        let locks = [format!("{KNOWLEDGE_REF}.lock"), "reftable/tables.list.lock".to_owned()];
        locks.into_iter().map(|lock| self.common_dir().join(lock)).find(|lock| lock.exists())
    }

    /// Fails if an object of its history is missing, other than one that a partial clone can fetch.
    pub fn check_connected(&self, tip: KnowledgeCommit) -> Result<()> {
        let missing = if self.is_partial() { "--missing=allow-any" } else { "--missing=error" };
        let listed = self.git(&["rev-list", "--quiet", "--objects", missing, &tip.0.to_string(), "--"]);
        let remedy = "run `git fsck`, and copy what is missing from another clone";
        listed.text("the knowledge base is damaged").map(drop).map_err(|error| error.hint(remedy))
    }

    pub fn resolve_knowledge(&self, revision: &str) -> Result<KnowledgeCommit> {
        Ok(KnowledgeCommit(self.resolve(revision)?.id()))
    }

    /// Commits the changes that `draft` returns for the ref's tip. If the ref moves meanwhile, `draft` is called again.
    /// Returns the new tip, and whether there was anything to change.
    pub fn advance_knowledge(
        &self,
        mut draft: impl FnMut(Option<KnowledgeCommit>) -> Result<Draft>,
    ) -> Result<(Option<KnowledgeCommit>, bool)> {
        self.move_knowledge(|tip| self.move_for(tip, draft(tip)?))
    }

    /// The move that commits `draft` on `parent`.
    pub fn move_for(&self, parent: Option<KnowledgeCommit>, draft: Draft) -> Result<RefUpdate> {
        Ok(self.write_tree(parent, &draft)?.map_or(RefUpdate::Stay, |tree| RefUpdate::Commit {
            tree,
            parents: Vec::from_iter(parent),
            message: draft.message,
        }))
    }

    /// Like [`Self::advance_knowledge`], for any move.
    pub fn move_knowledge(
        &self,
        mut decide: impl FnMut(Option<KnowledgeCommit>) -> Result<RefUpdate>,
    ) -> Result<(Option<KnowledgeCommit>, bool)> {
        self.refuse_overwritten_ref()?;
        let _queue = self.queue_for_writing();
        let mut try_once = || {
            let tip = self.knowledge_tip()?;
            let (commit, message, mut objects) = match decide(tip)? {
                RefUpdate::Stay => return Ok(Some((tip, false))),
                RefUpdate::To(commit, reason) => (commit, reason, None),
                RefUpdate::Commit { tree, parents, message } => {
                    let commit = self.write_commit(tree, &parents, &message)?;
                    (commit, message, Some(NewObjects::of(self, &[commit.0])?))
                }
            };
            objects.iter_mut().try_for_each(NewObjects::secure)?;
            if !self.swap_knowledge(tip, commit, message.lines().next().unwrap_or_default())? {
                return Ok(None);
            }
            objects.iter_mut().filter(|_| self.is_collecting()).try_for_each(NewObjects::secure)?;
            Ok(Some((Some(commit), true)))
        };
        for attempt in 1..=MAX_ATTEMPTS {
            let was_collecting = self.is_collecting();
            match try_once() {
                Ok(Some(done)) => return Ok(done),
                Ok(None) => {}
                // It may have pruned what was written a moment ago.
                Err(_) if attempt < durable::MAX_TRIES && (was_collecting || self.is_collecting()) => {}
                Err(error) => return Err(error),
            }
            std::thread::sleep(Duration::from_millis(
                RandomState::new().hash_one(attempt) % (4 * u64::from(attempt)),
            ));
        }
        Err(Error::failure(format!("{KNOWLEDGE_REF} keeps changing, and nothing was written"))
            .hint("try again"))
    }

    /// `None` if the draft changes nothing.
    fn write_tree(&self, tip: Option<KnowledgeCommit>, draft: &Draft) -> Result<Option<ObjectId>> {
        let (trees, mut change) = (Trees::of(self), Change::new());
        for (path, bytes) in &draft.files {
            change
                .insert(path.clone(), bytes.as_ref().map(|bytes| trees.write_file(path, bytes)).transpose()?);
        }
        let old = trees.root(tip)?;
        Ok(Some(trees.edited(old, &change)?).filter(|new| *new != old))
    }

    /// Git itself makes the commit, so that every way of setting an identity and of signing applies.
    fn write_commit(
        &self,
        tree: ObjectId,
        parents: &[KnowledgeCommit],
        message: &str,
    ) -> Result<KnowledgeCommit> {
        let mut arguments = vec!["commit-tree".to_owned(), tree.to_string()];
        arguments.extend(parents.iter().flat_map(|parent| ["-p".to_owned(), parent.0.to_string()]));
        if self.local().config_snapshot().boolean("commit.gpgSign") == Some(true) {
            arguments.push("-S".to_owned());
        }
        let message = format!("{}\n", crate::message::quote::lines(message.trim()));
        let reply =
            self.git(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).input(message).reply()?;
        let id = reply.map_err(|said| match self.identity() {
            Ok(_) => binary::refusal("cannot commit, and nothing was written", &said)
                .hint("check that `git commit` works here"),
            Err(_) => identity::no_identity(&said),
        })?;
        ObjectId::from_hex(id.trim_ascii())
            .map(KnowledgeCommit)
            .or_fail(|| "git returned no commit id".to_owned())
    }

    /// Returns whether the ref was still at `old`.
    fn swap_knowledge(
        &self,
        old: Option<KnowledgeCommit>,
        new: KnowledgeCommit,
        reason: &str,
    ) -> Result<bool> {
        let ids = [new.0, old.map_or(new.0.kind().null(), KnowledgeCommit::id)].map(|id| id.to_string());
        let reason = format!("ctx: {}", crate::message::quote::line(reason));
        // Git keeps no reflog for a ref of this name unless it is told to.
        let options = [
            "-c",
            "core.filesRefLockTimeout=2000",
            "-c",
            "core.fsync=reference",
            "update-ref",
            "--create-reflog",
            "-m",
            &reason,
        ];
        match self.git(&[&options[..], &[KNOWLEDGE_REF, &ids[0], &ids[1]]].concat()).reply()? {
            Ok(_) => Ok(true),
            Err(_) if self.knowledge_tip()? != old => Ok(false),
            Err(said) => {
                let error =
                    binary::refusal(&format!("cannot move {KNOWLEDGE_REF}, and nothing was written"), &said);
                Err(self
                    .knowledge_lock()
                    .into_iter()
                    .fold(error, |error, lock| binary::left_lock(error, &lock)))
            }
        }
    }

    /// Compare-and-swap alone keeps writes safe. This lock only saves racing writers from retrying, and the system
    /// releases it if its holder dies.
    fn queue_for_writing(&self) -> Option<File> {
        let directory = self.common_dir().join("ctx");
        let lock =
            fs::create_dir_all(&directory).and_then(|()| File::create(directory.join("writers"))).ok()?;
        lock.lock().ok().map(|()| lock)
    }

    pub fn refuse_overwritten_ref(&self) -> Result<()> {
        if self.namespace().is_some() {
            return Err(Error::failure("a bare repository under GIT_NAMESPACE can only be read")
                .hint("write in a clone of the namespace, and sync from there"));
        }
        let Some((remote, refspec)) = self.overwriting_refspec() else { return Ok(()) };
        Err(Error::failure(format!("the remote `{remote}` fetches `{refspec}`, so the next fetch would overwrite knowledge written here"))
            .hint("write in an ordinary clone, or remove that refspec from git's config"))
    }

    /// A `--mirror` clone fetches straight onto the ref, which would drop whatever is not pushed yet.
    pub fn is_mirror(&self) -> bool {
        self.overwriting_refspec().is_some()
    }

    /// With its remote.
    fn overwriting_refspec(&self) -> Option<(String, String)> {
        self.fetch_refspecs().into_iter().find_map(|(remote, refspecs)| {
            let is_excluded =
                refspecs.iter().any(|spec| spec.strip_prefix('^').is_some_and(matches_knowledge));
            let onto = refspecs
                .into_iter()
                .find(|spec| spec.split_once(':').is_some_and(|(_, to)| matches_knowledge(to)));
            Some((remote, onto.filter(|_| !is_excluded)?))
        })
    }
}

fn matches_knowledge(pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => KNOWLEDGE_REF.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == KNOWLEDGE_REF,
    }
}
