//! Templates that programs of any language render: those of Django, Jinja, Twig, Liquid, Handlebars, Go and Angular.
//!
//! They share the extension `.html`, and their marks rarely collide. So every file is read for all of them.

pub(super) mod tags;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::extract::facts::Usage;
use crate::extract::semantics::{ANY_FAMILY, Semantics};
use crate::extract::syntax::{Draft, Language, Names, Purpose, RawExpr, RawExprId, closing_bracket};
use crate::extract::text::names_in;
use tags::{between, inside, tags};

pub static HTML: Language = template("html", &["html", "htm"]);
pub static TEMPLATE: Language = template(
    "template",
    &[
        "jinja",
        "jinja2",
        "j2",
        "twig",
        "njk",
        "liquid",
        "hbs",
        "handlebars",
        "mustache",
        "tmpl",
        "gohtml",
        "ejs",
        "jsp",
        "ftl",
    ],
);

/// The statements that name another template, and those that say nothing but what their expressions do.
const INCLUDES: [&str; 9] =
    ["include", "extends", "import", "from", "embed", "render", "template", "layout", "static"];
#[rustfmt::skip]
const BUILT_IN: [&str; 20] = [
    "if", "elif", "elsif", "else", "for", "with", "set", "assign", "block", "load", "macro", "call", "filter", "empty",
    "trans", "translate", "blocktrans", "blocktranslate", "csrf_token", "autoescape",
];
const COMMENTS: [(&str, &str); 3] = [("<!--", "-->"), ("{#", "#}"), ("{% comment", "endcomment %}")];

/// What binds names, in any of these languages: a loop, `let`, `as`, a reference such as `#box`, or a function's parameters.
static BINDERS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"\bfor(?:each)?[ ="'(]+(?:let |const |var )?[\w ,(){}\[\]]+? (?:in|of) "#,
        r"\b(?:let|as|set|assign)[ -]\w+(?:, *\w+)*",
        r"\bas [\[{][\w ,]+",
        r#"[ ]#\w+(?:="[\w ,{}]+")?"#,
        r#"v-slot[\w:-]*="[\w ,{}]+"#,
        r"(?:\w+|\([\w ,{}]*\)) *=>",
    ];
    Regex::new(&format!("(?-u){}", forms.join("|"))).expect("the pattern is valid")
});

const fn template(name: &'static str, extensions: &'static [&'static str]) -> Language {
    Language {
        name,
        extensions,
        purpose: Purpose::Template,
        scan: |draft, text| read(draft, text, 0..text.len(), host_member),
        semantics: &Semantics { family: ANY_FAMILY, ..Semantics::USUAL },
        ..Language::USUAL
    }
}

/// Reads the markup in `range`. `first` says what a bare name means.
pub(super) fn read<'s>(
    draft: &mut Draft<'s>,
    text: &'s str,
    range: Range<usize>,
    first: fn(&mut Draft<'s>, &'s str, usize) -> RawExprId,
) {
    let (start, own) = (range.start, &text[range.clone()]);
    let moved = |part: Range<usize>| part.start + start..part.end + start;
    let comments = between(own, &COMMENTS);
    let statements = inside(own, &[("{%", "%}")], 2, &comments);
    let outputs = inside(own, &[("{{", "}}"), ("<%", "%>")], 2, &comments);
    let is_plain =
        statements.is_empty() && outputs.is_empty() && !own.contains(")=\"") && !own.contains("]=\"");
    let names = Names {
        first,
        bound: if is_plain { FxHashSet::default() } else { bound_names(own) },
        has_filters: true,
    };
    statements.into_iter().for_each(|part| statement(draft, text, moved(part), &names));
    for part in outputs.into_iter().map(moved) {
        match text[part.clone()].trim_start_matches(['-', ' ']).split_once(['>', ' ']) {
            Some(("", partial)) => {
                draft.use_file(partial.split_whitespace().next().unwrap_or_default(), part.start)
            }
            Some(("template", _)) => statement(draft, text, part, &names),
            _ => draft.read_expressions(text, part, &names),
        }
    }
    for (at, word) in
        ["@if (", "@for (", "@switch (", "@else if (", "${"].iter().flat_map(|word| own.match_indices(word))
    {
        let open = start + at + word.len() - 1;
        draft.read_expressions(text, open + 1..closing_bracket(&text[..range.end], open), &names);
    }
    for tag in tags(own, &comments).into_iter().map(|tag| tag.moved(start)) {
        if tag.is_component() {
            tag.use_as_component(draft);
        }
        tag.add_links(draft, text);
        for attribute in tag.attributes().take_while(|_| tag.has_bindings()) {
            if attribute.name.starts_with(['(', '[', '*']) {
                draft.read_expressions(text, attribute.value, &names);
            }
            let name = attribute.name.trim_matches(['(', ')', '[', ']', '*']);
            if name.contains(char::is_uppercase) && name.contains(char::is_lowercase) {
                draft.use_registered(Usage::Mention, "attribute ", name, attribute.at);
            }
        }
    }
}

pub(super) fn bound_names(text: &str) -> FxHashSet<&str> {
    BINDERS.find_iter(text).flat_map(|found| names_in(found.as_str())).collect()
}

/// A bare name may also be that of a function which the program gives to all templates.
pub(super) fn host_member<'s>(draft: &mut Draft<'s>, name: &'s str, at: usize) -> RawExprId {
    if name.len() > 1 && draft.slice(at + name.len()..at + name.len() + 1) == "(" {
        draft.use_registered(Usage::Mention, "tag ", name, at + 1);
    }
    let object = draft.add(RawExpr::Host);
    draft.add(RawExpr::Member { object, name, at })
}

fn statement<'s>(draft: &mut Draft<'s>, text: &'s str, range: Range<usize>, names: &Names<'s>) {
    let own = text[range.clone()].trim_start_matches(['-', '+', ' ', '\n']);
    let (at, word) = (
        range.end - own.len(),
        own.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or(own),
    );
    let after = at + word.len();
    match (word, draft.literal_at(after)) {
        ("url", Some(name)) => {
            draft.use_registered(Usage::Mention, "url ", name.rsplit(':').next().unwrap_or(name), after + 1)
        }
        (_, Some(path)) if INCLUDES.contains(&word) => {
            draft.use_file(path, after + text[after..].find(path).unwrap_or(0))
        }
        _ if word.starts_with("end") || matches!(word, "" | "load" | "block") => return,
        _ if BUILT_IN.contains(&word) || INCLUDES.contains(&word) => {}
        _ => draft.use_registered(Usage::Call, "tag ", word, at),
    }
    draft.read_expressions(text, after..range.end, names);
}
