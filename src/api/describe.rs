//! `describe`: counts the files and symbols of a commit, and lists the files that are not indexed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::extract::{Parse, Role, Skip};
use crate::message::error::Result;
use crate::message::warning::Warning;
use crate::project::{self, PackageRecord};

/// Count files and symbols by language, and list the files that are not indexed
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx describe --at v2.1")]
pub struct Request {
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<20>,
}

#[derive(Serialize)]
pub struct Description {
    pub counts: Counts,
    /// Most files first.
    pub languages: Vec<Language>,
    /// The source being described, and then the registered ones.
    pub sources: Vec<Source>,
    /// Omits the packages of tests and vendored code.
    pub packages: Vec<PackageRecord>,
    /// Excluded files and binaries come last, since nobody expects them to be indexed. `page` refers to this list.
    pub skipped: Vec<FileProblem>,
    /// Files whose text is indexed, but whose symbols may be incomplete.
    pub partly_parsed: Vec<FileProblem>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Default, Serialize)]
pub struct Counts {
    pub files: usize,
    pub indexed: usize,
    pub skipped: usize,
    pub partly_parsed: usize,
    pub test_files: usize,
    pub symbols: usize,
}

#[derive(Serialize)]
pub struct Language {
    pub name: &'static str,
    pub files: usize,
    pub symbols: usize,
    /// If not, its files support only full-text search.
    pub parsed: bool,
}

#[derive(Clone, Serialize)]
pub struct Source {
    pub name: String,
    pub commit: String,
}

#[derive(Serialize)]
pub struct FileProblem {
    pub path: String,
    pub reason: &'static str,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadBoth
    }
}

impl Operation for Request {
    type Response = Description;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Description>> {
        let paging = self.paging.get();
        let store = repo.store()?;
        let mut sources =
            vec![Source { name: repo.pins.source.clone(), commit: repo.snapshot.commit.to_string() }];
        let others = store
            .source_names()?
            .into_iter()
            .filter(|name| *name != repo.pins.source && !store.own_names().has(name));
        sources.extend(
            others.filter_map(|name| Some(Source { commit: store.registration(&name).ok()?.commit, name })),
        );
        let config = repo.config()?.unwrap_or_default();
        repo.with_graph(|graph| {
            let mut counts = Counts { files: graph.view.files().len(), ..Counts::default() };
            let (mut languages, mut skipped, mut partly_parsed) = (BTreeMap::new(), Vec::new(), Vec::new());
            let mut undecodable = Vec::new();
            for id in graph.view.files() {
                let (file, path) = (graph.view.file(id), graph.view.path(id));
                let gap = |reason| FileProblem { path: path.to_owned(), reason };
                match file.status.outcome() {
                    Err(skip) => {
                        skipped.push((skip, gap(skip.reason())));
                        continue;
                    }
                    Ok(parse) => {
                        partly_parsed.extend(parse.flaw().map(gap));
                        undecodable.extend((parse == Parse::Undecodable).then_some(path));
                    }
                }
                let (name, symbols) = (file.format.language_name(path), file.definitions.get() as usize);
                let language = languages.entry(name).or_insert(Language {
                    name,
                    files: 0,
                    symbols: 0,
                    parsed: file.format.language().is_some(),
                });
                language.files += 1;
                language.symbols += symbols;
                counts.indexed += 1;
                counts.symbols += symbols;
                counts.test_files += usize::from(file.role == Role::Test);
            }
            (counts.skipped, counts.partly_parsed) = (skipped.len(), partly_parsed.len());
            let mut languages: Vec<Language> = languages.into_values().collect();
            languages.sort_by_key(|language| Reverse(language.files));
            skipped.sort_by_key(|(skip, _)| (*skip == Skip::Binary, *skip == Skip::Excluded));
            let skipped = skipped.into_iter().map(|(_, gap)| gap);
            let ((skipped, page), (partly_parsed, parsed_page)) =
                (paging.apply(skipped), paging.apply(partly_parsed));
            let (packages, packages_page) = paging.apply(project::all_packages(graph.view));
            let description = Description {
                counts,
                languages,
                sources: sources.clone(),
                packages,
                skipped,
                partly_parsed,
                page,
            };
            Ok(repo.answer(
                description,
                [
                    config.warning.clone(),
                    repo.no_knowledge_warning(),
                    Warning::undeclared_encoding(&undecodable),
                    PageInfo::joint_warning(&[
                        (page, "skipped files"),
                        (parsed_page, "partly parsed files"),
                        (packages_page, "packages"),
                    ]),
                ],
            ))
        })
    }
}
