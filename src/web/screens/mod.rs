//! The screens of the web UI. Each builds requests from its URL, and renders their responses.

mod ask;
mod claim;
mod code;
mod context;
mod decision;
mod diagram;
mod features;
mod folder;
mod history;
mod knowledge;
pub mod layout;
mod overview;
mod page;
mod review;
mod symbol;
mod symbol_search;

pub use context::{Content, ScreenContext};

use super::url::Screen;
use crate::message::error::Result;

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    match visit.address.screen {
        Screen::Review => review::show(visit),
        Screen::Knowledge => knowledge::show(visit),
        Screen::Claim => claim::show(visit, &visit.address.query.id, None),
        Screen::Page => page::show(visit, &visit.address.query.id, None),
        Screen::Ask => ask::show(visit),
        Screen::Code => code::show(visit),
        Screen::Symbol => symbol::show(visit),
    }
}
