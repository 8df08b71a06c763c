//! The layout around every screen, and the error and progress screens.

use maud::{Markup, html};

use super::context::hidden_fields;
use super::{Content, ScreenContext};
use crate::codec::hex;
use crate::git::LoggedCommit;
use crate::message::error::Error;
use crate::web::assets::{ICON, SCRIPT, STYLE};
use crate::web::form::Form;
use crate::web::html::{self, widgets};
use crate::web::notices::Notice;
use crate::web::progress::{Stage, Step};
use crate::web::url::{Commits, Screen, ScreenUrl};

const TABS: [(Screen, &str); 5] = [
    (Screen::Review, "Review"),
    (Screen::Knowledge, "Knowledge"),
    (Screen::Ask, "Ask"),
    (Screen::Code, "Code"),
    (Screen::Symbol, "Symbol"),
];

const KEYS: [(&str, &str); 11] = [
    ("1 – 5", "Go to a screen"),
    ("/", "Search, or type a task"),
    ("j k", "Next and previous in the queue"),
    ("v", "Select this item for a bulk decision"),
    ("a", "Approve"),
    ("c", "Reconfirm on the current code, and approve"),
    ("r x d m", "Reject, retire, defer, comment"),
    ("Enter", "Confirm, after entering a reason"),
    ("e", "Edit the claim"),
    ("n", "Add a claim to this file"),
    ("Esc", "Leave a field"),
];

pub fn screen(
    visit: &ScreenContext<'_>,
    notice: Option<&Notice>,
    Content { title, body }: Content,
) -> String {
    let address = &visit.address;
    let body = html! {
        header.top { (tabs(address)) (commits(visit)) }
        main #main data-address=(address) {
            (banners(visit))
            @if let Some(notice) = notice { (said(notice)) }
            (body)
        }
        dialog #keys aria-labelledby="keys-title" {
            h2 #keys-title { "Keys" }
            dl.facts {
                @for (keys, effect) in KEYS {
                    dt {
                        @for key in keys.split(' ') {
                            @if key == "–" { "– " } @else {
                                kbd { (key) }
                                " "
                            }
                        }
                    }
                    dd { (effect) }
                }
            }
            form method="dialog" {
                button { "Close" }
            }
        }
    };
    html::document(
        &title,
        html! {
            (head())
            script src=(SCRIPT.served_at()) defer {}
        },
        body,
    )
}

/// Shown instead of a screen that failed after its commits were opened.
pub fn unshown(error: &Error, form: &Form) -> Content {
    let typed =
        [&form.text, &form.quote, &form.anchor, &form.reason].into_iter().filter(|text| !text.is_empty());
    let typed = Vec::from_iter(typed.map(String::as_str)).join("\n\n");
    let body = html! {
        div.narrow {
            h1 { "This cannot be shown" }
            div.notice.bad { (widgets::error(error)) }
            @if !typed.is_empty() {
                label {
                    "What you typed"
                    textarea rows="6" readonly { (typed) }
                }
            }
        }
    };
    Content { title: "Cannot be shown".to_owned(), body }
}

/// For a URL that is invalid, or whose commits could not be opened.
pub fn failure(error: &Error, address: Option<&ScreenUrl>, form: &Form) -> String {
    let newest = address.cloned().unwrap_or_default().at(Commits::default());
    let Content { title, body } = unshown(error, form);
    let body = html! {
        header.top { (tabs(&newest)) }
        main #main {
            (body)
            p.narrow {
                a.button href=(newest) { "Go to the newest commits" }
            }
        }
    };
    html::document(&title, head(), body)
}

pub fn progress(Step { stage, done, total }: Step) -> String {
    let (title, unit, remark) = match stage {
        Stage::Indexing => (
            "Building the index",
            "files",
            "This is done once. For later commits, only changed files are indexed.",
        ),
        Stage::Judging => {
            ("Checking the knowledge", "claims and pages", "Each is compared with the code of this commit.")
        }
    };
    let body = html! {
        header.top {
            span.brand { "git ctx" }
        }
        main #main {
            div.empty {
                h1 { (title) }
                progress max=(total) value=(done) aria-label=(title) {}
                p { (widgets::number(done)) " of " (widgets::number(total)) " " (unit) }
                p.note { (remark) }
            }
        }
    };
    html::document(title, head(), body)
}

fn head() -> Markup {
    html! {
        link rel="stylesheet" href=(STYLE.served_at());
        link rel="icon" href=(ICON.served_at());
    }
}

fn tabs(address: &ScreenUrl) -> Markup {
    let current = if matches!(address.screen, Screen::Claim | Screen::Page) {
        Screen::Knowledge
    } else {
        address.screen
    };
    html! {
        a.brand href="/" { "git ctx" }
        nav aria-label="Screens" {
            @for ((screen, label), key) in TABS.into_iter().zip(1..) {
                a href=(address.to(screen)) data-key=(key) aria-current=[(screen == current).then_some("page")] {
                    (label)
                }
            }
        }
    }
}

/// Shows the commit being read. It expands into a form for choosing another commit.
fn commits(ScreenContext { address, position, .. }: &ScreenContext<'_>) -> Markup {
    let Commits { source, at, knowledge } = &address.commits;
    let elsewhere = address.at(Commits { at: String::new(), ..address.commits.clone() });
    html! {
        div.commits {
            details {
                summary {
                    @if !source.is_empty() {
                        strong { (source) }
                    }
                    code {
                        @if at.is_empty() { "no commit" } @else { (hex::short(at)) }
                    }
                    span { (position.subject) }
                }
                form.popover action=(address.screen.path()) {
                    (hidden_fields(&elsewhere))
                    label {
                        "Show another commit"
                        input
                            name="at"
                            placeholder="A branch, a tag or a commit"
                            autocapitalize="off"
                            spellcheck="false";
                    }
                    button { "Show" }
                    p.note {
                        @if knowledge.is_empty() { "There is no knowledge yet." } @else {
                            "The knowledge base is at "
                            code { (hex::short(knowledge)) }
                            "."
                        }
                    }
                }
            }
            button #show-keys type="button" data-key="?" hidden { "Keys" }
        }
    }
}

fn banners(ScreenContext { address, position, may_write, form, .. }: &ScreenContext<'_>) -> Markup {
    let commits = &address.commits;
    let head = position.head.as_ref().filter(|head| **head != commits.at);
    let knowledge = position.newest_knowledge.as_ref().filter(|newest| **newest != commits.knowledge);
    let newest = address.at(Commits {
        source: String::new(),
        at: head.map_or(if commits.source.is_empty() { &commits.at } else { "" }, |head| head).to_owned(),
        knowledge: knowledge.unwrap_or(&commits.knowledge).clone(),
    });
    html! {
        @if !commits.source.is_empty() {
            p.banner {
                "This is the source "
                code { (commits.source) }
                ". "
                a href=(newest.to(Screen::Review)) { "Back to this repository" }
            }
        } @else if head.is_some() || knowledge.is_some() {
            p.banner {
                @if head.is_some() { "This is not the commit that is checked out. " }
                @if knowledge.is_some() { "There is newer knowledge. " }
                a href=(newest) { "Show the newest" }
            }
        }
        // A failed write shows its own notice.
        @if !may_write && form.action.is_none() {
            p.banner {
                "This browser has read-only access. To review, open the latest URL that "
                code { "git ctx web" }
                " has printed."
            }
        }
    }
}

fn said(notice: &Notice) -> Markup {
    html! {
        @match notice {
            Notice::Done { summary, warnings } => div.notice.good role="status" {
                p {
                    strong { (summary) }
                    " "
                    span.note {
                        code { "git ctx sync" }
                        " shares it with the team."
                    }
                }
                (widgets::warnings(warnings))
            },
            Notice::Failed(error) => (widgets::alert(error)),
            Notice::Stale { knowledge, code } => div.notice.doubtful role="alert" {
                p {
                    strong { "Nothing was written, because this tab was out of date." }
                    " It is up to date now, and has kept what you typed. Check the changes, then submit again."
                }
                @if let Some(news) = knowledge { (changes("The knowledge base has changed", news)) }
                @if let Some(news) = code { (changes("The code has changed", news)) }
            },
        }
    }
}

fn changes(lead: &str, news: &[LoggedCommit]) -> Markup {
    html! {
        p {
            (lead)
            @if news.is_empty() { ": it has gone back to an earlier state." } @else { ":" }
        }
        ul {
            @for commit in news {
                @let (subject, body) = commit.subject_and_body();
                li {
                    (subject)
                    " "
                    span.note {
                        "by "
                        (widgets::person(&commit.author))
                        ", "
                        code { (hex::short(&commit.id.to_string())) }
                    }
                    @if let Some(reason) = body.lines().next() {
                        div.note { (reason) }
                    }
                }
            }
        }
    }
}
