//! Writes a proposal into the work tree.

use super::Reading;
use crate::knowledge::format::{Claim, layout};
use crate::knowledge::{Change, proposals};
use crate::message::error::{Error, OrFail, Result};

/// Gives its path, or `None` if the ref has the claim already.
pub(super) fn propose(reading: &Reading<'_>, claim: &Claim) -> Result<Option<String>> {
    let bundle = reading.bundle()?;
    if bundle.has(&layout::claim(&claim.id))? {
        return Ok(None);
    }
    // What the ref would refuse could never be imported.
    Change::new("").add_claim(&bundle, claim)?;
    let file = proposals::file_of(claim);
    write_in_work_tree(reading, &file, &claim.write()).map(|()| Some(file))
}

/// A link in a checkout may lead anywhere, and is never written through.
pub(super) fn write_in_work_tree(reading: &Reading<'_>, file: &str, text: &str) -> Result<()> {
    let root = reading.repository.work_dir().ok_or_else(|| {
        Error::failure(format!("{file} belongs in a work tree, and this repository is bare"))
            .hint("run this in a checkout")
    })?;
    let mut steps =
        std::iter::once(file).chain(crate::git::path::ancestors(file)).filter(|step| !step.is_empty());
    if let Some(link) = steps.find(|step| root.join(step).is_symlink()) {
        return Err(Error::failure(format!("{link} is a symbolic link, and nothing was written")));
    }
    crate::system::atomic::write(&root.join(file), text.as_bytes()).or_fail(|| format!("cannot write {file}"))
}
