//! Rewrites source code that a grammar misparses into text of the same length, which keeps every offset.
//!
//! Names are always taken from the original text, so a rewrite only has to produce the right tree shape.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

/// Patterns, each with what takes the place of its one group. That is padded with spaces, and line breaks stay unless
/// it is a lone space. A pattern without a group only keeps the later ones away from what it matches.
pub struct SourceRewrites {
    rules: &'static [(&'static str, Option<&'static str>)],
    compiled: OnceLock<Regex>,
}

impl SourceRewrites {
    pub const fn new(rules: &'static [(&'static str, Option<&'static str>)]) -> Self {
        Self { rules, compiled: OnceLock::new() }
    }

    /// `None` if no pattern matches.
    pub fn apply(&self, source: &str) -> Option<String> {
        let mut bytes: Option<Vec<u8>> = None;
        for (part, new) in self.parts(source) {
            let old = &mut bytes.get_or_insert_with(|| source.into())[part];
            old.iter_mut().filter(|byte| **byte != b'\n' || new == " ").for_each(|byte| *byte = b' ');
            old.iter_mut().zip(new.bytes()).for_each(|(byte, new)| *byte = new);
        }
        String::from_utf8(bytes?).ok()
    }

    /// What is rewritten, with what takes its place.
    pub fn parts(&self, source: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
        let all = self.compiled.get_or_init(|| {
            let patterns = Vec::from_iter(self.rules.iter().map(|(pattern, _)| *pattern));
            Regex::new(&format!("(?m-u){}", patterns.join("|"))).expect("a test compiles every pattern")
        });
        all.captures_iter(source.as_bytes()).filter_map(|found| {
            let with_group = self.rules.iter().filter_map(|(_, new)| *new);
            found.iter().skip(1).zip(with_group).find_map(|(part, new)| Some((part?.range(), new)))
        })
    }
}
