//! The screens of the web UI. Each builds requests from its URL, and renders their responses.

mod ask;
mod claim;
mod code;
mod decision;
mod features;
mod folder;
pub mod frame;
mod history;
mod knowledge;
mod overview;
mod page;
mod picture;
mod review;
mod symbol;
mod symbol_search;
mod visit;

pub use visit::{Content, Visit};

use super::address::Screen;
use crate::message::error::Result;

pub fn show(visit: &Visit<'_>) -> Result<Content> {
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
