//! Operations that only the web UI needs: a file with its links, a page with its code, and what has changed since a tab
//! was opened.

pub mod file;
pub mod history;
mod links;
pub mod page;
pub mod position;
pub mod symbol;
pub mod usable;

pub use links::Link;
