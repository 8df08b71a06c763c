//! Gets the facts of a list of files: from any layer that has them, else by parsing, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::file_settings::FileSettings;
use super::layer::{Layer, Section, Status};
use super::spool::{Bytes, Spool};
use crate::extract::text::MAX_INDEXED_BYTES;
use crate::extract::{self, Extraction, Format, Skip};
use crate::git::{Blob, Entry, EntryKind, Reader, Snapshot};
use crate::message::error::Result;
use crate::system::parallel;

/// Told how many blobs have been read, of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// How a tree's blobs become facts and terms.
pub struct Extractor {
    pub format_of: fn(&str) -> Format,
    pub extract: fn(Format, &[u8]) -> Result<Extraction, Skip>,
    pub max_bytes: u64,
}

impl Extractor {
    pub const CODE: Self =
        Self { format_of: Format::of, extract: extract::extract, max_bytes: MAX_INDEXED_BYTES };
}

/// What bringing the index up to date took.
#[derive(Clone, Copy, Default)]
pub struct IndexStats {
    pub blobs_read: usize,
    pub blobs_reused: usize,
}

pub(super) struct Content<'l> {
    pub status: Status,
    /// `None` if it was skipped.
    pub format: Option<Format>,
    pub facts: Bytes<'l>,
    pub terms: Bytes<'l>,
}

pub(super) struct Gathered<'l> {
    /// Each file with the number of its content. Files with the same blob and format share one.
    pub files: Vec<(Entry, Format, usize)>,
    pub contents: Vec<Content<'l>>,
    pub policy: FileSettings,
    /// Gives the bytes of the contents.
    pub spool: Spool,
}

/// The files of a layer that is to be written.
pub(super) struct LayerInput {
    pub entries: Vec<Entry>,
    pub policy: FileSettings,
    /// Takes the bytes of the contents that are read.
    pub spool: Spool,
}

pub(super) fn gather<'l>(
    snapshot: &Snapshot,
    extractor: &Extractor,
    LayerInput { entries, policy, spool }: LayerInput,
    donors: &'l [Layer],
    max_blobs: usize,
    progress: Progress<'_>,
    work: &mut IndexStats,
) -> Result<Gathered<'l>> {
    let mut contents = Vec::new();
    let [symlink, submodule, excluded] = [Skip::Symlink, Skip::Submodule, Skip::Excluded].map(|skip| {
        contents.push(Content::skipped(skip));
        contents.len() - 1
    });
    let mut numbers = FxHashMap::default();
    let mut unread = Vec::new();
    let mut content_of = |id: ObjectId, format: Format| {
        *numbers.entry((id, format)).or_insert_with(|| {
            let stored = donors.iter().find_map(|donor| Content::stored(donor, id, format));
            work.blobs_reused += usize::from(stored.is_some());
            contents.push(stored.unwrap_or_else(|| {
                unread.push((contents.len(), id, format));
                Content::skipped(Skip::Missing)
            }));
            contents.len() - 1
        })
    };
    let files = entries.into_iter().map(|entry| {
        let format = (extractor.format_of)(&entry.path).with_encoding(policy.encoding(&entry.path));
        let content = match entry.kind {
            _ if policy.excludes(&entry.path) => excluded,
            EntryKind::Symlink => symlink,
            EntryKind::Submodule => submodule,
            _ => content_of(entry.id, format),
        };
        (entry, format, content)
    });
    let mut files: Vec<_> = files.collect();

    super::work_limits::refuse_if(unread.len() > max_blobs)?;
    work.blobs_read += unread.len();
    let _step = tracing::info_span!("parse", blobs = unread.len(), reused = work.blobs_reused).entered();
    let started = AtomicUsize::new(0);
    let read = |reader: &Reader, &(_, id, format): &_| {
        progress(started.fetch_add(1, Ordering::Relaxed), unread.len());
        Content::read(reader, extractor, id, format, &spool)
    };
    let results = parallel::on_pool(&unread, || snapshot.reader(), read);
    progress(unread.len(), unread.len());
    for (&(number, ..), content) in unread.iter().zip(results) {
        contents[number] = content?;
    }
    files.iter_mut().for_each(|(_, format, content)| *format = contents[*content].format.unwrap_or(*format));
    for (entry, _, content) in files.iter().filter(|_| tracing::enabled!(tracing::Level::TRACE)) {
        if let Some(skip) = contents[*content].status.skip() {
            tracing::trace!(path = entry.path, reason = skip.reason(), "skipped");
        }
    }
    Ok(Gathered { files, contents, policy, spool })
}

impl<'l> Content<'l> {
    fn skipped(skip: Skip) -> Self {
        Self { status: Status::new(Err(skip)), format: None, facts: Bytes::EMPTY, terms: Bytes::EMPTY }
    }

    fn stored(layer: &'l Layer, id: ObjectId, format: Format) -> Option<Self> {
        layer.find_blob(id, format).map(|file| Self {
            status: file.status,
            format: Some(file.format),
            facts: Bytes::InMemory(layer.span(Section::Facts, file.facts).into()),
            terms: Bytes::InMemory(layer.span(Section::Terms, file.terms).into()),
        })
    }

    fn read(
        reader: &Reader,
        extractor: &Extractor,
        id: ObjectId,
        format: Format,
        spool: &Spool,
    ) -> Result<Self> {
        let extraction = match reader.blob(id, extractor.max_bytes)? {
            Blob::Bytes(bytes) => (extractor.extract)(format, &bytes),
            Blob::Missing => Err(Skip::Missing),
            Blob::TooLarge => Err(Skip::TooLarge),
        };
        Ok(extraction.map_or_else(Self::skipped, |found| Self {
            status: Status::new(Ok(found.parse)),
            format: Some(found.format),
            facts: spool.put(&found.facts),
            terms: spool.put(&found.terms),
        }))
    }
}
