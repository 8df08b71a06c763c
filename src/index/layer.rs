//! The layout of one layer, and reading it in place.
//!
//! A layer is its [`Section`]s, then a [`Footer`], all inside checksummed pages. A base lists every file of a tree.
//! A delta lists the files that differ from a base, and which of the base's files are gone.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use gix::ObjectId;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes, Unaligned};

use super::pages::Pages;
use crate::codec::varint::Cursor;
use crate::extract::{Format, Parse, Role, Skip};

#[derive(Clone, Copy)]
pub(super) enum Section {
    /// Encoded facts, and then terms, of each distinct blob.
    Facts,
    Terms,
    Paths,
    /// A [`File`] for each path, in path order.
    Files,
    /// File numbers, ordered by blob id and format.
    ByBlob,
    /// The numbers of files whose blob this clone lacked.
    Missing,
    /// A map from each term to its list in `WordLists`.
    Words,
    WordLists,
    /// A map from each [`Key`](super::Key) to its list in `KeyLists`.
    Keys,
    KeyLists,
    /// In a delta: the base's tree id in hex, the numbers of its files that are gone or replaced, and for each of
    /// the delta's files how many of the base's come before it.
    BaseTree,
    Removed,
    Positions,
}

pub(super) const SECTION_COUNT: usize = Section::Positions as usize + 1;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct Footer {
    /// Where each section starts and ends.
    pub sections: [[U64; 2]; SECTION_COUNT],
    /// Over the whole view: for a delta, with its base.
    pub totals: Totals,
}

/// Sums over indexed files, from which ranking takes its averages.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Totals {
    pub files: U64,
    pub body_terms: U64,
    pub name_terms: U64,
    pub path_terms: U64,
    pub definitions: U64,
    pub definition_terms: U64,
}

impl Totals {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            files: self.files + other.files,
            body_terms: self.body_terms + other.body_terms,
            name_terms: self.name_terms + other.name_terms,
            path_terms: self.path_terms + other.path_terms,
            definitions: self.definitions + other.definitions,
            definition_terms: self.definition_terms + other.definition_terms,
        }
    }

    /// Adds a file's share if `sign` is 1, and takes it away if it is -1.
    pub(super) fn count(&mut self, file: &File, sign: i64) {
        let sums = [
            (&mut self.files, U32::new(file.status.skip().is_none().into())),
            (&mut self.body_terms, file.body_terms),
            (&mut self.name_terms, file.name_terms),
            (&mut self.path_terms, file.path_terms),
            (&mut self.definitions, file.definitions),
            (&mut self.definition_terms, file.definition_terms),
        ];
        for (sum, share) in sums {
            sum.set(sum.get().wrapping_add_signed(sign * i64::from(share.get())));
        }
    }
}

#[derive(Clone, Copy, TryFromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct File {
    pub(super) blob: BlobId,
    pub format: Format,
    pub role: Role,
    pub status: Status,
    pub body_terms: U32,
    pub name_terms: U32,
    pub path_terms: U32,
    pub definitions: U32,
    pub definition_terms: U32,
    pub(super) path: Span,
    pub(super) facts: Span,
    pub(super) terms: Span,
}

impl File {
    pub fn blob(&self) -> ObjectId {
        ObjectId::from_bytes_or_panic(&self.blob.bytes[..usize::from(self.blob.length)])
    }
}

/// An object id of either hash function.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub struct BlobId {
    bytes: [u8; 32],
    length: u8,
}

impl From<ObjectId> for BlobId {
    fn from(id: ObjectId) -> Self {
        let mut bytes = [0; 32];
        bytes[..id.as_bytes().len()].copy_from_slice(id.as_bytes());
        Self { bytes, length: id.as_bytes().len() as u8 }
    }
}

/// A range within a section.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Span {
    pub start: U64,
    pub length: U32,
}

/// What became of a file: a [`Parse`] or a [`Skip`], in one byte.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(transparent)]
pub struct Status(u8);

const STATUSES: [Result<Parse, Skip>; 12] = [
    Ok(Parse::Complete),
    Ok(Parse::Partial),
    Ok(Parse::Abandoned),
    Ok(Parse::Undecodable),
    Err(Skip::Binary),
    Err(Skip::LfsPointer),
    Err(Skip::Minified),
    Err(Skip::TooLarge),
    Err(Skip::Missing),
    Err(Skip::Symlink),
    Err(Skip::Submodule),
    Err(Skip::Excluded),
];

impl Status {
    pub(super) fn new(outcome: Result<Parse, Skip>) -> Self {
        Self(STATUSES.iter().position(|known| *known == outcome).expect("every outcome is listed") as u8)
    }

    pub fn outcome(self) -> Result<Parse, Skip> {
        STATUSES[usize::from(self.0)]
    }

    pub fn skip(self) -> Option<Skip> {
        self.outcome().err()
    }
}

pub(super) struct Layer {
    pub pages: Pages,
    sections: [Range<usize>; SECTION_COUNT],
    /// Whether each section has been read as a whole, and so needs no further checks.
    is_verified: [AtomicBool; SECTION_COUNT],
    pub totals: Totals,
}

impl Layer {
    pub fn new(pages: Pages) -> Option<Self> {
        let footer = pages.get(pages.length().checked_sub(size_of::<Footer>())?..pages.length());
        let footer = Footer::read_from_bytes(footer).ok()?;
        let sections = footer.sections.map(|[start, end]| start.get() as usize..end.get() as usize);
        Some(Self { pages, sections, is_verified: Default::default(), totals: footer.totals })
    }

    pub fn file_count(&self) -> usize {
        self.sections[Section::Files as usize].len() / size_of::<File>()
    }

    #[inline]
    pub fn file(&self, number: usize) -> &File {
        let bytes = self.part(Section::Files, number * size_of::<File>(), size_of::<File>());
        File::try_ref_from_bytes(bytes).unwrap_or_else(|_| self.pages.damaged())
    }

    pub fn path(&self, file: &File) -> &str {
        std::str::from_utf8(self.span(Section::Paths, file.path)).unwrap_or_else(|_| self.pages.damaged())
    }

    /// How many files have a path that sorts before `path`.
    pub fn position(&self, path: &str) -> usize {
        partition_point(self.file_count(), |number| {
            self.span(Section::Paths, self.file(number).path) < path.as_bytes()
        })
    }

    /// A file whose stored facts serve for this blob and format.
    pub fn find_blob(&self, id: ObjectId, format: Format) -> Option<&File> {
        let wanted = (BlobId::from(id), format);
        let file_at = |rank: usize| {
            let number = U32::read_from_bytes(self.part(Section::ByBlob, 4 * rank, 4));
            self.file(number.unwrap_or_else(|_| self.pages.damaged()).get() as usize)
        };
        let count = self.sections[Section::ByBlob as usize].len() / 4;
        let rank =
            partition_point(count, |rank| (file_at(rank).blob, file_at(rank).format.by_path()) < wanted);
        (rank < count).then(|| file_at(rank)).filter(|file| (file.blob, file.format.by_path()) == wanted)
    }

    pub fn numbers(&self, section: Section) -> impl Iterator<Item = usize> {
        self.section(section).as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes) as usize)
    }

    pub fn dictionary(&self, section: Section) -> fst::Map<&[u8]> {
        fst::Map::new(self.section(section)).unwrap_or_else(|_| self.pages.damaged())
    }

    /// The length-prefixed list at an offset that a dictionary gave.
    pub fn list(&self, section: Section, offset: u64) -> Cursor<'_> {
        let offset = offset as usize;
        let prefix =
            self.part(section, offset, self.sections[section as usize].len().saturating_sub(offset).min(5));
        let mut cursor = Cursor(prefix);
        let length = cursor.number().unwrap_or_else(|| self.pages.damaged());
        Cursor(self.part(section, offset + prefix.len() - cursor.0.len(), length as usize))
    }

    pub fn section(&self, section: Section) -> &[u8] {
        let range = self.sections[section as usize].clone();
        if self.is_verified[section as usize].load(Ordering::Relaxed) {
            return self.pages.get_again(range);
        }
        let bytes = self.pages.get(range);
        self.is_verified[section as usize].store(true, Ordering::Relaxed);
        bytes
    }

    #[inline]
    pub fn span(&self, section: Section, span: Span) -> &[u8] {
        self.part(section, span.start.get() as usize, span.length.get() as usize)
    }

    #[inline]
    fn part(&self, section: Section, offset: usize, length: usize) -> &[u8] {
        let start = self.sections[section as usize].start.saturating_add(offset);
        self.pages.get(start..start.saturating_add(length))
    }
}

/// The first number below `count` for which `is_before` is false.
pub(super) fn partition_point(count: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_before(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}
