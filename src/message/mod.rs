//! Messages for users: errors, warnings, and the quoting of untrusted text.

mod audience;
pub mod error;
pub mod quote;
pub mod warning;

pub use audience::Audience;
