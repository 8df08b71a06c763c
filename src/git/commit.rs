//! The two commits that a request is pinned to. Their types keep one from being read as the other.

use std::fmt;

use gix::ObjectId;

/// The commit whose code a request reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceCommit(pub(super) ObjectId);

impl SourceCommit {
    pub(super) fn new(id: ObjectId) -> Self {
        Self(id)
    }

    pub fn id(self) -> ObjectId {
        self.0
    }
}

impl fmt::Display for SourceCommit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The commit whose knowledge a request reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnowledgeCommit(pub(super) ObjectId);

impl KnowledgeCommit {
    pub fn new(id: ObjectId) -> Self {
        Self(id)
    }

    pub fn id(self) -> ObjectId {
        self.0
    }
}
