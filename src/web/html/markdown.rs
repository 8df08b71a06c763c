//! Renders untrusted Markdown from a repository or a page as safe HTML.
//!
//! Embedded HTML is shown as text, images are never loaded, and a link can only lead to the web, to a mail address or
//! to a target that the caller chooses.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{
    Alignment, CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd,
};

use super::listing;
use super::widgets::{link, name};
use crate::knowledge::format::sections::is_marker_line;

const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub struct Renderer<'a> {
    /// Where a link without a scheme leads.
    pub relative_link: &'a dyn Fn(&str) -> Option<String>,
    /// Where the text of a code span leads.
    pub code_link: &'a dyn Fn(&str) -> Option<String>,
    /// Each goes between two blocks, at or after its offset in the text. They are in order.
    pub inserts: Vec<(usize, Markup)>,
}

impl Renderer<'_> {
    /// Headings start at the second level, below the page's own.
    pub fn render(self, text: &str) -> Markup {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let mut source = Parser::new_ext(text, options).into_offset_iter();
        let mut inserts = self.inserts.into_iter().peekable();
        let (mut events, mut link_ends, mut depth) = (Vec::new(), Vec::new(), 0);
        let mut headings = BTreeMap::new();
        while let Some((event, range)) = source.next() {
            while let Some((_, insert)) = inserts.next_if(|(offset, _)| depth == 0 && *offset <= range.start)
            {
                events.push(own(insert));
            }
            let mut contents = || -> String {
                let text = |(event, _)| {
                    if let Event::Text(text) | Event::Html(text) = event {
                        Some(text.into_string())
                    } else {
                        None
                    }
                };
                source
                    .by_ref()
                    .take_while(|(event, _)| !matches!(event, Event::End(_)))
                    .filter_map(text)
                    .collect()
            };
            let whole_block = match &event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    Some(listing::block(info.split([' ', ',']).next().unwrap_or_default(), &contents()))
                }
                Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                    Some(listing::block("", &contents()))
                }
                Event::Start(Tag::HtmlBlock) => Some(raw_block(&contents())),
                _ => None,
            };
            if let Some(block) = whole_block {
                events.push(own(block));
                continue;
            }
            depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
            events.push(match event {
                Event::Html(raw) | Event::InlineHtml(raw) => {
                    Event::Text(if is_marker_line(&raw) { "".into() } else { raw })
                }
                Event::Code(code) => {
                    own(link((self.code_link)(&code).filter(|_| link_ends.is_empty()), name(&code)))
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
                ) => {
                    let target = if link_type == LinkType::Email {
                        format!("mailto:{dest_url}")
                    } else {
                        dest_url.to_string()
                    };
                    let address = destination(&target, self.relative_link).filter(|_| link_ends.is_empty());
                    let (start, end) = link_tags(address, &target);
                    link_ends.push(end);
                    own(start)
                }
                Event::End(TagEnd::Link | TagEnd::Image) => own(link_ends.pop().unwrap_or_default()),
                Event::Start(Tag::Heading { level, .. }) => {
                    let id = Some(unused_id(&text[range], &mut headings).into());
                    Event::Start(Tag::Heading {
                        level: lower(level),
                        id,
                        classes: Vec::new(),
                        attrs: Vec::new(),
                    })
                }
                Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
                // An alignment would be an inline style.
                Event::Start(Tag::Table(columns)) => {
                    Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
                }
                event => event,
            });
        }
        events.extend(inserts.map(|(_, insert)| own(insert)));
        let mut rendered = String::new();
        pulldown_cmark::html::push_html(&mut rendered, events.into_iter());
        html! {
            div.prose { (PreEscaped(rendered)) }
        }
    }
}

/// As forges do, this numbers the repeats of a heading. `seen` counts them.
fn unused_id(source: &str, seen: &mut BTreeMap<String, usize>) -> String {
    let words = |event| {
        if let Event::Text(text) | Event::Code(text) = event { Some(text.into_string()) } else { None }
    };
    let id = heading_id(&Parser::new(source).filter_map(words).collect::<String>());
    match *seen.entry(id.clone()).and_modify(|repeats| *repeats += 1).or_default() {
        0 => id,
        repeats => format!("{id}-{repeats}"),
    }
}

/// It has a prefix, so that it cannot take the id of a part of the page.
fn heading_id(heading: &str) -> String {
    let words = heading.trim().to_lowercase().replace(' ', "-");
    format!(
        "h-{}",
        words.replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), "")
    )
}

fn destination(target: &str, relative_link: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    if SCHEMES
        .iter()
        .any(|scheme| target.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
    {
        return Some(target.to_owned());
    }
    let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let (path, fragment) = target.split_once('#').unwrap_or((target, ""));
    let address = if path.is_empty() { String::new() } else { relative_link(&decoded(path))? };
    Some(if fragment.is_empty() { address } else { format!("{address}#{}", heading_id(&decoded(fragment))) })
}

/// A link that may not be followed shows where it would lead.
fn link_tags(address: Option<String>, target: &str) -> (Markup, Markup) {
    match address {
        Some(address) => {
            let start = format!(r#"<a href="{}" rel="noreferrer">"#, html! { (address) }.0);
            (PreEscaped(start), PreEscaped("</a>".to_owned()))
        }
        None => (
            Markup::default(),
            html! {
                " ("
                code { (target) }
                ")"
            },
        ),
    }
}

fn raw_block(raw: &str) -> Markup {
    let shown = Vec::from_iter(raw.lines().filter(|line| !is_marker_line(line))).join("\n");
    html! {
        @if !shown.is_empty() {
            p.raw { (shown) }
        }
    }
}

fn lower(level: HeadingLevel) -> HeadingLevel {
    level.max(HeadingLevel::H2)
}

fn own(markup: Markup) -> Event<'static> {
    Event::Html(CowStr::from(markup.0))
}
