//! Files and threads, as the operating system gives them.

pub mod atomic;
pub mod cancel;
