//! Options for fetching code: whether to prompt for a password, the deadline, and whether to send credentials that are
//! not tied to a host.

use std::time::Instant;

use super::binary::Prompts;

#[derive(Clone, Copy)]
pub struct FetchOptions {
    pub prompts: Prompts,
    /// The fetch is abandoned at this time.
    pub deadline: Option<Instant>,
    /// Whether the user has named this one remote. Otherwise it gets no header or cookie that is set for all hosts,
    /// unless its host is that of `origin`.
    pub is_named: bool,
}

impl FetchOptions {
    pub fn named(prompts: Prompts) -> Self {
        Self { prompts, deadline: None, is_named: true }
    }

    /// For one of many fetches that run in parallel.
    pub fn among_many(deadline: Option<Instant>) -> Self {
        Self { prompts: Prompts::Never, deadline, is_named: false }
    }

    pub(super) fn is_late(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
