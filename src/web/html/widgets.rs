//! Small HTML components that many screens use.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Parser};

use crate::api::{ClaimStatus, Status, Verdict};
use crate::message::error::Error;
use crate::message::warning::{Code, Warning};

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Good,
    Notable,
    Doubtful,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Notable => "notable",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
        }
    }

    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds => Self::Good,
            Verdict::Likely => Self::Notable,
            Verdict::Recheck => Self::Doubtful,
            Verdict::Violated => Self::Bad,
        }
    }
}

pub fn badge(tone: Tone, text: &str) -> Markup {
    html! {
        span class={ "badge " (tone.class()) } { (text) }
        " "
    }
}

pub fn verdict_badge(verdict: Verdict) -> Markup {
    badge(Tone::of(verdict), verdict.name())
}

pub fn status_badge(status: ClaimStatus) -> Markup {
    let tone = match status {
        ClaimStatus::Approved => Tone::Good,
        ClaimStatus::Rejected => Tone::Bad,
        _ => Tone::Plain,
    };
    badge(tone, status.name())
}

/// Nothing for what is exact.
pub fn sureness(status: Status) -> Markup {
    html! {
        @if status != Status::Exact {
            span.badge.inferred { (status.name()) }
            " "
        }
    }
}

pub fn link(address: Option<String>, content: Markup) -> Markup {
    html! {
        @if let Some(address) = address {
            a href=(address) { (content) }
        } @else { (content) }
    }
}

/// Text as it is written, with only its code spans set as code.
pub fn phrase(text: &str) -> Markup {
    let (mut markup, mut done) = (String::new(), 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        if let Event::Code(code) = event {
            markup += &html! {
                (text[done..range.start])
                code { (*code) }
            }
            .0;
            done = range.end;
        }
    }
    html! {
        (PreEscaped(markup))
        (text[done..])
    }
}

/// A path or an id, which may break after its separators.
pub fn name(text: &str) -> Markup {
    html! {
        code.name {
            @for part in text.split_inclusive(['/', '#', '.']) {
                (part)
                wbr;
            }
        }
    }
}

/// Such as "2026-03-01 14:05", where it was written.
pub fn time(rfc_3339: &str) -> Markup {
    html! {
        time title=(rfc_3339) { (rfc_3339.get(..16).unwrap_or(rfc_3339).replace('T', " ")) }
    }
}

/// Git's name for a person, with the mail address only on hover.
pub fn person(identity: &str) -> Markup {
    let name = identity.split(" <").next().filter(|name| !name.is_empty());
    html! {
        span title=(identity) { (name.unwrap_or(identity)) }
    }
}

/// With thousands separators.
pub fn number(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
}

/// Omits the warnings about truncated lists, which each screen reports in its own way.
pub fn warnings<'w>(all: impl IntoIterator<Item = &'w Warning>) -> Markup {
    let mut messages = Vec::new();
    for warning in all.into_iter().filter(|warning| warning.code != Code::Truncated) {
        if !messages.contains(&&warning.message) {
            messages.push(&warning.message);
        }
    }
    html! {
        @if !messages.is_empty() {
            ul.warnings {
                @for message in messages {
                    li { (phrase(message)) }
                }
            }
        }
    }
}

/// An error as a notice, which a screen reader announces.
pub fn alert(failure: &Error) -> Markup {
    html! {
        div.notice.bad role="alert" { (error(failure)) }
    }
}

pub fn error(error: &Error) -> Markup {
    html! {
        p {
            strong { (phrase(&sentence(&error.message))) }
        }
        @if !error.candidates.is_empty() {
            ul {
                @for candidate in &error.candidates {
                    li { (name(candidate)) }
                }
            }
        }
        @for cause in &error.causes {
            p { "Cause: " (phrase(cause)) }
        }
        @if let Some(hint) = &error.hint {
            p { (phrase(&sentence(hint))) }
        }
    }
}

pub fn empty(heading: &str, advice: Markup) -> Markup {
    html! {
        div.empty {
            h2 { (heading) }
            (advice)
        }
    }
}

/// One page of a list.
#[derive(Clone, Copy)]
pub struct Pager {
    /// From 1.
    pub number: usize,
    pub size: usize,
    pub total: usize,
}

impl Pager {
    /// A page past the end is the last one.
    pub fn new(number: Option<u32>, size: usize, total: usize) -> Self {
        Self { number: (number.unwrap_or(1) as usize).clamp(1, total.div_ceil(size).max(1)), size, total }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        (self.number - 1) * self.size..(self.number * self.size).min(self.total)
    }

    /// Nothing if there is only one page. `noun` names the items, in the plural.
    pub fn links(self, noun: &str, address: impl Fn(u32) -> String) -> Markup {
        let range = self.range();
        html! {
            @if self.total > self.size {
                nav.pager aria-label={ "Pages of " (noun) } {
                    span { (number(range.start + 1)) "–" (number(range.end)) " of " (number(self.total)) " " (noun) }
                    @if range.start > 0 {
                        a.button rel="prev" href=(address(self.number as u32 - 1)) { "Previous" }
                    }
                    @if range.end < self.total {
                        a.button rel="next" href=(address(self.number as u32 + 1)) { "Next" }
                    }
                }
            }
        }
    }
}

/// Errors are worded for a terminal, where they follow a label.
fn sentence(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    format!("{}{rest}{}", first.to_uppercase(), if text.ends_with(" are") { ":" } else { "." })
}
