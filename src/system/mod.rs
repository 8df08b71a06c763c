//! Plumbing that knows nothing of this product: files, threads and lists.

pub mod atomic;
pub mod cancel;
pub mod parallel;
pub mod turns;
