//! The HTML components that the screens and the exported site share.
//!
//! The template escapes every value. A component that assembles markup itself only uses parts that the template made.

pub mod claims;
pub mod listing;
pub mod markdown;
pub mod pages;
pub mod widgets;

use maud::{DOCTYPE, Markup, html};

use crate::api::AnchorRecord;
use crate::extract::lines::LineRange;
use crate::message::quote;

/// Link targets, which differ between the web UI and an exported site. `None` gives plain text.
pub trait Links {
    /// The current code.
    fn code(&self, source: &str, path: &str, lines: Option<LineRange>) -> Option<String>;

    /// The code as it was cited.
    fn cited(&self, citation: &AnchorRecord) -> Option<String>;

    /// Takes its path, with `knowledge/`.
    fn page(&self, path: &str) -> Option<String>;
}

/// A whole document. All of its text is [`quote::visible`].
pub fn document(title: &str, head: Markup, body: Markup) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · git ctx" }
                (head)
            }
            body {
                a.skip href="#main" { "Skip to the content" }
                (body)
            }
        }
    };
    quote::visible(&markup.0).into_owned()
}
