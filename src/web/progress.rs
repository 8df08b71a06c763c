//! Tracks the progress of long-running requests, for the progress screen.

use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Smaller jobs finish too quickly to need a progress screen.
const MIN_TOTAL: usize = 50;

#[derive(Clone, Copy)]
pub enum Stage {
    Indexing,
    Judging,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub stage: Stage,
    pub done: usize,
    pub total: usize,
}

/// The progress of one request, which is tracked until this value is dropped.
#[derive(Default)]
pub struct ProgressTracker(Mutex<Option<Step>>);

#[derive(Default)]
pub struct ProgressTrackers(Mutex<Vec<Weak<ProgressTracker>>>);

impl ProgressTracker {
    pub fn report(&self, stage: Stage, done: usize, total: usize) {
        if total >= MIN_TOTAL {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Step { stage, done, total });
        }
    }
}

impl ProgressTrackers {
    pub fn start(&self) -> Arc<ProgressTracker> {
        let (tracker, mut all) = (Arc::default(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.retain(|tracker| tracker.strong_count() > 0);
        all.push(Arc::downgrade(&tracker));
        tracker
    }

    /// The progress of any request with work left, since one request may be waiting for what another builds.
    pub fn current(&self) -> Option<Step> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let step = |tracker: Arc<ProgressTracker>| *tracker.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().filter_map(Weak::upgrade).filter_map(step).min_by_key(|step| step.done >= step.total)
    }
}
