//! `git ctx` gives a coding agent the part of a repository that one task needs, for any commit, straight from git's
//! objects.
//!
//! Its contract is the command line and its JSON. The library exposes only the program's entry point.
//! docs/architecture.md describes the modules.

mod api;
mod atomic;
mod bulk;
mod change;
mod cli;
mod context;
mod error;
mod extract;
mod form;
#[cfg(test)]
mod fuzz;
mod git;
mod graph;
mod hex;
mod index;
mod knowledge;
mod mcp;
mod project;
mod proof;
mod query;
mod quote;
mod render;
mod sync;
mod varint;
mod warning;
mod yaml;

pub use cli::main;
