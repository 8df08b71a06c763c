//! Holds all the code that one request has opened.

use typed_arena::Arena;

use super::{Code, OWN_SOURCE};
use crate::git::Snapshot;
use crate::index::Indexer;

pub struct Codebases<'i> {
    pub indexer: &'i Indexer<'i>,
    /// The code of `self` that the request is pinned to, whichever source it reads.
    pub own: Option<Snapshot>,
    opened: Arena<Code<'i>>,
}

impl<'i> Codebases<'i> {
    pub fn new(indexer: &'i Indexer<'i>, own: Option<Snapshot>) -> Self {
        Self { indexer, own, opened: Arena::new() }
    }

    pub fn open(&self, source: &str, snapshot: &Snapshot) -> &Code<'i> {
        self.opened.alloc(Code::new(self.indexer, source, snapshot))
    }

    pub fn open_own(&self) -> Option<&Code<'i>> {
        Some(self.open(OWN_SOURCE, self.own.as_ref()?)).filter(|code| code.exists())
    }
}
