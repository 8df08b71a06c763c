//! The web page: one more front end, which renders the answers of [`crate::api`] as HTML.
//!
//! [`server`] speaks HTTP, and [`guard`] says who may read and write. [`app`] opens the commits of an [`address`], and
//! has one of the [`screens`] rendered or one of the [`actions`] done. [`export`] writes a static site from the same
//! pieces of [`html`].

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
