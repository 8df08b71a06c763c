//! Rewrites the history of the knowledge ref without some files.
//!
//! A new commit depends only on the old one and on which files are dropped: authors and times stay, and no commit is
//! omitted. So clones that drop the same files, at once or in any order, get the same commits, and keep their merge
//! bases.

use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::durable::NewObjects;
use super::knowledge_ref::KNOWLEDGE_REF;
use super::{Change, KnowledgeCommit, Repository, Trees};
use crate::message::error::{OrFail, Result};

/// Replaces the message of a commit that wrote a dropped file, since the original message may quote that file.
const MESSAGE: &str = "A change whose text was redacted\n";

/// One commit of the old history.
pub struct Step {
    id: ObjectId,
    parents: Vec<ObjectId>,
    /// Against its first parent.
    pub change: Change,
}

pub struct Rewrite<'r> {
    repository: &'r Repository,
    /// Commits whose histories are already processed.
    settled: Vec<ObjectId>,
    /// Only the commits that have changed.
    new_ids: FxHashMap<ObjectId, ObjectId>,
    /// Protects the new objects from garbage collection until a ref points to them.
    written: Vec<NewObjects<'r>>,
}

impl<'r> Rewrite<'r> {
    /// The history of `clean` is known to have none of the files.
    pub fn new(repository: &'r Repository, clean: Option<KnowledgeCommit>) -> Self {
        let settled = Vec::from_iter(clean.map(KnowledgeCommit::id));
        Self { repository, settled, new_ids: FxHashMap::default(), written: Vec::new() }
    }

    /// The commits in the history of `tip` that are not processed yet, parents first.
    pub fn steps(&self, tip: KnowledgeCommit) -> Result<Vec<Step>> {
        let (repository, trees) = (self.repository, Trees::of(self.repository));
        let revisions: String = self.settled.iter().map(|id| format!("^{id}\n")).collect();
        let listing = repository.git(&["rev-list", "--topo-order", "--reverse", "--stdin"]);
        let listed = listing
            .input(format!("{}\n{revisions}", tip.id()))
            .text("cannot read the history of the knowledge ref")?;
        let local = repository.local();
        let step = |id: ObjectId| {
            let commit = local.find_commit(id).or_fail(|| format!("cannot read commit {id}"))?;
            let parents = Vec::from_iter(commit.parent_ids().map(gix::Id::detach));
            let [old, new] =
                [parents.first().copied(), Some(id)].map(|id| trees.root(id.map(KnowledgeCommit::new)));
            Ok(Step { id, change: trees.diff(old?, new?)?, parents })
        };
        listed.lines().filter_map(|hex| ObjectId::from_hex(hex.as_bytes()).ok()).map(step).collect()
    }

    /// Takes the [`Self::steps`] of `tip`, and returns the rewritten tip.
    pub fn apply(
        &mut self,
        tip: KnowledgeCommit,
        steps: Vec<Step>,
        is_dropped: impl Fn(&str) -> bool,
    ) -> Result<KnowledgeCommit> {
        let (local, trees, mut written) = (self.repository.local(), Trees::of(self.repository), Vec::new());
        for Step { id, parents, mut change } in steps {
            let new_parents = Vec::from_iter(parents.iter().map(|&parent| self.new_id(parent)));
            let has_dropped = change.extract_if(.., |path, _| is_dropped(path)).count() > 0;
            if !has_dropped && new_parents == parents {
                continue;
            }
            let unreadable = || format!("cannot read commit {id}");
            let old = local.find_commit(id).or_fail(unreadable)?;
            let mut commit = old.decode().or_fail(unreadable)?.into_owned().or_fail(unreadable)?;
            commit.tree =
                trees.edited(trees.root(new_parents.first().copied().map(KnowledgeCommit::new))?, &change)?;
            commit.parents = new_parents.into();
            // A signature on the old commit would not match.
            commit.extra_headers.clear();
            if has_dropped && parents.len() < 2 {
                commit.message = MESSAGE.into();
            }
            let new = local.write_object(&commit).or_fail(|| format!("cannot rewrite commit {id}"))?.detach();
            self.new_ids.insert(id, new);
            written.push(new);
        }
        if !written.is_empty() {
            let mut objects = NewObjects::of(self.repository, &written)?;
            objects.secure()?;
            self.written.push(objects);
        }
        self.settled.push(tip.id());
        Ok(KnowledgeCommit::new(self.new_id(tip.id())))
    }

    fn new_id(&self, old: ObjectId) -> ObjectId {
        self.new_ids.get(&old).copied().unwrap_or(old)
    }
}

impl Repository {
    /// Moves each ref that tracks a remote's knowledge to what `clean` makes of its commit. Empties their reflogs and that
    /// of the knowledge ref, which lead to old commits and quote their subjects.
    pub fn forget_old_history(
        &self,
        mut clean: impl FnMut(KnowledgeCommit) -> Result<KnowledgeCommit>,
    ) -> Result<()> {
        let failure = "cannot clear the old knowledge history from this clone's refs";
        let format = "--format=%(objectname) %(refname)";
        let listing =
            ["for-each-ref", format, "refs/ctx/remotes/", "refs/remotes/*/ctx/knowledge", KNOWLEDGE_REF];
        for (hex, name) in self.git(&listing).text(failure)?.lines().filter_map(|line| line.split_once(' ')) {
            let old =
                KnowledgeCommit::new(ObjectId::from_hex(hex.as_bytes()).or_fail(|| failure.to_owned())?);
            let new = if name == KNOWLEDGE_REF { old } else { clean(old)? };
            if new != old {
                self.git(&["update-ref", name, &new.id().to_string(), hex]).text(failure)?;
            }
            if self.git(&["reflog", "exists", name]).reply()?.is_ok() {
                self.git(&["reflog", "expire", "--expire=all", "--expire-unreachable=all", name])
                    .text(failure)?;
            }
        }
        Ok(())
    }
}
