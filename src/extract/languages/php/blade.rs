//! Laravel's Blade templates, and the code that renders them.

use crate::extract::facts::Usage;
use crate::extract::languages::templates::tags::{between, component_name, inside, tags};
use crate::extract::syntax::conditionals::blanked;
use crate::extract::syntax::{Draft, Language, Names, Purpose, RawExpr, RawExprId, closing_bracket};

pub static BLADE: Language = Language {
    name: "php",
    extensions: &["blade.php"],
    purpose: Purpose::Template,
    scan,
    semantics: &super::SEMANTICS,
    ..Language::USUAL
};

const INCLUDES: [&str; 7] =
    ["include", "includeIf", "includeWhen", "includeUnless", "extends", "each", "component"];

/// `view('boats.show')`.
pub fn add_views<'s>(draft: &mut Draft<'s>, _: &'s str) {
    for (callee, at) in draft.calls_of(|name| matches!(name, "view" | "make" | "markdown")) {
        if callee != "make" || draft.source[..at].ends_with("View::make(") {
            use_view(draft, at);
        }
    }
}

fn use_view(draft: &mut Draft<'_>, at: usize) {
    if let Some(name) = draft.literal_at(at) {
        draft.use_file(&name.rsplit("::").next().unwrap_or(name).replace('.', "/"), at + 1);
    }
}

fn scan<'s>(draft: &mut Draft<'s>, text: &'s str) {
    let (comments, names) =
        (between(text, &[("{{--", "--}}")]), Names { first, bound: Default::default(), has_filters: false });
    let mut parts =
        inside(text, &[("{{", "}}"), ("{!", "!}"), ("@php\n", "hp\n"), ("<?php", "?>")], 2, &comments);
    let shown = blanked(text, comments.clone()).unwrap_or_else(|| text.to_owned());
    for (at, _) in shown.match_indices('@') {
        let word = text[at + 1..].split(|next: char| !next.is_ascii_alphabetic()).next().unwrap_or_default();
        let rest = text[at + 1 + word.len()..].trim_start_matches(' ');
        if !word.is_empty() && rest.starts_with('(') {
            let open = text.len() - rest.len();
            let part = open + 1..closing_bracket(text, open).max(open + 1);
            let name = text[part.clone()].find(['"', '\'']).filter(|_| INCLUDES.contains(&word));
            name.into_iter().for_each(|offset| use_view(draft, part.start + offset));
            parts.push(part);
        }
    }
    for tag in tags(text, &comments) {
        tag.add_links(draft, text);
        let Some(name) = tag.name.strip_prefix("x-") else { continue };
        draft.use_file(&format!("components/{}", name.replace('.', "/")), tag.at);
        let path = ["App", "View", "Components"]
            .map(str::to_owned)
            .into_iter()
            .chain(name.split('.').map(component_name));
        let class = path.fold(RawExprId::ROOT, |object, name| {
            draft.add(RawExpr::Member { object, name: draft.synthetic_name(&name), at: tag.at + 1 })
        });
        draft.refer(Usage::Mention, class, "");
        parts.extend(
            tag.attributes()
                .filter(|attribute| attribute.name.starts_with(':'))
                .map(|attribute| attribute.value),
        );
    }
    parts.into_iter().for_each(|part| draft.read_expressions(text, part, &names));
    add_views(draft, text);
}

/// A class is named there with its whole namespace.
fn first<'s>(draft: &mut Draft<'s>, name: &'s str, at: usize) -> RawExprId {
    let before = &draft.source[..at];
    let start = before.trim_end_matches(|last: char| last.is_alphanumeric() || "_\\".contains(last)).len();
    match name.starts_with('$') {
        true => RawExprId::UNKNOWN,
        false => {
            let path = before[start..].split('\\').filter(|outer| !outer.is_empty()).chain([name]);
            path.fold(RawExprId::ROOT, |object, name| draft.add(RawExpr::Member { object, name, at }))
        }
    }
}
