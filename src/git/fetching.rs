//! What a fetch of code may do: ask for a password, take its time, and use secrets that name no host.

use std::time::Instant;

use super::binary::Prompts;

#[derive(Clone, Copy)]
pub struct Fetching {
    pub prompts: Prompts,
    /// It is given up then.
    pub deadline: Option<Instant>,
    /// Whether the user has named this one remote. Otherwise it gets no header or cookie that is set for all hosts,
    /// unless its host is that of `origin`.
    pub is_named: bool,
}

impl Fetching {
    pub fn named(prompts: Prompts) -> Self {
        Self { prompts, deadline: None, is_named: true }
    }

    /// For one of many, which run side by side.
    pub fn among_many(deadline: Option<Instant>) -> Self {
        Self { prompts: Prompts::Never, deadline, is_named: false }
    }

    pub(super) fn is_late(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
