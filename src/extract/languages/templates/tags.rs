//! The tags of HTML, and what their names and attributes refer to.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::extract::facts::{COMPONENT, Usage};
use crate::extract::syntax::conditionals::blanked;
use crate::extract::syntax::{Draft, METHODS};

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<[A-Za-z](?:"[^"]*"|'[^']*'|[^<>"'])*>?"#).expect("the pattern is valid"));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[^ \t\n"'=<>/]+(?:[ ]*=[ ]*(?:"[^"]*"|'[^']*'))?"#).expect("the pattern is valid")
});

pub struct Tag<'s> {
    pub name: &'s str,
    pub at: usize,
    text: &'s str,
}

pub struct Attribute<'s> {
    pub name: &'s str,
    pub at: usize,
    /// Without its quotes. Empty if there is none.
    pub value: Range<usize>,
}

/// The opening tags outside the parts that are `hidden`.
pub fn tags<'s>(text: &'s str, hidden: &[Range<usize>]) -> Vec<Tag<'s>> {
    let shown = blanked(text, hidden.to_vec());
    let tag = |found: regex::Match<'_>| {
        let (at, text) = (found.start() + 1, &text[found.start() + 1..found.end()]);
        let length = text
            .find(|next: char| !next.is_ascii_alphanumeric() && !"-_.:".contains(next))
            .unwrap_or(text.len());
        Tag { name: &text[..length], at, text }
    };
    TAG.find_iter(shown.as_deref().unwrap_or(text)).map(tag).collect()
}

/// The parts that start with one of these marks and end with its partner, with both.
pub fn between(text: &str, marks: &[(&str, &str)]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (open, close) in marks {
        let mut at = 0;
        while let Some(start) = text[at..].find(open).map(|offset| at + offset) {
            let Some(length) = text[start + open.len()..].find(close) else { break };
            at = start + open.len() + length + close.len();
            found.push(start..at);
        }
    }
    found.sort_by_key(|range| range.start);
    found
}

/// Like [`between`], less what starts within a part that is `hidden`, and without the marks, which are `width` bytes long.
pub fn inside(
    text: &str,
    marks: &[(&str, &str)],
    width: usize,
    hidden: &[Range<usize>],
) -> Vec<Range<usize>> {
    let shown = blanked(text, hidden.to_vec());
    between(shown.as_deref().unwrap_or(text), marks)
        .into_iter()
        .map(|range| range.start + width..range.end - width)
        .collect()
}

/// `StarRow` of `star-row`.
pub fn component_name(written: &str) -> String {
    crate::extract::languages::resources::camel(&written.replace('-', "_"))
}

impl<'s> Tag<'s> {
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'s>> {
        let start = self.at + self.name.len();
        ATTRIBUTE.find_iter(&self.text[self.name.len()..]).map(move |found| {
            let (name, quoted) = found.as_str().split_once('=').unwrap_or((found.as_str(), ""));
            let (end, length) = (start + found.end(), quoted.trim_start().len());
            let value = if length < 2 { end..end } else { end + 1 - length..end - 1 };
            Attribute { name: name.trim_end(), at: start + found.start(), value }
        })
    }

    /// As if it were this many bytes later.
    pub fn moved(self, offset: usize) -> Self {
        Self { at: self.at + offset, ..self }
    }

    /// Whether some attribute may be more than HTML. This spares most tags the reading of theirs.
    pub fn has_bindings(&self) -> bool {
        self.text
            .split('"')
            .step_by(2)
            .any(|names| names.contains(|next: char| next.is_ascii_uppercase() || "([*".contains(next)))
    }

    /// Whether it is none of HTML's own.
    pub fn is_component(&self) -> bool {
        self.name.contains('-')
            || (self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase))
    }

    pub fn use_as_component(&self, draft: &mut Draft<'s>) {
        let target = draft.registered(COMPONENT, &component_name(self.name), self.at);
        draft.refer(Usage::Call, target, self.name);
    }

    /// The script that it loads, and the request that a form or htmx sends for it.
    pub fn add_links(&self, draft: &mut Draft<'s>, text: &'s str) {
        if !matches!(self.name, "form" | "script") && !self.text.contains("hx-") {
            return;
        }
        let method = self
            .attributes()
            .find(|attribute| attribute.name == "method")
            .map_or("get", |found| &text[found.value]);
        for Attribute { name, value, .. } in self.attributes().filter(|attribute| !attribute.value.is_empty())
        {
            let written = &text[value.clone()];
            match name
                .strip_prefix("hx-")
                .filter(|verb| METHODS.contains(verb))
                .or((name == "action").then_some(method))
            {
                Some(method) if written.starts_with('/') => draft.request_to(method, written, value.start),
                None if name == "src" && !written.contains([':', '{', '<']) => {
                    draft.use_file(written.trim_start_matches('/'), value.start)
                }
                _ => {}
            }
        }
    }
}
