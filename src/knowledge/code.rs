//! One source's code at one commit. Its index is opened only if a symbol is asked about.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::format::documents::{own_name, qualified_name};
use super::format::{Anchor, OWN_SOURCE, digest};
use crate::error::Result;
use crate::extract::lines::Lines;
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::git::{Blob, EntryKind, ObjectId, Reader, Snapshot};
use crate::graph::{Graph, Symbol};
use crate::index::{Extractor, FileId, History, Indexer};

/// Checking every claim of a large repository must not hold all of its text.
const MAX_HELD_FILES: usize = 512;

pub struct Code<'i> {
    pub source: String,
    pub reader: Reader,
    indexer: &'i Indexer<'i>,
    graph: OnceCell<Graph<'i>>,
    files: RefCell<FxHashMap<String, Contents>>,
}

#[derive(Clone)]
pub enum Contents {
    Text(Rc<Lines>),
    /// There is no such file, or it is no text.
    Absent,
    /// This clone lacks its blob, or it is too large.
    Unavailable,
}

impl<'i> Code<'i> {
    pub fn new(indexer: &'i Indexer<'i>, source: &str, snapshot: &Snapshot) -> Self {
        Self {
            source: source.to_owned(),
            reader: snapshot.reader(),
            indexer,
            graph: OnceCell::new(),
            files: RefCell::default(),
        }
    }

    /// False before a repository's first commit, and for a commit that could not be had.
    pub fn exists(&self) -> bool {
        !self.reader.commit().id().is_null() && !self.reader.snapshot.is_absent
    }

    pub fn graph(&self) -> Result<&Graph<'i>> {
        if let Some(graph) = self.graph.get() {
            return Ok(graph);
        }
        let view = self.indexer.view(&self.reader.snapshot, &Extractor::CODE)?;
        Ok(self.graph.get_or_init(|| Graph::new(view)))
    }

    /// Another source is usually fetched without its history, and must rank the same however it is had.
    pub fn history(&self) -> History {
        if self.source == OWN_SOURCE {
            self.indexer.history(&self.reader.snapshot)
        } else {
            History::default()
        }
    }

    pub fn file(&self, path: &str) -> Result<Contents> {
        if let Some(known) = self.files.borrow().get(path) {
            return Ok(known.clone());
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

    pub fn blob_at(&self, path: &str) -> Result<Option<ObjectId>> {
        let indexed = self.graph.get().and_then(|graph| Some(graph.view.file(graph.view.find(path)?)));
        if let Some(file) = indexed.filter(|file| file.status.skip().is_none()) {
            return Ok(Some(file.blob()));
        }
        Ok(self.reader.entry(path)?.filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.id))
    }

    /// The anchor's file as it was at the anchor's commit, if this clone has that.
    pub fn file_as_cited(&self, anchor: &Anchor) -> Option<Rc<Lines>> {
        let snapshot = &self.reader.snapshot;
        let reader = snapshot.at(snapshot.repository.find_commit(&anchor.commit)?).ok()?.reader();
        let entry = reader.entry(&anchor.path).ok()?.filter(|entry| entry.kind == EntryKind::File)?;
        read(&reader, entry.id).ok()?.text()
    }

    /// What an anchor cites: from the record, or else from its commit.
    pub fn cited_text(&self, anchor: &Anchor) -> Option<String> {
        anchor.text.clone().or_else(|| {
            let text = self.file_as_cited(anchor)?.get(&anchor.lines()).to_owned();
            anchor.sha256.as_ref().is_none_or(|sha256| *sha256 == digest(&text)).then_some(text)
        })
    }
}

impl Contents {
    pub fn text(self) -> Option<Rc<Lines>> {
        if let Self::Text(lines) = self { Some(lines) } else { None }
    }
}

pub fn read(reader: &Reader, id: ObjectId) -> Result<Contents> {
    Ok(match reader.blob(id, MAX_INDEXED_BYTES)? {
        Blob::Bytes(bytes) => text::decode(&bytes)
            .map_or(Contents::Absent, |text| Contents::Text(Rc::new(Lines::new(text.into_owned())))),
        Blob::Missing | Blob::TooLarge => Contents::Unavailable,
    })
}

/// The symbols of a file that `local` may stand for, the one with that very id first. A mark after `~` can change
/// while its symbol does not.
pub fn symbols_called(graph: &Graph<'_>, file: FileId, local: &str) -> Vec<Symbol> {
    let named = graph.symbols_named(file, own_name(local));
    let mut symbols: Vec<Symbol> =
        named.filter(|&symbol| graph.qualified_name(symbol) == qualified_name(local)).collect();
    // A test's title may itself hold dots and tildes.
    if symbols.is_empty() && local.contains([' ', '~', '.']) {
        let titled = graph.symbols_in(file).filter(|&symbol| local.contains(graph.name(symbol)));
        symbols.extend(
            titled.filter(|&symbol| [local, qualified_name(local)].contains(&&*graph.qualified_name(symbol))),
        );
    }
    if symbols.len() > 1 {
        let ids = graph.local_ids(file);
        symbols.sort_by_key(|symbol| ids[symbol.definition.index()] != local);
    }
    symbols
}
