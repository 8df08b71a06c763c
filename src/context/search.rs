//! Runs retrieval and ranking: first for files, then for the passages of the best files. Forced matches, such as the
//! results of a question, are then merged in.

use std::collections::BTreeSet;

use super::criteria;
use super::file_text::FileTextCache;
use super::input::PacketInput;
use super::packet::Packet;
use super::rank::{
    Candidates, Confidence, Explanation, Level, RankedFile, RankedMatch, RankedPassage, Ranking,
    RejectReason, rank_files, rounded,
};
use super::records::CriterionRecord;
use super::retrieve::boosts::{self, Boost};
use super::retrieve::{FeatureInputs, KnowledgeMatches, Mentions, Retrieved, Terms, UnrankedFiles, Words};
use super::task::{Filter, Query, Question};
use crate::change::Change;
use crate::code::Code;
use crate::extract::Role;
use crate::graph::{Graph, Node};
use crate::index::FileId;
use crate::knowledge::Knowledge;
use crate::message::error::Result;
use crate::system::interleave::interleave;

/// The maximum number of top files that are read and split into passages, and the fraction of the best file's
/// probability that each needs.
const READ_FILES: usize = 12;
const LEAST_READ: f32 = 0.004;
/// A long file takes long to read, and divides its probability among many passages. So any but the first few also needs
/// this share for each of its terms.
const SHARE_PER_TERM: f32 = 1.0 / 130_000.0;
const READ_HOWEVER_LONG: usize = 2;
/// This many top matches are shown without being forced.
const SURELY_SHOWN: usize = 3;
const MAX_LEADS: usize = 60;
/// A forced match of at most this many bytes is shown whole.
const LEAD_BYTES: usize = 1400;
/// The probability that a forced match gets, as a share of the best match's.
const LEAD_SHARE: f32 = 0.7;
/// A task that is the name of more symbols than this is treated as a plain word.
const FEW_NAMESAKES: usize = 3;

/// A task, and the code that matches it.
pub struct Search<'a, 'v> {
    pub code: &'a Code<'v>,
    pub graph: &'a Graph<'v>,
    pub knowledge: &'a Knowledge<'v>,
    pub input: &'a PacketInput<'a, 'v>,
    pub query: &'a Query<'a>,
    pub sources: FileTextCache<'a>,
    pub knowledge_matches: KnowledgeMatches,
    pub requirements: Vec<CriterionRecord>,
    pub retrieved: Retrieved,
    pub ranking: Ranking,
    /// The untracked file among the matches that must not come first in the packet.
    pub scratch: Option<FileId>,
    /// One for each match, if the brief asks for them.
    explanations: Vec<Explanation>,
}

impl<'a, 'v> Search<'a, 'v> {
    pub fn new(
        code: &'a Code<'v>,
        knowledge: &'a Knowledge<'v>,
        input: &'a PacketInput<'a, 'v>,
        query: &'a Query<'a>,
    ) -> Result<Self> {
        let (graph, history) = code.graph_and_history()?;
        let _step = tracing::info_span!("retrieve and rank").entered();
        let sources = FileTextCache::new(&code.reader, graph.view);
        let mut words = Words::new(graph.view, query);
        let knowledge_matches = KnowledgeMatches::new(knowledge, code, query, &words.terms)?;
        words.add_derived(graph.view, query, &sources)?;
        let mut of_criteria = criteria::their_files(graph);
        of_criteria.retain(|path| !query.paths.iter().any(|mention| path.ends_with(mention.text)));
        let mentions = Mentions::new(graph, query);
        let aside = UnrankedFiles::new(graph, &code.reader, input.has_words().then_some(&mentions));
        let paths = |files: &BTreeSet<FileId>| {
            Vec::from_iter(files.iter().map(|&file| graph.view.path(file).to_owned()))
        };
        let with_scratch = input.filter.without(of_criteria).without(paths(&aside.rules));
        let is_tracked_match = |file: FileId| {
            !aside.scratch.contains(&file)
                && words.of(file).scores().all > 0.0
                && with_scratch.accepts(graph.view.path(file))
        };
        let is_changed = |change: &Change<'_>| {
            change.record.files.iter().any(|file| !code.reader.snapshot.is_untracked(&file.path))
        };
        let sets_scratch_aside = !aside.scratch.is_empty()
            && if input.has_words() {
                graph.view.files().any(is_tracked_match)
            } else {
                input.change.is_some_and(is_changed)
            };
        let filter = with_scratch.without(paths(&aside.scratch).into_iter().filter(|_| sets_scratch_aside));
        let link = |criterion| criteria::link(graph, &filter, input.query, criterion);
        let requirements: Vec<_> = input.criteria.iter().map(link).collect();

        let mut pointers =
            Question::of(query.text).map(|question| question.pointers(graph)).unwrap_or_default();
        pointers.extend(knowledge_matches.pointers(graph, code));
        pointers.extend(boosts::of_routes(&boosts::named_routes(graph, query)));
        pointers.extend(boosts::of_criteria(&requirements));
        pointers.extend(
            input.change.into_iter().flat_map(|change| boosts::of_change(graph, change, input.has_words())),
        );
        pointers.retain(|pointer| filter.accepts(graph.path(pointer.node)));

        let mut retrieved = Retrieved::new(graph, query, &filter, (words, mentions), &history, pointers);
        retrieved.find_literals(graph.view, query, &sources)?;
        let files = rank_files(retrieved.file_candidates(graph, query, &history));
        let read = worth_reading(graph, query, &retrieved, &files);
        let inputs = FeatureInputs { graph, query, retrieved: &retrieved };
        let found = inputs.passages(&Vec::from_iter(read.iter().map(|file| &file.candidate)), &sources)?;
        let candidates = Candidates { files: read, found: &found };
        #[cfg(feature = "fitting")]
        super::rank::fitting::dump_candidates(graph, &files, &candidates);
        let ranking =
            Ranking::new(&files, &candidates, &inputs.task_features(), retrieved.words.terms.own_count());

        let mut unseen = retrieved.literal_leads(graph);
        unseen.retain(|lead| ranking.matches.iter().take(SURELY_SHOWN).all(|best| best.node != lead.node));
        retrieved.pointers.extend(unseen);

        let explanations = Vec::new();
        let mut search = Self {
            code,
            graph,
            knowledge,
            input,
            query,
            sources,
            knowledge_matches,
            requirements,
            retrieved,
            ranking,
            scratch: None,
            explanations,
        };
        search.add_leads()?;
        if sets_scratch_aside {
            search.add_scratch(&aside.scratch, &with_scratch)?;
        }
        if input.explains {
            search.explanations = search.explain(&candidates);
        }
        Ok(search)
    }

    pub fn terms(&self) -> &Terms {
        &self.retrieved.words.terms
    }

    /// A match's probability as a share of the best one's.
    pub fn score(&self, ranked: &RankedMatch) -> f32 {
        self.ranking.matches.first().map_or(0.0, |best| (ranked.probability / best.probability).min(1.0))
    }

    /// Whether the request names some code explicitly, instead of only describing it.
    pub fn is_directed(&self) -> bool {
        self.retrieved.pointers.iter().any(|pointer| pointer.is_lead)
            || !self.retrieved.mentions.whole.is_empty()
    }

    pub fn confidence(&self) -> Confidence {
        let has_words = self.input.has_words();
        let is_unmatched = |position: usize| has_words && self.terms()[position].holders == 0;
        Confidence { level: self.level(), unmatched_words: self.query.prose_words(is_unmatched) }
    }

    /// Code that was asked for explicitly is not a guess, however little text matches.
    pub fn level(&self) -> Level {
        let best = self.ranking.matches.first().map(|best| best.node);
        let pointers = self.retrieved.pointers.iter().filter(|pointer| Some(pointer.node) == best);
        let of_pointer = |pointer: &Boost| match pointer.weight >= boosts::NAMED_ROUTE {
            true if pointer.is_lead => Level::High,
            true => Level::Medium,
            false => Level::Low,
        };
        let whole = &self.retrieved.mentions.whole;
        let is_named = whole.len() <= FEW_NAMESAKES
            && whole.iter().any(|node| Some(node.file()) == best.map(Node::file));
        pointers.map(of_pointer).chain(is_named.then_some(Level::High)).fold(self.ranking.level, Level::max)
    }

    /// Of the matches that a packet lists, in its order. `None` unless the brief asks for it.
    pub fn explanation_of(&self, packet: &Packet) -> Option<Vec<Explanation>> {
        let position = |node: Node| self.ranking.matches.iter().position(|ranked| ranked.node == node);
        let listed = packet.matches().filter_map(|code| self.explanations.get(position(code.node)?));
        self.input.explains.then(|| listed.cloned().collect())
    }

    /// Interleaves the text matches with the forced matches from a question, a URL, a literal, criteria and a change.
    fn add_leads(&mut self) -> Result<()> {
        let mut leads = Vec::new();
        let pointers = self.retrieved.pointers.iter().filter(|pointer| pointer.is_lead);
        for pointer in pointers.clone().take(MAX_LEADS) {
            leads.extend(self.lead(pointer)?);
        }
        let strongest = pointers.map(|pointer| pointer.weight).fold(0.0, f32::max);
        let mut by_words = std::mem::take(&mut self.ranking.matches);
        let all = if !self.input.has_words() {
            self.ranking.missed.extend(by_words.into_iter().map(|ranked| (ranked, RejectReason::NotChanged)));
            leads
        } else if strongest > boosts::WHOLE_TASK {
            // The first results of a question come before its subject, and the others right after.
            let subject =
                by_words.into_iter().find(|ranked| self.retrieved.mentions.whole.contains(&ranked.node));
            let place = leads.len().min(2);
            leads.splice(place..place, subject);
            leads
        } else {
            for ranked in &mut by_words {
                leads
                    .iter()
                    .find(|lead| lead.node == ranked.node)
                    .into_iter()
                    .for_each(|lead| ranked.clone_from(lead));
            }
            // A URL says more than any word.
            interleave(if strongest >= boosts::NAMED_ROUTE {
                vec![leads, by_words]
            } else {
                vec![by_words, leads]
            })
        };
        let mut seen = BTreeSet::new();
        self.ranking.matches = all.into_iter().filter(|ranked| seen.insert(ranked.node)).collect();
        self.ranking.missed.retain(|(missed, _)| !seen.contains(&missed.node));
        Ok(())
    }

    /// An untracked file may be new code, so the one that best matches the task follows the best tracked matches.
    fn add_scratch(&mut self, scratch: &BTreeSet<FileId>, filter: &Filter) -> Result<()> {
        let by_words = Retrieved::by_words(self.graph, self.query, filter);
        let mut leaders = by_words.files.iter().take(SURELY_SHOWN);
        let Some(found) = leaders.find(|found| scratch.contains(&found.file)) else { return Ok(()) };
        let best = found.symbols.iter().max_by(|one, other| one.scores.all.total_cmp(&other.scores.all));
        let node = best.map_or(Node::File(found.file), |best| Node::Symbol(best.symbol));
        let reason = "is untracked, and matches the task".to_owned();
        let pointer = Boost { node, weight: 0.0, reason, is_lead: false, lines: None };
        let (Some(mut ranked), Ranking { matches, files, .. }) = (self.lead(&pointer)?, &mut self.ranking)
        else {
            return Ok(());
        };
        let place = matches.len().min(SURELY_SHOWN);
        ranked.probability =
            matches[..place].iter().map(|ranked| ranked.probability).fold(1.0, f32::min) * LEAD_SHARE;
        ranked.passages.iter_mut().for_each(|passage| passage.probability = ranked.probability);
        matches.insert(place, ranked);
        files.insert(
            files.len().min(1),
            (found.file, files.get(1).or(files.first()).map_or(0.0, |(_, score)| *score)),
        );
        self.retrieved.pointers.push(pointer);
        self.scratch = Some(found.file);
        Ok(())
    }

    /// `None` if its file cannot be read.
    fn lead(&self, pointer: &Boost) -> Result<Option<RankedMatch>> {
        let Some(source) = self.sources.get(pointer.node.file())? else { return Ok(None) };
        let Ranking { matches, missed, .. } = &self.ranking;
        let known = matches
            .iter()
            .chain(missed.iter().map(|(missed, _)| missed))
            .find(|known| known.node == pointer.node);
        let least = LEAD_SHARE * matches.first().map_or(1.0, |best| best.probability);
        let probability = known.map_or(least, |known| known.probability.max(least));

        let extent = source.extent(self.graph, pointer.node);
        let head = source.head(extent.clone(), LEAD_BYTES);
        let meant = pointer.lines.as_ref().map(|lines| {
            (*lines.start() as usize - 1).max(extent.start)..(*lines.end() as usize).min(extent.end)
        });
        let as_passage = |lines: std::ops::Range<usize>| {
            let candidate = known.and_then(|known| known.best_passage().candidate);
            vec![RankedPassage {
                bytes: source.text(lines.clone()).len(),
                lines,
                probability,
                has_words: true,
                candidate,
            }]
        };
        let passages = match (meant.filter(|meant| !meant.is_empty()), known) {
            _ if head == extent && pointer.node.symbol().is_some() => as_passage(head),
            (Some(meant), _) => as_passage(source.head(meant, LEAD_BYTES)),
            (None, Some(known)) => known.passages.clone(),
            (None, None) => as_passage(head),
        };
        let terms = known.map(|known| known.terms.clone()).unwrap_or_default();
        Ok(Some(RankedMatch { node: pointer.node, probability, terms, passages }))
    }

    fn explain(&self, candidates: &Candidates<'_>) -> Vec<Explanation> {
        let matches = &self.ranking.matches;
        let best: Vec<usize> = matches.iter().filter_map(|ranked| ranked.best_passage().candidate).collect();
        let mut effects = candidates.effects(&best).into_iter();
        let explanation = |ranked: &RankedMatch| {
            let passage = ranked.best_passage();
            let [features, file_features] =
                passage.candidate.and_then(|_| effects.next()).unwrap_or_default();
            let pointers = self.retrieved.pointers.iter().filter(|pointer| pointer.node == ranked.node);
            Explanation {
                id: self.graph.id(ranked.node),
                probability: rounded(ranked.probability),
                start_line: passage.lines.start as u32 + 1,
                end_line: passage.lines.end as u32,
                pointers: pointers.map(|pointer| pointer.reason.clone()).collect(),
                features,
                file_features,
            }
        };
        matches.iter().map(explanation).collect()
    }
}

/// Tests and docs are selected separately from the code, unless the task asks for them.
fn worth_reading<'f>(
    graph: &Graph<'_>,
    query: &Query<'_>,
    retrieved: &Retrieved,
    files: &'f [RankedFile],
) -> Vec<&'f RankedFile> {
    let is_wanted = |&(position, ranked): &(usize, &RankedFile)| {
        let file = ranked.candidate.file;
        let role = graph.view.file(file).role;
        let is_asked_for = query.subject == Some(role)
            || ranked.candidate.pointer > 0.0
            || retrieved.mentions.paths.contains_key(&file);
        let share = ranked.probability / files[0].probability;
        let is_short = share >= SHARE_PER_TERM * graph.view.file(file).body_terms.get() as f32;
        share >= LEAST_READ
            && (position < READ_HOWEVER_LONG || is_asked_for || is_short)
            && (position == 0 || is_asked_for || !matches!(role, Role::Doc | Role::Test))
    };
    files.iter().enumerate().filter(is_wanted).map(|(_, ranked)| ranked).take(READ_FILES).collect()
}
