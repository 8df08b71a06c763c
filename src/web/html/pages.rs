//! Renders a knowledge page as HTML, with the cited code below each section.

use maud::{Markup, html};

use super::Links;
use super::claims::{cited_code, doubts};
use super::markdown::Renderer;
use super::widgets::verdict_badge;
use crate::api::OWN_SOURCE;
use crate::api::browsing::page::{Content, Section};
use crate::extract::lines::Lines;
use crate::git::path;
use crate::message::quote::{count, url_path};

/// With `shows_code`, each section's code is expanded. A doubtful section's code always is.
pub fn body(page: &Content, shows_code: bool, links: &dyn Links) -> Markup {
    let text = Lines::new(page.text.clone());
    let end_of = |line: u32| text.get(&(1..=line)).len();
    let inserts = page.sections.iter().flat_map(|section| {
        [
            (
                end_of(section.lines.start() - 1),
                html! {
                    div.section-start id=(section_id(&section.id)) { (section.id) }
                },
            ),
            (end_of(*section.lines.end()), references(section, shows_code, links)),
        ]
    });
    let relative_link = |target: &str| {
        let file = path::follow(path::parent(&page.path), target)?;
        file.ends_with(".md").then(|| links.page(&file))?
    };
    // The title is already shown above the page.
    let is_title = |line: &&str| line.strip_prefix("# ").is_some_and(|title| title.trim() == page.title);
    let title = page.text.lines().next().filter(is_title).unwrap_or_default();
    let text = "\n".repeat(title.len()) + &text.as_str()[title.len()..];
    Renderer { relative_link: &relative_link, code_link: &|_| None, inserts: inserts.collect() }.render(&text)
}

/// For the fragment of a URL.
pub fn section_id(id: &str) -> String {
    format!("s-{}", url_path(id))
}

fn references(section: &Section, shows_code: bool, links: &dyn Links) -> Markup {
    let cited = section.references.len() + section.other_references.len();
    let source = section.references.first().map_or(OWN_SOURCE, |(citation, _)| &citation.source);
    html! {
        @if cited == 0 {
            p.references.note { "This section cites no code." }
        } @else {
            details.references open[shows_code || section.verdict.is_doubtful()] {
                summary { (verdict_badge(section.verdict)) "Cites " (count(cited, "location")) }
                ({
                    doubts(
                        &section.doubts,
                        section.references.iter().map(|(_, exhibit)| exhibit),
                        source,
                        links,
                    )
                })
                @for (citation, exhibit) in &section.references { (cited_code(citation, exhibit, None, links)) }
                @for other in &section.other_references {
                    p.raw { (serde_json::to_string(other).unwrap_or_default()) }
                }
            }
        }
    }
}
