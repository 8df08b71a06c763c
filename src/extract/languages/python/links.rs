//! What Django, Flask and pytest find by a string: settings, filters and tags of templates, views, and fixtures.

use std::sync::LazyLock;

use regex::Regex;

use crate::extract::facts::{FIXTURE_PLUGINS, Usage};
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, closing_bracket, field};

const SETTINGS: &str = "django settings";
/// A module that sets one of these is one of settings. Others are found by `DJANGO_SETTINGS_MODULE`.
const USUAL_SETTINGS: [&str; 4] = ["INSTALLED_APPS", "ALLOWED_HOSTS", "DATABASES", "ROOT_URLCONF"];
#[rustfmt::skip]
const REGISTRARS: [(&str, &str); 11] = [
    ("filter", "filter "), ("template_filter", "filter "), ("app_template_filter", "filter "), ("add_template_filter", "filter "),
    ("tag", "tag "), ("simple_tag", "tag "), ("simple_block_tag", "tag "), ("inclusion_tag", "tag "),
    ("template_global", "tag "), ("app_template_global", "tag "), ("add_template_global", "tag "),
];
const URL_MAKERS: [&str; 5] = ["reverse", "reverse_lazy", "redirect", "url_for", "url_path_for"];

/// `env.filters["name"] = function`.
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\.(filters|globals)\[["'](\w+)["']\] *= *([\w.]+)"#).expect("the pattern is valid")
});

pub fn scan<'s>(draft: &mut Draft<'s>, _: &'s str) {
    let source = draft.source;
    let is_wanted = |name: &str| {
        URL_MAKERS.contains(&name) || matches!(name, "usefixtures" | "getfixturevalue" | "fixture")
    };
    for (callee, at) in draft.calls_of(is_wanted) {
        match callee {
            "fixture" => rename_fixture(draft, at),
            "usefixtures" | "getfixturevalue" => {
                for (name, at) in strings_within(source, at) {
                    let fixture = draft.add(RawExpr::Fixture { name, at });
                    draft.refer(Usage::Mention, fixture, name);
                }
            }
            _ if let Some(name) = draft.literal_at(at).filter(|name| !name.contains('/')) => {
                draft.use_registered(
                    Usage::Mention,
                    "url ",
                    name.rsplit([':', '.']).next().unwrap_or(name),
                    at,
                );
            }
            _ => {}
        }
    }
    if let Some(at) = draft.variable_named(|name| name == "pytest_plugins") {
        let value = at + source[at..].find(['[', '(', '"', '\'']).unwrap_or(0);
        for (specifier, at) in
            strings_within(source, value + usize::from(!source[value..].starts_with(['"', '\''])))
        {
            register_module(draft, FIXTURE_PLUGINS, specifier, at);
        }
    }
    if draft
        .variable_named(|name| USUAL_SETTINGS.contains(&name))
        .is_some_and(|at| at == 0 || source[..at].ends_with('\n'))
    {
        let own = draft.add(RawExpr::Here { at: 0 });
        draft.register("", SETTINGS, 0, own);
    }
    for at in memchr::memmem::find_iter(source.as_bytes(), "DJANGO_SETTINGS_MODULE") {
        let value = source[at + "DJANGO_SETTINGS_MODULE".len()..]
            .strip_prefix(['"', '\''])
            .unwrap_or_default()
            .trim_start_matches([',', ']', '=', ' ', '\n']);
        if let Some(specifier) = draft.literal_at(source.len() - value.len()) {
            register_module(draft, SETTINGS, specifier, at);
        }
    }
    if source.contains("Library(")
        || source.contains("template_filter")
        || source.contains("template_global")
        || source.contains("@register.")
    {
        register_template_functions(draft);
    }
    for found in
        ASSIGNED.captures_iter(source).take_while(|_| source.contains("jinja") || source.contains("env"))
    {
        let (at, (_, [table, name, function])) = (found.get_match().start(), found.extract());
        let function = draft.dotted(function, at);
        draft.register(if table == "filters" { "filter " } else { "tag " }, name, at, function);
    }
}

/// `settings.NAME` is a name of the project's settings, which Django's object only hands on.
pub fn setting<'s>(draft: &mut Draft<'s>, attribute: Node<'s>) -> Option<RawExprId> {
    let name = draft
        .text(attribute)
        .strip_prefix("settings.")
        .filter(|name| !name.contains(|next: char| next.is_lowercase() || next == '.'))?;
    let is_djangos = !name.is_empty() && draft.has_after("from django.conf import ", "settings");
    let modules = is_djangos.then(|| draft.registered("", SETTINGS, 0))?;
    Some(draft.member(modules, field(attribute, "attribute")))
}

fn register_module<'s>(draft: &mut Draft<'s>, name: &str, specifier: &'s str, at: usize) {
    let module = draft.add(RawExpr::Import { specifier, at });
    draft.register("", name, at, module);
}

fn register_template_functions(draft: &mut Draft<'_>) {
    let source = draft.source;
    for (line_start, line) in source
        .split_inclusive('\n')
        .scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)))
    {
        let callee = line.trim().split('(').next().unwrap_or_default();
        let Some((_, method)) = callee
            .rsplit_once('.')
            .filter(|(object, _)| object.starts_with('@') || ["register", "app"].contains(object))
        else {
            continue;
        };
        let Some(&(_, kind)) = REGISTRARS.iter().find(|(known, _)| *known == method) else { continue };
        let open = line.find('(').map(|open| line_start + open);
        let arguments = open.map_or("", |open| draft.slice(open + 1..closing_bracket(source, open)));
        let keyword = arguments
            .find("name=")
            .zip(open)
            .and_then(|(at, open)| draft.literal_at(open + 1 + at + "name=".len()));
        let first = arguments.split(['"', '\'']).nth(1).filter(|_| method != "inclusion_tag");
        let passed =
            || arguments.split(',').map(str::trim).find(|argument| !argument.contains(['"', '\'', '=']));
        let function = if callee.starts_with('@') { decorated_name(&source[line_start..]) } else { passed() };
        if let Some(function) = function {
            let value = draft.dotted(function, line_start);
            draft.register(kind, keyword.or(first).unwrap_or(function), line_start, value);
        }
    }
}

/// `@pytest.fixture(name="db")` is asked for by that name.
fn rename_fixture(draft: &mut Draft<'_>, arguments: usize) {
    let rest = &draft.source[arguments..];
    let keyword = rest.lines().next().and_then(|line| line.find("name="));
    if let Some((name, function)) =
        keyword.and_then(|at| draft.literal_at(arguments + at + "name=".len())).zip(decorated_name(rest))
    {
        let function = draft.add(RawExpr::Free { name: function, at: 0 });
        draft.alias(name, usize::MAX - 1, function);
    }
}

fn decorated_name(rest: &str) -> Option<&str> {
    let line = rest
        .lines()
        .take(20)
        .find_map(|line| line.trim_start().trim_start_matches("async ").strip_prefix("def "))?;
    line.split(['(', '[']).next()
}

/// The strings of a list whose first item starts at `at`, each with its position.
fn strings_within(source: &str, mut at: usize) -> Vec<(&str, usize)> {
    let mut found = Vec::new();
    loop {
        let rest = source[at..].trim_start_matches([',', ' ', '\n']);
        let Some((name, after)) =
            rest.strip_prefix(['"', '\'']).and_then(|rest| rest.split_once(['"', '\'']))
        else {
            return found;
        };
        found.push((name, source.len() - rest.len()));
        at = source.len() - after.len();
    }
}
