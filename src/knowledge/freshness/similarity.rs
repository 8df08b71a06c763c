//! Measures the similarity of two pieces of code. It is used only for suggestions, and never makes a claim fresh.

use rustc_hash::FxHashMap;

use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::names_in;

/// Bounds the work of a search in which each of many lines starts a window.
const MAX_COMPARED_LINES: usize = 2_000_000;

/// The words of a text, each with its count.
pub struct BagOfWords<'t>(FxHashMap<&'t str, usize>);

impl<'t> BagOfWords<'t> {
    pub fn of(text: &'t str) -> Self {
        let mut counts = FxHashMap::default();
        names_in(text).for_each(|word| *counts.entry(word).or_default() += 1);
        Self(counts)
    }

    pub fn without(mut self, word: &str) -> Self {
        self.0.remove(word);
        self
    }

    /// The share of their words that both have, from 0 to 1.
    pub fn similarity(&self, other: &BagOfWords<'_>) -> f32 {
        let shared: usize =
            self.0.iter().filter_map(|(word, count)| Some(count.min(other.0.get(word)?))).sum();
        2.0 * shared as f32 / (self.size() + other.size()).max(1) as f32
    }

    /// The range of lines in `region` that is most similar to these words, with its similarity. Ties go to the shortest
    /// range, and then to the one nearest to `old`.
    pub fn best_window(&self, file: &Lines, region: &LineRange, old: &LineRange) -> Option<(LineRange, f32)> {
        let lines: Vec<Vec<&str>> = file.get(region).lines().map(|line| names_in(line).collect()).collect();
        let (own_size, longest) = (self.size(), 2 * old.clone().count() + 4);
        let shares_word = |start: &usize| lines[*start].iter().any(|word| self.0.contains_key(word));
        let mut best: Option<(LineRange, f32)> = None;
        for start in (0..lines.len()).filter(shares_word).take(MAX_COMPARED_LINES / longest) {
            let (mut used, mut shared, mut size) = (FxHashMap::<&str, usize>::default(), 0, 0);
            for (line, end) in lines[start..].iter().take(longest).zip(start..) {
                size += line.len();
                for word in line.iter().filter(|word| self.0.contains_key(**word)) {
                    let count = used.entry(word).or_default();
                    *count += 1;
                    shared += usize::from(*count <= self.0[word]);
                }
                let similarity = 2.0 * shared as f32 / (own_size + size) as f32;
                let window = region.start() + start as u32..=region.start() + end as u32;
                let cost =
                    |lines: &LineRange| (lines.end() - lines.start(), lines.start().abs_diff(*old.start()));
                if best.as_ref().is_none_or(|(known, most)| {
                    similarity > *most || (similarity == *most && cost(&window) < cost(known))
                }) {
                    best = Some((window, similarity));
                }
            }
        }
        best
    }

    fn size(&self) -> usize {
        self.0.values().sum()
    }
}
