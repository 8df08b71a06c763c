//! Runs the real binary on real git repositories. All of it is one test binary, to keep linking short.

mod commands;
mod context;
mod docs;
mod encodings;
mod faults;
mod files;
mod git_settings;
mod graph;
mod histories;
mod index;
mod knowledge;
mod layers;
mod limits;
mod logging;
mod mcp;
mod packet;
mod paths;
mod quality;
mod ranking;
mod releases;
mod repositories;
mod routes;
mod setup;
mod support;
mod usage;
mod worktree;
