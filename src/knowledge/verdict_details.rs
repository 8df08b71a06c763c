//! The verdict on a claim or a section at one commit, with the reasons for it.

use rustc_hash::FxHashMap;

use super::assertion::{Outcome, Violation};
use super::verdict::{AnchorCheck, Cause, Doubt, Verdict};

pub struct VerdictDetails {
    pub verdict: Verdict,
    /// The reasons for a recheck.
    pub doubts: Vec<Doubt>,
    pub violations: Vec<Violation>,
    /// The violations that are known exceptions of its assertion.
    pub excused: Vec<Violation>,
    /// One for each anchor. Empty if an assertion decides the verdict, since that checks the current code directly.
    pub traces: Vec<AnchorCheck>,
    /// Those of its globs that match no file.
    pub unmatched_paths: Vec<String>,
}

impl VerdictDetails {
    pub(super) fn of_outcome(Outcome { violations, excused, doubts, .. }: Outcome) -> Self {
        let verdict = match (violations.is_empty(), doubts.is_empty()) {
            (false, _) => Verdict::Violated,
            (true, false) => Verdict::Recheck,
            (true, true) => Verdict::Holds,
        };
        Self { verdict, doubts, violations, excused, traces: Vec::new(), unmatched_paths: Vec::new() }
    }

    pub(super) fn of_doubts(doubts: impl IntoIterator<Item = Doubt>) -> Self {
        Self::of_outcome(Outcome { doubts: doubts.into_iter().collect(), ..Outcome::default() })
    }

    /// Whether the anchor at `position` needs a recheck for a reason that re-anchoring it to the current code resolves.
    pub fn doubts_anchor(&self, position: usize) -> bool {
        let doubt = self.traces.get(position).and_then(|trace| trace.doubt.as_ref());
        doubt.is_some_and(|doubt| doubt.cause != Cause::Unknown)
    }

    pub fn doubts_any_anchor(&self) -> bool {
        (0..self.traces.len()).any(|position| self.doubts_anchor(position))
    }

    /// The violations that `before` lacks. A line that only moved is not new, but another copy of a line is.
    pub fn violations_since(&self, before: &Self) -> Vec<&Violation> {
        let mut known: Vec<&Violation> = before.violations.iter().collect();
        let mut new: Vec<&Violation> = self.violations.iter().collect();
        for needs_path in [true, false] {
            let mut counts = FxHashMap::<_, Vec<&Violation>>::default();
            let key = |found: &Violation| (found.sha256.clone(), needs_path.then(|| found.path.clone()));
            known.into_iter().for_each(|old| counts.entry(key(old)).or_default().push(old));
            new.retain(|found| counts.get_mut(&key(found)).and_then(Vec::pop).is_none());
            known = counts.into_values().flatten().collect();
        }
        new
    }
}
