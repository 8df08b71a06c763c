//! Sync, `init` and the pre-push hook, with real pushes to real bare remotes.

#[cfg(unix)]
mod action;
mod convergence;
mod faults;
mod hook;
mod hook_file;
mod hook_neighbours;
mod init;
mod merges;

use super::REF;
use crate::support::{Repo, column};

/// A bare remote with the shop, and clones of it.
pub(super) fn team<const N: usize>() -> (Repo, [Repo; N]) {
    let remote = Repo::shop().cloned("remote.git", &["--bare"]);
    (remote.clone(), std::array::from_fn(|number| remote.cloned(&format!("clone-{number}"), &[])))
}

/// Until each has what the others have.
pub(super) fn sync_all(clones: &[&Repo]) {
    clones.iter().chain(clones).for_each(|clone| _ = clone.ctx(&["sync"]));
    clones.iter().for_each(|clone| assert_eq!(tip(clone), tip(clones[0])));
}

pub(super) fn tip(repo: &Repo) -> String {
    repo.git(&["for-each-ref", "--format=%(objectname)", REF])
}

pub(super) fn note(repo: &Repo, text: &str) -> String {
    super::id_of(&repo.json(&["claim", "add", text, "--on=Payout.retry"])["claim"])
}

pub(super) fn texts(repo: &Repo) -> Vec<String> {
    let mut texts = column(&repo.json(&["claim", "list", "--limit=999"])["claims"], "text");
    texts.sort();
    texts
}

/// `path` is from the repository's directory.
pub(super) fn script(repo: &Repo, path: &str, text: &str) {
    repo.write(path, text);
    #[cfg(unix)]
    std::fs::set_permissions(repo.path.join(path), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
}
