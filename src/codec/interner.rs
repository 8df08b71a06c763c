//! Interns byte strings: gives each a number, and keeps them all in one buffer. Indexing sees millions of short
//! strings.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Interner {
    bytes: Vec<u8>,
    /// Where each string ends in `bytes`.
    ends: Vec<u32>,
    numbers: HashTable<u32>,
}

impl Interner {
    pub fn with_capacity(strings: usize) -> Self {
        Self {
            numbers: HashTable::with_capacity(strings),
            ends: Vec::with_capacity(strings),
            bytes: Vec::new(),
        }
    }

    /// New strings are numbered in order, from 0.
    pub fn intern(&mut self, string: &[u8]) -> usize {
        let Self { bytes, ends, numbers } = self;
        let is_same = |&number: &u32| slice(bytes, ends, number as usize) == string;
        let hash_of = |&number: &u32| FxBuildHasher.hash_one(slice(bytes, ends, number as usize));
        match numbers.entry(FxBuildHasher.hash_one(string), is_same, hash_of) {
            Entry::Occupied(known) => *known.get() as usize,
            Entry::Vacant(new) => {
                new.insert(ends.len() as u32);
                bytes.extend_from_slice(string);
                ends.push(u32::try_from(bytes.len()).expect("the distinct strings fit into 4 GiB"));
                ends.len() - 1
            }
        }
    }

    pub fn get(&self, number: usize) -> &[u8] {
        slice(&self.bytes, &self.ends, number)
    }

    /// All numbers, in the order of their strings.
    pub fn sorted(&self) -> impl Iterator<Item = usize> + use<> {
        // The first bytes decide most comparisons, and spare a jump into the buffer.
        let start_of = |string: &[u8]| {
            let mut start = [0; 8];
            start.iter_mut().zip(string).for_each(|(slot, &byte)| *slot = byte);
            u64::from_be_bytes(start)
        };
        let mut keyed =
            Vec::from_iter((0..self.ends.len()).map(|number| (start_of(self.get(number)), number)));
        keyed.sort_unstable_by(|one, other| {
            one.0.cmp(&other.0).then_with(|| self.get(one.1).cmp(self.get(other.1)))
        });
        keyed.into_iter().map(|(_, number)| number)
    }
}

fn slice<'b>(bytes: &'b [u8], ends: &[u32], number: usize) -> &'b [u8] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before]);
    &bytes[start as usize..ends[number] as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_strings_share_a_number_and_sort_by_all_their_bytes() {
        let mut interner = Interner::default();
        let strings = ["long prefix b", "a\0", "", "long prefix a", "a", "a\0", ""];
        assert_eq!(strings.map(|string| interner.intern(string.as_bytes())), [0, 1, 2, 3, 4, 1, 2]);
        assert_eq!(Vec::from_iter(interner.sorted()), [2, 4, 1, 3, 0]);
    }
}
