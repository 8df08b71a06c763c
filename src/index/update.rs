//! Gets a view of a snapshot with the least work: an existing layer, else a delta over a near base, else a new base.

use std::fs::File;

use gix::ObjectId;

use super::cache::{Cache, CacheFileKind};
use super::file_settings::FileSettings;
use super::gather::{Extractor, IndexStats, LayerInput, Progress, gather};
use super::layer::{Layer, Section};
use super::spool::Spool;
use super::tree_view::TreeView;
use super::work_limits;
use super::write::{Base, Layout};
use crate::extract::Skip;
use crate::git::{Change, Entry, Snapshot};
use crate::message::error::Result;

/// Every new commit rewrites the delta, so it must stay small: at most this many files, and a quarter of the base.
const MAX_DELTA_FILES: usize = 400;
/// Each base that is tried costs a tree diff.
const MAX_BASES_TRIED: usize = 4;
/// A layer of more files is written through a [`Spool`].
const MAX_FILES_IN_MEMORY: usize = 500;

pub(super) struct Updater<'a> {
    pub cache: &'a Cache<'a>,
    pub extractor: &'a Extractor,
    pub progress: Progress<'a>,
    pub is_time_limited: bool,
    pub work: IndexStats,
}

impl Updater<'_> {
    pub fn view(&mut self, snapshot: &Snapshot) -> Result<TreeView> {
        if let Some(view) = self.existing(snapshot) {
            return self.refreshed(snapshot, view);
        }
        if let Some(view) = self.over_near_base(snapshot)? {
            return self.refreshed(snapshot, view);
        }
        work_limits::refuse_if(
            self.is_time_limited && !snapshot.scope.is_knowledge && self.cache.base_keys().is_empty(),
        )?;
        let _lock = self.lock();
        match self.existing(snapshot) {
            Some(built_meanwhile) => Ok(built_meanwhile),
            None => self.over_new_base(snapshot),
        }
    }

    /// A time-limited request may write so little that doing so is cheaper than waiting.
    fn lock(&self) -> Option<File> {
        (!self.is_time_limited).then(|| self.cache.lock()).flatten()
    }

    fn existing(&self, snapshot: &Snapshot) -> Option<TreeView> {
        let key = snapshot.key();
        if let Some(base) = self.cache.open(&key, CacheFileKind::Base) {
            return Some(TreeView::new(base, None));
        }
        let delta = self.cache.open(&key, CacheFileKind::Delta)?;
        let base = self
            .cache
            .open(std::str::from_utf8(delta.section(Section::BaseTree)).ok()?, CacheFileKind::Base)?;
        Some(TreeView::new(base, Some(delta)))
    }

    /// A blob that was missing may have been fetched since the layer was written.
    fn refreshed(&mut self, snapshot: &Snapshot, view: TreeView) -> Result<TreeView> {
        let is_outdated = |view: &TreeView| {
            let mut holders = std::cell::LazyCell::new(|| {
                Vec::from_iter(snapshot.object_stores().map(|holder| holder.presence()))
            });
            view.missing_files()
                .any(|file| holders.iter_mut().any(|is_here| is_here(&view.file(file).blob())))
        };
        if !is_outdated(&view) {
            return Ok(view);
        }
        // All who waited for one fetch arrive here together.
        let _lock = self.lock();
        self.existing(snapshot)
            .filter(|built| !is_outdated(built))
            .map_or_else(|| self.over_new_base(snapshot), Ok)
    }

    fn over_near_base(&mut self, snapshot: &Snapshot) -> Result<Option<TreeView>> {
        let reader = snapshot.reader();
        let mut keys = self.cache.base_keys();
        let own = snapshot.tree.to_string();
        keys.sort_by_key(|key| *key != own);
        let near = keys.iter().take(MAX_BASES_TRIED).find_map(|key| {
            let tree = ObjectId::from_hex(key.as_bytes()).ok()?;
            // The base's tree may have been pruned since. Its facts can still be reused.
            let change = reader
                .change_since(tree)
                .ok()
                .filter(|change| tree == snapshot.tree || change.len() <= MAX_DELTA_FILES)?;
            // It may change the settings of any number of files, which no later delta should have to repeat.
            if tree != snapshot.tree && change.keys().any(|path| FileSettings::depends_on(path)) {
                return None;
            }
            // A submodule stands in the change as a whole if the commit that the base had of it is gone.
            if snapshot.submodules.present.iter().any(|submodule| change.contains_key(&submodule.path)) {
                return None;
            }
            let base = self.cache.open(key, CacheFileKind::Base)?;
            (tree == snapshot.tree || change.len() <= base.file_count() / 4).then_some((base, tree, change))
        });
        near.map(|(base, tree, change)| self.with_delta(snapshot, base, tree, change)).transpose()
    }

    /// A base always holds a committed tree, since only that can be compared with later ones.
    fn over_new_base(&mut self, snapshot: &Snapshot) -> Result<TreeView> {
        let committed = snapshot.committed();
        let base = self.write(&committed, committed.reader().files("")?, None)?;
        if !snapshot.has_overlay() {
            return Ok(TreeView::new(base, None));
        }
        self.with_delta(snapshot, base, snapshot.tree, snapshot.reader().change_since(snapshot.tree)?)
    }

    fn with_delta(
        &mut self,
        snapshot: &Snapshot,
        base: Layer,
        tree: ObjectId,
        mut change: Change,
    ) -> Result<TreeView> {
        let number_of = |path: &String| {
            Some(base.position(path))
                .filter(|&number| number < base.file_count() && base.path(base.file(number)) == path)
        };
        if change.keys().any(|path| FileSettings::depends_on(path)) {
            let reader = snapshot.reader();
            let files = reader.files("")?;
            let policy = FileSettings::of(&reader, &files, true)?;
            let stands_as_before = |entry: &Entry| {
                number_of(&entry.path).map(|number| base.file(number)).is_some_and(|file| {
                    file.role == policy.role(&entry.path, file.format)
                        && file.format.encoding() == policy.encoding(&entry.path)
                        && (file.status.skip() == Some(Skip::Excluded)) == policy.excludes(&entry.path)
                })
            };
            let affected = files.into_iter().filter(|entry| !stands_as_before(entry));
            change.extend(affected.map(|entry| (entry.path.clone(), Some(entry))));
        }
        let removed = change.keys().filter_map(number_of).collect();
        let delta = self.write(
            snapshot,
            change.into_values().flatten().collect(),
            Some(&Base { layer: &base, tree, removed }),
        )?;
        Ok(TreeView::new(base, Some(delta)))
    }

    fn write(&mut self, snapshot: &Snapshot, entries: Vec<Entry>, base: Option<&Base<'_>>) -> Result<Layer> {
        work_limits::refuse_if(self.is_time_limited && entries.len() > work_limits::MAX_FILES)?;
        let max_blobs = if self.is_time_limited { work_limits::max_blobs(snapshot) } else { usize::MAX };
        let donors = self.cache.all_layers();
        let policy = FileSettings::of(&snapshot.reader(), &entries, base.is_none())?;
        let spool = if entries.len() > MAX_FILES_IN_MEMORY {
            Spool::new(self.cache.temporary_file())
        } else {
            Spool::default()
        };
        let gathered = gather(
            snapshot,
            self.extractor,
            LayerInput { entries, policy, spool },
            &donors,
            max_blobs,
            self.progress,
            &mut self.work,
        )?;
        let shape = if base.is_some() { CacheFileKind::Delta } else { CacheFileKind::Base };
        Ok(self.cache.publish(
            &snapshot.key(),
            shape,
            &Layout::new(&gathered, base),
            base.map(|base| base.layer),
        ))
    }
}
