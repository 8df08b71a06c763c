//! Builds an inverted index: for each key, the list of the files that have it.

use smallvec::SmallVec;

use crate::codec::interner::Interner;
use crate::codec::varint;
use crate::system::cancel;

#[derive(Default)]
pub(super) struct Postings {
    keys: Interner,
    /// By the number of its key.
    lists: Vec<List>,
}

#[derive(Default)]
struct List {
    /// One more than the last file that was added.
    next_file: u32,
    /// Most keys are in a file or two.
    bytes: SmallVec<[u8; 16]>,
}

impl Postings {
    /// Files must come in ascending order. A file that repeats a key counts once.
    pub fn add(&mut self, key: &[u8], file: usize, counts: &[u32]) {
        let number = self.keys.intern(key);
        if number == self.lists.len() {
            self.lists.push(List::default());
        }
        let list = &mut self.lists[number];
        let Some(gap) = (file as u32).checked_sub(list.next_file) else { return };
        list.next_file = file as u32 + 1;
        varint::put(&mut list.bytes, gap);
        counts.iter().for_each(|&count| varint::put(&mut list.bytes, count));
    }

    /// The dictionary, and the lists that it points into.
    pub fn finish(self) -> (Vec<u8>, Vec<u8>) {
        let mut dictionary = fst::MapBuilder::memory();
        let mut lists = Vec::new();
        for number in self.keys.sorted() {
            cancel::checkpoint();
            dictionary
                .insert(self.keys.get(number), lists.len() as u64)
                .expect("keys are distinct and sorted");
            varint::put_bytes(&mut lists, &self.lists[number].bytes);
        }
        (dictionary.into_inner().expect("writing to memory cannot fail"), lists)
    }
}
