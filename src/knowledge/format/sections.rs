//! Finds a page's sections by their markers.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::FormatError;
use super::layout::MAX_PAGE_BYTES;
use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::{one_line, unescaped};
use crate::message::quote::{shorten, size};

const MARKER: &str = "context:section";
const MAX_MARKER_BYTES: usize = 1000;
const MAX_TITLE_BYTES: usize = 120;

pub struct Section {
    pub id: String,
    /// From the opening marker to the closing one.
    pub lines: LineRange,
}

#[derive(Default)]
pub struct Outline {
    /// Only those that are properly marked, in order.
    pub sections: Vec<Section>,
    pub flaws: Vec<FormatError>,
    /// Each with its line.
    headings: Vec<(u32, String)>,
}

/// The unit of retrieval: a section, or unmarked text up to the next heading or section.
pub struct Passage {
    pub id: Option<String>,
    pub title: String,
    pub lines: LineRange,
}

impl Outline {
    pub fn of(page: &Lines) -> Self {
        let (text, mut outline, mut code) = (page.as_str(), Self::default(), Vec::new());
        // A line feed may have been added at its end.
        if text.len() > MAX_PAGE_BYTES + 1 {
            outline.flaws.push(format!(
                "it is over {}, the limit, so its sections are not read",
                size(MAX_PAGE_BYTES)
            ));
            return outline;
        }
        for (event, range) in Parser::new(text).into_offset_iter() {
            match event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => code.push(range),
                Event::Start(Tag::Heading { .. }) => {
                    let title =
                        text[range.clone()].lines().next().unwrap_or_default().trim_matches(['#', ' ']);
                    let title = shorten(&one_line(title), MAX_TITLE_BYTES).into_owned();
                    outline.headings.push((page.number_at(range.start), title));
                }
                _ => {}
            }
        }

        let (mut open, mut ids) = (None::<(Option<String>, u32)>, BTreeSet::new());
        for (at, marker) in markers(text, &code) {
            let line = page.number_at(at);
            if marker.starts_with('/') {
                match open.take() {
                    Some((id, start)) => {
                        outline.sections.extend(id.map(|id| Section { id, lines: start..=line }))
                    }
                    None => outline.flaws.push(format!("line {line} closes a section, and none is open")),
                }
                continue;
            }
            outline.flaws.extend(open.take().map(never_closed));
            let id = id_of(marker).map(unescaped).ok_or("has no id");
            let id = id.and_then(|id| if ids.insert(id.clone()) { Ok(id) } else { Err("repeats an id") });
            outline.flaws.extend(id.as_ref().err().map(|flaw| format!("the section at line {line} {flaw}")));
            open = Some((id.ok(), line));
        }
        outline.flaws.extend(open.map(never_closed));
        outline
    }

    /// Its first heading.
    pub fn title(&self) -> &str {
        self.headings.first().map_or("", |(_, title)| title)
    }

    /// In order. Together they cover the page, except for parts that are blank or only a heading.
    pub fn passages(&self, page: &Lines) -> Vec<Passage> {
        let (mut passages, mut next) = (Vec::new(), 1);
        for section in self.sections.iter().map(Some).chain([None]) {
            let end = section.map_or(page.count() + 1, |section| *section.lines.start());
            let headings = self.headings_from(next + 1).iter().map(|(line, _)| *line);
            for cut in headings.take_while(|&line| line < end).chain([end]) {
                let has_prose = |line| !matches!(page.line(line).trim().chars().next(), None | Some('#'));
                if (next..cut).any(has_prose) {
                    passages.push(self.passage(None, next..=cut - 1));
                }
                next = cut;
            }
            if let Some(section) = section {
                passages.push(self.passage(Some(section.id.clone()), section.lines.clone()));
                next = section.lines.end() + 1;
            }
        }
        passages
    }

    /// Its title is its own first heading, or else the last one above it.
    fn passage(&self, id: Option<String>, lines: LineRange) -> Passage {
        let own = self.headings_from(*lines.start());
        let above = self.headings[..self.headings.len() - own.len()].last();
        let title = own.first().filter(|(line, _)| lines.contains(line)).or(above);
        Passage { id, title: title.map(|(_, title)| title.clone()).unwrap_or_default(), lines }
    }

    fn headings_from(&self, line: u32) -> &[(u32, String)] {
        &self.headings[self.headings.partition_point(|(at, _)| *at < line)..]
    }
}

/// Whether a line is nothing but a marker.
pub fn is_marker_line(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("<!--")
        && line.find("-->") == Some(line.len() - 3)
        && markers(line, &[]).next().is_some()
}

/// Each marker outside `code`, with its offset and the text inside its comment.
fn markers<'t>(text: &'t str, code: &[Range<usize>]) -> impl Iterator<Item = (usize, &'t str)> {
    text.match_indices("<!--").filter_map(move |(at, opening)| {
        let is_code = code[..code.partition_point(|range| range.start <= at)]
            .last()
            .is_some_and(|range| at < range.end);
        let rest = &text[at + opening.len()..text.floor_char_boundary(at + MAX_MARKER_BYTES)];
        let inside = rest.split("-->").next()?.trim();
        let after = inside.trim_start_matches(['/', ' ']).strip_prefix(MARKER)?;
        (!is_code && after.chars().next().is_none_or(char::is_whitespace)).then_some((at, inside))
    })
}

fn id_of(marker: &str) -> Option<&str> {
    let quotes = ['"', '\'', '“', '”', '‘', '’'];
    let value = marker.match_indices("id").find_map(|(at, _)| {
        marker[at + 2..]
            .trim_start()
            .strip_prefix('=')
            .filter(|_| marker[..at].ends_with(char::is_whitespace))
    });
    let value = value?.trim_start();
    let id = match value.strip_prefix(quotes) {
        Some(quoted) => quoted.split_once(quotes)?.0,
        None => value.split_whitespace().next()?,
    };
    Some(id.trim()).filter(|id| !id.is_empty() && !id.contains(char::is_control))
}

fn never_closed((_, line): (Option<String>, u32)) -> FormatError {
    format!("the section at line {line} is never closed")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> (Vec<String>, Vec<FormatError>) {
        let page = Lines::new(
            text.replace("OPEN", "<!-- context:section").replace("CLOSE", "<!-- /context:section -->"),
        );
        let outline = Outline::of(&page);
        let describe =
            |found: Passage| format!("{} {} {:?}", found.id.unwrap_or_default(), found.title, found.lines);
        (outline.passages(&page).into_iter().map(describe).collect(), outline.flaws)
    }

    #[test]
    fn markers_in_code_are_text() {
        let page = "# A\nOPEN id=\"a\" -->\n~~~\nCLOSE\n~~~\n`CLOSE`\nCLOSE\n## B\ntail\n";
        assert_eq!(outline(page), (vec!["a A 2..=7".to_owned(), " B 8..=9".to_owned()], vec![]));
    }

    #[test]
    fn an_id_may_be_quoted_in_any_way_among_other_attributes() {
        for attributes in ["id='x'", "kind=\"valid\" id = \"x\"", "id=x", "id=“x”"] {
            assert_eq!(outline(&format!("OPEN {attributes}-->\nCLOSE")).0, ["x  1..=2"]);
        }
    }

    #[test]
    fn each_malformed_marker_is_named_and_the_rest_still_count() {
        let (passages, flaws) =
            outline("CLOSE\nOPEN id=a -->\nOPEN id=b -->\nCLOSE\nOPEN id=b -->\nCLOSE\nOPEN -->\nCLOSE");
        assert_eq!(passages[1], "b  3..=4");
        let expected = [
            "line 1 closes a section, and none is open",
            "the section at line 2 is never closed",
            "the section at line 5 repeats an id",
            "the section at line 7 has no id",
        ];
        assert_eq!(flaws, expected);
    }
}
