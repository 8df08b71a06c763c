//! What is said to a user: errors, warnings, and the quoting that keeps other people's text as text.

mod audience;
pub mod error;
pub mod quote;
pub mod warning;

pub use audience::Audience;
