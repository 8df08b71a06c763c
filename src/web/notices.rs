//! What a page says about a write: that it was done, or why it was not.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::git::LoggedCommit;
use crate::message::error::Error;
use crate::message::warning::Warning;

const MAX_KEPT: usize = 32;

pub enum Notice {
    Done {
        summary: String,
        warnings: Vec<Warning>,
    },
    Failed(Error),
    /// The commits that the tab had not seen.
    Stale {
        knowledge: Option<Vec<LoggedCommit>>,
        code: Option<Vec<LoggedCommit>>,
    },
}

/// A write answers with a redirect, so what it has to say waits here. No text of it goes into the address, where
/// anyone could make it up.
#[derive(Default)]
pub struct Notices(Mutex<VecDeque<(u32, Arc<Notice>)>>);

impl Notices {
    /// A number of an earlier run must not name a notice of this one, so they are random.
    pub fn keep(&self, notice: Notice) -> Option<u32> {
        let (number, mut all) =
            (getrandom::u32().ok()?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.push_front((number, Arc::new(notice)));
        all.truncate(MAX_KEPT);
        Some(number)
    }

    pub fn get(&self, number: u32) -> Option<Arc<Notice>> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|(own, _)| *own == number).map(|(_, notice)| notice.clone())
    }
}
