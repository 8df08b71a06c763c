//! The Code screen: the file tree, or a file with its claims in the margin.

use maud::{Markup, html};

use super::{Content, ScreenContext, decision, folder};
use crate::api::browsing::file::{self, File, Note, Subject};
use crate::api::{GateResult, PinnedRepo, Status};
use crate::extract::highlight::Token;
use crate::extract::lines::LineRange;
use crate::git::path;
use crate::message::error::Result;
use crate::message::quote::shorten;
use crate::web::form::{Action, Form};
use crate::web::html::claims::statement;
use crate::web::html::listing::Listing;
use crate::web::html::pages::section_id;
use crate::web::html::widgets::{self, Pager, Tone, badge, verdict_badge};
use crate::web::url::{Screen, given};

const PAGE_LINES: u32 = 1000;
const MAX_TEXT_BYTES: usize = 240;

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    let (query, repo) = (&visit.address.query, visit.with_code()?);
    let here = path::from_argument(&query.path)?;
    let body = match given(&query.q) {
        Some(_) => html! {
            div.wide { (folder::header(visit, "")) (folder::found(visit, &repo)?) }
        },
        None => match &folder::entries(&repo, &here)?[..] {
            [only] if only.path == here => {
                html! {
                    (folder::header(visit, &here))
                    (contents(visit, &repo, &here))
                }
            }
            entries => {
                html! {
                    div.wide { (folder::header(visit, &here)) (folder::listing(visit, entries)) }
                }
            }
        },
    };
    Ok(Content { title: if here.is_empty() { "Code".to_owned() } else { here }, body })
}

fn contents(visit: &ScreenContext<'_>, repo: &PinnedRepo<'_>, path: &str) -> Markup {
    let (query, selected) = (&visit.address.query, visit.address.query.selected_lines());
    let of_selection = selected.as_ref().map(|lines| lines.start().div_ceil(PAGE_LINES));
    let read = |page: u32| {
        let last = page.saturating_mul(PAGE_LINES);
        file::Request { path: path.to_owned(), lines: last - PAGE_LINES + 1..=last }.run(repo)
    };
    let page = query.page.or(of_selection).unwrap_or(1).max(1);
    let answer = read(page).and_then(|answer| {
        let pager = Pager::new(Some(page), PAGE_LINES as usize, answer.body.text.count() as usize);
        Ok((if pager.number as u32 == page { answer } else { read(pager.number as u32)? }, pager))
    });
    let (answer, pager) = match answer {
        Ok(both) => both,
        Err(error) => {
            return html! {
                div.empty { (widgets::error(&error)) }
            };
        }
    };
    let file = &answer.body;
    let page_address =
        |page| visit.address.of_code(path, None).with(|query| query.page = Some(page)).to_string();
    html! {
        (widgets::warnings(&answer.warnings))
        (add_form(visit, file, selected.as_ref()))
        @if file.text.count() == 0 { (widgets::empty("This file is empty", Markup::default())) } @else {
            ({
                lines(
                    visit,
                    file,
                    pager.range().start as u32 + 1..=pager.range().end as u32,
                    selected.as_ref(),
                )
            })
        }
        (pager.links("lines", page_address))
    }
}

fn lines(visit: &ScreenContext<'_>, file: &File, shown: LineRange, selected: Option<&LineRange>) -> Markup {
    let wrap = |token: &Token, text: Markup| {
        let Some(link) = file.links.get(&token.range.start) else { return text };
        let (target, is_inferred) = (&link.target, link.status == Some(Status::Inferred));
        let address = match link.status {
            None => visit.address.of_id(Screen::Symbol, target.id.as_str()),
            Some(_) if ["file", "package"].contains(&target.kind) => {
                visit.address.of_code(&target.path, None)
            }
            Some(_) => visit.address.of_code(&target.path, Some(target.start_line..=target.end_line)),
        };
        let remark = if link.status.is_none() {
            ": callers and tests"
        } else if is_inferred {
            " (inferred)"
        } else {
            ""
        };
        html! {
            a.inferred[is_inferred] href=(address) title={ (target.id) (remark) } { (text) }
        }
    };
    let listing = Listing { text: &file.text, tokens: &file.tokens, wrap: &wrap };
    let starts_at = |note: &&Note, line: u32| {
        note.lines.as_ref().map_or(0, |lines| *lines.start()).max(*shown.start()) == line
    };
    let is_cited = |line: u32| {
        file.notes.iter().any(|note| note.lines.as_ref().is_some_and(|lines| lines.contains(&line)))
    };
    html! {
        div.file.with-margin[!file.notes.is_empty()] {
            div.listing.numbered tabindex="0" {
                @for line in shown.clone() {
                    @for note in file.notes.iter().filter(|note| starts_at(note, line)) {
                        (margin_note(visit, note))
                    }
                    div .line
                        .cited[is_cited(line)]
                        .selected[selected.is_some_and(|lines| lines.contains(&line))]
                        id={ "L" (line) }
                    {
                        span.number data-line=(line) {}
                        (listing.line(line))
                    }
                }
            }
        }
    }
}

fn margin_note(visit: &ScreenContext<'_>, note: &Note) -> Markup {
    let (address, text, verdict, badges) = match &note.subject {
        Subject::Claim(claim) => {
            let waits = html! {
                @if claim.gate_result != GateResult::Cleared { (badge(Tone::Notable, "withheld")) }
            };
            let address = visit.address.of_id(Screen::Claim, claim.id.as_str()).to_string();
            (
                address,
                claim.text.clone(),
                claim.verdict,
                html! {
                    (badge(Tone::Plain, &claim.kind))
                    (waits)
                },
            )
        }
        Subject::Section { page, title, id, verdict } => {
            let address = format!("{}#{}", visit.address.of_id(Screen::Page, page), section_id(id));
            (address, format!("{title}: {id}"), *verdict, badge(Tone::Plain, "page"))
        }
    };
    let lines = note.lines.as_ref();
    html! {
        a   class={ "margin-note " (Tone::of(verdict).class()) }
            href=(address)
            data-first=[lines.map(LineRange::start)]
            data-last=[lines.map(LineRange::end)]
        {
            span.text { (statement(&shorten(&text, MAX_TEXT_BYTES))) }
            span.meta {
                (verdict_badge(verdict))
                (badges)
                @match lines {
                    Some(lines) if lines.start() == lines.end() => { "line " (lines.start()) }
                    Some(lines) => { (lines.start()) "–" (lines.end()) }
                    None => "this file",
                }
            }
        }
    }
}

fn add_form(visit: &ScreenContext<'_>, file: &File, selected: Option<&LineRange>) -> Markup {
    let end = |end: fn(&LineRange) -> &u32| selected.map(|lines| end(lines).to_string()).unwrap_or_default();
    let of_selection =
        Form { first_line: end(LineRange::start), last_line: end(LineRange::end), ..Form::default() };
    let typed = visit.form.of(&[Action::Add]);
    let shown = typed.unwrap_or(&of_selection);
    let line_field = |label: &str, name: &str, value: &str| {
        html! {
            label {
                (label)
                input type="number" name=(name) min="1" max=(file.text.count()) value=(value) placeholder="all";
            }
        }
    };
    html! {
        details #add.card.add open[typed.is_some()] {
            summary data-key="n" {
                "Add a claim to "
                code { (path::file_name(&visit.address.query.path)) }
                kbd aria-hidden="true" { "n" }
                span.note { "Click a line's number to select it, and shift-click for more." }
            }
            form.filters method="post" action=(visit.address) aria-label="Add a claim" autocomplete="off" {
                (visit.head_field())
                label.wide {
                    "Claim text"
                    textarea
                        name="text"
                        rows="2"
                        required
                        placeholder="One statement that an agent should know when it works on these lines"
                    { (shown.text) }
                }
                (decision::kind_field(&shown.kind))
                (line_field("First line", "first_line", &shown.first_line))
                (line_field("Last line", "last_line", &shown.last_line))
                button.primary name="action" value="add" { "Add" }
            }
        }
    }
}
