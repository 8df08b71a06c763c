//! Finds symbols by name, and shows one with its code and relations.

use serde::Serialize;

use super::context::check_query;
use super::gaps::{open_calls_warning, unread_code_warning};
use super::{Answer, Page, Paging, Reading};
use crate::context::{Evidence, Filter, Notes, Source};
use crate::error::Result;
use crate::extract::facts::Scope;
use crate::graph::{Graph, Node, RelationRecord, Symbol, SymbolRecord};
use crate::quote;
use crate::warning::Code;

pub const MAX_CODE_BYTES: usize = 8000;
const MAX_MEMBERS: usize = 100;

#[derive(Serialize)]
pub struct Symbols {
    pub symbols: Vec<SymbolRecord>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Serialize)]
pub struct Details {
    pub symbol: SymbolRecord,
    /// Empty for a file that is not text.
    pub evidence: Vec<Evidence>,
    /// What a type, module or file defines.
    pub members: Vec<SymbolRecord>,
    /// The page is of this list.
    pub relations: Vec<RelationRecord>,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub notes: Notes,
    #[serde(flatten)]
    pub page: Page,
}

pub fn search(
    reading: &Reading<'_>,
    query: &str,
    language: Option<&str>,
    paging: Paging,
) -> Result<Answer<Symbols>> {
    check_query(query, "query")?;
    let filter = Filter::new(language, &[])?;
    reading.with_graph(|graph| {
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
            Code::NoMatch.says(format!(
                "No symbol's name{} has these words.{} `git ctx context` searches bodies and docs too.",
                if language.is_some() { " in that language" } else { "" },
                near.unwrap_or_default()
            ))
        });
        let (found, page) = paging.apply(found);
        let symbols = found.into_iter().map(|symbol| graph.symbol_record(Node::Symbol(symbol))).collect();
        Ok(reading.answer(
            Symbols { symbols, page },
            [no_match, page.warning("symbols"), unread_code_warning(graph)],
        ))
    })
}

pub fn get(
    reading: &Reading<'_>,
    argument: &str,
    paging: Paging,
    max_code_bytes: usize,
) -> Result<Answer<Details>> {
    reading.config()?;
    reading.with_knowledge(|knowledge| {
        let graph = knowledge.code.graph()?;
        let node = graph.lookup(argument)?;
        let (notes, about_notes) = Notes::about(knowledge, node, &[])?;
        let symbol = graph.symbol_record(node);
        let source = if let Node::Folder(..) = node {
            None
        } else {
            Source::read(&reading.snapshot.reader(), graph.view, node.file())?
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
            Code::Truncated
                .says(format!("The code is cut short; `git ctx read` takes {}.", quote::code(&rest)))
        });

        let all_members = members(graph, node);
        let members_cut = (all_members.len() > MAX_MEMBERS).then(|| {
            Code::Truncated.says(format!("Showing {MAX_MEMBERS} of {} members.", all_members.len()))
        });
        let members = all_members
            .into_iter()
            .take(MAX_MEMBERS)
            .map(|member| graph.symbol_record(Node::Symbol(member)))
            .collect();

        let incoming = graph.incoming(node);
        let (edges, page) = paging.apply(graph.edges_around(node, &incoming));
        let relations = edges.iter().map(|edge| graph.relation_record(edge)).collect();
        let warnings = [
            reading.edits_warning(graph, [graph.path(node)]),
            unread_code_warning(graph),
            open_calls_warning(incoming.open_calls()),
            code_cut,
            members_cut,
            page.warning("relations"),
        ];
        let details = Details {
            symbol,
            evidence: evidence.into_iter().collect(),
            members,
            relations,
            unresolved_calls: incoming.open_calls(),
            notes,
            page,
        };
        Ok(reading.answer(details, warnings.into_iter().chain(about_notes.into_iter().map(Some))))
    })
}

fn members(graph: &Graph<'_>, node: Node) -> Vec<Symbol> {
    match node {
        Node::Symbol(symbol) if !graph.kind(symbol).is_function() => graph.all_members(symbol),
        Node::File(file) => {
            graph.symbols_in(file).filter(|&symbol| graph.definition(symbol).parent == Scope::FILE).collect()
        }
        _ => Vec::new(),
    }
}
