//! Finds the namespaces around a definition.

use std::ops::Range;

use super::draft::{Draft, MAX_DEPTH};

pub(super) struct NamespaceTree<'d> {
    /// By their start, outer before inner.
    all: &'d [(Range<usize>, String)],
    /// For each, the one that was still open at its start.
    parents: Vec<Option<usize>>,
}

impl<'d> NamespaceTree<'d> {
    pub fn of(draft: &'d Draft<'_>) -> Self {
        let (all, mut open, mut parents) = (&draft.spaces[..], Vec::<usize>::new(), Vec::new());
        for (index, (range, _)) in all.iter().enumerate() {
            while open.pop_if(|outer| all[*outer].0.end <= range.start).is_some() {}
            parents.push(open.last().copied());
            open.push(index);
        }
        Self { all, parents }
    }

    /// With dots, for a definition whose contents end at `last`. A namespace that lies inside it does not count.
    pub fn at(&self, last: usize, own: &Range<usize>) -> String {
        let latest = self.all.partition_point(|(range, _)| range.start <= last.min(own.start)).checked_sub(1);
        let outward = std::iter::successors(latest, |&inner| self.parents[inner]).take(MAX_DEPTH);
        let around = outward
            .map(|index| &self.all[index])
            .filter(|(range, path)| range.contains(&last) && !path.is_empty());
        let mut paths: Vec<&str> = around.map(|(_, path)| path.as_str()).collect();
        paths.reverse();
        paths.join(".")
    }
}
