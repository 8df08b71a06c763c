//! `files search`: finds files by path, and then by content.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::request::{Operation, OperationKind};
use super::request::{check_query, words};
use super::{Answer, PageInfo, PinnedRepo};
use crate::context::{Filter, Query, Retrieved};
use crate::extract::Role;
use crate::extract::words::stem_prefixes;
use crate::git::PathFilter;
use crate::git::path;
use crate::graph::Graph;
use crate::index::{FileId, serialize_by_source};
use crate::message::error::Result;

/// Find files by path, and then by content
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx files search payout\n  git ctx files search '*.proto'")]
pub struct Search {
    /// Search words, part of a path, or a glob
    #[arg(required = true)]
    #[serde(with = "words")]
    #[schemars(with = "String", description = "")]
    pub query: Vec<String>,
    /// Only files in this language
    #[arg(long)]
    #[schemars(description = "")]
    pub language: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<20>,
}

#[derive(Serialize)]
pub struct Files {
    pub files: Vec<File>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Clone, Serialize)]
#[serde(remote = "Self")]
pub struct File {
    pub source: String,
    pub path: String,
    pub language: &'static str,
    /// `path` or `content`.
    #[serde(rename = "match")]
    pub matched: &'static str,
}

serialize_by_source!(File { source: path; });

impl super::Request for Search {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.query.iter_mut().collect()
    }
}

impl Operation for Search {
    type Response = Files;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Files>> {
        let paging = self.paging.get();
        let query = &self.query.join(" ");
        check_query(query, "query")?;
        let query = query.trim();
        let filter = Filter::new(self.language.as_deref(), &[])?;
        let is_glob = query.contains(['*', '?']) && !query.contains(' ');
        let glob =
            is_glob.then(|| PathFilter::new(&[query.to_owned(), format!("**/{query}")])).transpose()?;
        repo.with_graph(|graph| {
            let view = graph.view;
            let wanted = view.files().filter(|&file| filter.accepts(view.path(file)));
            let found: Vec<(FileId, &str)> = match &glob {
                Some(glob) => wanted
                    .filter(|&file| glob.accepts_in_any_source(view.path(file)))
                    .map(|file| (file, "path"))
                    .collect(),
                None => by_words(graph, query, &filter, wanted),
            };
            let (found, page) = paging.apply(found);
            let describe = |(file, matched)| File {
                source: graph.source(file),
                path: view.path(file).to_owned(),
                language: view.file(file).format.language_name(view.path(file)),
                matched,
            };
            Ok(repo.answer(
                Files { files: found.into_iter().map(describe).collect(), page },
                view.warnings().into_iter().map(Some).chain([page.warning("files")]),
            ))
        })
    }
}

fn by_words(
    graph: &Graph<'_>,
    text: &str,
    filter: &Filter,
    wanted: impl Iterator<Item = FileId>,
) -> Vec<(FileId, &'static str)> {
    let (view, lower) = (graph.view, text.to_lowercase());
    let ranking = Retrieved::by_words(graph, &Query::new(text), filter);
    let needles = stem_prefixes(text);
    let closeness = |file| {
        let whole = if text.contains(":/") { view.path(file) } else { view.own_path(file) }.to_lowercase();
        let name = path::file_name(&whole);
        let holds_all =
            |text: &str| !needles.is_empty() && needles.iter().all(|needle| text.contains(needle.as_str()));
        let readings = [
            whole == lower,
            whole.ends_with(&format!("/{lower}")) || path::stem_and_extension(name).0 == lower,
            name.contains(&lower) || holds_all(name),
            whole.contains(&lower) || holds_all(&whole),
        ];
        readings.iter().position(|&holds| holds)
    };
    let mut by_path: Vec<_> = wanted.filter_map(|file| Some((closeness(file)?, file))).collect();
    let order = |&(closeness, file): &(usize, FileId)| {
        (closeness.min(2), view.file(file).role != Role::Source, closeness)
    };
    by_path.sort_by(|a, b| order(a).cmp(&order(b)).then(ranking.score(b.1).total_cmp(&ranking.score(a.1))));
    let by_content = ranking.files.iter().map(|scored| scored.file).filter(|&file| closeness(file).is_none());
    by_path
        .into_iter()
        .map(|(_, file)| (file, "path"))
        .chain(by_content.map(|file| (file, "content")))
        .collect()
}
