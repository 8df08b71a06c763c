//! Reads the working tree: which files differ from `HEAD`, and their bytes. A symlink is never followed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Component, Path, PathBuf};

use bstr::{BString, ByteSlice};
use gix::ObjectId;
use gix::status::{Item, index_worktree};

use super::objects::{Blob, Change, Entry, EntryKind, Objects};
use super::scope::{MANIFEST, MAX_MANIFEST_BYTES, PROPOSALS, Scope, has_knowledge_mark};
use super::{Repository, path};
use crate::message::error::{Error, OrFail, Result};

/// Files up to this size are read once, so that a save in mid-request cannot mix two versions in one response. It must
/// cover every file that the index takes, because larger ones get an id that ignores their bytes.
const MAX_HELD_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Overlay {
    pub change: Change,
    /// The paths of `change` that are neither committed nor staged.
    pub untracked: BTreeSet<String>,
    /// The changes in the proposals directory, which is not part of the code.
    pub proposals: Change,
    contents: HashMap<ObjectId, Content>,
}

enum Content {
    Held(Vec<u8>),
    OnDisk { file: PathBuf, size: u64 },
}

impl Overlay {
    /// With `only`, no other path is checked, which avoids walking the working tree.
    pub fn scan(repository: &Repository, head_tree: ObjectId, only: Option<&[String]>) -> Result<Self> {
        let root = repository.work_dir().ok_or_else(|| {
            Error::failure("--worktree needs a working tree, and this repository is bare")
                .hint("leave out --worktree to read committed files")
        })?;
        let objects = Objects::new(repository, Scope::default());
        let mut stores = HashMap::new();
        let mut overlay = Self::default();
        let mut modified = Vec::new();
        let paths = match only {
            Some(paths) => unignored(repository, &objects, head_tree, paths)?,
            None => status(repository, head_tree)?,
        };
        for (raw_path, is_staged) in paths {
            let path = path::from_bytes(&raw_path).into_owned();
            let committed =
                objects.find(head_tree, &path)?.filter(|entry| entry.kind != EntryKind::Directory);
            if committed.as_ref().is_some_and(|entry| entry.kind == EntryKind::Submodule) {
                continue;
            }
            let is_in_knowledge = path::ancestors(&path)
                .any(|folder| *stores.entry(folder.to_owned()).or_insert_with(|| is_knowledge(root, folder)));
            let relative = raw_path.to_path().ok().filter(|_| !is_in_knowledge);
            let current = match relative.and_then(|relative| locate(root, relative)) {
                Some((file, metadata)) => overlay.add(&path, file, &metadata, head_tree.kind())?,
                None => None,
            };
            if path::is_within(&path, PROPOSALS) {
                overlay.proposals.insert(path, current);
                continue;
            }
            if current == committed {
                continue;
            }
            if committed.is_none() && !is_staged {
                overlay.untracked.insert(path.clone());
            }
            if let (Some(Entry { kind: EntryKind::File, .. }), Some(committed)) = (&current, committed) {
                modified.push((path.clone(), committed.id));
            }
            overlay.change.insert(path, current);
        }
        let modified: Vec<(&str, ObjectId)> =
            modified.iter().map(|(path, id)| (path.as_str(), *id)).collect();
        for path in unchanged_once_filtered(repository, &modified) {
            overlay.change.remove(path);
        }
        Ok(overlay)
    }

    /// Merges in the overlay of the submodule at `folder`.
    pub fn add_below(&mut self, folder: &str, inner: Self) {
        for (file, entry) in inner.change {
            let file = path::join(folder, &file);
            self.change.insert(file.clone(), entry.map(|entry| Entry { path: file, ..entry }));
        }
        self.untracked.extend(inner.untracked.iter().map(|file| path::join(folder, file)));
        self.contents.extend(inner.contents);
    }

    /// Files that exist only in memory.
    pub fn holding(files: impl Iterator<Item = (String, Vec<u8>)>, hash: gix::hash::Kind) -> Result<Self> {
        let mut overlay = Self::default();
        for (path, bytes) in files {
            let entry = overlay.hold(&path, EntryKind::File, Content::Held(bytes), hash)?;
            overlay.change.insert(path, Some(entry));
        }
        Ok(overlay)
    }

    pub fn size(&self, id: ObjectId) -> Option<u64> {
        self.contents.get(&id).map(|content| match content {
            Content::Held(bytes) => bytes.len() as u64,
            Content::OnDisk { size, .. } => *size,
        })
    }

    /// `None` if `id` is not from the working tree.
    pub fn blob(&self, id: ObjectId, max_bytes: u64) -> Option<Result<Blob>> {
        if self.size(id)? > max_bytes {
            return Some(Ok(Blob::TooLarge));
        }
        Some(match &self.contents[&id] {
            Content::Held(bytes) => Ok(Blob::Bytes(bytes.clone())),
            Content::OnDisk { file, .. } => read(file).map(Blob::Bytes),
        })
    }

    fn add(
        &mut self,
        path: &str,
        file: PathBuf,
        metadata: &fs::Metadata,
        hash: gix::hash::Kind,
    ) -> Result<Option<Entry>> {
        let (kind, content) = if metadata.is_symlink() {
            let target =
                fs::read_link(&file).or_fail(|| format!("cannot read the link {}", file.display()))?;
            (EntryKind::Symlink, Content::Held(target.into_os_string().into_encoded_bytes()))
        } else if !metadata.is_file() {
            return Ok(None);
        } else if metadata.len() > MAX_HELD_BYTES {
            (EntryKind::File, Content::OnDisk { file, size: metadata.len() })
        } else {
            (EntryKind::File, Content::Held(read(&file)?))
        };
        self.hold(path, kind, content, hash).map(Some)
    }

    fn hold(
        &mut self,
        path: &str,
        kind: EntryKind,
        content: Content,
        hash: gix::hash::Kind,
    ) -> Result<Entry> {
        let id = match &content {
            Content::Held(bytes) => gix::objs::compute_hash(hash, gix::object::Kind::Blob, bytes),
            // Hashed as another kind of object, so that it can equal no real blob.
            Content::OnDisk { .. } => gix::objs::compute_hash(hash, gix::object::Kind::Tag, path.as_bytes()),
        };
        let id = id.or_fail(|| format!("cannot hash {path}"))?;
        self.contents.insert(id, content);
        Ok(Entry { path: path.to_owned(), kind, id })
    }
}

/// Those of `files` whose checked-out text differs from their blob. Line endings do not count.
pub fn edited<'p>(repository: &Repository, objects: &Objects, files: &[(&'p str, ObjectId)]) -> Vec<&'p str> {
    let differing: Vec<_> = files.iter().copied().filter(|&(path, id)| differs(objects, path, id)).collect();
    let unchanged = unchanged_once_filtered(repository, &differing);
    differing.into_iter().map(|(path, _)| path).filter(|path| !unchanged.contains(path)).collect()
}

/// Those of `files` that `git add` would store as the blob that they have, through a clean filter, `ident` or
/// `working-tree-encoding`. Git is asked, since gix lacks some of its encodings.
fn unchanged_once_filtered<'p>(repository: &Repository, files: &[(&'p str, ObjectId)]) -> BTreeSet<&'p str> {
    let Some(root) = repository.work_dir() else { return BTreeSet::new() };
    // Git takes one path a line, unquotes it, and stops at the first that it cannot read.
    let can_be_hashed = |(path, _): &&(&str, ObjectId)| {
        !path.contains(['\n', '\r', '"'])
            && locate(root, Path::new(path)).is_some_and(|(_, file)| file.is_file())
    };
    let files: Vec<_> = files.iter().filter(can_be_hashed).collect();
    if files.is_empty() {
        return BTreeSet::new();
    }
    let lines: String = files.iter().map(|(path, _)| format!("{path}\n")).collect();
    let hashed = repository.git_in_work_tree(&["hash-object", "--stdin-paths"]).input(lines).output();
    let ids = hashed.map(|output| output.stdout).unwrap_or_default();
    let is_same =
        |((_, id), hex): &(&&(&str, ObjectId), &[u8])| ObjectId::from_hex(hex).is_ok_and(|own| own == *id);
    files.iter().zip(ids.lines()).filter(is_same).map(|((path, _), _)| *path).collect()
}

fn differs(objects: &Objects, path: &str, id: ObjectId) -> bool {
    let Some(root) = objects.local.workdir() else { return false };
    let Some((file, metadata)) = locate(root, Path::new(path)) else {
        let sparse = objects.local.config_snapshot().boolean("core.sparseCheckout") == Some(true);
        // A name that is not UTF-8 is escaped, and no file can be found under the escaped name.
        return !sparse && !path.contains("\\x");
    };
    let Ok(Blob::Bytes(committed)) = objects.blob(id, MAX_HELD_BYTES) else { return false };
    if !metadata.is_file() || metadata.len() > 2 * MAX_HELD_BYTES {
        return true;
    }
    read(&file).is_ok_and(|current| current != committed && current.replace("\r\n", "\n") != committed)
}

fn is_knowledge(root: &Path, folder: &str) -> bool {
    let manifest = path::join(folder, MANIFEST);
    // Checking each path component is only worthwhile for a file that exists.
    root.join(&manifest).exists()
        && locate(root, Path::new(&manifest)).is_some_and(|(file, metadata)| {
            metadata.is_file()
                && metadata.len() <= MAX_MANIFEST_BYTES
                && read(&file).is_ok_and(|bytes| has_knowledge_mark(&bytes))
        })
}

/// Paths that may differ from `head_tree`: staged, modified, deleted or untracked. Each says whether the index has it.
fn status(repository: &Repository, head_tree: ObjectId) -> Result<BTreeMap<BString, bool>> {
    let by_gix = || -> gix::Result<BTreeMap<BString, bool>> {
        let local = repository.local();
        let items = local
            .status(gix::progress::Discard)?
            .head_tree(head_tree)
            .untracked_files(gix::status::UntrackedFiles::Files)
            .index_worktree_submodules(None)
            .index_worktree_rewrites(None)
            .tree_index_track_renames(gix::status::tree_index::TrackRenames::Disabled)
            .into_iter(None)?;
        let entry = |item: Item| {
            let is_untracked =
                matches!(item, Item::IndexWorktree(index_worktree::Item::DirectoryContents { .. }));
            (item.location().to_owned(), !is_untracked)
        };
        items.map(|item| Ok(entry(item?))).collect()
    };
    // gix refuses some index formats that git writes, such as a sparse index.
    by_gix().or_else(|cause| {
        let arguments =
            ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules"];
        let output = repository.git(&arguments).reply()?.map_err(|_| {
            Error::failure("cannot compare the working tree with HEAD")
                .cause(&cause)
                .hint("check that `git status` works")
        })?;
        Ok(output
            .split_str("\0")
            .filter_map(|line| Some((line.get(3..)?.into(), !line.starts_with(b"??"))))
            .collect())
    })
}

/// Like [`status`], but of these paths only, and whether or not they differ.
fn unignored(
    repository: &Repository,
    objects: &Objects,
    head_tree: ObjectId,
    paths: &[String],
) -> Result<BTreeMap<BString, bool>> {
    let (mut found, mut new) = (BTreeMap::new(), Vec::new());
    for path in paths {
        match objects.find(head_tree, path)? {
            Some(_) => _ = found.insert(path.as_str().into(), true),
            None => new.push(path.as_str()),
        }
    }
    if !new.is_empty() {
        let arguments =
            [&["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--"], &new[..]]
                .concat();
        let listed = repository.git_in_work_tree(&arguments).output()?.stdout;
        found.extend(
            listed.split_str("\0").filter_map(|line| Some((line.get(2..)?.into(), !line.starts_with(b"?")))),
        );
    }
    Ok(found)
}

/// Finds `relative` below `root`, unless the way there leads through a symlink or out of `root`.
fn locate(root: &Path, relative: &Path) -> Option<(PathBuf, fs::Metadata)> {
    let mut file = root.to_owned();
    let mut metadata: Option<fs::Metadata> = None;
    for component in relative.components() {
        if !matches!(component, Component::Normal(_)) || metadata.is_some_and(|parent| !parent.is_dir()) {
            return None;
        }
        file.push(component);
        metadata = Some(fs::symlink_metadata(&file).ok()?);
    }
    Some((file, metadata?))
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(|cause| {
        Error::failure(format!("cannot read {}", file.display()))
            .cause(&cause)
            .hint("make it readable, add it to .gitignore, or leave out --worktree")
            .tool_hint("make it readable, or add it to .gitignore")
    })
}
