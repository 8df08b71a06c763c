//! The notices that the web UI shows after a write: that it succeeded, or why it failed.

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

/// A write responds with a redirect, so its notice is stored here. The text is never put in the URL, where anyone could
/// forge it.
#[derive(Default)]
pub struct Notices(Mutex<VecDeque<(u32, Arc<Notice>)>>);

impl Notices {
    /// Ids are random, so that an id from an earlier run does not match a notice of this run.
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
