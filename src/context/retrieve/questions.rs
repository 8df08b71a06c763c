//! Answers a question about callers, tests or subclasses from the graph.

use super::boosts::{self, Boost};
use crate::context::task::Question;
use crate::extract::Role;
use crate::graph::{Graph, Node, Resolution, SearchLimits};
use crate::message::quote::code;
use crate::system::interleave::interleave;

/// A name that matches more symbols than this is treated as a plain word. The second value limits the results that
/// start a packet.
const MAX_SUBJECTS: usize = 4;
const MAX_ANSWERS: usize = 8;
/// Each further result has this fraction of the previous one's weight.
const NEXT_ANSWER: f32 = 0.95;
/// What an excerpt shows before and after a call.
const LINES_AROUND: u32 = 4;
const SEARCH: SearchLimits =
    SearchLimits { depth: 3, farthest: 5, followed: 12, files: 64, enough: MAX_ANSWERS };

impl Question<'_> {
    /// The results, best first. Empty if no symbol has the name.
    pub fn pointers(self, graph: &Graph<'_>) -> Vec<Boost> {
        let mut subjects = graph.matches(self.name());
        if subjects.iter().any(|&node| graph.role(node) == Role::Source) {
            subjects.retain(|&node| graph.role(node) == Role::Source);
        }
        let answers = subjects
            .iter()
            .filter(|_| subjects.len() <= MAX_SUBJECTS)
            .map(|&subject| self.answers(graph, subject));
        let mut pointers = interleave(answers.collect());
        pointers.truncate(MAX_ANSWERS);
        for (pointer, place) in pointers.iter_mut().zip(0..) {
            pointer.weight *= NEXT_ANSWER.powi(place);
        }
        pointers
    }

    fn answers(self, graph: &Graph<'_>, subject: Node) -> Vec<Boost> {
        let pointer =
            |node, reason, lines| Boost { node, weight: boosts::ANSWER, reason, is_lead: true, lines };
        if let Self::Subclasses(_) = self {
            let subtypes = subject.symbol().into_iter().flat_map(|base| graph.relations.subtypes(base));
            let reason = format!("is a subtype of {}", code(self.name()));
            return subtypes
                .take(MAX_ANSWERS)
                .map(|subtype| pointer(subtype.edge.subject, reason.clone(), None))
                .collect();
        }
        let incoming = graph.relations.incoming(subject);
        if let Self::Tests(_) = self {
            let tests = graph.tests.of(subject, &incoming, &SEARCH).into_iter();
            return tests.take(MAX_ANSWERS).map(|test| pointer(test.node, test.reason, None)).collect();
        }
        let mut callers = graph.relations.callers(&[subject], &incoming, 1).0;
        callers.retain(|caller| caller.resolution < Resolution::CommonName && caller.node != subject);
        callers.sort_by_key(|caller| graph.role(caller.node) != Role::Source);
        let of_caller = |caller: crate::graph::Caller<'_>| {
            let (edge, doubt) =
                (caller.edges[0], if caller.resolution == Resolution::Exact { "" } else { " (inferred)" });
            let reason = format!("{} {}{doubt}", edge.predicate.name(), code(self.name()));
            pointer(
                caller.node,
                reason,
                Some(edge.line.saturating_sub(LINES_AROUND).max(1)..=edge.line + LINES_AROUND),
            )
        };
        callers.into_iter().take(MAX_ANSWERS).map(of_caller).collect()
    }
}
