//! Searches for a task's literals as grep would, in the few files that have all of their words.

use std::collections::BTreeSet;

use super::Retrieved;
use super::boosts::Boost;
use super::files::LiteralLine;
use super::terms::RARE;
use crate::context::file_text::FileTextCache;
use crate::context::task::{Query, literals};
use crate::extract::{Role, words};
use crate::graph::{Graph, Node};
use crate::index::{FileId, View};
use crate::message::error::Result;
use crate::message::quote::code;

/// The most terms that the files which are searched may have together, and for a literal outside the title.
const MAX_TERMS: u32 = 60_000;
const MAX_PROSE_TERMS: u32 = 15_000;
const LINES_AROUND: u32 = 5;

impl Retrieved {
    /// The key of a quoted message is one too. A literal whose words are in too much code is not looked for.
    pub fn find_literals(
        &mut self,
        view: &View,
        query: &Query<'_>,
        sources: &FileTextCache<'_>,
    ) -> Result<()> {
        let mut room = MAX_TERMS;
        let keys = self.words.translation_keys.clone();
        for (literal, in_title) in keys.iter().map(|key| (key.as_str(), true)).chain(literals(query.text)) {
            let files = self.having_words_of(view, literal);
            let terms =
                files.iter().map(|&file| view.file(file).body_terms.get()).fold(0, u32::saturating_add);
            if terms > if in_title { room } else { room.min(MAX_PROSE_TERMS) } {
                continue;
            }
            room -= terms;
            let (lower, mut found) = (literal.to_ascii_lowercase(), Vec::new());
            for file in files {
                let text = sources.get(file)?.map(|source| source.lines.as_str().to_ascii_lowercase());
                let lines = text.iter().filter(|text| text.contains(&lower)).flat_map(|text| text.lines());
                let having = lines.enumerate().filter(|(_, line)| line.contains(&lower));
                found.extend(having.map(|(line, _)| (file, line)));
            }
            let holders = found.chunk_by(|one, other| one.0 == other.0).count();
            let strength = if in_title { 1.0 } else { 0.5 } / (holders as f32).sqrt();
            self.literals.extend(found.into_iter().map(|(file, line)| LiteralLine {
                file,
                line,
                strength,
                text: literal.to_owned(),
            }));
        }
        Ok(())
    }

    /// Boosts the first line in each file that contains a rare literal of the title, since grep would show those lines.
    pub fn literal_leads(&self, graph: &Graph<'_>) -> Vec<Boost> {
        let firsts = self.literals.chunk_by(|one, other| one.file == other.file).map(|of_file| &of_file[0]);
        let pointer = |found: &LiteralLine| {
            let line = found.line as u32 + 1;
            Boost {
                node: graph
                    .symbol_around(found.file, &(line..=line))
                    .map_or(Node::File(found.file), Node::Symbol),
                weight: 0.0,
                reason: format!("contains the exact text {}", code(&found.text)),
                is_lead: true,
                lines: Some(line.saturating_sub(LINES_AROUND).max(1)..=line + LINES_AROUND),
            }
        };
        firsts.filter(|found| found.strength >= RARE).map(pointer).collect()
    }

    /// The strongest literal match within some lines of a file.
    pub(super) fn literal_in(&self, file: FileId, lines: impl std::ops::RangeBounds<usize>) -> f32 {
        let within = self.literals.iter().filter(|found| found.file == file && lines.contains(&found.line));
        within.map(|found| found.strength).fold(0.0, f32::max)
    }

    fn having_words_of(&self, view: &View, literal: &str) -> BTreeSet<FileId> {
        let is_wanted = |file: &FileId| {
            self.score(*file) > 0.0 && matches!(view.file(*file).role, Role::Source | Role::Config)
        };
        let holders = |term: String| {
            view.postings(&term).into_iter().map(|posting| posting.file).filter(is_wanted).collect()
        };
        words::terms(literal)
            .into_iter()
            .map(holders)
            .reduce(|all: BTreeSet<_>, next| &all & &next)
            .unwrap_or_default()
    }
}
