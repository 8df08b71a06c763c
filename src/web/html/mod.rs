//! The pieces of HTML that the screens and the exported site share.
//!
//! The template escapes every value. Where a piece puts markup together itself, it does so from parts that the template made.

pub mod claims;
pub mod listing;
pub mod markdown;
pub mod pages;
pub mod widgets;

use maud::{DOCTYPE, Markup, html};

use crate::api::Citation;
use crate::extract::lines::LineRange;
use crate::message::quote;

/// Where links lead, which differs between the served page and an exported site. `None` makes plain text.
pub trait Links {
    /// Today's code.
    fn code(&self, source: &str, path: &str, lines: Option<LineRange>) -> Option<String>;

    /// The code as it was cited.
    fn cited(&self, citation: &Citation) -> Option<String>;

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
