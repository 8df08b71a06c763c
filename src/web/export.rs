//! Exports the usable knowledge as a static site. All its files are in one directory and link to each other by name, so
//! it works from a disk and under any path of a server.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use maud::{Markup, html};
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::assets::{CONTENT_POLICY, ICON, SEARCH, STYLE};
use super::html::widgets::{Pager, Tone, badge, empty, name, verdict_badge};
use super::html::{self, Links, claims, pages};
use crate::api::anchor_evidence::AnchorEvidence;
use crate::api::browsing::page::Content;
use crate::api::browsing::usable::{self, Usable};
use crate::api::export::require_empty;
use crate::api::inventory::PAGE_KIND;
use crate::api::{AnchorRecord, Answer, ClaimRecord, PinnedRepo, Pins};
use crate::codec::hex;
use crate::extract::lines::LineRange;
use crate::knowledge::format::layout::page_name;
use crate::message::error::{OrFail, Result};
use crate::message::quote::{code, count, visible};
use crate::render::{Document, Markdown, claims_and_pages};

const PAGE_SIZE: usize = 100;
/// The data for the site's search.
const ENTRIES: &str = "entries.js";

#[derive(Serialize)]
pub struct Exported {
    pub directory: String,
    pub claims: usize,
    pub pages: usize,
    /// Claims that are doubtful or await approval.
    pub left_out: usize,
}

struct Site<'s> {
    pins: &'s Pins,
    pages: BTreeSet<&'s str>,
}

/// A claim or a page in the list, and in the search.
#[derive(Serialize)]
struct Row<'r> {
    file: String,
    #[serde(serialize_with = "spelled_out")]
    text: &'r str,
    #[serde(serialize_with = "spelled_out")]
    kind: &'r str,
    #[serde(serialize_with = "spelled_out")]
    about: String,
    /// The text of a page.
    body: &'r str,
}

pub fn export(repo: &PinnedRepo<'_>, folder: &Path) -> Result<Answer<Exported>> {
    require_empty(folder)?;
    let answer = usable::all(repo)?;
    let Usable { claims, pages, .. } = &answer.body;
    let site = Site { pins: &answer.pins, pages: pages.iter().map(|page| &*page.path).collect() };
    fs::create_dir_all(folder).or_fail(|| format!("cannot create the directory {}", folder.display()))?;
    let write = |file: &str, text: &str| {
        let file = folder.join(file);
        fs::write(&file, text).or_fail(|| format!("cannot write {}", file.display()))
    };
    let mut rows = Vec::new();
    for page in pages {
        let doubt = if page.verdict().is_doubtful() { ", with a doubtful section" } else { "" };
        let (file, about) = (page_file(&page.path), format!("{}{doubt}", page_name(&page.path)));
        write(&file, &site.page(page))?;
        rows.push(Row { file, text: &page.title, kind: PAGE_KIND, about, body: &page.text });
    }
    for (claim, exhibits) in claims {
        let file = format!("claim-{}.html", claim.id.as_str());
        write(&file, &site.claim(claim, exhibits))?;
        let about =
            Vec::from_iter(claim.anchors.iter().map(AnchorRecord::current_label).chain(claim.paths.clone()));
        rows.push(Row { file, text: &claim.text, kind: &claim.kind, about: about.join(", "), body: "" });
    }
    let summary = claims_and_pages(claims.len(), pages.len());
    for number in 1..=rows.len().div_ceil(PAGE_SIZE).max(1) as u32 {
        write(
            &index_file(number),
            &site.index(&summary, &rows, Pager::new(Some(number), PAGE_SIZE, rows.len())),
        )?;
    }
    // A browser lets a page on a disk load a script, and not fetch data.
    write(ENTRIES, &format!("window.entries = {};\n", serde_json::json!(rows)))?;
    [STYLE, ICON, SEARCH].iter().try_for_each(|asset| write(asset.name, asset.text))?;
    let directory = folder.display().to_string();
    Ok(answer.map(|Usable { claims, pages, left_out }| Exported {
        directory,
        claims: claims.len(),
        pages: pages.len(),
        left_out,
    }))
}

impl Markdown for Exported {
    fn title(&self) -> String {
        format!("Exported {}", claims_and_pages(self.claims, self.pages))
    }

    fn write(&self, document: &mut Document) {
        let index = Path::new(&self.directory).join(index_file(1));
        document.block(&format!("Open {}.", code(&index.display().to_string())));
        if self.left_out > 0 {
            let claims = count(self.left_out, "claim");
            document.block(&format!("Omitted as doubtful or awaiting approval: {claims}."));
        }
    }
}

impl Site<'_> {
    fn index(&self, summary: &str, rows: &[Row<'_>], pager: Pager) -> String {
        let body = html! {
            h1 { "Knowledge base" }
            p.lead { (summary) " that agents are given." }
            @if rows.is_empty() {
                ({
                    empty(
                        "Nothing is usable yet",
                        html! {
                            p {
                            "Claims and pages appear here once agents may be given them."
                            }
                        },
                    )
                })
            } @else {
                div #search.filters hidden {
                    label.wide {
                        "Search"
                        input type="search" placeholder="Words, a kind or a path";
                    }
                }
                p #count.note role="status" {}
                ul #results.entries {}
                div #all {
                    ul.entries {
                        @for row in &rows[pager.range()] {
                            li {
                                a.text href=(row.file) { (claims::statement(row.text)) }
                                div.meta { (badge(Tone::Plain, row.kind)) (name(&row.about)) }
                            }
                        }
                    }
                    (pager.links("claims and pages", index_file))
                }
                script src=(ENTRIES) defer {}
                script src=(SEARCH.name) defer {}
            }
        };
        self.frame("Knowledge", body)
    }

    fn claim(&self, claim: &ClaimRecord, exhibits: &[AnchorEvidence]) -> String {
        let body = html! {
            p { (claims::badges(claim)) }
            h1.claim { (claims::statement(&claim.text)) }
            dl.facts { (claims::facts(claim)) }
            (claims::evidence(claim, exhibits, self))
        };
        self.frame(&format!("Claim {}", claim.id.short()), body)
    }

    fn page(&self, page: &Content) -> String {
        let body = html! {
            p { (verdict_badge(page.verdict())) (name(page_name(&page.path))) }
            h1 { (page.title) }
            (pages::body(page, true, self))
        };
        self.frame(&page.title, body)
    }

    fn frame(&self, title: &str, body: Markup) -> String {
        let head = html! {
            meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
            meta name="referrer" content="no-referrer";
            link rel="stylesheet" href=(STYLE.name);
            link rel="icon" href=(ICON.name);
        };
        let commits = [("code", &self.pins.source_commit), ("knowledge", &self.pins.knowledge_commit)];
        let body = html! {
            header.top {
                a.brand href=(index_file(1)) { "git ctx" }
                nav aria-label="Site" {
                    a href=(index_file(1)) { "All knowledge" }
                }
                span.commits.note {
                    @for (label, commit) in commits {
                        @if let Some(commit) = commit {
                            span {
                                (label)
                                " "
                                code { (hex::short(commit)) }
                            }
                        }
                    }
                }
            }
            main #main.narrow { (body) }
        };
        html::document(title, head, body)
    }
}

impl Links for Site<'_> {
    fn code(&self, _: &str, _: &str, _: Option<LineRange>) -> Option<String> {
        None
    }

    fn cited(&self, citation: &AnchorRecord) -> Option<String> {
        citation.url.clone()
    }

    fn page(&self, path: &str) -> Option<String> {
        self.pages.contains(path).then(|| page_file(path))
    }
}

fn index_file(number: u32) -> String {
    if number == 1 { "index.html".to_owned() } else { format!("index-{number}.html") }
}

/// A page's own name might not suit the file system, or differ from another only in letter case.
fn page_file(path: &str) -> String {
    format!("page-{}.html", hex::encode(&Sha256::digest(path)[..8]))
}

/// Escapes invisible characters, as the HTML documents do.
fn spelled_out<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&visible(text))
}
