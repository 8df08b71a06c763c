//! Runs the real binary on real git repositories. All of it is one test binary, to keep linking short.

mod commands;
mod context;
mod docs;
mod faults;
mod files;
mod graph;
mod histories;
mod index;
mod knowledge;
mod layers;
mod limits;
mod mcp;
mod packet;
mod quality;
mod ranking;
mod repositories;
mod routes;
mod setup;
mod support;
mod usage;
mod worktree;
