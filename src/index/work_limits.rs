//! Limits the indexing done by a request that must be fast, such as an agent hook.

use crate::git::Snapshot;
use crate::message::error::{Error, Result};

/// Of a new base, whether or not their blobs are known.
pub const MAX_FILES: usize = 500;
pub const MAX_COMMITS: usize = 50;

/// That have to be parsed. A record of knowledge takes far less time than a file of code.
pub fn max_blobs(snapshot: &Snapshot) -> usize {
    if snapshot.scope.is_knowledge { MAX_FILES } else { 24 }
}

pub fn refuse_if(takes_long: bool) -> Result<()> {
    if takes_long {
        Err(Error::unavailable("the index is not ready").hint("`git ctx index` builds it"))
    } else {
        Ok(())
    }
}
