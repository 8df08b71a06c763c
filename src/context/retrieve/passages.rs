//! Reads the best files, and computes the features of their passages.

use std::ops::Range;

use super::bm25::{self, saturate, share};
use super::chunking::{Layout, LineKind, indentation};
use super::features::{PassageFeatures, logarithm};
use super::file_features::FileCandidate;
use super::scan::{Hit, Hits, Scanner};
use super::symbol_features::{FeatureInputs, SymbolCandidate};
use super::terms::{Scores, Terms};
use crate::context::file_text::FileTextCache;
use crate::message::error::Result;

/// The typical length of a passage in bytes, for length normalization.
const USUAL_BYTES: f32 = 300.0;
/// A line number in the task counts half as much for a passage that is this many lines away.
const NEAR_LINES: f32 = 6.0;

pub struct Passages {
    pub symbols: Vec<SymbolCandidate>,
    /// By file, and in source order.
    pub passages: Vec<Passage>,
}

pub struct Passage {
    /// Its position in [`Passages::symbols`].
    pub symbol: usize,
    /// Zero-based, with an exclusive end.
    pub lines: Range<usize>,
    pub bytes: usize,
    pub features: PassageFeatures,
    /// The position of each term that it has, with how often it has it.
    pub terms: Vec<(usize, u32)>,
}

impl FeatureInputs<'_, '_> {
    /// [`SymbolCandidate::file`] is a position in `files`.
    pub fn passages(&self, files: &[&FileCandidate], sources: &FileTextCache<'_>) -> Result<Passages> {
        let texts = files.iter().map(|file| sources.get(file.file)).collect::<Result<Vec<_>>>()?;
        let laid_out = files.iter().zip(&texts).map(|(&file, text)| {
            (
                file,
                text.as_ref().map(|text| Layout::new(self.graph, file.file, &text.lines)).unwrap_or_default(),
            )
        });
        let files: Vec<(&FileCandidate, Layout<'_>)> = laid_out.collect();
        let (symbols, terms) = (self.symbol_candidates(&files), &self.retrieved.words.terms);
        let mut scanner = Scanner::new(self.query, terms);
        let mut passages = Vec::with_capacity(files.iter().map(|(_, layout)| layout.passages.len()).sum());
        for (position, (_, layout)) in files.iter().enumerate() {
            let (hits, start) = (scanner.scan(layout.lines.iter().map(|(line, _)| *line)), passages.len());
            for (owner, lines) in &layout.passages {
                let symbol =
                    symbols.partition_point(|symbol| (symbol.file, symbol.node) < (position, *owner));
                let mut passage = Passage {
                    symbol,
                    lines: lines.clone(),
                    bytes: layout.lines[lines.clone()].iter().map(|(line, _)| line.len() + 1).sum(),
                    features: PassageFeatures::default(),
                    terms: Vec::new(),
                };
                passage.add_hits(terms, layout, &hits, &symbols[symbol]);
                self.add_shape(layout, &symbols[symbol], &mut passage);
                passages.push(passage);
            }
            add_shares_in_file(terms, &mut passages[start..]);
        }
        add_shares(terms, &mut passages);
        Ok(Passages { symbols, passages })
    }

    fn add_shape(&self, layout: &Layout<'_>, owner: &SymbolCandidate, passage: &mut Passage) {
        let (graph, file, Range { start, end }) = (self.graph, owner.node.file(), passage.lines.clone());
        let lines = &layout.lines[start..end];
        let code = lines.iter().filter(|(_, kind)| *kind == LineKind::Code).map(|(line, _)| *line);
        let (features, one_line) = (&mut passage.features, 1.0 / lines.len() as f32);
        for line in code.clone() {
            let statement = line.trim_start_matches([' ', '\t', '}']);
            match &statement[..statement.bytes().take_while(u8::is_ascii_lowercase).count()] {
                "if" | "elif" | "else" | "case" | "match" | "switch" | "for" | "while" | "except"
                | "catch" => features.branches += one_line,
                "return" | "yield" => features.returns += one_line,
                "raise" | "throw" | "panic" | "assert" => features.raises += one_line,
                _ => {}
            }
            let bytes = statement.as_bytes();
            features.assignments += one_line * f32::from(bytes.array_windows().any(|pair| pair == b"= "));
            features.strings += one_line * f32::from(memchr::memchr2(b'"', b'\'', bytes).is_some());
            features.patterns += one_line * f32::from(bytes.contains(&b'\\'));
        }
        let extent = owner.node.symbol().map_or(0..layout.lines.len(), |symbol| {
            let lines = graph.lines(symbol);
            *lines.start() as usize - 1..*lines.end() as usize
        });
        let references = graph.facts(file).references;
        let references_before =
            |line: usize| references.partition_point(|reference| reference.line.get() as usize <= line);
        let named = self.retrieved.mentions.lines.iter().filter(|(named, ..)| *named == file);
        let nearness = named.map(|&(_, line, strength)| {
            let distance = (start + 1).saturating_sub(line as usize).max((line as usize).saturating_sub(end));
            strength.sqrt() * NEAR_LINES / (NEAR_LINES + distance as f32)
        });
        let deepest = code.clone().map(indentation).max().unwrap_or(0);
        passage.features = PassageFeatures {
            line_named: nearness.fold(0.0, f32::max),
            literal: self.retrieved.literal_in(file, start..end),
            code_lines: logarithm(code.count()),
            bytes: logarithm(passage.bytes),
            references: logarithm(references_before(end).saturating_sub(references_before(start))),
            comments: lines.iter().filter(|(_, kind)| *kind == LineKind::Comment).count() as f32
                / lines.len() as f32,
            depth: logarithm(deepest.saturating_sub(indentation(layout.lines[extent.start].0))),
            is_first: f32::from(start <= extent.start),
            is_last: f32::from(end >= extent.end),
            position: start as f32 / layout.lines.len() as f32,
            ..passage.features
        };
    }
}

impl Passage {
    /// The features that are shares get their plain scores here.
    fn add_hits(&mut self, terms: &Terms, layout: &Layout<'_>, hits: &Hits, owner: &SymbolCandidate) {
        let (features, idf) = (&mut self.features, |term: u32| terms[term as usize].idf);
        let mut all = hits.of(self.lines.clone()).to_vec();
        all.sort_unstable();
        let (mut triples, mut quoted_lines) = (0, 0);
        for run in all.chunk_by(|one, other| one == other) {
            match run[0] {
                Hit::Term(term) => self.terms.push((term as usize, run.len() as u32)),
                Hit::Spelled(term) => features.spelled += terms[term as usize].values().all,
                Hit::Pair { terms: [first, second], in_title } => {
                    features.pairs += idf(first) + idf(second);
                    features.title_pairs += if in_title { idf(first) + idf(second) } else { 0.0 };
                }
                Hit::Triple(_) => triples += 1,
                Hit::Quoted(_) => quoted_lines += 1,
            }
        }
        features.triples = logarithm(triples);
        features.quoted_lines = logarithm(quoted_lines);

        let value_of = |positions: &mut Vec<usize>| {
            positions.sort_unstable();
            positions.dedup();
            positions.iter().fold(Scores::default(), |sum, &term| {
                sum.with(terms[term].values(), |one, other| one + other)
            })
        };
        let (mut on_line, mut in_code) = (Vec::new(), Vec::new());
        for line in self.lines.clone() {
            on_line.clear();
            on_line.extend(
                hits.of(line..line + 1)
                    .iter()
                    .filter_map(|hit| if let Hit::Term(term) = hit { Some(*term as usize) } else { None }),
            );
            features.best_line = features.best_line.max(value_of(&mut on_line).title);
            in_code.extend(on_line.iter().filter(|_| layout.lines[line].1 == LineKind::Code));
        }
        features.code_words = value_of(&mut in_code).all;
        let mut own: Vec<usize> = self.terms.iter().map(|(term, _)| *term).collect();
        let rarest = Scores::best(own.iter().map(|&term| terms[term].normalized_idf()));
        features.rare_title_word = rarest.title;
        features.rare_word = rarest.all;
        features.title_coverage = share(value_of(&mut own).title, terms.matchable_weight().title);
        own.extend(&owner.place_terms);
        features.title_coverage_in_place = share(value_of(&mut own).title, terms.matchable_weight().title);
    }

    /// BM25, with each term's value multiplied by its `factor`.
    fn scores(&self, terms: &Terms, factor: impl Fn(usize) -> f32) -> Scores {
        let mut scores = Scores::default();
        for &(term, count) in &self.terms {
            let frequency = bm25::PASSAGE.frequency(count, self.bytes as u32, USUAL_BYTES);
            scores += terms[term].values() * (saturate(frequency) * factor(term));
        }
        scores
    }
}

fn add_shares_in_file(terms: &Terms, passages: &mut [Passage]) {
    let mut holders = vec![0; terms.len()];
    passages.iter().flat_map(|passage| &passage.terms).for_each(|&(term, _)| holders[term] += 1);
    let local_idf: Vec<f32> = holders.into_iter().map(|holders| bm25::idf(holders, passages.len())).collect();
    let scores: Vec<Scores> =
        passages.iter().map(|passage| passage.scores(terms, |term| local_idf[term])).collect();
    let best = Scores::best(scores.iter().copied());
    let mut best_of_symbol = rustc_hash::FxHashMap::<usize, Scores>::default();
    for (passage, own) in passages.iter().zip(&scores) {
        let best = best_of_symbol.entry(passage.symbol).or_default();
        *best = best.with(*own, f32::max);
    }
    for (Passage { symbol, features, .. }, own) in passages.iter_mut().zip(scores) {
        let (in_file, in_symbol) = (own.share_of(best), own.share_of(best_of_symbol[symbol]));
        features.words_in_file = in_file.all;
        features.title_in_file = in_file.title;
        features.prose_in_file = in_file.prose;
        features.words_in_symbol = in_symbol.all;
        features.title_in_symbol = in_symbol.title;
    }
}

fn add_shares(terms: &Terms, passages: &mut [Passage]) {
    let scores: Vec<Scores> = passages.iter().map(|passage| passage.scores(terms, |_| 1.0)).collect();
    let best = Scores::best(scores.iter().copied());
    for index in 0..passages.len() {
        let beside = [index.wrapping_sub(1), index + 1].into_iter();
        let beside = beside
            .filter(|&other| passages.get(other).is_some_and(|other| other.symbol == passages[index].symbol));
        let neighbor_words = beside.map(|other| share(scores[other].all, best.all)).fold(0.0, f32::max);
        let own = scores[index].share_of(best);
        passages[index].features = PassageFeatures {
            words: own.all,
            title: own.title,
            prose: own.prose,
            identifiers: own.identifiers,
            forms: own.forms,
            joined: own.joined,
            keys: own.keys,
            neighbor_words,
            ..passages[index].features
        };
    }
    let scaled: [fn(&mut PassageFeatures) -> &mut f32; 5] = [
        |features| &mut features.code_words,
        |features| &mut features.best_line,
        |features| &mut features.spelled,
        |features| &mut features.pairs,
        |features| &mut features.title_pairs,
    ];
    for feature in scaled {
        let best = passages
            .iter_mut()
            .map(|passage| *feature(&mut passage.features))
            .fold(f32::MIN_POSITIVE, f32::max);
        passages.iter_mut().for_each(|passage| *feature(&mut passage.features) /= best);
    }
}
