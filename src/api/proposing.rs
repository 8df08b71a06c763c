//! Writes a claim as a proposal file in the working tree.

use super::Reading;
use crate::knowledge::format::{Claim, layout};
use crate::knowledge::{Change, proposals};
use crate::message::error::{Error, OrFail, Result};

/// Returns the file's path, or `None` if the knowledge ref already has the claim.
pub(super) fn propose(reading: &Reading<'_>, claim: &Claim) -> Result<Option<String>> {
    let bundle = reading.bundle()?;
    if bundle.has(&layout::claim(&claim.id))? {
        return Ok(None);
    }
    // A claim that the knowledge base would reject could never be imported.
    Change::new("").add_claim(&bundle, claim)?;
    let file = proposals::file_of(claim);
    write_in_work_tree(reading, &file, &claim.write()).map(|()| Some(file))
}

/// A symlink in a checkout may point anywhere, so this never writes through one.
pub(super) fn write_in_work_tree(reading: &Reading<'_>, file: &str, text: &str) -> Result<()> {
    let root = reading.repository.work_dir().ok_or_else(|| {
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
