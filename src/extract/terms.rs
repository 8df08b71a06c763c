//! A blob's terms, counted for the file and for each definition.
//!
//! The encoding is a run of varints: the number of lines, the number of definitions and each one's length in terms,
//! then the terms in byte order, each as its text, its counts, and its places as a length-prefixed run.

use rustc_hash::FxHashMap;

use super::facts::{DefinitionId, Facts};
use super::words;
use crate::codec::varint::{self, Cursor};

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
    let mut counter = Counter::default();
    let mut lengths = vec![0; facts.definition_count()];
    let owners = owner_of_each_line(facts);
    for (index, line) in text.lines().enumerate() {
        let owner = owners.get(index + 1).copied().flatten();
        counter.visit(line, |tally| {
            tally.in_body += 1;
            if let Some(owner) = owner {
                lengths[owner.index()] += 1;
                tally.place(owner).count += 1;
            }
        });
    }
    for (id, definition) in facts.definitions() {
        counter.visit(facts.text(definition.name), |tally| {
            tally.in_names += 1;
            tally.place(id).in_name = true;
        });
    }

    let mut out = Vec::new();
    varint::put(&mut out, text.lines().count() as u32);
    varint::put(&mut out, lengths.len() as u32);
    lengths.into_iter().for_each(|length| varint::put(&mut out, length));
    let mut terms: Vec<_> = counter.ids.into_iter().collect();
    terms.sort_unstable();
    let mut places = Vec::new();
    for (term, id) in terms {
        let tally = &mut counter.tallies[id as usize];
        varint::put_bytes(&mut out, term.as_bytes());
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
#[derive(Default)]
struct Counter<'t> {
    ids: FxHashMap<Box<str>, u32>,
    tallies: Vec<Tally>,
    words: FxHashMap<&'t str, std::ops::Range<usize>>,
    terms_of_words: Vec<u32>,
}

impl<'t> Counter<'t> {
    fn visit(&mut self, text: &'t str, mut count: impl FnMut(&mut Tally)) {
        words::each_word(text, |word| {
            let range = self.words.entry(word).or_insert_with(|| {
                let start = self.terms_of_words.len();
                words::each_term(word, |term| {
                    let id = self.ids.get(term).copied().unwrap_or_else(|| {
                        self.ids.insert(term.into(), self.tallies.len() as u32);
                        self.tallies.push(Tally::default());
                        self.tallies.len() as u32 - 1
                    });
                    self.terms_of_words.push(id);
                });
                start..self.terms_of_words.len()
            });
            self.terms_of_words[range.clone()].iter().for_each(|&id| count(&mut self.tallies[id as usize]));
        });
    }
}
