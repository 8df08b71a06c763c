//! Resolves the target of an assertion when the claim is written, and finds that target again at another commit.

use crate::extract::Role;
use crate::git::PathFilter;
use crate::git::path::{self, WILDCARDS};
use crate::graph::{Graph, Node, Predicate, Symbol};
use crate::knowledge::cited_code::symbols_called;
use crate::knowledge::format::AssertionTarget;
use crate::knowledge::format::documents::{own_name, qualified_name};
use crate::message::error::{Error, Result};

/// Converts the argument of `--never-use` to its stored form.
pub fn resolved_target(graph: &Graph<'_>, argument: &str) -> Result<String> {
    let has_files = |glob: &str| graph.view.files_matching(glob).next().is_some();
    let as_path = path::from_argument(argument).unwrap_or_default();
    let is_in_folder = as_path.split_once('/').is_some_and(|(top, _)| has_files(top));
    let is_path =
        !argument.contains('#') && (argument.contains(WILDCARDS) || has_files(&as_path) || is_in_folder);
    match AssertionTarget::parse(argument)
        .or((is_path && !as_path.is_empty()).then_some(AssertionTarget::Paths(&as_path)))
    {
        Some(AssertionTarget::Paths(glob)) => paths(graph, glob),
        Some(AssertionTarget::Symbol(name)) => node(graph, graph.lookup(name)?),
        Some(package) => Ok(package.stored()),
        None if is_outside(graph, argument) => Ok(AssertionTarget::Package(argument).stored()),
        None => node(graph, graph.lookup(argument)?),
    }
}

/// Converts the argument of `--must-call` to its stored form.
pub fn resolved_callee(graph: &Graph<'_>, argument: &str) -> Result<String> {
    let name = match AssertionTarget::parse(argument) {
        Some(package @ AssertionTarget::Package(_)) => return Ok(package.stored()),
        Some(AssertionTarget::Symbol(name)) => name,
        None if is_outside(graph, argument)
            && !graph.relations.unresolved_named(own_name(&argument.replace("::", "."))).is_empty() =>
        {
            return Ok(AssertionTarget::Package(argument).stored());
        }
        _ => argument,
    };
    match graph.lookup(name)? {
        found @ Node::Symbol(_) => node(graph, found),
        _ => Err(Error::usage(format!("`{argument}` is a file or a package, and cannot be called"))
            .hint("name a function")),
    }
}

/// The symbol with this id or, if it has left its file, the only symbol with its name.
pub(super) fn find_symbol(graph: &Graph<'_>, id: &str) -> Option<Symbol> {
    let (file, local) = id.rsplit_once('#')?;
    let at_home = graph.view.find(file).and_then(|file| symbols_called(graph, file, local).first().copied());
    at_home.or_else(|| {
        let files = graph.files_defining(own_name(local)).into_iter();
        let mut namesakes =
            files.flat_map(|file| graph.symbols_and_fields_named(file, own_name(local))).filter(|&symbol| {
                graph.qualified_name(symbol) == qualified_name(local)
                    && graph.role(Node::Symbol(symbol)) == Role::Source
            });
        namesakes.next().filter(|_| namesakes.next().is_none())
    })
}

/// Nothing in the repository has the name, or some file imports a package with that name.
fn is_outside(graph: &Graph<'_>, name: &str) -> bool {
    let is_imported = || {
        graph.relations.unresolved_named(name).iter().any(|edge| {
            edge.predicate == Predicate::Imports
                && graph.relations.lines_using_outside(edge.file, name).contains(&edge.line)
        })
    };
    !name.contains('#') && (graph.matches(name).is_empty() || is_imported())
}

fn paths(graph: &Graph<'_>, glob: &str) -> Result<String> {
    let glob = path::from_argument(glob)?;
    PathFilter::new(std::slice::from_ref(&glob))?;
    if graph.view.files_matching(&glob).next().is_none() {
        return Err(Error::failure(format!(
            "no file in this commit matches `{glob}`, and nothing was written"
        ))
        .hint("paths start at the repository's root; for an external package, write package:NAME"));
    }
    Ok(AssertionTarget::Paths(&glob).stored())
}

/// Banning a module that represents its directory, such as `__init__.py`, bans the whole directory.
fn node(graph: &Graph<'_>, node: Node) -> Result<String> {
    let (own, language) = (graph.path(node), graph.language(node.file()));
    let is_index = language
        .is_some_and(|language| language.modules.folder_stems.contains(&path::stem_and_extension(own).0));
    match node {
        Node::Symbol(_) => Ok(AssertionTarget::Symbol(graph.id(node).as_str()).stored()),
        Node::File(_) if is_index => paths(graph, path::parent(own)),
        Node::File(_) | Node::Folder(..) => paths(graph, own),
    }
}
