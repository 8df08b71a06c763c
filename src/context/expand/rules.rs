//! Selects the rule files that apply to the task, and the most relevant blocks of each.

use super::Expander;
use crate::context::item::{Item, Prerequisite, Priority};
use crate::graph::Node;
use crate::message::error::Result;
use crate::project::RuleFile;

/// The percentage of the budget that all scoped rules may take, and the percentage for a repository-wide rule.
const SCOPED_PERCENT: usize = 18;
const GENERAL_PERCENT: usize = 6;
const MIN_RULE_BYTES: usize = 500;
/// The maximum number of matches whose files have their rules looked up.
const MAX_MATCHES: usize = 12;
/// A rule without a scope is relevant if it contains this fraction of the task's title, weighted by IDF.
const ABOUT_TASK: f32 = 0.3;

impl Expander<'_, '_> {
    pub(super) fn add_rules(&mut self) -> Result<()> {
        let (search, graph) = (self.search, self.search.graph);
        // A task may name a file that it is about to create.
        let named = search.query.paths.iter().map(|mention| mention.text.trim_start_matches("./"));
        let subjects: Vec<&str> = self.subject_paths().into_iter().chain(named).collect();
        let further: Vec<Node> = search
            .ranking
            .matches
            .iter()
            .take(MAX_MATCHES)
            .map(|ranked| Node::File(ranked.node.file()))
            .collect();
        let mut paths: Vec<&str> =
            subjects.iter().copied().chain(further.iter().map(|&file| graph.path(file))).collect();
        paths.sort_unstable();
        paths.dedup();

        let coverage = |text: &str| search.terms().title_coverage(text);
        let place_of = |rules: &RuleFile| {
            let shown = further.iter().find(|&&file| rules.covers(graph.path(file)));
            match rules.description() {
                // Another team's rules are for whoever edits their code, which only the best match makes likely.
                _ if rules.is_of_another_source()
                    && !subjects.first().is_some_and(|best| rules.covers(best)) =>
                {
                    None
                }
                Some(description) => (coverage(description) >= ABOUT_TASK)
                    .then_some((Priority::Essential, Prerequisite::Nothing)),
                None if rules.is_general() && rules.blocks().any(|block| coverage(block) >= ABOUT_TASK) => {
                    Some((Priority::Useful, Prerequisite::Nothing))
                }
                None if rules.is_general() => Some((Priority::Spare, Prerequisite::Nothing)),
                None if subjects.iter().any(|file| rules.covers(file)) => {
                    Some((Priority::Essential, Prerequisite::Nothing))
                }
                None => shown.map(|&file| (Priority::Essential, Prerequisite::Excerpt(file))),
            }
        };
        let files = RuleFile::above(search.code, &paths)?;
        let mut wanted: Vec<_> = files.iter().filter_map(|rules| Some((rules, place_of(rules)?))).collect();
        // If more rules apply than fit, those that match the task come first.
        let best_block = |rules: &RuleFile| rules.blocks().map(coverage).fold(0.0, f32::max).to_bits();
        wanted.sort_by_cached_key(|(rules, (_, need))| {
            (*need != Prerequisite::Nothing, std::cmp::Reverse(best_block(rules)))
        });
        let scoped = wanted.iter().filter(|(rules, _)| !rules.is_general()).count();
        for (rules, (worth, need)) in wanted {
            let percent = if rules.is_general() { GENERAL_PERCENT } else { SCOPED_PERCENT / scoped };
            let max_bytes = (self.bytes * percent / 100).max(MIN_RULE_BYTES.min(self.bytes / 5));
            for passage in rules.passages(search.knowledge, &paths, max_bytes, coverage) {
                self.offer(Item::Rule(passage), worth, need);
            }
        }
        Ok(())
    }
}
