//! The front end for agents' own programs: setting one up, and answering its hooks.
//!
//! All that differs between them is data in [`clients`]. [`event`] reads what a hook is sent, with [`shell`] for the files of
//! a command. [`hook`] answers it, and [`conversation`] remembers what has been said.

mod clients;
mod conversation;
mod event;
mod hook;
pub mod install;
mod shell;

pub use clients::{CLIENTS, Client};
pub use hook::answer;
