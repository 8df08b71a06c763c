//! SQL. Its dialects differ too much for one grammar, so statements are read by their keywords.
//!
//! Names are looked up without their schema, and in any case.

mod tokens;

use crate::extract::facts::{Kind, Usage};
use crate::extract::semantics::Semantics;
use crate::extract::syntax::{Draft, Language, Purpose, RawExpr, RawExprId};
use tokens::Token;

pub static SQL: Language = Language {
    name: "sql",
    extensions: &["sql", "psql", "pgsql", "ddl"],
    purpose: Purpose::Support,
    scan,
    semantics: &Semantics { family: "sql", ..Semantics::USUAL },
    ..Language::USUAL
};

const RELATION: &str = "relation ";
const ROUTINE: &str = "routine ";
/// What may stand before the name of a table, and what starts an entry of a table that is no column.
const BEFORE_TABLE: &str = "from join into update table references on truncate using only exists like view";
const CONSTRAINTS: &str = "constraint primary foreign unique check key index like exclude fulltext spatial";
const KEYWORDS: &str = "all and as asc begin between by case create default delete desc distinct else end exists from group having \
    if in inner insert into is join key left like limit not null on only or order outer primary references return returns right \
    select set table then union update using values when where with";
/// A bare column is looked for in at most this many of a statement's tables.
const MAX_TABLES: usize = 4;
/// A longer statement is data.
const MAX_TOKENS: usize = 20_000;

fn scan<'s>(draft: &mut Draft<'s>, text: &'s str) {
    let (statements, comments) = tokens::statements(text);
    draft.comments = comments;
    for statement in statements {
        let statement = &statement[..statement.len().min(MAX_TOKENS)];
        let rest = define(draft, statement).unwrap_or(0);
        statement[rest..].split(|token| token.is(";")).for_each(|part| refer(draft, part));
    }
}

/// Gives how many tokens the head of the definition has.
fn define<'s>(draft: &mut Draft<'s>, statement: &[Token<'s>]) -> Option<usize> {
    statement.first().filter(|first| first.is("create"))?;
    let kinds = [
        ("table view", Kind::Struct),
        ("type domain", Kind::Type),
        ("function procedure proc trigger", Kind::Function),
        ("sequence", Kind::Variable),
    ];
    let (word, kind) = statement.iter().take_while(|token| !token.is_any("on as (")).enumerate().find_map(
        |(at, token)| kinds.iter().find(|(words, _)| token.is_any(words)).map(|(_, kind)| (at, *kind)),
    )?;
    let at = last_of_path(
        statement,
        word + 1 + statement[word + 1..].iter().take_while(|token| token.is_any("if not exists")).count(),
    );
    let name = statement.get(at).filter(|name| name.is_name)?;
    let open = statement.get(at + 1).filter(|open| open.is("(") && statement[word].is("table"));
    let body = open.or(statement.iter().find(|token| token.is_any("as begin")));
    draft.define_as(kind, name.text, statement[0].at..statement.last()?.end).body = body.map(|body| body.at);
    let own = draft.add(RawExpr::Free { name: name.text, at: name.at });
    draft.register(
        if kind == Kind::Function { ROUTINE } else { RELATION },
        &name.text.to_lowercase(),
        name.at,
        own,
    );
    let mut depth = 0;
    let entries = statement[at + 1..].split(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        (depth == 1 && token.is_any("( ,")) || depth <= 0
    });
    for (first, last) in entries
        .filter(|entry| open.is_some() && !entry.is_empty())
        .map(|entry| (entry[0], entry[entry.len() - 1]))
    {
        if first.is_name && !first.is_any(CONSTRAINTS) {
            draft.field_at(first.text, first.at..last.end, RawExprId::UNKNOWN);
            draft.claim(first.at);
        }
    }
    Some(at + 1)
}

fn refer<'s>(draft: &mut Draft<'s>, part: &[Token<'s>]) {
    let is = |at: usize, words: &str| part.get(at).is_some_and(|token| token.is_any(words));
    // Each with its name and the one that the statement gives it.
    let mut tables: Vec<(RawExprId, [&str; 2])> = Vec::new();
    for (position, token) in part.iter().enumerate() {
        let at = last_of_path(part, position + 1);
        let Some(name) = part.get(at).filter(|name| name.is_name && !name.is_any(KEYWORDS)) else { continue };
        if token.is_any(BEFORE_TABLE)
            && !(token.is("on") && (is(at + 1, "=") || at > position + 1 && !is(at + 1, "( for")))
            && !(token.is_any("from join") && is(at + 1, "("))
        {
            let table = draft.registered(RELATION, &name.text.to_lowercase(), name.at);
            draft.refer(Usage::Mention, table, name.text);
            let alias = part.get(at + 1 + usize::from(is(at + 1, "as"))).map_or("", |alias| alias.text);
            tables.push((table, [name.text, alias]));
        }
    }
    let (mut is_setting, mut is_listing) = (false, false);
    for (at, token) in part.iter().enumerate() {
        is_setting = token.is("set") || (is_setting && !token.is_any("where from returning"));
        is_listing = token.is("into") || (is_listing && !token.is_any(") values select from"));
        let file = token.text.strip_prefix("\\i").and_then(|rest| rest.split_whitespace().next_back());
        let model = (token.is("ref") && is(at + 1, "(")).then(|| draft.literal_at(token.end + 1)).flatten();
        if let Some(path) = file.map(str::to_owned).or(model.map(|model| format!("{model}.sql"))) {
            draft.use_file(&path, token.at);
        }
        if !token.is_name || token.is_any(KEYWORDS) || is(at + 1, ".") || draft.is_handled(token.at) {
            continue;
        }
        if is(at + 1, "(") || is(at.wrapping_sub(1), "exec execute call") {
            let routine = draft.registered(ROUTINE, &token.text.to_lowercase(), token.at);
            draft.refer(Usage::Call, routine, token.text);
            continue;
        }
        let usage =
            if is_listing || (is_setting && is(at + 1, "=")) { Usage::Initial } else { Usage::Lookup };
        let qualifier = is(at.wrapping_sub(1), ".").then(|| part.get(at.wrapping_sub(2))).flatten();
        let holders = tables.iter().filter(|(_, names)| {
            qualifier.is_none_or(|given| names.iter().any(|name| name.eq_ignore_ascii_case(given.text)))
        });
        for &(table, _) in holders.take(if usage == Usage::Initial { 1 } else { MAX_TABLES }) {
            draft.use_field_at(usage, table, token.text, token.at);
        }
    }
}

/// Where the last name of `schema.table` is, given where the first is.
fn last_of_path(tokens: &[Token<'_>], mut at: usize) -> usize {
    while tokens.get(at + 1).is_some_and(|dot| dot.is(".")) {
        at += 2;
    }
    at
}
