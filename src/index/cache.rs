//! Where layers are kept: naming, publishing by rename, and eviction.
//!
//! A failure to write is never an error. Layers go to the git directory, else to the user's cache directory, else
//! stay in memory for this one request.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use super::layer::Layer;
use super::pages::Pages;
use super::write::Layout;
use crate::git::{KNOWLEDGE_TAG, Repository, Snapshot};
use crate::message::error::{OrFail, Result};
use crate::system::cancel;

const DEFAULT_MAX_BYTES: u64 = 512 << 20;
/// Each layer is searched before a blob is parsed, so their number is bounded as well as their size.
const MAX_LAYERS: usize = 256;
const HISTORY_ENDING: &str = "history";
const MEMO_ENDING: &str = "memo";
/// How many of each kind are kept. They are cheap to rebuild, and must not crowd out the layers of parsed blobs.
const SIDE_FILES: [(&str, usize); 2] = [(HISTORY_ENDING, 4), (MEMO_ENDING, 16)];
/// A layer's modification time says when it was last used, to this precision, so that most reads write nothing.
const TOUCH_INTERVAL: Duration = Duration::from_secs(60);
/// A temporary file this old belongs to a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// Whoever waits for the lock looks this often, and so can be cancelled.
const LOCK_INTERVAL: Duration = Duration::from_millis(10);
const TEMPORARY_PREFIX: &str = "tmp-";
/// It has a folder for each other repository, so that no source crowds out another.
const SOURCES: &str = "sources";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CacheFileKind {
    Base,
    Delta,
    History,
    Memo,
}

type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub struct Cache<'r> {
    repository: &'r Repository,
    directories: Vec<PathBuf>,
    /// Part of each layer's name, so that one tree can have layers for several scopes.
    scope_tag: String,
    /// The same for the submodules that are present. Layers that differ only in this lend each other their facts.
    submodules_tag: String,
    discarded: &'r [PathBuf],
}

impl<'r> Cache<'r> {
    pub fn of(repository: &'r Repository) -> Self {
        let git_dir = repository.common_dir();
        let fallback = dirs::cache_dir().map(|directory| directory.join("git-ctx").join(name_of(git_dir)));
        let directories = std::iter::once(git_dir.join("ctx").join("cache")).chain(fallback).collect();
        Self {
            repository,
            directories,
            scope_tag: String::new(),
            submodules_tag: String::new(),
            discarded: &[],
        }
    }

    /// Narrows it to the layers that are read as `snapshot` is, less the `discarded` ones.
    pub(super) fn within(self, snapshot: &Snapshot, discarded: &'r [PathBuf]) -> Self {
        let holder = &snapshot.repository;
        let is_own = holder.common_dir() == self.repository.common_dir() || holder.is_own_store();
        let cache = if is_own { self } else { self.of_source(holder.common_dir()) };
        Self { scope_tag: snapshot.tag(), submodules_tag: snapshot.submodules.tag(), discarded, ..cache }
    }

    /// Narrows it to the layers of the repository with this git directory.
    pub fn of_source(self, git_dir: &Path) -> Self {
        let name = name_of(git_dir);
        let directories =
            self.directories.iter().map(|directory| directory.join(SOURCES).join(&name)).collect();
        Self { directories, ..self }
    }

    /// Those of all scopes and sources.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.all_files().map(|(path, ..)| path).collect()
    }

    fn all_files(&self) -> impl Iterator<Item = (PathBuf, u64, SystemTime)> {
        let of_sources =
            |directory: &PathBuf| fs::read_dir(directory.join(SOURCES)).into_iter().flatten().flatten();
        let inner = self.directories.iter().flat_map(of_sources).map(|entry| entry.path());
        self.directories.iter().cloned().chain(inner).flat_map(|directory| listing(&directory))
    }

    /// Where a layer would be written now, and the bytes of all that there are.
    pub fn state(&self) -> (Option<PathBuf>, u64) {
        let takes_bytes = |directory: &&PathBuf| {
            tempfile::tempfile_in(directory).and_then(|mut file| file.write_all(b"?")).is_ok()
        };
        let sizes = self.all_files().map(|(_, size, _)| size);
        (self.writable_directories().find(takes_bytes).cloned(), sizes.sum())
    }

    /// Deletes every layer, and says how many bytes that freed.
    pub fn clear(&self) -> Result<u64> {
        self.remove(|_| true)
    }

    /// Deletes all that may hold words of the knowledge: its layers, the memos, and files that are half written.
    pub fn clear_knowledge(&self) -> Result<u64> {
        self.remove(|name| {
            name.contains(KNOWLEDGE_TAG) || name.ends_with(MEMO_ENDING) || name.starts_with(TEMPORARY_PREFIX)
        })
    }

    fn remove(&self, is_unwanted: impl Fn(&str) -> bool) -> Result<u64> {
        let mut freed = 0;
        let files = self.all_files();
        for (path, size, _) in
            files.filter(|(path, ..)| is_unwanted(&path.file_name().unwrap_or_default().to_string_lossy()))
        {
            match fs::remove_file(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result.or_fail(|| format!("cannot delete {}", path.display()))?,
            }
            freed += size;
        }
        Ok(freed)
    }

    pub(super) fn open(&self, key: &str, shape: CacheFileKind) -> Option<Layer> {
        Layer::new(self.open_pages(key, shape)?)
    }

    pub(super) fn open_pages(&self, key: &str, shape: CacheFileKind) -> Option<Pages> {
        let name = self.file_name(key, shape);
        self.directories.iter().find_map(|directory| {
            let (pages, file) = self.open_file(directory.join(&name))?;
            if file
                .metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|used| age(used) > TOUCH_INTERVAL)
            {
                let _ = file.set_modified(SystemTime::now());
            }
            Some(pages)
        })
    }

    /// The keys of the bases, most recently used first.
    pub(super) fn base_keys(&self) -> Vec<String> {
        let suffix = self.file_name("", CacheFileKind::Base);
        let key = |path: PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(&suffix)?.to_owned());
        self.paths(&[CacheFileKind::Base]).filter_map(key).collect()
    }

    /// Every layer that this build can read, most recently used first.
    pub(super) fn all_layers(&self) -> Vec<Layer> {
        self.paths(&[CacheFileKind::Base, CacheFileKind::Delta])
            .filter_map(|path| Layer::new(self.open_file(path)?.0))
            .collect()
    }

    pub(super) fn all_pages(&self, shape: CacheFileKind) -> impl Iterator<Item = Pages> {
        self.paths(&[shape]).filter_map(|path| Some(self.open_file(path)?.0))
    }

    /// Waits until no other process is writing a base. Processes that start together on a cold cache then parse
    /// the tree once between them. The system releases the lock if its holder dies.
    pub(super) fn lock(&self) -> Option<File> {
        let lock =
            self.writable_directories().find_map(|directory| File::create(directory.join("lock")).ok())?;
        while let Err(refusal) = lock.try_lock() {
            let TryLockError::WouldBlock = refusal else { return None };
            cancel::checkpoint();
            std::thread::sleep(LOCK_INTERVAL);
        }
        Some(lock)
    }

    /// A file without a name, which the system deletes when it is closed.
    pub(super) fn temporary_file(&self) -> Option<File> {
        self.writable_directories().find_map(|directory| tempfile::tempfile_in(directory).ok())
    }

    /// `base` is the layer beneath this one, which must outlive the eviction that follows.
    pub(super) fn publish(
        &self,
        key: &str,
        shape: CacheFileKind,
        layout: &Layout<'_>,
        base: Option<&Layer>,
    ) -> Layer {
        let beneath = base.and_then(|base| base.pages.file.as_ref());
        Layer::new(self.publish_pages(key, shape, &|out| layout.write(out), beneath))
            .expect("it was just written")
    }

    pub(super) fn publish_pages(
        &self,
        key: &str,
        shape: CacheFileKind,
        write: Writer<'_>,
        beneath: Option<&PathBuf>,
    ) -> Pages {
        let on_disk = self.writable_directories().find_map(|directory| {
            let path = directory.join(self.file_name(key, shape));
            let pages = write_file(directory, &path, write).ok()??;
            self.evict(directory, [Some(&path), beneath], shape);
            Some(pages)
        });
        let in_memory = || {
            let mut bytes = Vec::new();
            write(&mut bytes).ok().and_then(|()| Pages::in_memory(bytes))
        };
        on_disk.or_else(in_memory).expect("what was just written to memory is whole")
    }

    fn file_name(&self, key: &str, shape: CacheFileKind) -> String {
        format!("{key}{}{}", self.submodules_tag, self.suffix(shape))
    }

    fn suffix(&self, shape: CacheFileKind) -> String {
        let ending = match shape {
            CacheFileKind::Base => "base",
            CacheFileKind::Delta => "delta",
            CacheFileKind::History => HISTORY_ENDING,
            CacheFileKind::Memo => MEMO_ENDING,
        };
        format!(".{}{}.{ending}", env!("INDEX_FINGERPRINT"), self.scope_tag)
    }

    fn open_file(&self, path: PathBuf) -> Option<(Pages, File)> {
        let file = File::open(&path).ok().filter(|_| !self.discarded.contains(&path))?;
        Some((Pages::map(&file, path)?, file))
    }

    fn paths(&self, shapes: &[CacheFileKind]) -> impl Iterator<Item = PathBuf> + use<> {
        let suffixes: Vec<String> = shapes.iter().map(|&shape| self.suffix(shape)).collect();
        let files = Vec::from_iter(self.directories.iter().flat_map(|directory| listing(directory)));
        files.into_iter().map(|(path, ..)| path).filter(move |path| {
            suffixes.iter().any(|suffix| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes()))
        })
    }

    fn writable_directories(&self) -> impl Iterator<Item = &PathBuf> {
        let exists =
            |(position, directory): &(usize, &PathBuf)| create_directory(directory, *position > 0).is_ok();
        self.directories.iter().enumerate().filter(exists).map(|(_, directory)| directory)
    }

    fn evict(&self, directory: &Path, in_use: [Option<&PathBuf>; 2], written: CacheFileKind) {
        let max_bytes = self.repository.config_size("ctx.cacheSize").unwrap_or(DEFAULT_MAX_BYTES);
        let mut files = listing(directory);
        files.sort_by_key(|(path, ..)| !in_use.contains(&Some(path)));
        let (mut bytes, mut count, mut side_counts) = (0, 0, [0; SIDE_FILES.len()]);
        for (path, size, used) in files {
            let is_unwanted = if path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()))
            {
                age(used) > ABANDONED_AFTER
            } else if let Some(kind) =
                SIDE_FILES.iter().position(|(ending, _)| path.extension() == Some(ending.as_ref()))
            {
                (bytes, side_counts[kind]) = (bytes + size, side_counts[kind] + 1);
                (bytes > max_bytes || side_counts[kind] > SIDE_FILES[kind].1)
                    && !in_use.contains(&Some(&path))
            } else {
                (bytes, count) = (bytes + size, count + 1);
                // The two latest are those of the request that a history or a memo is written for.
                let is_needed = matches!(written, CacheFileKind::History | CacheFileKind::Memo) && count <= 2;
                (bytes > max_bytes || count > MAX_LAYERS) && !is_needed && !in_use.contains(&Some(&path))
            };
            if is_unwanted {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn name_of(git_dir: &Path) -> String {
    let identity = Sha256::digest(
        dunce::canonicalize(git_dir).as_deref().unwrap_or(git_dir).as_os_str().as_encoded_bytes(),
    );
    crate::codec::hex::encode(&identity[..8])
}

/// Outside the git directory, nothing else keeps other users from a private repository's words.
#[cfg(unix)]
fn create_directory(directory: &Path, is_private: bool) -> io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    fs::DirBuilder::new().recursive(true).mode(if is_private { 0o700 } else { 0o777 }).create(directory)
}

#[cfg(not(unix))]
fn create_directory(directory: &Path, _is_private: bool) -> io::Result<()> {
    fs::create_dir_all(directory)
}

/// The file is not synced: after a power cut its checksums fail, and it is rebuilt.
fn write_file(directory: &Path, path: &Path, write: Writer<'_>) -> io::Result<Option<Pages>> {
    // Unlike the default for temporary files, this lets the umask decide who may read the layer.
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let temporary = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(directory, create)?;
    write(&mut BufWriter::with_capacity(1 << 18, temporary.as_file()))?;
    Ok(Pages::map(&temporary.persist(path)?, path.to_owned()))
}

/// The files in `directory` but the lock, with their sizes and times, most recently used first.
fn listing(directory: &Path) -> Vec<(PathBuf, u64, SystemTime)> {
    let describe = |entry: fs::DirEntry| {
        let metadata =
            entry.metadata().ok().filter(|metadata| metadata.is_file() && entry.file_name() != "lock")?;
        Some((entry.path(), metadata.len(), metadata.modified().ok()?))
    };
    let mut files: Vec<_> =
        fs::read_dir(directory).into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort_by_key(|(.., used)| std::cmp::Reverse(*used));
    files
}

fn age(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or_default()
}
