//! Ensures that a ref never points to an object that a power cut or `git gc --prune=now` could remove.
//!
//! Garbage collection deletes loose objects that it found unreachable a moment ago, even if a ref has pointed to them
//! since. It never deletes a pack that had a `.keep` file when it looked, and it holds `gc.pid` while it runs.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use gix::objs::{Kind, TreeRefIter, Write};
use gix::{ObjectDetached, ObjectId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Repository, binary};
use crate::message::error::{Error, OrFail, Result};

/// A garbage collection prunes only once, so few attempts fail.
pub const MAX_TRIES: u32 = 5;
/// Above this number of objects, it is worth starting threads.
const MAX_FLUSHED_IN_TURN: usize = 64;

/// Some commits, and the trees and blobs that their parents lack.
pub struct NewObjects<'r> {
    repository: &'r Repository,
    objects: Vec<ObjectDetached>,
    keeps: Vec<PathBuf>,
}

impl<'r> NewObjects<'r> {
    pub fn of(repository: &'r Repository, commits: &[ObjectId]) -> Result<Self> {
        let objects =
            commits.iter().map(|&commit| Self::of_commit(repository, commit)).collect::<Result<Vec<_>>>()?;
        Ok(Self { repository, objects: objects.into_iter().flatten().collect(), keeps: Vec::new() })
    }

    fn of_commit(repository: &Repository, commit: ObjectId) -> Result<Vec<ObjectDetached>> {
        let local = repository.local();
        let read = |id: ObjectId| {
            let object = local
                .find_object(id)
                .or_fail(|| format!("cannot read object {id}, and nothing was written"))?;
            Ok::<_, Error>(object.detach())
        };
        let unreadable = || format!("cannot read commit {commit}");
        let tree_of = |id: ObjectId| {
            Ok::<_, Error>(local.find_commit(id).or_fail(unreadable)?.tree_id().or_fail(unreadable)?.detach())
        };
        let parents: Vec<_> =
            local.find_commit(commit).or_fail(unreadable)?.parent_ids().map(gix::Id::detach).collect();
        let mut pending =
            vec![(tree_of(commit)?, parents.into_iter().map(tree_of).collect::<Result<Vec<_>>>()?)];
        let mut objects = vec![read(commit)?];
        while let Some((id, earlier)) = pending.pop() {
            if earlier.contains(&id) {
                continue;
            }
            let object = read(id)?;
            if object.kind == Kind::Tree {
                let entries =
                    |bytes| TreeRefIter::from_bytes(bytes, id.kind()).map_while(std::result::Result::ok);
                let earlier = earlier.into_iter().map(read).collect::<Result<Vec<_>>>()?;
                let mut by_name: FxHashMap<_, Vec<ObjectId>> = FxHashMap::default();
                for entry in
                    earlier.iter().filter(|old| old.kind == Kind::Tree).flat_map(|old| entries(&old.data))
                {
                    by_name.entry(entry.filename).or_default().push(entry.oid.to_owned());
                }
                let own = entries(&object.data).filter(|entry| !entry.mode.is_commit());
                pending.extend(
                    own.map(|entry| {
                        (entry.oid.to_owned(), by_name.remove(entry.filename).unwrap_or_default())
                    }),
                );
            }
            objects.push(object);
        }
        Ok(objects)
    }

    /// To be called before the ref moves and again after, since a collection may start in between.
    pub fn secure(&mut self) -> Result<()> {
        if !self.keeps.is_empty() {
            return Ok(());
        }
        let mut try_once = || {
            let is_collecting = self.repository.is_collecting();
            self.restore()?;
            if is_collecting { self.pack() } else { self.flush() }
        };
        let first = try_once();
        (1..MAX_TRIES).fold(first, |outcome, _| outcome.or_else(|_| try_once()))
    }

    fn restore(&self) -> Result<()> {
        let local = self.repository.local();
        for ObjectDetached { id, kind, data } in
            self.objects.iter().filter(|object| !local.has_object(object.id))
        {
            local
                .objects
                .write_buf(*kind, data)
                .map_err(|cause| Error::failure(format!("cannot write object {id}")).cause(&cause))?;
        }
        Ok(())
    }

    /// An object that is not loose is in a pack, which git has flushed.
    fn flush(&self) -> Result<()> {
        let flush = |object: &ObjectDetached| {
            let hex = object.id.to_string();
            let file = self.folder().join(&hex[..2]).join(&hex[2..]);
            match File::open(&file).and_then(|file| file.sync_all()) {
                // Windows flushes only writable files, and object files are read-only.
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
                    Ok(())
                }
                outcome => outcome.or_fail(|| format!("cannot write {} to the disk", file.display())),
            }
        };
        if self.objects.len() > MAX_FLUSHED_IN_TURN {
            self.objects.par_iter().try_for_each(flush)
        } else {
            self.objects.iter().try_for_each(flush)
        }
    }

    fn pack(&mut self) -> Result<()> {
        let failure = "cannot protect new objects from a running `git gc`";
        let ids: String = self.objects.iter().map(|object| format!("{}\n", object.id)).collect();
        let pack = self.repository.git(&["pack-objects", "--quiet", "--stdout"]).input(ids).reply()?;
        let pack = pack.map_err(|said| binary::refusal(failure, &said))?;
        let said =
            self.repository.git(&["index-pack", "--stdin", "--keep=git ctx"]).input(pack).text(failure)?;
        let name = said.rsplit('\t').next().unwrap_or_default();
        self.keeps.push(self.folder().join("pack").join(format!("pack-{name}.keep")));
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.repository.common_dir().join("objects")
    }
}

impl Drop for NewObjects<'_> {
    fn drop(&mut self) {
        self.keeps.iter().for_each(|keep| _ = fs::remove_file(keep));
    }
}

impl Repository {
    /// Also true after a collection was killed, which only costs a pack for each write.
    pub(super) fn is_collecting(&self) -> bool {
        self.common_dir().join("gc.pid").exists()
    }
}
