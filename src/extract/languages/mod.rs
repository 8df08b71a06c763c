//! The registry of parsed languages. Each lives in its own folder.

mod annotations;
mod c;
mod conditionals;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod resources;
mod ruby;
mod rust;
mod swift;

use super::modules::{Location, Project};
use super::semantics::is_capitalized;
use super::syntax::Language;

pub static LANGUAGES: &[&Language] = &[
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
    &php::PHP,
    &swift::SWIFT,
];

fn first_file(project: &dyn Project, candidates: impl IntoIterator<Item = String>) -> Option<Location> {
    candidates.into_iter().find(|path| project.has_file(path)).map(Location::File)
}

/// Of several files that could be meant, the one that shares the most folders with `from`. A tie gives `None`,
/// because a guess here would become a wrong `exact` edge.
fn nearest<'p>(from: &str, paths: Vec<&'p str>) -> Option<&'p str> {
    let shared = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    let most = paths.iter().map(|path| shared(path)).max()?;
    let mut best = paths.into_iter().filter(|path| shared(path) == most);
    best.next().filter(|_| best.next().is_none())
}
