//! Computes the ranking features of the symbols in the files that are read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::chunking::Layout;
use super::features::{SymbolFeatures, logarithm};
use super::file_features::FileCandidate;
use super::files::Retrieved;
use super::first_pass::role_weight;
use super::terms::Scores;
use crate::context::task::Query;
use crate::extract::facts::DefinitionFlags;
use crate::graph::{Graph, Node, Symbol};

pub struct SymbolCandidate {
    /// A file node represents the file's top-level code.
    pub node: Node,
    /// The position of its file among those that were read.
    pub file: usize,
    pub features: SymbolFeatures,
    /// The weight of its boosts.
    pub pointer: f32,
    /// The positions of the terms in its name, its type's name and its path.
    pub place_terms: Vec<usize>,
}

/// The inputs from which features are computed.
pub struct FeatureInputs<'a, 'v> {
    pub graph: &'a Graph<'v>,
    pub query: &'a Query<'a>,
    pub retrieved: &'a Retrieved,
}

impl FeatureInputs<'_, '_> {
    /// One for each owner of a passage, in the order of the files and then of their nodes.
    pub(super) fn symbol_candidates(&self, files: &[(&FileCandidate, Layout<'_>)]) -> Vec<SymbolCandidate> {
        let found: Vec<_> = files.iter().filter_map(|(file, _)| self.retrieved.find(file.file)).collect();
        let scored = || found.iter().flat_map(|found| &found.symbols);
        let best = Scores::best(scored().map(|scored| scored.scores));
        let shares: FxHashMap<Symbol, Scores> =
            scored().map(|scored| (scored.symbol, scored.scores.share_of(best))).collect();
        let mut candidates = Vec::new();
        for (position, (file, layout)) in files.iter().enumerate() {
            let mut sizes: BTreeMap<Node, usize> = BTreeMap::new();
            layout
                .passages
                .iter()
                .for_each(|(owner, lines)| *sizes.entry(*owner).or_default() += lines.len());
            let in_path = self.retrieved.words.terms.positions_in(self.graph.view.path(file.file));
            let start = candidates.len();
            for (node, size) in sizes {
                let features = SymbolFeatures {
                    is_top_level: f32::from(node.symbol().is_none()),
                    role_weight: file.features.role_weight,
                    size: logarithm(size),
                    file_size: logarithm(layout.passages.len()),
                    ..SymbolFeatures::default()
                };
                let mut candidate = SymbolCandidate {
                    node,
                    file: position,
                    features,
                    pointer: self.pointer_at(node),
                    place_terms: in_path.clone(),
                };
                if let Some(symbol) = node.symbol() {
                    self.add_names(symbol, &mut candidate);
                    self.add_kind(symbol, &mut candidate.features);
                }
                candidates.push(candidate);
            }
            self.add_words(&shares, &mut candidates[start..]);
        }
        self.compare_names(&mut candidates);
        candidates
    }

    /// A task that is the name of a type is about its members too, though less.
    fn pointer_at(&self, node: Node) -> f32 {
        let Retrieved { pointers, mentions, .. } = self.retrieved;
        let outer = node.symbol().into_iter().flat_map(|symbol| self.graph.enclosing(symbol));
        let named = outer.zip([1.0, 0.5]).filter(|(outer, _)| mentions.whole.contains(&Node::Symbol(*outer)));
        let own = pointers.iter().filter(|pointer| pointer.node == node).map(|pointer| pointer.weight);
        own.chain(named.map(|(_, weight)| weight)).fold(0.0, f32::max)
    }

    fn add_names(&self, symbol: Symbol, SymbolCandidate { features, place_terms, .. }: &mut SymbolCandidate) {
        let (graph, Retrieved { words, mentions, .. }) = (self.graph, self.retrieved);
        let name = graph.name(symbol);
        let coverage = words.terms.name_coverage(name);
        features.name_in_title = coverage.title;
        features.name_in_prose = coverage.prose;
        features.name_in_task = coverage.all;
        features.name_in_forms = coverage.forms;
        for position in words.terms.positions_in(name) {
            features.name_score += words.terms[position].values().all;
            features.name_title_score += words.terms[position].values().title;
            place_terms.push(position);
        }
        for mention in self.query.names.iter().filter(|mention| mention.name == name) {
            features.spelled = 1.0;
            features.spelled_in_title = features.spelled_in_title.max(f32::from(mention.in_title));
        }
        features.named = mentions.symbols.get(&symbol).copied().unwrap_or(0.0);
        let frames = mentions
            .lines
            .iter()
            .filter(|(file, line, _)| *file == symbol.file && graph.lines(symbol).contains(line));
        features.stack_frame = frames.map(|(.., strength)| *strength).fold(0.0, f32::max);
        if let Some(container) = graph.facts(symbol.file).container_name(graph.definition(symbol)) {
            let coverage = words.terms.name_coverage(container);
            features.container_in_title = coverage.title;
            features.container_in_task = coverage.all;
            let spelled = self.query.names.iter().filter(|mention| mention.name == container);
            features.container_named =
                spelled.map(|mention| if mention.in_title { 1.0 } else { 0.5 }).fold(0.0, f32::max);
            place_terms.extend(words.terms.positions_in(container));
        }
    }

    fn add_kind(&self, symbol: Symbol, features: &mut SymbolFeatures) {
        let graph = self.graph;
        let (definition, role) = (graph.definition(symbol), graph.role(Node::Symbol(symbol)));
        *features = SymbolFeatures {
            is_function: f32::from(definition.kind.is_function()),
            is_type: f32::from(definition.kind.is_type()),
            is_variable: f32::from(definition.kind.is_variable()),
            is_constructor: f32::from(graph.is_constructor(symbol)),
            is_private: f32::from(
                definition.traits.has(DefinitionFlags::PRIVATE) || graph.name(symbol).starts_with('_'),
            ),
            is_nested: f32::from(
                graph.enclosing(symbol).skip(1).any(|outer| graph.kind(outer).is_function()),
            ),
            role_weight: match role == graph.view.file(symbol.file).role {
                true => features.role_weight,
                false => role_weight(self.query, role),
            },
            ..*features
        };
    }

    /// Takes the candidates of one file.
    fn add_words(&self, shares: &FxHashMap<Symbol, Scores>, candidates: &mut [SymbolCandidate]) {
        let share_of =
            |node: Node| node.symbol().and_then(|symbol| shares.get(&symbol)).copied().unwrap_or_default();
        let container_of = |node: Node| {
            node.symbol().and_then(|symbol| {
                self.graph.facts(symbol.file).container_name(self.graph.definition(symbol))
            })
        };
        let best = Scores::best(candidates.iter().map(|candidate| share_of(candidate.node)));
        let mut ranked: Vec<f32> = candidates.iter().map(|candidate| share_of(candidate.node).all).collect();
        ranked.sort_by(|one, other| other.total_cmp(one));
        let mut best_members: FxHashMap<&str, f32> = FxHashMap::default();
        for candidate in candidates.iter() {
            if let Some(container) = container_of(candidate.node) {
                let best = best_members.entry(container).or_default();
                *best = best.max(share_of(candidate.node).all);
            }
        }
        for SymbolCandidate { node, features, .. } in candidates {
            let own = share_of(*node);
            let better = ranked.partition_point(|&other| other > own.all);
            *features = SymbolFeatures {
                words: own.all,
                title: own.title,
                prose: own.prose,
                identifiers: own.identifiers,
                forms: own.forms,
                joined: own.joined,
                words_in_file: own.share_of(best).all,
                title_in_file: own.share_of(best).title,
                rank_in_file: if own.all > 0.0 { 1.0 / (better + 1) as f32 } else { 0.0 },
                sibling_words: container_of(*node).map_or(own.all, |container| best_members[container]),
                ..*features
            };
        }
    }

    fn compare_names(&self, candidates: &mut [SymbolCandidate]) {
        let name_of = |node: Node| node.symbol().map(|symbol| self.graph.name(symbol));
        let mut counts = FxHashMap::<&str, usize>::default();
        for name in candidates.iter().filter_map(|candidate| name_of(candidate.node)) {
            *counts.entry(name).or_default() += 1;
        }
        let best_name = candidates
            .iter()
            .map(|candidate| candidate.features.name_score)
            .fold(f32::MIN_POSITIVE, f32::max);
        let best_title = candidates
            .iter()
            .map(|candidate| candidate.features.name_title_score)
            .fold(f32::MIN_POSITIVE, f32::max);
        for SymbolCandidate { node, features, .. } in candidates {
            features.namesakes = name_of(*node).map_or(0.0, |name| logarithm(counts[name] - 1));
            features.name_score /= best_name;
            features.name_title_score /= best_title;
        }
    }
}
