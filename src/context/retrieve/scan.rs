//! Scans a text for a task's terms, exact identifiers, phrases and quoted lines.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::terms::Terms;
use crate::context::task::{Part, Query};
use crate::extract::words;

/// Phrases are taken from at most this many lines of a task.
const MAX_TASK_LINES: usize = 2000;
/// A shorter line, such as `return None`, is quoted by chance.
const SHORTEST_QUOTE: usize = 14;
/// About how many different words the files of one request have.
const USUAL_WORDS: usize = 3000;
/// A placeholder for a term that is not in the task.
const OTHER: u32 = u32::MAX;

/// A part of the task that occurs in a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hit {
    /// By its position in [`Terms`].
    Term(u32),
    /// An identifier, by the position of its term.
    Spelled(u32),
    Pair {
        terms: [u32; 2],
        in_title: bool,
    },
    Triple([u32; 3]),
    /// The whole line, by its number.
    Quoted(u32),
}

/// The hits of each line of a text.
pub struct Hits {
    all: Vec<Hit>,
    ends: Vec<usize>,
}

pub struct Scanner<'a> {
    terms: &'a Terms,
    spelled: FxHashSet<&'a str>,
    /// With whether the title has it.
    pairs: FxHashMap<[u32; 2], bool>,
    triples: FxHashSet<[u32; 3]>,
    lines: FxHashSet<&'a str>,
    /// Code repeats its words, so each is split and stemmed once.
    known: FxHashMap<&'a str, Word>,
    parts: Vec<u32>,
    splitter: words::Splitter,
}

#[derive(Clone)]
struct Word {
    /// The positions of its parts' terms, as a range of [`Scanner::parts`].
    parts: Range<usize>,
    /// That of the term for all of it, which is its only part's if it has no more.
    whole: u32,
    is_compound: bool,
    is_spelled: bool,
}

impl Hits {
    pub fn of(&self, lines: Range<usize>) -> &[Hit] {
        let end_of = |line: usize| line.checked_sub(1).map_or(0, |last| self.ends[last]);
        &self.all[end_of(lines.start)..end_of(lines.end)]
    }
}

impl<'a> Scanner<'a> {
    pub fn new(query: &Query<'a>, terms: &'a Terms) -> Self {
        let mut scanner = Self {
            terms,
            spelled: query.names.iter().map(|mention| mention.name).collect(),
            pairs: FxHashMap::default(),
            triples: FxHashSet::default(),
            lines: FxHashSet::default(),
            known: FxHashMap::with_capacity_and_hasher(USUAL_WORDS, FxBuildHasher),
            parts: Vec::new(),
            splitter: words::Splitter::default(),
        };
        for (line, part) in query.lines().take(MAX_TASK_LINES) {
            let mut run = Vec::new();
            words::each_word(line, |word| {
                let parts = scanner.word(word).parts;
                run.extend(&scanner.parts[parts]);
            });
            for &pair in run.array_windows::<2>() {
                *scanner.pairs.entry(pair).or_default() |= part == Part::Title;
            }
            scanner.triples.extend(run.array_windows::<3>());
            let quote = line.trim().trim_start_matches(['+', '-', '>', '|', ' ', '\t']).trim_matches('`');
            scanner.lines.extend((quote.len() >= SHORTEST_QUOTE).then_some(quote));
        }
        scanner
    }

    pub fn scan(&mut self, lines: impl Iterator<Item = &'a str>) -> Hits {
        let mut hits = Hits { all: Vec::new(), ends: Vec::new() };
        for (line, number) in lines.zip(0..) {
            let (mut before, start) = ([OTHER; 2], hits.all.len());
            words::each_word(line, |word| {
                let Word { parts, whole, is_compound, is_spelled } = self.word(word);
                for &term in &self.parts[parts] {
                    if term != OTHER {
                        hits.all.push(Hit::Term(term));
                        self.add_phrases([before[0], before[1], term], &mut hits.all);
                    }
                    before = [before[1], term];
                }
                if whole != OTHER {
                    hits.all.extend(is_compound.then_some(Hit::Term(whole)));
                    hits.all.extend(is_spelled.then_some(Hit::Spelled(whole)));
                }
            });
            if hits.all.len() > start && self.lines.contains(line.trim()) {
                hits.all.push(Hit::Quoted(number));
            }
            hits.ends.push(hits.all.len());
        }
        hits
    }

    fn add_phrases(&self, run @ [_, first, second]: [u32; 3], hits: &mut Vec<Hit>) {
        if first != OTHER
            && let Some(&in_title) = self.pairs.get(&[first, second])
        {
            hits.push(Hit::Pair { terms: [first, second], in_title });
            hits.extend((run[0] != OTHER && self.triples.contains(&run)).then_some(Hit::Triple(run)));
        }
    }

    fn word(&mut self, word: &'a str) -> Word {
        let read = || {
            let start = self.parts.len();
            self.splitter.each_term(word, |term| {
                self.parts.push(self.terms.position(term).map_or(OTHER, |position| position as u32))
            });
            let whole = self.parts[start..].last().copied().unwrap_or(OTHER);
            let is_compound = word.is_ascii() && self.parts.len() > start + 1;
            let parts = start..self.parts.len() - usize::from(is_compound);
            Word { parts, whole, is_compound, is_spelled: whole != OTHER && self.spelled.contains(word) }
        };
        self.known.entry(word).or_insert_with(read).clone()
    }
}
