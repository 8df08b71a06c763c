//! `symbols search` and `symbols get`: finds symbols by name, and shows one with its code and relations.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::graph_warnings::{hidden_use_warning, unread_code_warnings, unresolved_calls_warning};
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::request::{check_query, words};
use super::{Answer, PageInfo, PinnedRepo};
use crate::context::{AttachedKnowledge, Evidence, FileText, Filter};
use crate::extract::facts::Scope;
use crate::graph::{Graph, Incoming, Node, RelationRecord, Symbol, SymbolRecord};
use crate::message::error::Result;
use crate::message::quote;
use crate::message::warning::Code;

const MAX_CODE_BYTES: usize = 8000;
const MAX_MEMBERS: usize = 100;

/// Find symbols by name
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx symbols search \"payout retry\"")]
pub struct Search {
    /// A name, or words from a name in any order
    #[arg(required = true)]
    #[serde(with = "words")]
    #[schemars(with = "String", description = "")]
    pub query: Vec<String>,
    /// Only symbols in this language
    #[arg(long)]
    #[schemars(description = "")]
    pub language: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<20>,
}

/// Show a symbol's code, members and relations
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx symbols get 'src/pay.py#Payout.retry'")]
pub struct Get {
    /// A symbol's id or name (such as Payout.retry), or a file
    #[serde(alias = "symbol_id")]
    #[schemars(rename = "symbol_id", description = "Id, name or file")]
    pub symbol: String,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
    /// For a front end that has a budget of its own.
    #[arg(skip)]
    #[serde(skip)]
    pub max_code_bytes: Option<usize>,
}

#[derive(Serialize)]
pub struct Symbols {
    pub symbols: Vec<SymbolRecord>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Details {
    pub symbol: SymbolRecord,
    /// Empty for a file that is not text.
    pub evidence: Vec<Evidence>,
    /// What a type, module or file defines.
    pub members: Vec<SymbolRecord>,
    /// `page` refers to this list.
    pub relations: Vec<RelationRecord>,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub notes: AttachedKnowledge,
    #[serde(flatten)]
    pub page: PageInfo,
}

impl super::Request for Search {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }
}

impl Operation for Search {
    type Response = Symbols;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Symbols>> {
        let paging = self.paging.get();
        let query = &self.query.join(" ");
        let language = self.language.as_deref();
        check_query(query, "query")?;
        let filter = Filter::new(language, &[])?;
        repo.with_graph(|graph| {
            let is_wanted = |file| filter.accepts(graph.view.path(file));
            let mut found = graph.search_symbols(query, is_wanted);
            if found.is_empty() {
                found = graph
                    .matches(query)
                    .into_iter()
                    .filter_map(Node::symbol)
                    .filter(|symbol| is_wanted(symbol.file))
                    .collect();
            }
            let no_match = found.is_empty().then(|| {
                let near = graph.near_symbols(query).into_iter().find(|symbol| is_wanted(symbol.file));
                let near =
                    near.map(|symbol| format!(" The nearest name is {}.", quote::code(graph.name(symbol))));
                let near = near.unwrap_or_default();
                Code::NoMatch.with_audience_message(|audience| {
                    format!(
                        "No symbol's name{} has these words.{near} `{}` searches bodies and docs too.",
                        if language.is_some() { " in that language" } else { "" },
                        audience.pick_each("git ctx context", "code_context", "context")
                    )
                })
            });
            let (found, page) = paging.apply(found);
            let symbols = found.into_iter().map(|symbol| graph.symbol_record(Node::Symbol(symbol))).collect();
            Ok(repo.answer(
                Symbols { symbols, page },
                [no_match, page.warning("symbols")].into_iter().chain(unread_code_warnings(graph)),
            ))
        })
    }
}

impl super::Request for Get {
    fn access(&self) -> OperationKind {
        OperationKind::ReadBoth
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.symbol]
    }
}

impl Operation for Get {
    type Response = Details;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Details>> {
        repo.config()?;
        repo.with_code_and_knowledge(|opened| {
            let graph = opened.code.graph()?;
            let node = graph.lookup(&self.symbol)?;
            self.details(repo, opened, node, &graph.relations.incoming(node))
        })
    }
}

impl Get {
    /// `incoming` are the uses of `node`, which is what the request names.
    pub(super) fn details<'i>(
        &self,
        repo: &PinnedRepo<'_>,
        OpenIndexes { code, knowledge, .. }: &OpenIndexes<'i>,
        node: Node,
        incoming: &Incoming<'i>,
    ) -> Result<Answer<Details>> {
        let paging = self.paging.get();
        let max_code_bytes = self.max_code_bytes.unwrap_or(MAX_CODE_BYTES);
        let graph = code.graph()?;
        let (notes, about_notes) = AttachedKnowledge::about(knowledge, node, &[])?;
        let symbol = graph.symbol_record(node);
        let source = if let Node::Folder(..) = node {
            None
        } else {
            FileText::read(&repo.snapshot.reader(), graph.view, node.file())?
        };
        let evidence = source.map(|source| {
            source.evidence(
                graph,
                node,
                source.head(source.extent(graph, node), max_code_bytes),
                max_code_bytes,
            )
        });
        let code_cut = evidence.iter().find(|evidence| evidence.truncated).map(|evidence| {
            let rest = format!(
                "{}:{}-{}",
                evidence.path,
                symbol.end_line.min(evidence.end_line + 1),
                symbol.end_line
            );
            Code::Truncated.with_audience_message(|audience| {
                format!(
                    "The code is truncated; for the rest, use `{}` with {}.",
                    audience.pick("git ctx read", "read"),
                    quote::code(&rest)
                )
            })
        });

        let all_members = members(graph, node);
        let members_cut = (all_members.len() > MAX_MEMBERS).then(|| {
            Code::Truncated.with_message(format!("Showing {MAX_MEMBERS} of {} members.", all_members.len()))
        });
        let members = all_members
            .into_iter()
            .take(MAX_MEMBERS)
            .map(|member| graph.symbol_record(Node::Symbol(member)))
            .collect();

        let (edges, page) = paging.apply(graph.relations.edges_around(node, incoming));
        let relations: Vec<_> = edges.iter().map(|edge| graph.relations.record(edge)).collect();
        let warnings = [
            repo.edits_warning(graph, [graph.path(node)]),
            unresolved_calls_warning(incoming.unresolved_call_count()),
            code.version_warning(&relations, [node.file()])?,
            hidden_use_warning(graph, &repo.snapshot.reader(), node, incoming)?,
            code_cut,
            members_cut,
            page.warning("relations"),
        ];
        let details = Details {
            symbol,
            evidence: evidence.into_iter().collect(),
            members,
            relations,
            unresolved_calls: incoming.unresolved_call_count(),
            notes,
            page,
        };
        Ok(repo.answer(
            details,
            warnings.into_iter().chain(unread_code_warnings(graph)).chain(about_notes.into_iter().map(Some)),
        ))
    }
}

fn members(graph: &Graph<'_>, node: Node) -> Vec<Symbol> {
    match node {
        Node::Symbol(symbol) if !graph.kind(symbol).is_function() => {
            let is_own = |field: &Symbol| graph.enclosing(*field).nth(1) == Some(symbol);
            let mut members = graph.resolver.all_members(symbol);
            members.extend(graph.fields_in(symbol.file).into_iter().filter(is_own));
            members
        }
        Node::File(file) => {
            graph.symbols_in(file).filter(|&symbol| graph.definition(symbol).parent == Scope::FILE).collect()
        }
        _ => Vec::new(),
    }
}
