//! Renders syntax-highlighted code: some lines of a file, a fragment, or a diff.

use maud::{Markup, PreEscaped, html};

use crate::extract::highlight::{self, Class, Token};
use crate::extract::lines::Lines;
use crate::message::quote::count;

/// Only generated code has longer ones.
const MAX_LINE_BYTES: usize = 2000;
/// Of a fragment or a diff. A file is paged.
const MAX_LINES: usize = 300;
/// A wrapped line continues at its own indentation. The style sheet has classes for this many steps of 4 columns.
const MAX_INDENT_STEPS: usize = 6;

pub struct Listing<'a> {
    pub text: &'a Lines,
    pub tokens: &'a [Token],
    /// May put a link around a token.
    pub wrap: &'a dyn Fn(&Token, Markup) -> Markup,
}

impl Listing<'_> {
    pub fn line(&self, number: u32) -> Markup {
        let (text, start) = (self.text.as_str(), self.text.get(&(1..=number - 1)).len());
        let whole = self.text.line(number).trim_end_matches(['\n', '\r']);
        let end = start + whole.floor_char_boundary(MAX_LINE_BYTES);
        let first = self.tokens.partition_point(|token| token.range.end <= start);
        let (mut markup, mut done) = (String::new(), start);
        for token in self.tokens[first..].iter().take_while(|token| token.range.start < end) {
            let own = token.range.start.max(start)..token.range.end.min(end);
            let coloured = html! {
                @if let Some(class) = class_name(token.class) {
                    span class=(class) { (text[own.clone()]) }
                } @else { (text[own.clone()]) }
            };
            markup += &html! {
                (text[done..own.start])
                ((self.wrap)(token, coloured))
            }
            .0;
            done = own.end;
        }
        let blanks = whole.bytes().take_while(u8::is_ascii_whitespace);
        let steps = blanks.map(|blank| if blank == b'\t' { 4 } else { 1 }).sum::<usize>().div_ceil(4);
        let indent = (steps > 0).then(|| format!("indent-{}", steps.min(MAX_INDENT_STEPS)));
        html! {
            code class=[indent] {
                (PreEscaped(markup))
                (text[done..end])
                @if end < start + whole.len() { "…" }
            }
        }
    }
}

/// `path` gives its language. With `first_line`, the lines are numbered. Those that have a line of `quote` are marked.
pub fn fragment(path: &str, text: &str, first_line: Option<u32>, quote: Option<&str>) -> Markup {
    let (head, left_out) = head(text);
    html! {
        div.listing.numbered[first_line.is_some()] tabindex="0" {
            (lines(path, head, first_line, quote))
            (left_out)
        }
    }
}

/// Each line of `text` starts with its sign, and `@@` starts a hunk.
pub fn diff(path: &str, text: &str) -> Markup {
    let (head, left_out) = head(text);
    html! {
        div.listing.diff tabindex="0" { (signed_lines(path, head)) (left_out) }
    }
}

/// A fenced block of Markdown, which is part of its text and so is never truncated.
pub fn block(language: &str, text: &str) -> Markup {
    html! {
        div.listing.diff[language == "diff"] tabindex="0" {
            @if language == "diff" { (signed_lines("", text)) } @else {
                (lines(&highlight::sample_path(language), text, None, None))
            }
        }
    }
}

fn lines(path: &str, text: &str, first_line: Option<u32>, quote: Option<&str>) -> Markup {
    let text = Lines::new(text.to_owned());
    let tokens = highlight::tokens(path, text.as_str());
    let listing = Listing { text: &text, tokens: &tokens, wrap: &|_, token| token };
    let quoted = Vec::from_iter(
        quote.iter().flat_map(|quote| quote.lines()).map(str::trim).filter(|line| line.len() > 2),
    );
    html! {
        @for line in 1..=text.count() {
            div.line.quoted[quoted.iter().any(|quoted| text.line(line).contains(quoted))] {
                @if let Some(first) = first_line {
                    span.number data-line=(first.saturating_add(line - 1)) {}
                }
                (listing.line(line))
            }
        }
    }
}

fn signed_lines(path: &str, text: &str) -> Markup {
    let rows = Vec::from_iter(text.lines().map(|line| {
        match line.split_at_checked(1) {
            Some((sign @ ("+" | "-" | " "), code)) => (sign, code),
            _ => line
                .strip_prefix("@@ ")
                .and_then(|rest| rest.split_once("@@"))
                .map_or((" ", line), |(_, title)| ("@", title)),
        }
    }));
    // Each side is valid code more often than both together are.
    let [old, new] = ["+", "-"].map(|other| {
        let own = rows.iter().flat_map(|&(sign, code)| [if sign == other { "" } else { code }, "\n"]);
        let text = Lines::new(own.collect());
        (highlight::tokens(path, text.as_str()), text)
    });
    let line = |(tokens, text): &(Vec<Token>, Lines), number| {
        Listing { text, tokens, wrap: &|_, token| token }.line(number)
    };
    html! {
        @for ((sign, title), number) in rows.iter().zip(1..) {
            @match *sign {
                "+" => ins.line {
                    span.sign { "+" }
                    (line(&new, number))
                },
                "-" => del.line {
                    span.sign { "−" }
                    (line(&old, number))
                },
                " " => div.line {
                    span.sign {}
                    (line(&new, number))
                },
                _ => {
                    @if number > 1 || !title.is_empty() {
                        div.line.gap { "⋯" (title) }
                    }
                }
            }
        }
    }
}

/// The lines that are shown, and a note about the rest.
fn head(text: &str) -> (&str, Markup) {
    let (head, rest) = text.split_at(text.split_inclusive('\n').take(MAX_LINES).map(str::len).sum());
    (
        head,
        html! {
            @if !rest.is_empty() {
                div.line.gap { "⋯ and " (count(rest.lines().count(), "more line")) }
            }
        },
    )
}

fn class_name(class: Class) -> Option<&'static str> {
    match class {
        Class::Comment => Some("comment"),
        Class::String => Some("string"),
        Class::Constant => Some("constant"),
        Class::Keyword => Some("keyword"),
        Class::Type => Some("type"),
        Class::Definition => Some("definition"),
        Class::Name => None,
    }
}
