//! Razor's views, pages and components: markup in which `@` starts C#.

use crate::extract::facts::{DefinitionFlags, GLOB, Kind, Usage};
use crate::extract::languages::templates::bound_names;
use crate::extract::languages::templates::tags::{between, tags};
use crate::extract::syntax::conditionals::blanked;
use crate::extract::syntax::{Draft, Language, Names, Purpose, RawExpr, RawExprId, Script, closing_bracket};

pub static RAZOR: Language = Language {
    name: "razor",
    extensions: &["cshtml", "razor"],
    purpose: Purpose::Template,
    script: Some(members),
    scan,
    ..super::CSHARP
};

const MEMBER_BLOCKS: [&str; 2] = ["@code", "@functions"];
/// Their conditions are code, and their bodies are markup again.
const STATEMENTS: [&str; 8] = ["if", "foreach", "for", "while", "switch", "using", "lock", "await"];

/// A controller's method renders the view that it names, or else that of its own name.
pub fn add_views<'s>(draft: &mut Draft<'s>, _: &'s str) {
    for (_, at) in draft.calls_of(|name| matches!(name, "View" | "PartialView")) {
        let around = |kind| {
            draft
                .definitions()
                .iter()
                .rfind(|definition| definition.kind == kind && definition.range.contains(&at))
                .map(|definition| definition.name)
        };
        let Some((controller, action)) = around(Kind::Class).zip(around(Kind::Method)) else { continue };
        let name = draft.literal_at(at).unwrap_or(action.trim_end_matches("Async"));
        draft.use_file(&format!("{}/{name}", controller.trim_end_matches("Controller")), at);
        draft.use_file(&format!("Shared/{name}"), at + 1);
    }
}

/// Only the members of `@code { … }`, as those of a class `code`.
fn members(text: &str) -> Script {
    let (mut others, mut end) = (Vec::new(), 0);
    let blocks = member_blocks(text);
    for block in &blocks {
        others.push(end..block.start.max(end));
        end = block.end.max(end);
    }
    others.push(end..text.len());
    let mut code = blanked(text, others).unwrap_or_default();
    // The head of the class takes a little more room than `@code` gives, which the markup before it has left.
    const HEAD: &str = "class code ";
    for block in blocks.iter().rev() {
        match block.start.checked_sub(HEAD.len()) {
            Some(start) => {
                let lines = code[start..block.start].matches('\n').count();
                let head = format!("{}{HEAD}", "\n".repeat(lines));
                let start = block.start.saturating_sub(head.len());
                if code[start..block.start].matches('\n').count() == lines
                    && block.start - start == head.len()
                {
                    code.replace_range(start..block.start, &head);
                }
            }
            None => code = blanked(&code, vec![block.clone()]).unwrap_or_default(),
        }
    }
    code.into()
}

/// With their braces.
fn member_blocks(text: &str) -> Vec<std::ops::Range<usize>> {
    let after = MEMBER_BLOCKS
        .iter()
        .flat_map(|word| text.match_indices(word))
        .map(|(at, word)| text[at + word.len()..].trim_start());
    let opens = after.filter(|rest| rest.starts_with('{')).map(|rest| text.len() - rest.len());
    let mut blocks =
        Vec::from_iter(opens.map(|open| open..text.ceil_char_boundary(closing_bracket(text, open) + 1)));
    blocks.sort_by_key(|block| block.start);
    blocks.dedup_by(|inner, outer| inner.start < outer.end);
    blocks
}

fn scan<'s>(draft: &mut Draft<'s>, text: &'s str) {
    draft.add_traits("code", DefinitionFlags::PRIVATE);
    let hidden = Vec::from_iter(
        between(text, &[("@*", "*@"), ("<!--", "-->")]).into_iter().chain(member_blocks(text)),
    );
    let names = Names { first, bound: bound_names(text), has_filters: false };
    let shown = blanked(text, hidden.clone()).unwrap_or_else(|| text.to_owned());
    let mut end = 0;
    for (at, _) in shown
        .match_indices('@')
        .filter(|(at, _)| !text[..*at].ends_with(|last: char| last.is_alphanumeric() || last == '@'))
    {
        let rest = &text[at + 1..];
        let (word, line) = (
            rest.split(|next: char| !next.is_alphanumeric()).next().unwrap_or_default(),
            rest.lines().next().unwrap_or_default(),
        );
        let parts = Vec::from_iter(line.trim_end_matches(';').split_whitespace());
        match (word, &parts[..]) {
            _ if at < end => {}
            ("using", &[_, space]) if !space.starts_with('(') => {
                let space = space
                    .split('.')
                    .fold(RawExprId::ROOT, |object, name| draft.add(RawExpr::Member { object, name, at }));
                draft.alias(GLOB, at, space);
                draft.setting(crate::extract::facts::TAG_SETTING, super::GLOBAL_IMPORTS);
            }
            ("model" | "inject", &[_, of, ref name @ ..]) => {
                let of = draft.dotted(of, at + 1);
                draft.refer(Usage::Mention, of, "");
                let value = draft.add(RawExpr::Instance(of));
                draft.alias(name.first().unwrap_or(&"Model"), at, value);
            }
            _ if word.starts_with("on")
                && let Some(value) =
                    rest[word.len()..].strip_prefix("=\"").and_then(|rest| rest.split('"').next()) =>
            {
                let start = at + word.len() + 3;
                draft.read_expressions(text, start..start + value.len(), &names);
            }
            _ => {
                let start = at
                    + 1
                    + if STATEMENTS.contains(&word) {
                        line.len() - line[word.len()..].trim_start().len()
                    } else {
                        0
                    };
                end = expression_end(text, start);
                draft.read_expressions(text, start..end, &names);
            }
        }
    }
    for tag in tags(text, &hidden) {
        tag.add_links(draft, text);
        if tag.is_component() {
            tag.use_as_component(draft);
        }
        let partial = tag.attributes().find(|attribute| tag.name == "partial" && attribute.name == "name");
        partial.into_iter().for_each(|name| draft.use_file(&text[name.value.clone()], name.value.start));
    }
}

/// An expression goes on while names, dots and brackets follow each other.
fn expression_end(text: &str, mut at: usize) -> usize {
    let start = at;
    while let Some(next) = text[at..].chars().next() {
        at = match next {
            '(' | '[' => text.ceil_char_boundary(closing_bracket(text, at) + 1),
            '{' if at == start => text.ceil_char_boundary(closing_bracket(text, at) + 1),
            _ if next.is_alphanumeric() || "_.?".contains(next) => at + next.len_utf8(),
            _ => break,
        };
    }
    at
}

/// A member of the file's own class or of the class behind it, or else any name that C# knows.
fn first<'s>(draft: &mut Draft<'s>, name: &'s str, at: usize) -> RawExprId {
    let has_members = draft.definitions().iter().any(|definition| definition.name == "code");
    let own = has_members.then(|| draft.add(RawExpr::Name { name: "code", at }));
    let objects = [Some(draft.add(RawExpr::Host)), own.map(|class| draft.add(RawExpr::Instance(class)))];
    objects.into_iter().flatten().for_each(|object| draft.set_receiver(at..at + 1, object));
    draft.add(RawExpr::Name { name, at })
}
