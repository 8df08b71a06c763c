//! General utilities that know nothing of this product: files, threads, connections and lists.

pub mod atomic;
pub mod cancel;
pub mod http;
pub mod interleave;
pub mod parallel;
