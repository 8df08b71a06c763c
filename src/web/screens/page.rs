//! One knowledge page, rendered, with its reviews if a policy has pages reviewed.

use maud::html;

use super::decision::{self, InQueue};
use super::{Content, Visit, history};
use crate::api::ClaimStatus;
use crate::api::browsing::page::{Show, Shown};
use crate::knowledge::format::layout::page_name;
use crate::message::error::Result;
use crate::web::html::pages;
use crate::web::html::widgets::{self, name, status_badge, verdict_badge};

pub fn show(visit: &Visit<'_>, path: &str, queue: Option<InQueue<'_>>) -> Result<Content> {
    let answer = Show { page: path.to_owned() }.run(visit.reading)?;
    let Shown { content, record } = &answer.body;
    let is_withheld = record.as_ref().is_some_and(|record| !record.usable);
    let reach = match record.as_ref().filter(|_| is_withheld).map(|record| record.status) {
        None => "Agents get it.",
        Some(ClaimStatus::Rejected | ClaimStatus::Retired) => "No agent gets it.",
        Some(_) => "No agent gets it until it is approved.",
    };
    let body = html! {
        article.subject.page {
            header {
                p { (verdict_badge(content.verdict())) @if let Some(record) = record { (status_badge(record.status)) } (name(page_name(&content.path))) }
                h1 { (content.title) }
                p.reach { (reach) }
                (widgets::warnings(&answer.warnings))
            }
            section.evidence aria-label="Its text" {
                (pages::body(content, is_withheld, visit))
                // Rendering hides a link's address and its title, and an approval covers those too.
                details.card open[is_withheld] { summary { "The text as agents get it" } pre.raw { (content.text) } }
            }
            div.side {
                @if let Some(record) = record {
                    (decision::form(visit, record.id.as_str(), None, None, queue))
                    @for owners in &record.missing_owners { p { "It still needs the approval of " (owners.join(" or ")) "." } }
                    (decision::reviews(&record.reviews))
                }
                (history::of(visit, &content.path, "")?)
            }
        }
    };
    Ok(Content { title: content.title.clone(), body })
}
