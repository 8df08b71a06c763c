//! Writes a claim as a proposal file in the working tree.

use super::PinnedRepo;
use crate::knowledge::format::{Claim, layout};
use crate::knowledge::{KnowledgeEdit, proposals};
use crate::message::error::{Error, OrFail, Result};

/// Returns the file's path, or `None` if the knowledge ref already has the claim.
pub(super) fn propose(repo: &PinnedRepo<'_>, claim: &Claim) -> Result<Option<String>> {
    let store = repo.store()?;
    if store.has(&layout::claim(&claim.id))? {
        return Ok(None);
    }
    // A claim that the knowledge base would reject could never be imported.
    KnowledgeEdit::new("").add_claim(&store, claim)?;
    let file = proposals::file_of(claim);
    write_in_work_tree(repo, &file, &claim.write()).map(|()| Some(file))
}

/// A symlink in a checkout may point anywhere, so this never writes through one.
pub(super) fn write_in_work_tree(repo: &PinnedRepo<'_>, file: &str, text: &str) -> Result<()> {
    let root = repo.repository.work_dir().ok_or_else(|| {
        Error::failure(format!("{file} needs a working tree, but this repository is bare"))
            .hint("run this in a checkout")
    })?;
    let mut steps =
        std::iter::once(file).chain(crate::git::path::ancestors(file)).filter(|step| !step.is_empty());
    if let Some(link) = steps.find(|step| root.join(step).is_symlink()) {
        return Err(Error::failure(format!("{link} is a symbolic link, and nothing was written")));
    }
    crate::system::atomic::write(&root.join(file), text.as_bytes()).or_fail(|| format!("cannot write {file}"))
}
