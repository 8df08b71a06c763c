//! The screen for one knowledge page, with its reviews if the review policy covers pages.

use maud::{Markup, html};

use super::decision::{self, InQueue};
use super::{Content, ScreenContext, history};
use crate::api::ClaimStatus;
use crate::api::browsing::page::{Show, Shown};
use crate::knowledge::format::layout::page_name;
use crate::message::error::Result;
use crate::web::form::Action;
use crate::web::html::pages;
use crate::web::html::widgets::{self, name, status_badge, verdict_badge};

pub fn show(visit: &ScreenContext<'_>, path: &str, queue: Option<InQueue<'_>>) -> Result<Content> {
    let answer = Show { page: path.to_owned() }.run(visit.repo)?;
    let Shown { content, record } = &answer.body;
    let is_withheld = record.as_ref().is_some_and(|record| !record.usable);
    let reach = match record.as_ref().filter(|_| is_withheld).map(|record| record.status) {
        None if content.verdict().is_doubtful() => {
            "Agents get it, and are told to recheck the doubtful sections."
        }
        None => "Agents get it.",
        Some(ClaimStatus::Rejected | ClaimStatus::Retired) => "No agent gets it.",
        Some(_) => "No agent gets it until it is approved.",
    };
    let body = html! {
        article.subject.page {
            header {
                p {
                    (verdict_badge(content.verdict()))
                    @if let Some(record) = record { (status_badge(record.status)) }
                    (name(page_name(&content.path)))
                }
                h1 { (content.title) }
                p.reach { (reach) }
                (widgets::warnings(&answer.warnings))
            }
            section.evidence aria-label="Its text" {
                (pages::body(content, is_withheld, visit))
                // Rendering hides a link's URL and title, but an approval covers those too.
                details.card open[is_withheld] {
                    summary { "The text as agents get it" }
                    pre.raw { (content.text) }
                }
            }
            div.side {
                @for section in content.sections.iter().filter(|section| section.verdict.is_doubtful()) {
                    (reconfirm_form(visit, &content.path, &section.id))
                }
                @if let Some(record) = record {
                    (decision::form(visit, record.id.as_str(), None, None, queue))
                    @for owners in &record.missing_owners {
                        p { "It still needs the approval of " (owners.join(" or ")) "." }
                    }
                    (decision::reviews(&record.reviews))
                }
                (history::of(visit, &content.path, "")?)
            }
        }
    };
    Ok(Content { title: content.title.clone(), body })
}

fn reconfirm_form(visit: &ScreenContext<'_>, page: &str, section: &str) -> Markup {
    let typed = visit.form.of(&[Action::Cite]).filter(|form| form.section == section);
    html! {
        form.card.pile method="post" action=(visit.address) aria-label={ "Reconfirm the section " (section) } {
            (visit.head_field())
            input type="hidden" name="id" value=(page);
            input type="hidden" name="section" value=(section);
            h2 {
                "The section "
                a href={ "#" (pages::section_id(section)) } { (section) }
                " needs a recheck"
            }
            label {
                "Why it still holds"
                input name="reason" value=[typed.map(|form| &form.reason)] autocomplete="off";
            }
            div.buttons {
                button name="action" value="cite" { "Reconfirm it on this code" }
            }
            p.note {
                "If its text is wrong now, correct it with "
                code { "git ctx page edit" }
                "."
            }
        }
    }
}
