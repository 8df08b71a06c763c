//! One source's code at one commit: its files, its graph and its history. Its index is opened only when a symbol is
//! needed. Several sources can be combined into one, which has a graph across them and each source as a part.

mod codebases;
mod owners;
mod versions;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use codebases::Codebases;
pub use owners::find_owners;

use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::git::{Blob, EntryKind, ObjectId, Reader, Snapshot, path};
use crate::graph::Graph;
use crate::index::{self, Extractor, History, Indexer, SourceId};
use crate::message::error::Result;

/// The source name of the repository that stores the knowledge base.
pub const OWN_SOURCE: &str = "self";

/// Checking every claim of a large repository must not hold all of its text.
const MAX_HELD_FILES: usize = 512;

pub struct Code<'i> {
    pub source: String,
    /// Its source name in new records. That is not `self` if the knowledge base has a registration of this repository.
    pub recorded_as: String,
    pub reader: Reader,
    pub indexer: &'i Indexer<'i>,
    graph: OnceCell<Graph<'i>>,
    /// Each source alone, the root first. Empty unless several sources are combined.
    parts: Vec<OnceCell<Code<'i>>>,
    files: RefCell<FxHashMap<String, Contents>>,
    /// By commit.
    earlier_trees: RefCell<FxHashMap<String, IfInClone<ObjectId>>>,
    /// By tree and path.
    earlier_blobs: RefCell<FxHashMap<(ObjectId, String), IfInClone<BlobAtPath>>>,
}

/// `None` for what this clone lacks.
type IfInClone<T> = Option<T>;
/// `None` where there is no file.
type BlobAtPath = Option<ObjectId>;

#[derive(Clone)]
pub enum Contents {
    Text(Rc<Lines>),
    /// There is no such file, or it is not text.
    Absent,
    /// This clone lacks its blob or its submodule, or it is too large.
    Unavailable,
}

impl<'i> Code<'i> {
    fn new(indexer: &'i Indexer<'i>, [source, recorded_as]: [&str; 2], snapshot: &Snapshot) -> Self {
        let parts = if snapshot.others.is_empty() { 0 } else { snapshot.others.len() + 1 };
        Self {
            source: source.to_owned(),
            recorded_as: recorded_as.to_owned(),
            parts: (0..parts).map(|_| OnceCell::new()).collect(),
            reader: snapshot.reader(),
            indexer,
            graph: OnceCell::new(),
            files: RefCell::default(),
            earlier_trees: RefCell::default(),
            earlier_blobs: RefCell::default(),
        }
    }

    pub fn part(&self, source: SourceId) -> &Self {
        let (Some(part), snapshot) = (self.parts.get(source.index()), &self.reader.snapshot) else {
            return self;
        };
        part.get_or_init(|| match source.index().checked_sub(1).map(|other| &snapshot.others[other]) {
            Some((name, other)) => Self::new(self.indexer, [name, name], other),
            None => Self::new(self.indexer, [&self.source, &self.recorded_as], &snapshot.alone()),
        })
    }

    /// Whether it is or has this source, by its name.
    pub fn reads(&self, source: &str) -> bool {
        source == self.source || self.reader.snapshot.others.iter().any(|(name, _)| name == source)
    }

    /// A path or an id in one of its sources, with the source prefix that its graph uses.
    pub fn prefixed_path(&self, source: &str, own: &str) -> Option<String> {
        self.reads(source)
            .then(|| if source == self.source { own.to_owned() } else { path::of_source(source, own) })
    }

    /// False before a repository's first commit, and for a commit that is unavailable.
    pub fn exists(&self) -> bool {
        !self.parts.is_empty() || (!self.reader.commit().id().is_null() && !self.reader.snapshot.is_absent)
    }

    pub fn graph(&self) -> Result<&Graph<'i>> {
        if let Some(graph) = self.graph.get() {
            return Ok(graph);
        }
        let view = self.indexer.view(&self.reader.snapshot, &Extractor::CODE)?;
        Ok(self.graph.get_or_init(|| Graph::new(view, &self.source)))
    }

    /// Another source is usually fetched without its history, and must rank the same however it was obtained.
    pub fn graph_and_history(&self) -> Result<(&Graph<'i>, History)> {
        if self.source != OWN_SOURCE {
            return Ok((self.graph()?, History::default()));
        }
        let (history, graph) = self.indexer.history(&self.reader.snapshot, || self.graph())?;
        Ok((graph, history))
    }

    /// Computes a result that depends only on `key` and the code, or takes it from an earlier request.
    pub fn memoized<T: Serialize + DeserializeOwned>(
        &self,
        key: String,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // Results are cached by tree, which says nothing of the other sources, or of missing blobs that arrive later.
        if !self.parts.is_empty() {
            return compute();
        }
        if let Some(known) = self.indexer.recall(&self.reader.snapshot, &key) {
            return Ok(known);
        }
        let result = compute()?;
        if self.graph()?.view.root().missing_files().next().is_none() {
            self.indexer.remember(&self.reader.snapshot, key, &result);
        }
        Ok(result)
    }

    /// As anchors cite it, which is by [`text::decode_document`].
    pub fn file(&self, path: &str) -> Result<Contents> {
        if let Some(known) = self.files.borrow().get(path) {
            return Ok(known.clone());
        }
        if self.reader.snapshot.submodules.missing_at(path).is_some() {
            return Ok(Contents::Unavailable);
        }
        let contents = self.blob_at(path)?.map_or(Ok(Contents::Absent), |id| read(&self.reader, id))?;
        let mut files = self.files.borrow_mut();
        if files.len() >= MAX_HELD_FILES {
            files.clear();
        }
        Ok(files.entry(path.to_owned()).or_insert(contents).clone())
    }

    pub fn text(&self, path: &str) -> Result<Option<Rc<Lines>>> {
        Ok(self.file(path)?.text())
    }

    /// Some lines in the encoding that their file declares. `None` unless the result differs from how anchors decode
    /// them.
    pub fn as_declared(&self, path: &str, lines: &LineRange) -> Option<String> {
        let Blob::Bytes(bytes) = self.reader.blob(self.blob_at(path).ok()??, MAX_INDEXED_BYTES).ok()? else {
            return None;
        };
        let bytes = Some(bytes).filter(|bytes| str::from_utf8(bytes).is_err())?;
        let encoding = index::attributes_of(&self.reader, [path]).ok()?.encoding(path);
        let decoded = text::decode(&bytes, encoding).ok().filter(|decoded| !decoded.is_lossy)?;
        Some(Lines::new(decoded.text.into_owned()).get(lines).to_owned())
    }

    /// The blob that an earlier commit of this source has at `path`, if any. `None` if this clone lacks that commit.
    pub fn blob_as_of(&self, commit: &str, path: &str) -> Option<Option<ObjectId>> {
        let snapshot = &self.reader.snapshot;
        let find_tree = || snapshot.tree_at(snapshot.repository.find_commit(commit)?).ok();
        let tree = (*self.earlier_trees.borrow_mut().entry(commit.to_owned()).or_insert_with(find_tree))?;
        let find_blob = || {
            let entry = self.reader.entry_in(tree, path).ok()?;
            Some(entry.filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.id))
        };
        *self.earlier_blobs.borrow_mut().entry((tree, path.to_owned())).or_insert_with(find_blob)
    }

    pub fn text_as_of(&self, commit: &str, path: &str) -> Option<Rc<Lines>> {
        read(&self.reader, self.blob_as_of(commit, path)??).ok()?.text()
    }

    pub fn blob_at(&self, path: &str) -> Result<Option<ObjectId>> {
        let indexed = self.graph.get().and_then(|graph| Some(graph.view.file(graph.view.find(path)?)));
        if let Some(file) = indexed.filter(|file| file.status.skip().is_none()) {
            return Ok(Some(file.blob()));
        }
        Ok(self.reader.entry(path)?.filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.id))
    }
}

impl Contents {
    pub fn text(self) -> Option<Rc<Lines>> {
        if let Self::Text(lines) = self { Some(lines) } else { None }
    }
}

pub fn read(reader: &Reader, id: ObjectId) -> Result<Contents> {
    Ok(match reader.blob(id, MAX_INDEXED_BYTES)? {
        Blob::Bytes(bytes) => text::decode_document(&bytes)
            .map_or(Contents::Absent, |text| Contents::Text(Rc::new(Lines::new(text.into_owned())))),
        Blob::Missing | Blob::TooLarge => Contents::Unavailable,
    })
}
