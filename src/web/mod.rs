//! The web UI: a front end that renders the responses of [`crate::api`] as HTML.
//!
//! [`server`] handles HTTP, and [`guard`] decides who may read and write. [`app`] opens the commits in an [`address`],
//! and renders one of the [`screens`] or runs one of the [`actions`]. [`export`] writes a static site from the same
//! [`html`] components.

mod actions;
mod address;
mod app;
mod assets;
mod export;
mod form;
mod guard;
mod html;
mod notices;
mod progress;
mod screens;
mod server;

pub use address::Commits;
pub use export::export;
pub use server::{Settings, serve};
