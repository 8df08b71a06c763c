//! The registry of parsed languages. Each lives in its own directory.

mod annotations;
mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod openapi;
mod php;
mod protobuf;
mod python;
mod resources;
mod ruby;
mod rust;
mod scala;
mod shell;
mod sql;
mod swift;
mod templates;
mod terraform;

use super::modules::{Location, Project};
use super::semantics::is_capitalized;
use super::syntax::Language;

pub const LANGUAGES: &[&Language] = &[
    &python::PYTHON,
    &javascript::JAVASCRIPT,
    &javascript::TYPESCRIPT,
    &javascript::TSX,
    &rust::RUST,
    &go::GO,
    &javascript::VUE,
    &javascript::SVELTE,
    &java::JAVA,
    &kotlin::KOTLIN,
    &csharp::CSHARP,
    &c::C,
    &c::HEADER,
    &c::CPP,
    &ruby::RUBY,
    &ruby::ERB,
    &ruby::HAML,
    &php::BLADE,
    &php::PHP,
    &swift::SWIFT,
    &python::NOTEBOOK,
    &javascript::ASTRO,
    &csharp::RAZOR,
    &dart::DART,
    &scala::SCALA,
    &elixir::ELIXIR,
    &lua::LUA,
    &shell::SHELL,
    &sql::SQL,
    &protobuf::PROTOBUF,
    &terraform::TERRAFORM,
    &templates::HTML,
    &templates::TEMPLATE,
    &openapi::OPENAPI,
];

fn first_file(project: &dyn Project, candidates: impl IntoIterator<Item = String>) -> Option<Location> {
    candidates.into_iter().find(|path| project.has_file(path)).map(Location::File)
}

/// The file whose path ends in `ending`, for a language whose search path only the build knows.
fn file_ending_in(project: &dyn Project, from: &str, ending: &str) -> Option<Location> {
    let mut found = project.files_with_stem(ending);
    found.retain(|file| {
        file.strip_suffix(ending).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    });
    nearest(from, found).map(|file| Location::File(file.to_owned()))
}

/// Of several files that could be meant, the one that shares the most folders with `from`. A tie gives `None`,
/// because a guess here would become a wrong `exact` edge.
fn nearest<'p>(from: &str, paths: Vec<&'p str>) -> Option<&'p str> {
    let shared = |path: &str| crate::git::path::shared_folders(path, from);
    let most = paths.iter().map(|path| shared(path)).max()?;
    let mut best = paths.into_iter().filter(|path| shared(path) == most);
    best.next().filter(|_| best.next().is_none())
}
