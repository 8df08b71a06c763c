//! Finds the decision records (ADRs) and the doc sections that are relevant to a task.

use std::rc::Rc;

use super::Expander;
use crate::context::file_text::FileText;
use crate::context::item::{Item, Prerequisite, Priority};
use crate::context::records::DocRecord;
use crate::context::retrieve::bm25::{self, saturate};
use crate::context::task::TaskMode;
use crate::extract::Role;
use crate::extract::lines::word_offsets;
use crate::extract::prose::{self, Prose, Section, Status};
use crate::extract::text::names_in;
use crate::git::path;
use crate::graph::{Graph, Node};
use crate::index::FileId;
use crate::knowledge::TrustClass;
use crate::message::error::Result;

/// The weight of a term in a section's title, and the boost for a section that mentions a match.
const SECTION_TITLE: f32 = 6.0;
const NAMES_MATCH: f32 = 0.15;
/// The percentage of the budget that the excerpt of a doc may take, and that of one that is the best match.
const DOC_PERCENT: usize = 6;
const MATCH_PERCENT: usize = 20;
/// A section is relevant if it contains this fraction of the task's title, weighted by IDF, and either its heading
/// contains the second fraction or it mentions the best match. With budget to spare, the third fraction is enough.
const ABOUT_TASK: f32 = 0.9;
const IN_HEADING: f32 = 0.5;
const NEAR_TASK: f32 = 0.5;
/// The fraction of the best file's relevance that a doc needs to be included with the code.
const RELEVANT: f32 = 0.3;
/// The maximum number of docs, and of decision records, that are read.
const MAX_READ: usize = 3;
/// A further decision must be nearly as relevant as the best.
const NEXT_DECISION: f32 = 0.6;
/// The typical length of a section in lines, for length normalization.
const USUAL_SECTION_LINES: f32 = 25.0;

struct Doc {
    file: FileId,
    source: Rc<FileText>,
    prose: Prose,
}

impl Expander<'_, '_> {
    pub(super) fn add_docs(&mut self) -> Result<()> {
        let graph = self.search.graph;
        let (decisions, docs): (Vec<_>, Vec<_>) = self
            .files_beside(Role::Doc, RELEVANT)
            .into_iter()
            .filter(|(file, _)| !is_changelog(graph.view.path(*file)))
            .partition(|(file, _)| prose::is_decision(graph.view.path(*file)));

        let least = decisions.first().map_or(0.0, |(_, best)| best * NEXT_DECISION);
        let mut read = Vec::new();
        for (file, _) in decisions.into_iter().take(MAX_READ).filter(|(_, worth)| *worth >= least) {
            read.extend(self.read_doc(file)?);
        }
        // A reader of a superseded decision record needs its replacement, even if that does not match the task.
        let successors: Vec<FileId> = read
            .iter()
            .filter_map(|doc| referenced(self.search.graph, doc.file, doc.prose.status.successor.as_ref()?))
            .collect();
        for file in successors {
            if read.iter().all(|doc| doc.file != file) {
                read.extend(self.read_doc(file)?);
            }
        }
        note_successors(self.search.graph, &mut read);
        read.sort_by_key(|doc| doc.prose.status.is_stale());
        for doc in &read {
            if let Some(section) = self.best_section(doc) {
                self.offer(
                    self.doc_item(doc, section, false),
                    self.unless_guess(Priority::Useful),
                    Prerequisite::Nothing,
                );
            }
        }

        let (terms, words) = (self.search.terms(), &self.search.retrieved.words);
        let wants_docs = self.label == TaskMode::Explain;
        let least = if self.has_room || wants_docs { 0.0 } else { ABOUT_TASK };
        let may_be_about = |&(file, _): &(FileId, f32)| {
            words.of(file).found.share_of(terms.matchable_weight()).title >= least
        };
        for (file, _) in docs.into_iter().take(MAX_READ).filter(may_be_about) {
            let Some(doc) = self.read_doc(file)? else { continue };
            let Some(section) = self.best_section(&doc) else { continue };
            let text = doc.source.lines.get(&section.lines);
            let names = |nodes: &[Node]| !mentioned(graph, text, nodes).is_empty();
            let coverage = terms.title_coverage(text);
            let is_about = coverage >= ABOUT_TASK
                && (terms.title_coverage(&section.title) >= IN_HEADING
                    || names(&self.best[..self.best.len().min(1)]));
            let worth = match () {
                () if wants_docs => Priority::Essential,
                () if is_about => self.unless_guess(Priority::Useful),
                () if coverage >= NEAR_TASK || names(&self.best) => Priority::Spare,
                () => continue,
            };
            self.offer(self.doc_item(&doc, section, false), worth, Prerequisite::Nothing);
            if !doc.prose.status.is_stale() {
                break;
            }
        }
        Ok(())
    }

    /// A doc that is itself a match is shown by its best section, whatever its status.
    pub(super) fn add_matching_doc(&mut self, file: FileId) -> Result<()> {
        let Some(doc) = self.read_doc(file)? else { return Ok(()) };
        if let Some(section) = self.best_section(&doc) {
            self.offer(self.doc_item(&doc, section, true), Priority::Essential, Prerequisite::Nothing);
        }
        Ok(())
    }

    fn read_doc(&self, file: FileId) -> Result<Option<Doc>> {
        let path = self.search.graph.view.path(file);
        Ok(self.search.sources.get(file)?.map(|source| Doc {
            file,
            prose: Prose::of(path, &source.lines),
            source,
        }))
    }

    /// An outdated doc is listed without an excerpt, unless it `is_match`.
    fn doc_item(&self, doc: &Doc, section: &Section, is_match: bool) -> Item {
        let (graph, Prose { title, status, .. }) = (self.search.graph, &doc.prose);
        let path = graph.view.path(doc.file);
        let is_decision = prose::is_decision(path);
        let successor = |written: &String| {
            referenced(graph, doc.file, written).map_or_else(
                || written.split("](").next().unwrap_or(written).trim_start_matches('[').to_owned(),
                |file| graph.view.path(file).to_owned(),
            )
        };
        // A decision record covers one topic, while a doc covers many.
        let about =
            doc.source.lines.get(&if is_decision { doc.source.lines.all() } else { section.lines.clone() });
        let record = DocRecord {
            source: self.search.graph.source(doc.file),
            id: if is_decision || section.title.is_empty() {
                format!("doc:{path}")
            } else {
                format!("doc:{path}#{}", slug(&section.title))
            },
            kind: if is_decision { "decision" } else { "doc" },
            path: path.to_owned(),
            title: title.clone(),
            section: section.title.clone(),
            start_line: *section.lines.start(),
            end_line: *section.lines.end(),
            status: status.word,
            superseded_by: status.successor.as_ref().map(successor),
            trust_class: if status.is_stale() {
                TrustClass::StaleContext
            } else {
                TrustClass::HistoricalContext
            },
            mentions: mentioned(graph, about, &self.best).into_iter().map(|node| graph.id(node)).collect(),
        };
        let within = *section.lines.start() as usize - 1..*section.lines.end() as usize;
        let percent = if is_match { MATCH_PERCENT } else { DOC_PERCENT };
        let evidence =
            (is_match || !status.is_stale()).then(|| self.excerpt(doc.file, &doc.source, within, percent));
        Item::Doc { record, evidence, is_match }
    }

    fn best_section<'d>(&self, doc: &'d Doc) -> Option<&'d Section> {
        let is_verdict = |section: &&Section| {
            ["decision", "decision outcome"].contains(&section.title.to_lowercase().as_str())
        };
        let verdict = doc
            .prose
            .sections
            .iter()
            .find(is_verdict)
            .filter(|_| prose::is_decision(self.search.graph.view.path(doc.file)));
        let (source, values) = (&doc.source, &self.search.terms().own_values());
        let whole = bm25::whole_task(values);
        let worth = |section: &Section| {
            let (first, last) = (*section.lines.start(), *section.lines.end());
            let in_title: Vec<usize> = self.search.terms().positions_in(&section.title);
            let counts = source.hits(first as usize - 1..last as usize, self.search.query).counts();
            let of_term = |(term, count): (usize, u32)| {
                let in_body = bm25::SYMBOL_BODY.frequency(count, last - first + 1, USUAL_SECTION_LINES);
                values[term] * saturate(in_body + if in_title.contains(&term) { SECTION_TITLE } else { 0.0 })
            };
            let by_words = counts.into_iter().map(of_term).sum::<f32>() / whole.max(f32::MIN_POSITIVE);
            let names_match = by_words > 0.0
                && !mentioned(self.search.graph, doc.source.lines.get(&section.lines), &self.best).is_empty();
            by_words + if names_match { NAMES_MATCH } else { 0.0 }
        };
        let has_prose = |section: &&Section| {
            section
                .lines
                .clone()
                .filter(|&line| doc.source.lines.line(line).contains(char::is_alphanumeric))
                .count()
                > 1
        };
        let best = || {
            let scored = doc.prose.sections.iter().filter(has_prose).map(|section| (worth(section), section));
            scored.min_by(|one, other| other.0.total_cmp(&one.0)).map(|(_, section)| section)
        };
        verdict.filter(has_prose).or_else(best).or(doc.prose.sections.first())
    }
}

/// A later decision often says what it replaces while nobody has edited the earlier one.
fn note_successors(graph: &Graph<'_>, docs: &mut [Doc]) {
    let is_in_force = |doc: &&Doc| {
        !doc.prose.status.is_stale() && !matches!(doc.prose.status.word, Some("proposed" | "draft"))
    };
    let replaced_by = |doc: &Doc| {
        let earlier =
            doc.prose.status.predecessors.iter().filter_map(|written| referenced(graph, doc.file, written));
        earlier.map(|earlier| (earlier, doc.file)).collect::<Vec<_>>()
    };
    let pairs: Vec<(FileId, FileId)> = docs.iter().filter(is_in_force).flat_map(replaced_by).collect();
    for doc in docs.iter_mut().filter(|doc| doc.prose.status.successor.is_none()) {
        if let Some((_, later)) = pairs.iter().find(|(earlier, _)| *earlier == doc.file) {
            let successor = Some(format!("(/{})", graph.view.path(*later)));
            doc.prose.status = Status { word: Some("superseded"), successor, predecessors: Vec::new() };
        }
    }
}

/// The doc that `written` links to, or the doc with that number in the same directory as `from`.
fn referenced(graph: &Graph<'_>, from: FileId, written: &str) -> Option<FileId> {
    let folder = path::parent(graph.view.path(from));
    let mut targets = written.split(['(', ')', '<', '>', '#', ' ', '`']);
    let linked = targets.find_map(|target| {
        graph.view.find(&path::follow(if target.starts_with('/') { "" } else { folder }, target)?)
    });
    let numbered = || {
        let number = prose::number_in(written)?;
        graph
            .view
            .files_below(folder)
            .find(|&file| prose::number_in(&graph.view.path(file)[folder.len()..]) == Some(number))
    };
    linked.or_else(numbered).filter(|&file| file != from)
}

/// The `nodes`, and their files, that `text` mentions. A plain word such as `retry` counts only if formatted as code.
fn mentioned(graph: &Graph<'_>, text: &str, nodes: &[Node]) -> Vec<Node> {
    let has = |name: &str| {
        let is_distinct = name.contains(['.', '/', '_']) || name.chars().skip(1).any(char::is_uppercase);
        word_offsets(text, name).any(|at| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            is_distinct || before.ends_with('`') || before.ends_with(":: ") || after.starts_with(['`', '('])
        })
    };
    let mut found = Vec::new();
    for &node in nodes.iter().filter(|&&node| graph.role(node) != Role::Doc) {
        let is_named = node.symbol().is_some_and(|symbol| {
            let is_member = graph.member_name(symbol) != graph.name(symbol);
            let container = graph.facts(symbol.file).container_name(graph.definition(symbol));
            has(&graph.member_name(symbol))
                || (is_member && has(graph.name(symbol)) && container.is_some_and(|name| text.contains(name)))
        });
        let file =
            Some(Node::File(node.file())).filter(|file| !found.contains(file) && has(graph.path(node)));
        found.extend(is_named.then_some(node).into_iter().chain(file));
    }
    found
}

fn slug(title: &str) -> String {
    let lower = title.to_lowercase();
    names_in(&lower).collect::<Vec<_>>().join("-")
}

/// A changelog has a few words about everything, and explains nothing.
fn is_changelog(path: &str) -> bool {
    let names =
        ["changelog", "changes", "history", "news", "releases", "release-notes", "release_notes", "whatsnew"];
    path.to_ascii_lowercase().split(['/', '.']).any(|name| names.contains(&name))
}
