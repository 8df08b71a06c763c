//! Resolves the paths of a request as git resolves `HEAD:./x`: a plain path is relative to the repository's root, and
//! `./x` to the current directory. `ledger:/x` is a path in the source `ledger`.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use super::{OWN_SOURCE, Request, SourceSet, Sources};
use crate::git::{Repository, path};
use crate::knowledge::format::check_name;
use crate::message::error::{Error, Result};

const WILDCARDS: [char; 2] = ['*', '?'];

/// Makes every path of `request` relative to the root. A path outside the working tree is left unchanged, for the
/// operation to reject. Without a `directory`, `./x` is relative to the root too.
pub fn root_paths(request: &mut dyn Request, repository: &Repository, directory: Option<&Path>) {
    let has_any = !request.paths_mut().is_empty() || !request.globs_mut().is_empty();
    let root = repository.work_dir().filter(|_| has_any);
    let Some(root) = root.and_then(|root| dunce::canonicalize(root).ok()) else { return };
    let folder = directory.and_then(|directory| within(&root, directory)).unwrap_or_default();
    let make_rooted = |argument: &mut String, is_glob: bool| {
        let parts = match Path::new(argument).is_absolute() {
            true => within(&root, Path::new(argument)).map(|inside| before_wildcard(&inside)),
            false => from_folder(&folder, &argument.replace(MAIN_SEPARATOR, "/")),
        };
        let Some((start, rest)) = parts else { return };
        // A directory name such as `[id]` must not be interpreted as a glob.
        let start = if is_glob || rest.contains(WILDCARDS) { globset::escape(&start) } else { start };
        *argument = match path::join(&start, &rest).trim_end_matches('/') {
            "" => ".".to_owned(),
            rooted => rooted.to_owned(),
        };
    };
    request.paths_mut().into_iter().for_each(|argument| make_rooted(argument, false));
    request.globs_mut().into_iter().for_each(|argument| make_rooted(argument, true));
}

/// The sources that a request reads: those that were `given`, and those that its paths name. If that is one source, its
/// name is taken off the paths.
pub fn sources_of(request: &mut dyn Request, given: Sources) -> Result<Sources> {
    let (mut named, mut has_plain_path) = (BTreeSet::new(), false);
    each_path(request, |argument| match source_in(argument) {
        Some((source, _)) => _ = named.insert(source.to_owned()),
        None => has_plain_path = true,
    });
    let sources = match given.several {
        _ if named.is_empty() => given,
        Some(SourceSet::All) => given,
        Some(SourceSet::Named(names)) => Sources::new(names.into_iter().chain(named), false),
        None => {
            let is_about_own = has_plain_path || request.spans_sources();
            Sources::new(
                named.into_iter().chain(given.one.or(is_about_own.then(|| OWN_SOURCE.to_owned()))),
                false,
            )
        }
    };
    if sources.several.is_some() && !request.spans_sources() {
        return Err(Error::usage("this request reads only one source at a time")
            .hint(
                "run it once for each source; only the commands that search or follow relations read several",
            )
            .tool_hint("name one `source`, and call again for each of the others"));
    }
    let at_root = sources.one.as_deref().unwrap_or(OWN_SOURCE);
    each_path(request, |argument| {
        if let Some((_, own)) = source_in(argument).filter(|(source, _)| *source == at_root) {
            *argument = if own.is_empty() { "." } else { own }.to_owned();
        }
    });
    Ok(sources)
}

fn each_path(request: &mut dyn Request, mut visit: impl FnMut(&mut String)) {
    request.paths_mut().into_iter().for_each(&mut visit);
    request.globs_mut().into_iter().for_each(visit);
}

fn source_in(argument: &str) -> Option<(&str, &str)> {
    let is_plain = |source: &str| source == OWN_SOURCE || check_name(source).is_ok();
    let named = path::split_source(argument).filter(|(source, _)| is_plain(source));
    named.filter(|_| argument.contains(":/") && !Path::new(argument).is_absolute())
}

/// Converts a filesystem path to a path in the working tree. `None` if it is outside.
pub fn path_in_work_tree(repository: &Repository, directory: &Path, given: &str) -> Option<String> {
    let root = dunce::canonicalize(repository.work_dir()?).ok()?;
    path::follow("", &within(&root, &directory.join(given))?).filter(|inside| !inside.is_empty())
}

/// Splits a path into its leading components without a wildcard, and the rest.
fn before_wildcard(path: &str) -> (String, String) {
    let end = path.find(WILDCARDS).map_or(path.len(), |at| path[..at].rfind('/').unwrap_or(0));
    (path[..end].to_owned(), path[end..].trim_start_matches('/').to_owned())
}

/// Follows symlinks on the way to the working tree, but never inside it. The rest of the path need not exist.
fn within(root: &Path, absolute: &Path) -> Option<String> {
    let steps: Vec<&Path> = absolute.ancestors().collect();
    steps.into_iter().rev().find_map(|step| {
        let inside = dunce::canonicalize(step).ok()?.strip_prefix(root).ok()?.to_str()?.to_owned();
        let rest = absolute.strip_prefix(step).ok().filter(|rest| !rest.starts_with(".."))?.to_str()?;
        Some(path::join(&inside, rest).replace(MAIN_SEPARATOR, "/"))
    })
}

/// The directory that a `./` or `../` path starts in, and the rest. `None` for a plain path. Only the leading `.` and
/// `..` are resolved, since a test's title may come after the path.
fn from_folder(folder: &str, argument: &str) -> Option<(String, String)> {
    let steps = argument.split('/').take_while(|step| matches!(*step, "." | ".."));
    let length = steps.map(|step| step.len() + 1).sum::<usize>().min(argument.len());
    let (steps, rest) = Some(argument.split_at(length)).filter(|_| length > 0)?;
    Some((path::follow(folder, steps)?, rest.to_owned()))
}
