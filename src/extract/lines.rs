//! A text that is addressed by line. Lines count from 1, and a range includes its end.

use std::ops::RangeInclusive;

pub type LineRange = RangeInclusive<u32>;

#[derive(Clone)]
pub struct Lines {
    /// Ends in a line feed unless it is empty, so that the last line reads like any other.
    text: String,
    /// Where each line starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(mut text: String) -> Self {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        Self { text, starts }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn all(&self) -> LineRange {
        1..=self.count()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// As much of `lines` as there is, each with its line feed.
    pub fn get(&self, lines: &LineRange) -> &str {
        let end = (*lines.end()).min(self.count()) as usize;
        let start = (lines.start().saturating_sub(1) as usize).min(end);
        &self.text[self.starts[start]..self.starts[end]]
    }

    pub fn line(&self, number: u32) -> &str {
        self.get(&(number..=number))
    }

    /// The lines that have `word` as a whole word.
    pub fn with_word(&self, word: &str) -> Vec<u32> {
        word_offsets(&self.text, word).map(|at| self.number_at(at)).collect()
    }

    /// The line that holds the byte at `offset`.
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}

/// Where `text` has `word`, and not only as a part of a longer name.
pub fn word_offsets(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let is_whole = move |at: &usize| {
        !text[..*at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
    };
    let found = (!word.is_empty()).then(|| memchr::memmem::find_iter(text.as_bytes(), word));
    found.into_iter().flatten().filter(is_whole)
}

pub fn overlap(one: &LineRange, other: &LineRange) -> bool {
    one.start() <= other.end() && other.start() <= one.end()
}

/// Splits `PATH:A`, `PATH:A-` or `PATH:A-B` into its path, its first line and its last.
pub fn split_range(argument: &str) -> Option<(&str, usize, Option<usize>)> {
    let (path, lines) = argument.rsplit_once(':')?;
    let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
    let end = Some(end).filter(|end| !end.is_empty()).map(str::parse).transpose().ok()?;
    Some((path, start.parse().ok()?, end))
}
