//! The web UI: a front end that renders the responses of [`crate::api`] as HTML.
//!
//! [`server`] handles HTTP, and [`guard`] decides who may read and write. [`app`] opens the commits in an [`url`],
//! and renders one of the [`screens`] or runs one of the [`actions`]. [`export`] writes a static site from the same
//! [`html`] components.

mod actions;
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
mod url;

pub use export::export;
pub use server::{Settings, serve};
pub use url::Commits;
