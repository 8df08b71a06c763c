//! Selects the callers, callees and tests of the best matches as candidates for the packet.

use super::Expander;
use super::neighbors::{own_routes, surroundings};
use crate::context::item::{Item, Prerequisite, Priority};
use crate::context::rank::Level;
use crate::context::records::{Match, PacketSymbol};
use crate::context::task::TaskMode;
use crate::extract::Role;
use crate::graph::{Edge, Node, RelatedTest};
use crate::message::error::Result;
use crate::message::quote::code;
use crate::system::interleave::interleave;

/// A packet gets one test, and one caller and callee of each match, per this many bytes of budget, plus one.
const BYTES_PER_TEST: usize = 2500;
const BYTES_PER_ROUND: usize = 4000;
const MAX_ROUNDS: usize = 20;
/// The number of callers of each match that are relevant when planning a change.
const PLANNED_CALLERS: usize = 5;
/// The fraction of the best file's relevance that a test needs to be included by text match alone.
const RELEVANT_TEST: f32 = 0.3;

impl Expander<'_, '_> {
    /// Finding callers is the most expensive step of a request, so it is only done if they can fit in the packet.
    pub(super) fn look_around(&mut self) -> Result<()> {
        let wants_all = self.has_room || self.label != TaskMode::None || self.search.input.change.is_some();
        for (rank, &node) in self.best.iter().filter(|node| node.symbol().is_some()).enumerate() {
            let is_wanted = self.label != TaskMode::Find && (rank == 0 || wants_all);
            self.found.around.push(if is_wanted {
                surroundings(self.search, node)?
            } else {
                own_routes(self.search, node)?
            });
        }
        Ok(())
    }

    /// First the tests of the criteria and the change, the best match's test, and the test that best matches the task.
    pub(super) fn add_tests(&mut self) {
        let (search, around) = (self.search, &self.found.around);
        let mut tests = Vec::new();
        for criterion in &search.requirements {
            let reason = format!("matches the text of {}", code(&criterion.id));
            tests.extend(criterion.test_nodes.first().map(|&node| RelatedTest {
                node,
                reason,
                resolution: None,
            }));
        }
        let of_change = search.input.change.map_or(&[][..], |change| &change.tests);
        tests.extend(of_change.iter().take(2).cloned());
        let nearest = around.first().and_then(|around| around.tests.first());
        // If the best match already has a test, a test in another language is about other code.
        let is_near = |test: &Node| {
            nearest.is_none_or(|nearest| search.graph.same_language_family(nearest.node.file(), test.file()))
        };
        let by_words = self
            .best_test_by_words()
            .filter(|test| search.input.has_words() && is_near(test) && self.is_beside_best(test.file()));
        let essential = tests.len() + 1;
        tests.extend(nearest.cloned());
        tests.extend(by_words.map(|node| RelatedTest {
            node,
            reason: "matches the task".to_owned(),
            resolution: None,
        }));
        let lists = around.iter().map(|around| &around.tests[..]).chain([of_change]);
        tests.extend(interleave(
            lists.map(|tests| tests.iter().take(MAX_ROUNDS).cloned().collect()).collect(),
        ));

        let usual = self.bytes / BYTES_PER_TEST + 1 + search.requirements.len() / 2;
        let (room, further) = match self.label {
            TaskMode::PlanChange => (2 * usual, Priority::Useful),
            TaskMode::Explain => (1, Priority::Spare),
            _ => (usual, Priority::Spare),
        };
        let (mut nodes, mut offers) = (Vec::new(), Vec::new());
        for (position, test) in tests.iter().enumerate() {
            if nodes.len() < room && !nodes.contains(&test.node) {
                let reaching =
                    around.iter().flat_map(|around| &around.tests).find(|other| other.node == test.node);
                let item = Item::Test(search.graph.tests.record(reaching.unwrap_or(test)), test.node);
                offers.push((item, if position < essential { Priority::Essential } else { further }));
                nodes.push(test.node);
            }
        }
        offers.into_iter().for_each(|(item, worth)| self.offer(item, worth, Prerequisite::Nothing));
    }

    /// Each round gives each match one more caller and callee. An excerpt shows its own calls, so only callers are
    /// relevant to the task, and only if the match is likely to be right.
    pub(super) fn add_relations(&mut self) {
        let usual = (self.bytes / BYTES_PER_ROUND + 1).min(MAX_ROUNDS);
        let rounds = if self.label == TaskMode::PlanChange { usual.max(PLANNED_CALLERS) } else { usual };
        let mut offers = Vec::new();
        for round in 0..rounds {
            for (rank, around) in self.found.around.iter().enumerate() {
                let [callers_bear, callees_bear] = match self.label {
                    TaskMode::PlanChange => [true, false],
                    TaskMode::Explain => [round == 0, round < 2],
                    _ if self.search.input.change.is_some() => [round == 0, false],
                    _ => [rank == 0 && round < 2 && self.level == Level::High, false],
                };
                for (edges, bears) in [(&around.incoming, callers_bear), (&around.outgoing, callees_bear)] {
                    let worth = if bears { Priority::Useful } else { Priority::Spare };
                    let edge = edges.get(round).filter(|_| bears || self.has_room);
                    offers.extend(
                        edge.map(|edge| (self.relation(edge), worth, Prerequisite::Excerpt(around.node))),
                    );
                }
            }
        }
        offers.into_iter().for_each(|(item, worth, need)| self.offer(item, worth, need));
    }

    pub(super) fn neighbors(&self, nodes: impl IntoIterator<Item = Node>) -> Vec<PacketSymbol> {
        let symbols = nodes.into_iter().filter(|node| node.symbol().is_some());
        symbols.map(|node| PacketSymbol::new(self.search.graph, node, Match::Neighbor)).collect()
    }

    fn relation(&self, edge: &Edge<'_>) -> Item {
        let ends = edge
            .target()
            .into_iter()
            .chain(Some(edge.subject).filter(|&subject| Some(subject) != edge.target()));
        Item::Relation(self.search.graph.relations.record(edge), self.neighbors(ends))
    }

    /// The test that has the most of the task's words, in the best test file, if that is relevant enough.
    fn best_test_by_words(&self) -> Option<Node> {
        let graph = self.search.graph;
        let (found, _) =
            self.search.retrieved.of_role(graph, Role::Test).find(|(_, share)| *share >= RELEVANT_TEST)?;
        let tests = found
            .symbols
            .iter()
            .filter_map(|test| Some((graph.tests.around(Node::Symbol(test.symbol))?, test.scores.all)));
        Some(
            tests
                .min_by(|one, other| other.1.total_cmp(&one.1))
                .map_or(Node::File(found.file), |(node, _)| node),
        )
    }
}
