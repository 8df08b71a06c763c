//! Shows the knowledge commits that changed one claim or page.

use maud::{Markup, html};

use super::ScreenContext;
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::knowledge::format::layout::Role;
use crate::message::error::Result;
use crate::web::html::widgets::{person, time};

const MAX_CHANGES: usize = 10;

/// `id` is a claim's, or a page's path. A commit's subject is cut where it would only repeat `text`.
pub fn of(visit: &ScreenContext<'_>, id: &str, text: &str) -> Result<Markup> {
    let (history, text) = (visit.histories.of(visit.repo, id, MAX_CHANGES)?, one_line(text));
    let is_repeated = |(_, words): &(&str, &str)| text.starts_with(words.trim_end_matches('…'));
    Ok(html! {
        @if history.total > 0 {
            section {
                h2 { "History" }
                ul.timeline {
                    @for commit in &history.latest {
                        @let (subject, body) = commit.subject_and_body();
                        @let reason = body.split("\n\nReviewer: ").next().unwrap_or_default();
                        li {
                            div {
                                ({
                                    subject
                                        .split_once(": ")
                                        .filter(is_repeated)
                                        .map_or(subject, |(deed, _)| deed)
                                })
                            }
                            @if !reason.is_empty() {
                                div.statement { (reason) }
                            }
                            div.note { (person(&commit.author)) ", " (time(&commit.time)) }
                        }
                    }
                }
                @if history.total > MAX_CHANGES {
                    @let name = if Role::of(id) == Role::Page { id } else { hex::short(id) };
                    p.note {
                        code { "git ctx log " (name) }
                        " has the earlier changes."
                    }
                }
            }
        }
    })
}
