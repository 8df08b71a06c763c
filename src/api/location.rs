//! Reads the paths of a request as git reads `HEAD:./x`: a bare one starts at the root, and `./x` where the user is.

use std::path::{MAIN_SEPARATOR, Path};

use super::Request;
use crate::git::{Repository, path};

/// Makes every path of `request` start at the root. One that leaves the work tree stays as it is, for the operation to
/// refuse. Without a `directory`, `./x` starts at the root too.
pub fn root_paths(request: &mut dyn Request, repository: &Repository, directory: Option<&Path>) {
    let arguments = request.paths_mut();
    let root = repository.work_dir().filter(|_| !arguments.is_empty());
    let Some(root) = root.and_then(|root| dunce::canonicalize(root).ok()) else { return };
    let folder = directory.and_then(|directory| within(&root, directory)).unwrap_or_default();
    for argument in arguments {
        let rooted = match Path::new(argument).is_absolute() {
            true => within(&root, Path::new(argument)),
            false => from_folder(&folder, &argument.replace(MAIN_SEPARATOR, "/")),
        };
        if let Some(rooted) = rooted {
            *argument = if rooted.is_empty() { ".".to_owned() } else { rooted };
        }
    }
}

/// Links are followed on the way to the work tree, and never inside it. What follows need not exist.
fn within(root: &Path, absolute: &Path) -> Option<String> {
    let steps: Vec<&Path> = absolute.ancestors().collect();
    steps.into_iter().rev().find_map(|step| {
        let inside = dunce::canonicalize(step).ok()?.strip_prefix(root).ok()?.to_str()?.to_owned();
        let rest = absolute.strip_prefix(step).ok().filter(|rest| !rest.starts_with(".."))?.to_str()?;
        Some(path::join(&inside, rest).replace(MAIN_SEPARATOR, "/"))
    })
}

/// `None` for a bare path. Only the leading steps are followed, since a test's title may come after the path.
fn from_folder(folder: &str, argument: &str) -> Option<String> {
    let steps = argument.split('/').take_while(|step| matches!(*step, "." | ".."));
    let length = steps.map(|step| step.len() + 1).sum::<usize>().min(argument.len());
    let (steps, rest) = Some(argument.split_at(length)).filter(|_| length > 0)?;
    let start = path::follow(folder, steps)?;
    // The name of a folder such as `[id]` must not become a part of the glob.
    let start = if rest.contains(['*', '?']) { globset::escape(&start) } else { start };
    Some(path::join(&start, rest))
}
