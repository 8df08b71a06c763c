//! The knowledge overview: counts of claims and pages, and the directories where knowledge is missing or doubtful.

use maud::{Markup, html};

use super::ScreenContext;
use crate::api::inventory::PAGE_KIND;
use crate::api::inventory::overview::{Folder, Overview};
use crate::api::inventory::search::StatusFilter;
use crate::message::quote::count;
use crate::web::html::widgets::{Tone, badge, name, number};
use crate::web::url::{Query, Screen};

pub fn of(visit: &ScreenContext<'_>, overview: &Overview) -> Markup {
    let (address, counts) = (visit.address.to(Screen::Knowledge), overview.counts);
    let filtered = |change: fn(&mut Query)| address.with(change).to_string();
    let tiles = [
        (counts.claims, if counts.claims == 1 { "claim" } else { "claims" }, "#list".to_owned()),
        (
            counts.pages,
            if counts.pages == 1 { "page" } else { "pages" },
            filtered(|query| query.kind = PAGE_KIND.to_owned()),
        ),
        (
            counts.usable,
            "usable by agents",
            filtered(|query| query.status = StatusFilter::Usable.name().to_owned()),
        ),
        (counts.waiting, "to review", address.to(Screen::Review).to_string()),
    ];
    let most = overview
        .without_knowledge
        .iter()
        .chain(&overview.doubtful)
        .map(|folder| folder.commits)
        .max()
        .unwrap_or(1);
    let row = |folder: &Folder, target: String, doubts: Markup| {
        html! {
            li {
                span {
                    a href=(target) {
                        ({
                            name(
                                if folder.path.is_empty() { "(root)" } else { &folder.path },
                            )
                        })
                    }
                    " "
                    (doubts)
                }
                progress max=(most.max(1)) value=(folder.commits) aria-hidden="true" {}
                span.note { (count(folder.commits, "commit")) }
            }
        }
    };
    let rest = |shown: &[Folder], total: usize| {
        html! {
            @if total > shown.len() {
                p.note {
                    (shown.len())
                    " of "
                    (number(total))
                    " directories. "
                    @if !visit.address.query.all {
                        a href=(filtered(|query| query.all = true)) { "Show more" }
                    }
                }
            }
        }
    };
    html! {
        ul.tiles {
            @for (value, label, target) in tiles {
                li {
                    a href=(target) {
                        strong { (number(value)) }
                        " "
                        (label)
                    }
                }
            }
        }
        div.columns {
            section.card {
                h2 { "Often changed, with no knowledge" }
                ul.folders {
                    @for folder in &overview.without_knowledge {
                        ({
                            row(
                                folder,
                                address.of_code(&folder.path, None).to_string(),
                                Markup::default(),
                            )
                        })
                    }
                }
                @if overview.without_knowledge.is_empty() {
                    p.note { "Every recently changed directory has a claim or a page." }
                }
                (rest(&overview.without_knowledge, overview.without_knowledge_total))
            }
            section.card {
                h2 { "With doubtful knowledge" }
                ul.folders {
                    @for folder in &overview.doubtful {
                        @let doubts = format!(
                            "{} of {} doubtful",
                            folder.counts.in_doubt,
                            folder.counts.claims + folder.counts.pages,
                        );
                        ({
                            row(
                                folder,
                                address
                                    .with(|query| {
                                        (query.path, query.status) = (
                                            folder.path.clone(),
                                            StatusFilter::Doubtful.name().to_owned(),
                                        );
                                    })
                                    .to_string(),
                                badge(Tone::Doubtful, &doubts),
                            )
                        })
                    }
                }
                @if overview.doubtful.is_empty() {
                    p.note { "No claim or page is doubtful at this commit." }
                }
                (rest(&overview.doubtful, overview.doubtful_total))
            }
        }
        p.note {
            "Changes to the non-test code directly in each directory, in the latest "
            (count(overview.commits, "commit"))
            "."
        }
    }
}
