//! A blob's terms, counted for the file and for each definition.
//!
//! The encoding is a run of varints: the number of lines, the number of definitions and each one's length in terms,
//! then the terms in byte order, each as its text, its counts, and its places as a length-prefixed run.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::facts::{DefinitionId, Facts};
use super::words;
use crate::codec::interner::Interner;
use crate::codec::varint::{self, Cursor};

/// To size the tables of a file, so that few have to grow.
const BYTES_PER_NEW_WORD: usize = 24;
const MAX_EXPECTED_WORDS: usize = 1500;

pub struct Term<'a> {
    pub text: &'a [u8],
    /// Occurrences anywhere in the file.
    pub in_body: u32,
    /// Occurrences in the names that the file defines.
    pub in_names: u32,
    places: &'a [u8],
}

/// A term's use by one definition, leaving out the definitions nested in it.
pub struct Place {
    pub definition: DefinitionId,
    pub count: u32,
    pub in_name: bool,
}

impl Term<'_> {
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let mut cursor = Cursor(self.places);
        std::iter::from_fn(move || {
            let (definition, packed) = (DefinitionId::new(cursor.number()? as usize), cursor.number()?);
            Some(Place { definition, count: packed >> 1, in_name: packed & 1 == 1 })
        })
    }
}

/// Each definition's length in terms, and the file's terms in byte order.
pub fn decode(bytes: &[u8]) -> (Vec<u32>, impl Iterator<Item = Term<'_>>) {
    let mut cursor = Cursor(bytes);
    let _line_count = cursor.number();
    let lengths = (0..cursor.number().unwrap_or(0)).map_while(|_| cursor.number()).collect();
    let terms = std::iter::from_fn(move || {
        Some(Term {
            text: cursor.bytes()?,
            in_body: cursor.number()?,
            in_names: cursor.number()?,
            places: cursor.bytes()?,
        })
    });
    (lengths, terms)
}

pub fn line_count(bytes: &[u8]) -> u32 {
    Cursor(bytes).number().unwrap_or(0)
}

pub fn encode(text: &str, facts: Facts<'_>) -> Vec<u8> {
    let mut counter = Counter::for_text(text);
    let mut lengths = vec![0; facts.definition_count()];
    let owners = owner_of_each_line(facts);
    // Each stretch of lines with one owner is read in one go.
    let mut line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let mut start = 0;
    for stretch in owners.get(1..).unwrap_or_default().chunk_by(|one, other| one == other) {
        let end = line_starts.nth(stretch.len() - 1).unwrap_or(text.len());
        let count = counter.count_body(&text[start..end], stretch[0]);
        stretch[0].into_iter().for_each(|owner| lengths[owner.index()] += count);
        start = end;
    }
    counter.count_body(&text[start..], None);
    for (id, definition) in facts.definitions() {
        counter.count_name(facts.text(definition.name), id);
    }

    let mut out = Vec::new();
    let has_open_line = !text.is_empty() && !text.ends_with('\n');
    varint::put(
        &mut out,
        memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32 + u32::from(has_open_line),
    );
    varint::put(&mut out, lengths.len() as u32);
    lengths.into_iter().for_each(|length| varint::put(&mut out, length));
    let mut places = Vec::new();
    for number in counter.terms.sorted() {
        let tally = &mut counter.tallies[number];
        varint::put_bytes(&mut out, counter.terms.get(number));
        varint::put(&mut out, tally.in_body);
        varint::put(&mut out, tally.in_names);
        places.clear();
        tally.places.sort_unstable_by_key(|place| place.definition);
        for run in tally.places.chunk_by(|a, b| a.definition == b.definition) {
            let count: u32 = run.iter().map(|place| place.count).sum();
            varint::put(&mut places, run[0].definition.index() as u32);
            varint::put(&mut places, count << 1 | u32::from(run.iter().any(|place| place.in_name)));
        }
        varint::put_bytes(&mut out, &places);
    }
    out
}

/// The innermost definition at each line number. Definitions come in source order, outer before inner.
fn owner_of_each_line(facts: Facts<'_>) -> Vec<Option<DefinitionId>> {
    let mut owners = Vec::new();
    for (id, definition) in facts.definitions() {
        let lines = definition.doc_line.get() as usize..definition.end_line.get() as usize + 1;
        owners.resize(owners.len().max(lines.end), None);
        owners[lines].fill(Some(id));
    }
    owners
}

#[derive(Default)]
struct Tally {
    in_body: u32,
    in_names: u32,
    places: Vec<Place>,
}

impl Tally {
    fn place(&mut self, definition: DefinitionId) -> &mut Place {
        if self.places.last().is_none_or(|last| last.definition != definition) {
            self.places.push(Place { definition, count: 0, in_name: false });
        }
        self.places.last_mut().expect("a place was just ensured")
    }
}

/// Code repeats its words, so each distinct word is split and stemmed only once.
struct Counter<'t> {
    terms: Interner,
    /// By the number of its term.
    tallies: Vec<Tally>,
    /// Where the numbers of each word's terms lie in `terms_of_words`.
    words: FxHashMap<&'t str, Range<u32>>,
    terms_of_words: Vec<u32>,
    splitter: words::Splitter,
}

impl<'t> Counter<'t> {
    fn for_text(text: &str) -> Self {
        let expected = (text.len() / BYTES_PER_NEW_WORD).min(MAX_EXPECTED_WORDS);
        Self {
            terms: Interner::with_capacity(expected),
            tallies: Vec::with_capacity(expected),
            words: FxHashMap::with_capacity_and_hasher(expected, FxBuildHasher),
            terms_of_words: Vec::new(),
            splitter: words::Splitter::default(),
        }
    }

    /// Gives the number of terms in `text`.
    fn count_body(&mut self, text: &'t str, owner: Option<DefinitionId>) -> u32 {
        let mut count = 0;
        self.visit(text, |tally| {
            count += 1;
            tally.in_body += 1;
            owner.into_iter().for_each(|owner| tally.place(owner).count += 1);
        });
        count
    }

    fn count_name(&mut self, name: &'t str, definition: DefinitionId) {
        self.visit(name, |tally| {
            tally.in_names += 1;
            tally.place(definition).in_name = true;
        });
    }

    fn visit(&mut self, text: &'t str, mut count: impl FnMut(&mut Tally)) {
        words::each_word(text, |word| {
            let range = self.words.entry(word).or_insert_with(|| {
                let start = self.terms_of_words.len() as u32;
                self.splitter.each_term(word, |term| {
                    let number = self.terms.intern(term.as_bytes());
                    if number == self.tallies.len() {
                        self.tallies.push(Tally::default());
                    }
                    self.terms_of_words.push(number as u32);
                });
                start..self.terms_of_words.len() as u32
            });
            for &number in &self.terms_of_words[range.start as usize..range.end as usize] {
                count(&mut self.tallies[number as usize]);
            }
        });
    }
}
