//! A layer's bytes, guarded by a checksum for each page that is verified when the page is first read.
//!
//! Checking lazily keeps a query from touching the whole file. A failed check unwinds with [`Damaged`] to
//! `Indexer::run`, which discards the layer and answers again. That keeps every accessor above this one infallible.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;

const PAGE_BYTES: usize = 4096;
/// The length of the contents, and the checksum of that length.
const TRAILER_BYTES: usize = 12;

/// The payload of the unwinding. It holds the layer's file, if it has one.
pub struct Damaged(pub Option<PathBuf>);

enum Storage {
    Mapped(Mmap),
    Memory(Vec<u8>),
}

pub struct Pages {
    storage: Storage,
    pub file: Option<PathBuf>,
    length: usize,
    verified: Vec<AtomicBool>,
}

impl Pages {
    /// `None` if the file is not a whole layer.
    pub fn map(file: &std::fs::File, path: PathBuf) -> Option<Self> {
        // SAFETY: layers are published by rename and never written again, and deleting one leaves its mappings
        // intact. Whatever the bytes are, they are only read through bounds checks and validated casts.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(file) }.ok()?;
        Self::new(Storage::Mapped(map), Some(path))
    }

    pub fn in_memory(bytes: Vec<u8>) -> Option<Self> {
        Self::new(Storage::Memory(bytes), None)
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// With the checksums.
    pub fn stored_length(&self) -> usize {
        self.storage.bytes().len()
    }

    #[inline]
    pub fn get(&self, range: Range<usize>) -> &[u8] {
        let Some(bytes) = self.storage.bytes()[..self.length].get(range.clone()) else { self.damaged() };
        for page in range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES) {
            if !self.verified[page].load(Ordering::Relaxed) {
                self.verify(page);
            }
        }
        bytes
    }

    /// For a range that [`Self::get`] has given before.
    pub fn get_again(&self, range: Range<usize>) -> &[u8] {
        &self.storage.bytes()[range]
    }

    pub fn damaged(&self) -> ! {
        std::panic::resume_unwind(Box::new(Damaged(self.file.clone())))
    }

    fn new(storage: Storage, file: Option<PathBuf>) -> Option<Self> {
        let (rest, trailer) = storage.bytes().split_last_chunk::<TRAILER_BYTES>()?;
        let length = usize::try_from(u64::from_le_bytes(*trailer.first_chunk()?)).ok()?;
        let page_count = length.div_ceil(PAGE_BYTES);
        let is_whole =
            *trailer == self::trailer(length) && rest.len().checked_sub(length) == Some(4 * page_count);
        is_whole.then(|| Self {
            file,
            length,
            verified: (0..page_count).map(|_| AtomicBool::new(false)).collect(),
            storage,
        })
    }

    #[cold]
    fn verify(&self, page: usize) {
        let (contents, checksums) = self.storage.bytes().split_at(self.length);
        let bytes = &contents[page * PAGE_BYTES..self.length.min((page + 1) * PAGE_BYTES)];
        if crc32fast::hash(bytes).to_le_bytes() != checksums[4 * page..4 * page + 4] {
            self.damaged();
        }
        self.verified[page].store(true, Ordering::Relaxed);
    }
}

impl Storage {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Memory(bytes) => bytes,
        }
    }
}

pub struct PageWriter<W> {
    out: W,
    page: crc32fast::Hasher,
    checksums: Vec<u8>,
    pub position: usize,
}

impl<W: Write> PageWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, page: crc32fast::Hasher::new(), checksums: Vec::new(), position: 0 }
    }

    pub fn put(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)?;
        while !bytes.is_empty() {
            let (head, rest) = bytes.split_at(bytes.len().min(PAGE_BYTES - self.position % PAGE_BYTES));
            self.page.update(head);
            self.position += head.len();
            if self.position.is_multiple_of(PAGE_BYTES) {
                self.end_page();
            }
            bytes = rest;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.position.is_multiple_of(PAGE_BYTES) {
            self.end_page();
        }
        self.out.write_all(&self.checksums)?;
        self.out.write_all(&trailer(self.position))?;
        self.out.flush()
    }

    fn end_page(&mut self) {
        self.checksums.extend(std::mem::take(&mut self.page).finalize().to_le_bytes());
    }
}

fn trailer(length: usize) -> [u8; TRAILER_BYTES] {
    let mut trailer = [0; TRAILER_BYTES];
    trailer[..8].copy_from_slice(&(length as u64).to_le_bytes());
    let checksum = crc32fast::hash(&trailer[..8]);
    trailer[8..].copy_from_slice(&checksum.to_le_bytes());
    trailer
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn no_flipped_byte_or_truncation_goes_unnoticed() {
        let contents: Vec<u8> = (0..2 * PAGE_BYTES + 7).map(|index| (index % 251) as u8).collect();
        let mut stored = Vec::new();
        let mut writer = PageWriter::new(&mut stored);
        contents.chunks(1000).for_each(|chunk| writer.put(chunk).unwrap());
        writer.finish().unwrap();
        let read = |bytes: Vec<u8>| {
            let pages = Pages::in_memory(bytes)?;
            catch_unwind(AssertUnwindSafe(|| pages.get(0..pages.length()).to_vec())).ok()
        };

        assert_eq!(read(stored.clone()), Some(contents));
        for index in 0..stored.len() {
            let mut flipped = stored.clone();
            flipped[index] ^= 0x10;
            assert_eq!(read(flipped), None, "byte {index}");
            assert_eq!(read(stored[..index].to_vec()), None, "length {index}");
        }
    }
}
