//! The front end for agent clients such as Claude Code: installs git ctx in them, and handles their hooks.
//!
//! [`clients`] describes the differences between clients as data. [`event`] parses a hook's input, and [`shell`] finds
//! the files that a command uses. [`hook`] builds the response, and [`conversation`] records what was already sent.

mod clients;
mod conversation;
mod event;
mod hook;
pub mod install;
mod shell;

pub use clients::{CLIENTS, Client};
pub use hook::answer;
