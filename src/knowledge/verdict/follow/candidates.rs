//! Finds the locations that the supporting statements may have moved to. Code that already had them is a duplicate, and
//! never their new location.

use super::StatementTracker;
use crate::extract::Role;
use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::names_in;
use crate::knowledge::format::documents::qualified_name;
use crate::knowledge::freshness::{BagOfWords, CodeLocation, files_with_text, lookalikes, without_copies};
use crate::knowledge::verdict::supporting::Kind;
use crate::message::error::Result;

/// The maximum number of candidates that are compared.
const MAX_HOMES: usize = 4;
/// The minimum similarity for a symbol to be compared at all.
const MIN_SIMILARITY: f32 = 0.4;
/// The minimum similarity if the cited symbol still exists, or if the old commit cannot rule out a duplicate.
const CLEAR_SIMILARITY: f32 = 0.8;
/// A line is searched for by itself if it has at least this many words, and is in at most this many files.
const MIN_TELLING_WORDS: usize = 3;
const MAX_HOLDERS: usize = 64;

impl StatementTracker<'_, '_> {
    /// The most similar come first. `own` is the cited symbol, if that still exists.
    pub(super) fn other_homes(&self, own: Option<&CodeLocation>) -> Result<Vec<CodeLocation>> {
        let alike = lookalikes(self.code, self.anchor, MIN_SIMILARITY)?.into_iter().map(|(_, place)| place);
        let old = BagOfWords::of(self.old_text());
        let mut homes: Vec<(f32, CodeLocation)> = Vec::new();
        for place in alike.chain(self.holders()?) {
            let Some(file) = self.code.text(&place.path)? else { continue };
            let similarity = old.similarity(&BagOfWords::of(file.get(&place.lines())));
            let has_history =
                self.code.blob_as_of(&self.anchor.commit, &place.path).is_some() && !self.anchor.dirty;
            let is_clear = similarity >= CLEAR_SIMILARITY || (own.is_none() && has_history);
            let is_known = Some(&place) == own || homes.iter().any(|(_, known)| *known == place);
            if is_clear && !is_known && !self.was_a_twin(&place) && !self.has_become_a_test(&place) {
                homes.push((similarity, place));
            }
        }
        homes.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(homes.into_iter().take(MAX_HOMES).map(|(_, place)| place).collect())
    }

    /// Whether the file of `place` had as many copies of the most distinctive line when it was cited, not counting the
    /// cited code.
    pub(super) fn was_a_twin(&self, place: &CodeLocation) -> bool {
        let local = place.symbol.as_deref().and_then(|id| id.strip_prefix(&place.path)?.strip_prefix('#'));
        if place.path == self.anchor.path
            && local.map(qualified_name) == self.anchor.target().symbol().map(qualified_name)
        {
            return false;
        }
        let before = self.code.text_as_of(&self.anchor.commit, &place.path);
        let Some((before, now)) = before.zip(self.code.text(&place.path).ok().flatten()) else {
            return false;
        };
        let is_elsewhere = |line: &u32| place.path != self.anchor.path || !self.old_lines().contains(line);
        let known = self.copies_in(&before).into_iter().filter(is_elsewhere).count();
        known > 0 && self.copies_in(&now).len() <= known
    }

    fn has_become_a_test(&self, place: &CodeLocation) -> bool {
        let nodes = place.symbol.iter().flat_map(|id| self.graph.matches(id));
        Role::of(&self.anchor.path) != Role::Test
            && nodes.into_iter().any(|node| self.graph.role(node) == Role::Test)
    }

    /// The functions that contain the most distinctive line.
    fn holders(&self) -> Result<Vec<CodeLocation>> {
        let (graph, words) = (self.graph, self.telling_words());
        if words.len() < MIN_TELLING_WORDS || self.supporting.kind == Kind::Whole {
            return Ok(Vec::new());
        }
        let files =
            Some(files_with_text(graph.view, &words.join(" "))).filter(|files| files.len() <= MAX_HOLDERS);
        let mut holders = Vec::new();
        for file in without_copies(self.code, self.anchor, files.unwrap_or_default())? {
            let Some(text) = self.code.text(graph.view.path(file))? else { continue };
            for line in self.copies_in(&text) {
                let Some(inner) = graph.symbol_around(file, &(line..=line)) else {
                    holders.extend(self.unlisted_functions(graph.view.path(file), &text, line));
                    continue;
                };
                let function = graph.enclosing(inner).find(|&outer| graph.kind(outer).is_function());
                holders.push(CodeLocation::of_whole(graph, function.unwrap_or(inner)));
            }
        }
        Ok(holders)
    }

    /// The functions around a line of the cited file that are not symbols, such as anonymous functions.
    fn unlisted_functions(&self, path: &str, file: &Lines, line: u32) -> Vec<CodeLocation> {
        let tree = self.wording.tree(path, 1, if path == self.anchor.path { file.as_str() } else { "" });
        let inner = tree.iter().position(|statement| statement.lines().contains(&line));
        let heads = inner
            .into_iter()
            .flat_map(|inner| tree.ancestors(inner))
            .filter(|&outer| tree[outer].is_function());
        heads.map(|head| CodeLocation::new(path, tree.lines_of(head..tree.descendants(head).end))).collect()
    }

    /// The words of the supporting line that has the most, not counting a function's head.
    fn telling_words(&self) -> Vec<&str> {
        let statements = self.supporting.statements().map(|at| &self.old[at]);
        let lines = statements.flat_map(|statement| {
            let is_body = statement.parent.is_some() || !statement.is_function();
            statement
                .lines()
                .into_iter()
                .map(move |line| (is_body, Vec::from_iter(names_in(statement.excerpt.line(line)))))
        });
        lines
            .max_by_key(|(is_body, words)| (*is_body, words.len()))
            .map(|(_, words)| words)
            .unwrap_or_default()
    }

    fn copies_in(&self, file: &Lines) -> Vec<u32> {
        let words = self.telling_words();
        file.all().filter(|&line| names_in(file.line(line)).eq(words.iter().copied())).collect()
    }

    /// The cited symbol, or the one around the cited lines.
    fn old_lines(&self) -> LineRange {
        self.old.lines_of(self.old.positions())
    }

    fn old_text(&self) -> &str {
        let (lines, excerpt) = (self.old_lines(), &self.old[0].excerpt);
        excerpt.text.get(&(lines.start() + 1 - excerpt.first_line..=lines.end() + 1 - excerpt.first_line))
    }
}
