//! Holds all the code that one request has opened.

use typed_arena::Arena;

use super::{Code, OWN_SOURCE};
use crate::git::Snapshot;
use crate::index::Indexer;

pub struct Codebases<'i> {
    pub indexer: &'i Indexer<'i>,
    /// The code of `self` that the request is pinned to, whichever source it reads.
    pub own: Option<Snapshot>,
    /// What new records call it.
    own_name: String,
    opened: Arena<Code<'i>>,
}

impl<'i> Codebases<'i> {
    pub fn new(indexer: &'i Indexer<'i>, own: Option<Snapshot>, own_name: &str) -> Self {
        Self { indexer, own, own_name: own_name.to_owned(), opened: Arena::new() }
    }

    pub fn open(&self, source: &str, snapshot: &Snapshot) -> &Code<'i> {
        let recorded_as = if source == OWN_SOURCE { &self.own_name } else { source };
        self.opened.alloc(Code::new(self.indexer, [source, recorded_as], snapshot))
    }

    pub fn open_own(&self) -> Option<&Code<'i>> {
        Some(self.open(OWN_SOURCE, self.own.as_ref()?)).filter(|code| code.exists())
    }
}
