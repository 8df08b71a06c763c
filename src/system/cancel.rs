//! Cancels work whose result is no longer needed.
//!
//! Work runs [`within`](Cancellation::within) a cancellation, and its loops call [`checkpoint`], which unwinds. Every
//! read of the index or of a blob is a checkpoint, so an operation needs none of its own.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CURRENT: RefCell<Cancellation> = const { RefCell::new(Cancellation(None)) };
}

/// Its clones are cancelled together.
#[derive(Clone)]
pub struct Cancellation(Option<Arc<AtomicBool>>);

/// What a checkpoint unwinds with.
struct Cancelled;

/// Restores the thread's previous cancellation, even while unwinding.
struct Restore(Cancellation);

impl Cancellation {
    pub fn new() -> Self {
        Self(Some(Arc::default()))
    }

    /// The cancellation of this thread's work, to pass to the threads that help with it.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    pub fn cancel(&self) {
        if let Some(flag) = &self.0 {
            flag.store(true, Ordering::Relaxed);
        }
    }

    pub fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.clone());
    }
}

/// For code that must not unwind, such as a callback of C. It returns early, and its caller is a checkpoint.
#[inline]
pub fn is_cancelled() -> bool {
    CURRENT.with_borrow(|current| current.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

#[inline]
pub fn checkpoint() {
    if is_cancelled() {
        tracing::debug!("stopped, because the request was cancelled");
        resume_unwind(Box::new(Cancelled));
    }
}
