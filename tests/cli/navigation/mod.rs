//! The next steps after a packet: outlines, maps, paths, subclasses, unused code, and the commands that run tests.

mod map;
mod runners;
mod structure;
mod tests;
mod unused;
