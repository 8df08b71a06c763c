//! Reads a Context workspace: its pages, the repositories that it lists, and what each section cites in them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::folder::Folder;
use super::{Import, malformed};
use crate::codec::yaml::{self, Value};
use crate::git::{Repository, path};
use crate::knowledge::format::layout::{self, PAGES, STRUCTURE};
use crate::knowledge::format::structure::{SectionAnchors, Structure};
use crate::knowledge::format::{Anchor, FormatError, OWN_SOURCE, Registration, check_name, is_commit_id};
use crate::knowledge::sources;
use crate::message::error::Result;

const SOURCES: &str = "sources/repo/index.yaml";
const SCHEMA: &str = "context.approved-structure.v1";

#[derive(Deserialize)]
struct Articles {
    schema_version: String,
    articles: Option<Vec<Article>>,
}

#[derive(Deserialize)]
struct Article {
    path: String,
    sections: Option<Vec<Section>>,
}

#[derive(Deserialize)]
struct Section {
    id: String,
    references: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Locator {
    path: String,
    start_line: Option<u32>,
    end_line: Option<u32>,
}

#[derive(Deserialize)]
struct Sources {
    sources: Option<Vec<Source>>,
}

#[derive(Deserialize)]
struct Source {
    name: String,
    modules: Option<Vec<Module>>,
}

#[derive(Deserialize)]
struct Module {
    /// References may give it in place of the name.
    id: Option<String>,
    name: String,
    subpath: Option<String>,
    git: Option<Pin>,
}

#[derive(Deserialize)]
struct Pin {
    remote: String,
    #[serde(rename = "ref")]
    revision: String,
}

/// Where a locator's path starts.
struct Cited<'a> {
    source: &'a str,
    commit: &'a str,
    subpath: &'a str,
}

pub fn is_one(folder: &Folder) -> bool {
    folder.has(SOURCES) || folder.has(STRUCTURE)
}

pub fn read(folder: &Folder, repository: &Repository) -> Result<Import> {
    let mut import = Import { kind: "context-workspace", ..Import::default() };
    import.add_pages(folder, PAGES)?;
    let mut names = BTreeMap::new();
    if folder.has(SOURCES) {
        let flawed = |flaw: FormatError| malformed(&folder.name(SOURCES), flaw);
        let listed: Sources = yaml::parse(&folder.text(SOURCES)?).map_err(flawed)?;
        for source in listed.sources.into_iter().flatten() {
            for module in source.modules.into_iter().flatten() {
                let name = format!("{}.{}", source.name, module.name);
                let Some(pin) = module.git else { continue };
                let registration = register(repository, &name, pin, module.subpath);
                import
                    .sources
                    .insert(name.clone(), registration.map_err(|flaw| flawed(format!("`{name}`: {flaw}")))?);
                if let Some(id) = module.id {
                    names.entry(format!("repo:{}/{id}", source.name)).or_insert_with(|| name.clone());
                }
                names.insert(format!("repo:{}/{}", source.name, module.name), name);
            }
        }
    }
    if folder.has(STRUCTURE) {
        let structure = convert(&folder.text(STRUCTURE)?, &names, &mut import);
        import.structure = Some(structure.map_err(|flaw| malformed(&folder.name(STRUCTURE), flaw))?);
    }
    Ok(import)
}

fn register(
    repository: &Repository,
    name: &str,
    pin: Pin,
    subpath: Option<String>,
) -> Result<Registration, FormatError> {
    check_name(name)?;
    let in_clone =
        || Some(sources::mapped_clone(repository, name).ok()??.resolve(&pin.revision).ok()?.to_string());
    let commit = Some(pin.revision.to_ascii_lowercase())
        .filter(|id| is_commit_id(id))
        .or_else(in_clone)
        .ok_or_else(|| {
            format!(
                "its ref is not a full commit id; give one, or point {} at a clone that has it",
                sources::mapping_key(name)
            )
        })?;
    let subpath =
        path::follow("", &subpath.unwrap_or_default()).ok_or("its subpath is outside the repository")?;
    let registration = Registration {
        remote: pin.remote,
        commit,
        subpath: Some(subpath).filter(|subpath| !subpath.is_empty()),
        forge: None,
    };
    registration.check().map(|()| registration)
}

/// `names` gives the registration for each `source_ref`.
fn convert(
    text: &str,
    names: &BTreeMap<String, String>,
    import: &mut Import,
) -> Result<Structure, FormatError> {
    let (articles, mut structure): (Articles, _) = (yaml::parse(text)?, Structure::default());
    if articles.schema_version != SCHEMA {
        return Err(format!(
            "its schema_version is `{}`, and only `{SCHEMA}` is known",
            articles.schema_version
        ));
    }
    for article in articles.articles.into_iter().flatten() {
        let page = layout::page(&article.path).map_err(|error| error.message)?;
        for section in article.sections.into_iter().flatten() {
            let (mut citations, place) =
                (SectionAnchors::default(), format!("the section `{}` of `{page}`", section.id));
            for reference in section.references.into_iter().flatten() {
                let source_ref = reference.get("source_ref").and_then(Value::as_str).unwrap_or_default();
                let cited = names.get(source_ref).map(|name| {
                    let Registration { commit, subpath, .. } = &import.sources[name];
                    Cited { source: name, commit, subpath: subpath.as_deref().unwrap_or_default() }
                });
                let cited = cited.or_else(|| own_content(source_ref));
                match cited.zip(reference.get("locator").filter(|locator| !locator.is_null())) {
                    Some((cited, locator)) => {
                        citations
                            .anchors
                            .push(anchor(&cited, locator).map_err(|flaw| format!("{place}: {flaw}"))?);
                    }
                    None => {
                        let is_unlisted = source_ref.starts_with("repo:") && !names.contains_key(source_ref);
                        import.flaws.extend(
                            is_unlisted.then(|| {
                                format!("{place} cites `{source_ref}`, which {SOURCES} does not pin")
                            }),
                        );
                        citations.other_references.push(reference);
                    }
                }
            }
            structure.set(
                layout::page_name(&page),
                &crate::extract::text::unescaped(&section.id),
                &citations,
            );
        }
    }
    Ok(structure)
}

/// `repo-content:ID@COMMIT` cites the repository that holds the workspace, by paths from its root.
fn own_content(source_ref: &str) -> Option<Cited<'_>> {
    let (_, commit) = source_ref.strip_prefix("repo-content:")?.rsplit_once('@')?;
    let commit = Some(commit.trim_end_matches("+worktree")).filter(|commit| is_commit_id(commit))?;
    Some(Cited { source: OWN_SOURCE, commit, subpath: "" })
}

fn anchor(cited: &Cited<'_>, locator: &Value) -> Result<Anchor, FormatError> {
    let locator: Locator = yaml::from_value(locator.clone())?;
    let inside = path::follow("", &locator.path).ok_or("a locator's path is outside its module")?;
    let file = path::join(cited.subpath, &inside);
    let anchor = Anchor {
        source: cited.source.to_owned(),
        commit: cited.commit.to_owned(),
        start_line: locator.start_line.unwrap_or(0),
        end_line: locator.end_line.or(locator.start_line).unwrap_or(0),
        symbol: locator.start_line.is_none().then(|| file.clone()),
        path: file,
        ..Anchor::default()
    };
    anchor.check().map(|()| anchor)
}
