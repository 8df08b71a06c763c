//! Vue, Svelte and Astro files: their scripts are TypeScript, and their markup uses what those define.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::frameworks;
use crate::extract::facts::Usage;
use crate::extract::languages::templates::bound_names;
use crate::extract::languages::templates::tags::{Tag, between, component_name, inside, tags};
use crate::extract::syntax::conditionals::blanked;
use crate::extract::syntax::{Draft, Names, RawExpr, RawExprId, Script, closing_bracket};

const HIDDEN: [(&str, &str); 3] = [("<!--", "-->"), ("<script", "</script"), ("<style", "</style")];

/// An attribute such as `generic="T extends A<B>"` may hold a `>`. Comments are matched so that they are skipped.
static BLOCKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?-->|<script(\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>"#)
        .expect("it is valid")
});

/// The text with all but its `<script>` blocks and its front matter blanked, keeping every offset and line.
pub fn scripts(source: &str) -> Script {
    let blocks = BLOCKS
        .captures_iter(source)
        .filter(|block| !block.get(1).is_some_and(|attributes| attributes.as_str().contains("json")));
    let (mut others, mut end) = (Vec::new(), 0);
    for script in
        front_matter(source).into_iter().chain(blocks.filter_map(|block| Some(block.get(2)?.range())))
    {
        others.push(end..script.start.max(end));
        end = script.end.max(end);
    }
    others.push(end..source.len());
    blanked(source, others).unwrap_or_default().into()
}

pub fn read_vue<'s>(draft: &mut Draft<'s>, text: &'s str) {
    let (hidden, names) = prepare(draft, text, first_in_vue);
    inside(text, &[("{{", "}}")], 2, &hidden)
        .into_iter()
        .for_each(|part| draft.read_expressions(text, part, &names));
    for tag in tags(text, &hidden) {
        use_tag(draft, text, &tag);
        let is_bound = |name: &str| {
            name.starts_with([':', '@']) || (name.starts_with("v-") && !name.starts_with("v-slot"))
        };
        tag.attributes()
            .filter(|attribute| is_bound(attribute.name))
            .for_each(|attribute| draft.read_expressions(text, attribute.value, &names));
    }
}

/// Svelte and Astro have their expressions in single braces.
pub fn read_braces<'s>(draft: &mut Draft<'s>, text: &'s str) {
    // `$count` is the value of the store `count`.
    let (hidden, names) = prepare(draft, text, |draft, name, at| {
        draft.add(RawExpr::Name { name: name.trim_start_matches('$'), at })
    });
    let (shown, mut at) = (blanked(text, hidden.clone()).unwrap_or_else(|| text.to_owned()), 0);
    while let Some(open) = shown[at..].find('{').map(|offset| at + offset) {
        at = closing_bracket(text, open);
        let keyword = text[open + 1..at.max(open + 1)]
            .strip_prefix(['#', ':', '/', '@'])
            .map(|rest| 1 + rest.find(' ').unwrap_or(rest.len()));
        draft.read_expressions(text, open + 1 + keyword.unwrap_or(0)..at.max(open + 1), &names);
    }
    for tag in tags(text, &hidden) {
        use_tag(draft, text, &tag);
        for attribute in tag.attributes() {
            if let Some(name) = ["use:", "transition:", "in:", "out:", "animate:"]
                .iter()
                .find_map(|start| attribute.name.strip_prefix(start))
            {
                let action = draft
                    .add(RawExpr::Name { name: name.split('|').next().unwrap_or(name), at: attribute.at });
                draft.refer(Usage::Mention, action, name);
            }
        }
    }
}

/// The parts that are no markup, and what names mean in the rest.
fn prepare<'s>(
    draft: &mut Draft<'s>,
    text: &'s str,
    first: fn(&mut Draft<'s>, &'s str, usize) -> RawExprId,
) -> (Vec<Range<usize>>, Names<'s>) {
    frameworks::scan(draft, text);
    let hidden = Vec::from_iter(between(text, &HIDDEN).into_iter().chain(front_matter(text)));
    let mut bound = bound_names(text);
    let markup = blanked(text, hidden.clone()).unwrap_or_else(|| text.to_owned());
    let in_markup = bound_names(&markup);
    bound.retain(|name| in_markup.contains(name));
    (hidden, Names { first, bound, has_filters: false })
}

/// A component that is written as an object of options has its methods under `methods` or `computed`.
fn first_in_vue<'s>(draft: &mut Draft<'s>, name: &'s str, at: usize) -> RawExprId {
    let is_option =
        draft.definitions().iter().any(|definition| definition.name == name && definition.owner.is_some());
    if !is_option {
        return draft.add(RawExpr::Name { name, at });
    }
    let object = draft.add(RawExpr::Name { name: "default", at });
    draft.add(RawExpr::Member { object, name, at })
}

/// A tag names what the script has imported, or else a component that is known to all files.
fn use_tag<'s>(draft: &mut Draft<'s>, text: &'s str, tag: &Tag<'s>) {
    tag.add_links(draft, text);
    if !tag.is_component() {
        return;
    }
    let name = draft.synthetic_name(&component_name(tag.name));
    if draft.variable_named(|own| name.split('.').next() == Some(own)).is_none() {
        return tag.use_as_component(draft);
    }
    let component = draft.dotted(name, tag.at);
    draft.refer(Usage::Call, component, tag.name);
}

fn front_matter(text: &str) -> Option<Range<usize>> {
    let length = text.strip_prefix("---\n")?.find("\n---")?;
    Some(4..4 + length)
}
