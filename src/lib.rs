//! `git ctx` gives a coding agent the part of a repository that one task needs, for any commit, straight from git's
//! objects.
//!
//! Its contract is the command line and its JSON. The library exposes only the program's entry point.
//! docs/architecture.md describes the modules.

mod access;
mod agent;
mod api;
mod change;
mod cli;
mod code;
mod codec;
mod context;
mod extract;
#[cfg(test)]
mod fuzz;
mod git;
mod graph;
mod index;
mod knowledge;
mod mcp;
mod message;
mod project;
mod proof;
mod query;
mod render;
mod sync;
mod system;
#[cfg(feature = "web")]
mod web;

pub use cli::main;
