//! The files that a request reads: those of one tree, or of several sources together.
//!
//! Each source keeps its own index, and a view only numbers their files consecutively. The first tree is at the root,
//! and every other is in a directory named after its source, as in `ledger:/core/book.py`. Paths and ids are then
//! distinct, and term statistics cover all sources together.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::keys::Key;
use super::layer::{File, Totals};
use super::tree_view::{FileId, Posting, TreeView};
use crate::extract::facts::Facts;
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::extract::{Role, Skip};
use crate::git::{Blob, PathFilter, Reader, Snapshot, Submodules, path};
use crate::message::error::Result;
use crate::message::warning::Warning;

/// A source's position in a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(u16);

pub struct View {
    parts: Vec<Part>,
    /// By file. Empty with one tree.
    sources: Vec<SourceId>,
    /// Of the files after the root's, made when they are first asked for.
    paths: Vec<OnceLock<Box<str>>>,
    /// About the sources that could not be indexed, and have no files here.
    failures: Vec<Warning>,
}

struct Part {
    /// Both are empty for the root.
    name: String,
    folder: String,
    files: Range<u32>,
    tree: Arc<TreeView>,
    submodules: Arc<Submodules>,
}

impl SourceId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl View {
    /// `trees` are those of the snapshot and of its other sources.
    pub(super) fn new(snapshot: &Snapshot, trees: Vec<Arc<TreeView>>, failures: Vec<Warning>) -> Self {
        let (mut parts, mut sources) = (Vec::<Part>::new(), Vec::new());
        let is_joined = trees.len() > 1;
        let others = snapshot.others.iter().map(|(name, other)| (name.clone(), other));
        for (((name, code), tree), number) in
            [(String::new(), snapshot)].into_iter().chain(others).zip(trees).zip(0..)
        {
            let first = parts.last().map_or(0, |before| before.files.end);
            let files = first..first + tree.files().len() as u32;
            sources.extend(files.clone().take_while(|_| is_joined).map(|_| SourceId(number)));
            let folder = if number == 0 { String::new() } else { path::of_source(&name, "") };
            parts.push(Part { name, folder, files, tree, submodules: code.submodules.clone() });
        }
        let paths = sources.iter().skip(parts[0].files.len()).map(|_| OnceLock::new()).collect();
        Self { parts, sources, paths, failures }
    }

    pub fn is_joined(&self) -> bool {
        self.parts.len() > 1
    }

    pub fn sources(&self) -> impl Iterator<Item = SourceId> + Clone + use<> {
        (0..self.parts.len() as u16).map(SourceId)
    }

    #[inline]
    pub fn source_of(&self, file: FileId) -> SourceId {
        self.sources.get(file.index()).copied().unwrap_or(SourceId::ROOT)
    }

    /// `None` for the root.
    pub fn name_of(&self, source: SourceId) -> Option<&str> {
        Some(self.parts[source.index()].name.as_str()).filter(|_| source != SourceId::ROOT)
    }

    /// Where its files lie.
    pub fn folder_of(&self, source: SourceId) -> &str {
        &self.parts[source.index()].folder
    }

    /// The source that a path lies in, and the path within that.
    pub fn split<'p>(&self, whole: &'p str) -> (SourceId, &'p str) {
        let named = path::split_source(whole).filter(|_| self.is_joined()).and_then(|(name, rest)| {
            Some((self.sources().find(|&source| self.name_of(source) == Some(name))?, rest))
        });
        named.unwrap_or((SourceId::ROOT, whole))
    }

    /// The index of one source, with the paths and ids that it has alone.
    pub fn tree(&self, source: SourceId) -> &TreeView {
        &self.parts[source.index()].tree
    }

    /// The id that a file has in its own [`Self::tree`].
    pub fn own_id(&self, file: FileId) -> FileId {
        self.locate(file).1
    }

    /// The reverse of [`Self::own_id`].
    pub fn joined_id(&self, source: SourceId, own: FileId) -> FileId {
        FileId(self.parts[source.index()].files.start + own.0)
    }

    pub fn totals(&self) -> Totals {
        self.parts.iter().map(|part| part.tree.totals()).fold(Totals::default(), Totals::plus)
    }

    /// Every entry but folders, skipped ones too. They come source by source, and within one in path order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<> {
        (0..self.parts[self.parts.len() - 1].files.end).map(FileId)
    }

    #[inline]
    pub fn file(&self, id: FileId) -> &File {
        let (part, own) = self.locate(id);
        part.tree.file(own)
    }

    pub fn path(&self, id: FileId) -> &str {
        let (part, own) = self.locate(id);
        match id.index().checked_sub(self.parts[0].files.len()) {
            Some(later) => {
                self.paths[later].get_or_init(|| path::join(&part.folder, part.tree.path(own)).into())
            }
            None => part.tree.path(own),
        }
    }

    /// Its path within its source.
    pub fn own_path(&self, id: FileId) -> &str {
        let (part, own) = self.locate(id);
        part.tree.path(own)
    }

    /// The folders that hold a file, nearest first, up to the root of its source.
    pub fn ancestors(&self, id: FileId) -> impl Iterator<Item = &str> {
        let is_at_root = self.source_of(id) == SourceId::ROOT;
        path::ancestors(self.path(id)).filter(move |folder| is_at_root || !folder.is_empty())
    }

    pub fn facts(&self, id: FileId) -> Facts<'_> {
        let (part, own) = self.locate(id);
        part.tree.facts(own)
    }

    /// Read with [`crate::extract::terms::decode`].
    pub fn terms(&self, id: FileId) -> &[u8] {
        let (part, own) = self.locate(id);
        part.tree.terms(own)
    }

    /// `None` if the file is not indexed, or its blob has left this clone since.
    pub fn text(&self, reader: &Reader, id: FileId) -> Result<Option<String>> {
        let file = self.file(id);
        if file.status.skip().is_some() {
            return Ok(None);
        }
        let Blob::Bytes(bytes) = self.reader_of(reader, id).blob(file.blob(), MAX_INDEXED_BYTES)? else {
            return Ok(None);
        };
        Ok(text::decode(&bytes, file.format.encoding()).ok().map(|decoded| decoded.text.into_owned()))
    }

    /// The part of the view's `reader` that has a file's source.
    pub fn reader_of<'r>(&self, reader: &'r Reader, id: FileId) -> &'r Reader {
        reader.of_source(self.source_of(id).index())
    }

    pub fn find(&self, whole: &str) -> Option<FileId> {
        let (source, own) = self.split(whole);
        self.tree(source).find(own).map(|file| self.joined_id(source, file))
    }

    /// The files anywhere below `folder`, in the one source that has it.
    pub fn files_below(&self, folder: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let (source, own) = self.split(folder);
        self.tree(source).files_below(own).map(move |file| self.joined_id(source, file))
    }

    /// The files that a glob, a folder or a path names. None for a glob that is not valid.
    pub fn files_matching(&self, glob: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let start = path::start_of_glob(glob);
        // Most name a file or a folder, and compiling a glob takes longer than finding those.
        let filter = if path::takes_whole_start(glob) {
            Some(PathFilter::default())
        } else {
            PathFilter::new(&[glob.to_owned()]).ok()
        };
        let accepts =
            move |file: &FileId| filter.as_ref().is_some_and(|filter| filter.accepts(self.path(*file)));
        self.find(glob).filter(|_| start == glob).into_iter().chain(self.files_below(start).filter(accepts))
    }

    /// In file order.
    pub fn postings(&self, term: &str) -> Vec<Posting> {
        let mut postings = self.parts[0].tree.postings(term);
        for source in self.sources().skip(1) {
            let joined = |own: Posting| Posting { file: self.joined_id(source, own.file), ..own };
            postings.extend(self.tree(source).postings(term).into_iter().map(joined));
        }
        postings
    }

    /// In file order.
    pub fn files_with(&self, key: Key, name: &str) -> Vec<FileId> {
        self.files_among(self.sources(), key, name)
    }

    /// Like [`Self::files_with`], in the source of `file` alone.
    pub fn files_in_same_source(&self, file: FileId, key: Key, name: &str) -> Vec<FileId> {
        self.files_among([self.source_of(file)], key, name)
    }

    /// Like [`Self::files_with`], in some sources, which must be in order.
    pub fn files_among(
        &self,
        sources: impl IntoIterator<Item = SourceId>,
        key: Key,
        name: &str,
    ) -> Vec<FileId> {
        let in_source = |source| {
            let mut files = self.tree(source).files_with(key, name);
            files.iter_mut().for_each(|file| *file = self.joined_id(source, *file));
            files
        };
        sources
            .into_iter()
            .map(in_source)
            .reduce(|mut all, more| {
                all.extend(more);
                all
            })
            .unwrap_or_default()
    }

    /// The manifests of packages that lie directly in `folder`.
    pub fn manifests_in(&self, folder: &str) -> Vec<FileId> {
        let (source, own) = self.split(folder);
        self.files_among([source], Key::Manifest, own)
    }

    /// Whether any file has some name under `key`, or once had.
    pub fn has_key(&self, key: Key) -> bool {
        self.parts.iter().any(|part| part.tree.has_key(key))
    }

    /// The names under `key` that are `wanted` and that some file has, in order.
    pub fn names(&self, key: Key, mut wanted: impl FnMut(&str) -> bool) -> Vec<String> {
        let mut names = Vec::from_iter(self.parts.iter().flat_map(|part| part.tree.names(key, &mut wanted)));
        names.sort();
        names.dedup();
        names
    }

    /// About the sources and the submodules whose code it lacks. One that is excluded is not missed, nor is one
    /// among the tests of another source.
    pub fn warnings(&self) -> Vec<Warning> {
        let declared = self.parts.iter().flat_map(|part| {
            part.submodules
                .missing
                .iter()
                .filter_map(|missing| self.find(&path::join(&part.folder, &missing.path)))
        });
        let missing = declared.filter(|&file| {
            let is_test_data = self.source_of(file) != SourceId::ROOT && self.file(file).role == Role::Test;
            self.file(file).status.skip() == Some(Skip::Submodule) && !is_test_data
        });
        let missing = Warning::submodules_missing(&Vec::from_iter(missing.map(|file| self.path(file))));
        self.failures.iter().cloned().chain(missing).collect()
    }

    /// The tree at the root, which is the only one for a knowledge base.
    pub fn root(&self) -> &TreeView {
        self.tree(SourceId::ROOT)
    }

    #[inline]
    fn locate(&self, id: FileId) -> (&Part, FileId) {
        let part = &self.parts[self.source_of(id).index()];
        (part, FileId(id.0 - part.files.start))
    }
}
