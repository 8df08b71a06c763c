//! Keeps the facts and terms of a large tree in a temporary file until its layer is written. They are most of a layer,
//! so holding them would make the memory of a cold index grow with the repository.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use super::pages::Damaged;

/// The default one has no file, and keeps everything in memory.
#[derive(Default)]
pub(super) struct Spool(Option<Mutex<File>>);

pub(super) enum Bytes<'l> {
    InMemory(Cow<'l, [u8]>),
    Spooled { start: u64, length: usize },
}

impl Spool {
    pub fn new(file: Option<File>) -> Self {
        Self(file.map(Mutex::new))
    }

    /// What cannot be written stays in memory, since a full disk must not fail a query. It is copied, so that the
    /// spare capacity of the caller's buffer is not kept with it.
    pub fn put(&self, bytes: &[u8]) -> Bytes<'static> {
        let append = |file: &mut File| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| Bytes::Spooled { start, length: bytes.len() })
        };
        self.with_file(append).unwrap_or_else(|| Bytes::InMemory(bytes.to_vec().into()))
    }

    /// Unwinds with [`Damaged`] if the file cannot be read, and the request then starts again.
    pub fn get<'b>(&self, bytes: &'b Bytes<'_>) -> Cow<'b, [u8]> {
        match *bytes {
            Bytes::InMemory(ref bytes) => Cow::Borrowed(bytes),
            Bytes::Spooled { start, length } => {
                let mut buffer = vec![0; length];
                self.with_file(|file| {
                    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut buffer))
                })
                .unwrap_or_else(|| std::panic::resume_unwind(Box::new(Damaged(None))));
                Cow::Owned(buffer)
            }
        }
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Option<T> {
        work(&mut self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner)).ok()
    }
}

impl Bytes<'_> {
    pub const EMPTY: Self = Self::InMemory(Cow::Borrowed(&[]));

    pub fn len(&self) -> usize {
        match self {
            Self::InMemory(bytes) => bytes.len(),
            Self::Spooled { length, .. } => *length,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_whether_or_not_the_file_takes_them() {
        let named = tempfile::NamedTempFile::new().unwrap();
        let read_only = File::open(named.path()).unwrap();
        for (file, is_spooled) in [(tempfile::tempfile().ok(), true), (Some(read_only), false), (None, false)]
        {
            let spool = Spool::new(file);
            let first = spool.put(b"first");
            assert_eq!(*spool.get(&first), *b"first");
            let second = spool.put(b"second");
            assert_eq!(*spool.get(&first), *b"first");
            let third = spool.put(b"third");
            assert_eq!([&second, &third].map(|bytes| spool.get(bytes).to_vec()), [&b"second"[..], b"third"]);
            assert_eq!(matches!(third, Bytes::Spooled { .. }), is_spooled);
        }
    }
}
